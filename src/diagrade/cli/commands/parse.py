"""`diagrade parse`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from diagrade.cli.arguments import parse_options
from diagrade.errors import require
from diagrade.progress import warn
from diagrade.runs.settings import ModelSettings


@dataclass(frozen=True, kw_only=True)
class ParseOptions(ModelSettings):
    """Print the graph in each picture or draw.io file.

    Args:
        files: The pictures and .drawio files.
        format: How the graph is written.
        parser: Who reads a picture: OpenCV and OCR, or the model.
        adapter: For the model parser, a PEFT adapter's folder or its training run.
    """

    files: list[Path]
    format: Literal["json", "mermaid", "dot", "drawio"] = "json"
    parser: Literal["vision", "model"] = "vision"
    adapter: Path | None = None


def run(arguments: list[str]) -> None:
    given = parse_options(ParseOptions, "parse", arguments, {"files": "+"})
    from diagrade.diagram.drawio import read_drawio
    from diagrade.diagram.export import export
    from diagrade.images.load import load_picture
    from diagrade.runs.methods import picture_parser
    from diagrade.runs.models import model_on_demand

    for path in given.files:
        require(path.is_file(), f"{path}: there is no such file. Check the path.")
    parser = picture_parser(given.parser, given.limits)
    model = model_on_demand(given, given.adapter)
    for path in given.files:
        if path.suffix.lower() in (".drawio", ".xml"):
            diagram = read_drawio(path, given.limits)
        else:
            diagram = parser.parse(model, load_picture(path, given.limits)).diagram
        if not diagram.nodes:
            warn(f"{path}: no diagram was found in it.")
        print(export(diagram, given.format).rstrip("\n"), flush=True)
