"""AI2D's test questions on school science diagrams, as lmms-eval has them on the Hub."""

from collections import Counter
from pathlib import Path
from string import ascii_uppercase
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from diagrade.data.manifest import Credit
from diagrade.data.outside.source import Rows, Source
from diagrade.data.scidiagram.sources.hub import read_rows
from diagrade.data.scidiagram.sources.source import Layout, parse_record
from diagrade.data.user_files.choices import NOTATION
from diagrade.errors import UserError, require

SOURCE = Source(
    Credit(name="AI2D (Kembhavi et al.)", licence="reported as CC BY-SA"),
    get_from="https://huggingface.co/datasets/lmms-lab/ai2d",
    layout="Parquet files",
)
LAYOUT = Layout(
    flag="--source",
    hub_id="lmms-lab/ai2d",
    folder=f"a copy of {SOURCE.get_from} (terms: {SOURCE.credit.licence})",
    marker="data/",
    inside="",
    columns=("image", "question", "options", "answer"),
)


class _Question(BaseModel):
    question: str
    options: list[str]
    answer: int
    """Counts from 0. The Hub has it as text."""


def ai2d(source: str | None, skipped: Counter[str]) -> Rows:
    with TemporaryDirectory(prefix="diagrade-", ignore_cleanup_errors=True) as cache:
        for row in read_rows(source or LAYOUT.hub_id, LAYOUT, Path(cache)):
            given = parse_record(_Question, row.record, row.place)
            if row.image is None:
                raise UserError(f"{row.place} has no image. Download the files again.")
            require(
                0 <= given.answer < len(given.options) <= len(ascii_uppercase),
                f"{row.place}: 'answer' isn't the index of one of its 'options'. Restore the file.",
            )
            yield {
                "id": f"{row.split}-{row.number}",
                "image": row.image if isinstance(row.image, Path) else row.image(),
                "question": given.question,
                # A blank option is still shown, so that the others keep their letters.
                "choices": [option.strip() or "(blank)" for option in given.options],
                # Many options are the letters on the diagram, so "B" alone would be ambiguous.
                "answer": given.answer,
                NOTATION: "index",
                "split": row.split,
            }
