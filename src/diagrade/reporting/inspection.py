"""Looking into a dataset: its statistics, a page of samples, and an audit by a person."""

import base64
import csv
import io
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from scipy.stats import binomtest

from diagrade.data.folder import Dataset
from diagrade.data.manifest import SPLITS, Split
from diagrade.data.stored import numbers_by_image
from diagrade.data.user_files.records import read_records
from diagrade.errors import require
from diagrade.files import read_bytes, spreadsheet_text, write_json, write_text
from diagrade.progress import note, warn
from diagrade.questions.example import Example
from diagrade.questions.types import Form
from diagrade.reporting.formats import require_own_folder, write_html
from diagrade.reporting.tables import Table
from diagrade.seeds import seeded

_OF_QUESTIONS = ("level", "form", "domain", "skill", "source")
_OF_IMAGES = ("category", "language", "layout", "style", "matched_set", "variant")
_DISTINCT = ("topic", "subtopic", "kind", "wording", "template")
_SIZES = ("nodes", "edges")
_NO_LEVEL = "none"

Place = tuple[Split, int]
_VERDICTS = {
    **dict.fromkeys(("yes", "y", "true", "1", "1.0", "✓", "✔", "是", "对"), True),
    **dict.fromkeys(("no", "n", "false", "0", "0.0", "✗", "✘", "否", "错"), False),
}
_LEVELS = ("1", "2", "3", "4", _NO_LEVEL)
_COLUMNS = ("id", "level", "image", "question", "choices", "answer", "correct", "note")
_MARKER = ".diagrade-inspection.json"
_LONG_SIDE = 1024
_CAPTION = (
    *("variant", "category", "language", "layout", "topic"),
    *("style", "template", "domain", "subtopic"),
)


@dataclass
class Survey:
    """What one pass over a dataset's rows counted, and where each level's rows are."""

    splits: list[Split] = field(default_factory=list)
    counts: dict[tuple[str, Split], Counter[str]] = field(
        default_factory=lambda: defaultdict(Counter)
    )
    """By field and split, how often each value comes."""
    levels: dict[str, list[Place]] = field(default_factory=lambda: defaultdict(list))


def survey(dataset: Dataset) -> Survey:
    found = Survey([split for split in SPLITS if dataset.split(split)])
    require(
        bool(found.splits),
        f"{dataset.root} has no rows. Give a folder with a train, val or test .jsonl or .csv.",
    )
    for split in found.splits:
        images = found.counts["image", split]
        for number, example in enumerate(dataset.split(split)):
            once = () if example.image in images else (*_OF_IMAGES, *_SIZES)
            images[example.image] += 1
            fields = vars(example) | (example.model_extra or {})
            for name in (*_OF_QUESTIONS, *_DISTINCT, *once):
                if (value := fields.get(name)) is not None:
                    found.counts[name, split][str(value)] += 1
            found.levels[str(example.level or _NO_LEVEL)].append((split, number))
    return found


def statistics(found: Survey, dataset: Dataset) -> list[Table]:
    def columns(name: str) -> list[Counter[str]]:
        each = [found.counts[name, split] for split in found.splits]
        return [*each, sum(each, Counter())]

    def by_value(names: tuple[str, ...]) -> tuple[tuple[str, ...], ...]:
        return tuple(
            (name, value, *(f"{column[value]:,}" for column in columns(name)))
            for name in names
            for value in sorted(columns(name)[-1])
        )

    heads = (*found.splits, "all")
    graphs = [column[Form.GRAPH] for column in columns("form")]
    rows = zip(columns("image"), graphs, strict=True)
    totals = [("questions", *(f"{column.total() - count:,}" for column, count in rows))]
    totals += [("graph rows", *(f"{count:,}" for count in graphs))] * any(graphs)
    totals += [
        (f"{name}s", *(f"{len(column):,}" for column in columns(name)))
        for name in ("image", *_DISTINCT)
        if columns(name)[-1]
    ]
    totals += [(f"{name} per image", *map(_spread, columns(name))) for name in _SIZES]
    skipped = tuple((reason, f"{count:,}") for reason, count in dataset.manifest.skipped.items())
    tables = [
        Table("Size", ("", *heads), tuple(row for row in totals if any(row[1:])), 1),
        Table("Questions", ("field", "value", *heads), by_value(_OF_QUESTIONS), 2),
        Table("Images", ("field", "value", *heads), by_value(_OF_IMAGES), 2),
        Table("Rejected or skipped in the build", ("reason", "count"), skipped, 1),
    ]
    return [table for table in tables if table.rows]


def _spread(counts: Counter[str]) -> str:
    """The mean and the range. A user's own column may hold something other than counts."""
    if not counts or not all(value.isdecimal() for value in counts):
        return ""
    mean = sum(int(value) * times for value, times in counts.items()) / counts.total()
    return f"{mean:.1f} ({min(map(int, counts))} to {max(map(int, counts))})"


