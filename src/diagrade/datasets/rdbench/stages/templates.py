"""Reading users' diagram files as templates."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from diagrade.datasets.rdbench.stages.sources import UnusableError, files_in
from diagrade.diagram.files import page_names, read_diagram
from diagrade.diagram.graph import Diagram
from diagrade.errors import UserError
from diagrade.limits import Limits


@dataclass(frozen=True)
class Template:
    name: str
    diagram: Diagram


def read_templates(folder: Path, limits: Limits, skipped: Counter[str]) -> tuple[Template, ...]:
    templates = []
    for name, path in files_in(folder, (".drawio", ".bpmn"), "--templates").items():
        try:
            for page in page_names(path, limits):
                if diagram := read_diagram(path, limits, page):
                    templates.append(Template(name, diagram))
        except UserError as error:
            UnusableError("unreadable template", str(error)).skip(skipped)
    return tuple(templates)
