"""What reports and inspections share: a folder of their own, and pages from templates."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from diagrade.errors import require
from diagrade.files import write_text
from diagrade.reporting.tables import Table


def require_own_folder(out: Path, marker: str) -> None:
    """It must be new, empty, or hold the `marker` file of an earlier output of the same kind."""
    require(
        not out.exists() or (out.is_dir() and ((out / marker).exists() or not any(out.iterdir()))),
        f"{out} already holds something else. Give --out a new or empty folder.",
    )


def write_html(path: Path, template: str, **values: object) -> None:
    write_text(path, templates().get_template(template).render(values))


def tables_html(tables: Sequence[Table]) -> str:
    return templates().get_template("tables.html").render(tables=tables)


@cache
def templates(package: str = "diagrade.reporting") -> Environment:
    return Environment(
        loader=PackageLoader(package, "."), autoescape=True, undefined=StrictUndefined
    )
