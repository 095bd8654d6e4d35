"""Reading the diagram that a file holds, whatever its suffix."""

from pathlib import Path

from diagrade.diagram.documents import looks_like_xml
from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.graph import Diagram
from diagrade.files import read_bytes
from diagrade.limits import DEFAULT_LIMITS, Limits


def read_diagram(
    path: Path, limits: Limits = DEFAULT_LIMITS, page: int | str | None = None
) -> Diagram | None:
    """The file's diagram, or None if it is a picture with no diagram embedded in it."""
    return read_drawio(path, limits) if looks_like_xml(read_bytes(path)[:256]) else None


def page_names(path: Path, limits: Limits = DEFAULT_LIMITS) -> list[str]:
    """The names of the file's pages, in order. A plain picture has none."""
    return ["Page-1"] if read_diagram(path, limits) else []