def _audit_rows(found: Survey, dataset: Dataset, each: int, seed: int) -> list[tuple[str, Example]]:
    """So many questions of each level, drawn from all splits."""
    return [
        (level, dataset.split(split)[number])
        for level, places in sorted(found.levels.items())
        for split, number in seeded("audit", seed, level).sample(places, min(each, len(places)))
    ]


def _sheet_of(rows: Sequence[tuple[str, Example]]) -> str:
    sheet = io.StringIO()
    lines = csv.writer(sheet, lineterminator="\n")
    lines.writerow(_COLUMNS)
    for level, row in rows:
        cells = (row.id, level, row.image, row.question, " | ".join(row.choices), row.spelt_gold())
        lines.writerow([*map(spreadsheet_text, cells), "", ""])
    # Without the mark, Excel reads Chinese as Western letters.
    return f"\ufeff{sheet.getvalue()}"


def error_rates(path: Path) -> Table:
    """By level alone: the levels are sampled equally, so a pooled rate isn't the dataset's."""
    require(path.suffix.lower() == ".csv", f"{path}: save the sheet as CSV (UTF-8), and give that.")
    verdicts: dict[str, list[bool | None]] = defaultdict(list)
    seen: dict[tuple[str, str], str] = {}
    for place, record in read_records(path, ("id", "level")):
        first = seen.setdefault((record["id"], record.get("image", "")), place)
        require(first == place, f"{place}: this question is also at {first}. Keep one of them.")
        said = record.get("correct", "").lower()
        require(
            not said or said in _VERDICTS,
            f"{place}: 'correct' is '{said}'. Write yes or no, and any remark under 'note'.",
        )
        level = record["level"].removesuffix(".0")
        require(level in _LEVELS, f"{place}: there is no level '{level}'. Mend or remove the row.")
        verdicts[level].append(_VERDICTS.get(said))
    require(
        any(verdict is not None for level in verdicts.values() for verdict in level),
        f"{path}: no row has a verdict. Write yes or no in the column 'correct'.",
    )
    rows = tuple(_rate(level, verdicts[level]) for level in sorted(verdicts))
    header = ("level", "checked", "blank", "wrong", "error rate", "95% interval")
    return Table("Errors found by the audit", header, rows, 1)


def _rate(level: str, verdicts: list[bool | None]) -> tuple[str, ...]:
    blank, wrong = verdicts.count(None), verdicts.count(False)
    counts = (level, str(checked := len(verdicts) - blank), str(blank), str(wrong))
    if not checked:
        return *counts, "", ""
    low, high = binomtest(wrong, checked).proportion_ci(method="wilson")
    return *counts, f"{wrong / checked:.1%}", f"{low:.1%} to {high:.1%}"


def write_inspection(dataset: Dataset, out: Path, images: int, each: int, seed: int) -> list[Table]:
    """Write `samples.html`, `audit.csv` and `audit.html`, and return the statistics."""
    require_own_folder(out, _MARKER)
    found = survey(dataset)
    tables = statistics(found, dataset)
    write_json(out / _MARKER, {"dataset": dataset.manifest.content_hash})
    _write_page(out / "samples.html", dataset, tables, _samples(found, dataset, images, seed))
    rows = _audit_rows(found, dataset, each, seed)
    sheet, text = out / "audit.csv", _sheet_of(rows)
    if sheet.exists() and read_bytes(sheet) != text.encode():
        warn(f"{sheet} may hold verdicts, so it is kept. Give another --out for a new sheet.")
    else:
        _write_page(out / "audit.html", dataset, [], [[row] for _, row in rows])
        write_text(sheet, text)
        note(f"The audit sheet is {sheet}, and its pictures are in audit.html beside it.")
    return tables


def _samples(found: Survey, dataset: Dataset, images: int, seed: int) -> list[list[Example]]:
    """The splits take turns, so that the styles kept for testing are seen too."""
    turns = []
    for split in found.splits:
        groups = numbers_by_image(dataset.split(split))
        drawn = seeded("inspect", seed, split).sample(groups, min(images, len(groups)))
        turns += [(turn, split, numbers) for turn, numbers in enumerate(drawn)]
    chosen = sorted(turns, key=lambda item: item[0])[:images]
    return [[dataset.split(split)[number] for number in numbers] for _, split, numbers in chosen]


def _write_page(
    path: Path, dataset: Dataset, tables: Sequence[Table], groups: Sequence[Sequence[Example]]
) -> None:
    samples = [
        {
            "png": _png(dataset, rows[0].image),
            "caption": [rows[0].image, *filter(None, map(rows[0].row().get, _CAPTION))],
            "rows": [(row, row.spelt_gold()) for row in rows],
        }
        for rows in groups
    ]
    name = dataset.root.resolve().name
    write_html(path, "dataset.html", name=name, tables=tables, samples=samples)


def _png(dataset: Dataset, file: str) -> str:
    data = io.BytesIO()
    dataset.picture(file).capped(_LONG_SIDE).to_pil().save(data, "PNG")
    return base64.b64encode(data.getvalue()).decode()
