"""RD-MCTS's targets and ablations. There is no model: a question handed to it counts as wrong.

python benchmarks/rd_mcts.py DATASET --split test --damage medium --parses FILE [--ablations]
python benchmarks/rd_mcts.py FOLDER --half held-out --typos    # pictures beside questions.jsonl
python benchmarks/rd_mcts.py FLOWLEARN --half held-out
python benchmarks/rd_mcts.py FILE.jsonl --parser source --by kind  # with graphs beside the pictures
"""

import argparse
import json
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml
from parsing import DAMAGES, HALVES, PICTURE_SUFFIXES, damaged, read_parses, save_parse
from rapidfuzz import fuzz

from diagrade.data.folder import Dataset
from diagrade.diagram.files import read_diagram
from diagrade.diagram.graph import Diagram
from diagrade.evaluation.judge import Verdict, judge
from diagrade.evaluation.scoring import interval
from diagrade.images.load import load_picture
from diagrade.images.picture import Picture
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.models.protocol import Reply, Request
from diagrade.parsing.parsers import SourceParser
from diagrade.parsing.vision import parse_picture
from diagrade.questions.example import Example, by_image
from diagrade.questions.types import Answer

ABLATIONS = Path(__file__).parents[1] / "configs/experiment/rd_mcts_ablations.yaml"
NEED_A_MODEL = ("model-parser", "verified", "graph-as-text")
TYPO_RATIO = 80


class Silent:
    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        return [Reply("") for _ in requests]


@dataclass(frozen=True)
class Result:
    row: Example
    answer: Answer
    verdict: Verdict
    seconds: float


def rows_of(given: argparse.Namespace) -> list[list[Example]]:
    folder, half = given.folder, HALVES[given.half]
    if folder.is_file():
        return by_image(listed_rows(folder))[half]
    if (listed := folder / "questions.jsonl").exists():
        names = sorted(p.name for p in folder.iterdir() if p.suffix in PICTURE_SUFFIXES)[half]
        return by_image(row for row in listed_rows(listed) if row.image in names)
    if (folder / "test.json").exists():
        return by_image(flowlearn_rows(folder))[half]
    return by_image(Dataset(folder).split(given.split))[: given.limit]


def listed_rows(path: Path) -> list[Example]:
    lines = path.read_text(encoding="utf-8").splitlines()
    return [Example(id=str(at), **json.loads(line)) for at, line in enumerate(lines)]


def flowlearn_rows(folder: Path) -> Iterator[Example]:
    for key, chart in json.loads((folder / "test.json").read_text(encoding="utf-8")).items():
        for at, row in chart["qa"].items():
            yield Example(
                id=f"{key}-{at}",
                image=f"images/{key}.jpeg",
                question=row["Q"],
                answer=({"true": "yes", "false": "no"}.get(row["A1"], row["A1"]),),
                skill=row["type"],
            )


def true_graph(root: Path, row: Example) -> Diagram:
    """The row's own diagram file, or else one that is named like its picture."""
    beside = ((root / row.image).with_suffix(suffix) for suffix in (".drawio", ".mmd"))
    path = root / row.diagram if row.diagram else next(filter(Path.exists, beside), None)
    if path is None or (diagram := read_diagram(path)) is None:
        raise SystemExit(f"There is no .drawio or .mmd file beside {root / row.image}.")
    return diagram


def variants(given: argparse.Namespace) -> dict[str, MctsSettings]:
    if given.no_embeddings:
        return {
            given.parser: MctsSettings(given.parser, prior_similarity=0, question_embeddings=False)
        }
    if not given.ablations:
        return {given.parser: MctsSettings(parser=given.parser)}
    return {
        name: MctsSettings(**{key.removeprefix("rd_mcts."): value for key, value in cell.items()})
        for name, cell in yaml.safe_load(ABLATIONS.read_text())["grid"]["variant"].items()
        if name not in NEED_A_MODEL
    }


def ask(
    rows: list[Example], picture: Picture, graph: Diagram, settings: MctsSettings, typos: bool
) -> Iterator[Result]:
    method = RdMcts(SourceParser(lambda _: graph), settings)
    for row in rows:
        began = time.perf_counter()
        (answer,) = method.answer(Silent(), [row.query(picture)])
        seconds, items = time.perf_counter() - began, answer.items
        if typos:
            items = tuple(respelt(item, row.answer) for item in items)
        yield Result(row, answer, judge(row, items), seconds)


def respelt(item: str, gold: Sequence[str]) -> str:
    """A gold label for an item that differs from it only as a typo would. Digits must agree."""
    for label in gold:
        digits = [[char for char in text if char.isdigit()] for text in (item, label)]
        if fuzz.ratio(item.lower(), label.lower()) >= TYPO_RATIO and digits[0] == digits[1]:
            return label
    return item


def figures(results: Sequence[Result]) -> str:
    def f1(*levels: int) -> str:
        verdicts = [result.verdict for result in results if result.row.level in levels]
        sizes = sum(verdict.predicted + verdict.gold for verdict in verdicts)
        return f"{2 * sum(verdict.hits for verdict in verdicts) / sizes:7.3f}" if sizes else " " * 7

    whole = [result.verdict.right for result in results if result.row.level == 4]
    right = np.mean([result.verdict.right for result in results])
    handed = np.mean([result.answer.source in ("evidence", "model") for result in results])
    searches = [1000 * result.seconds for result in results if result.answer.source == "search"]
    return (
        f"{len(results):7}{f1(1, 2)}{f1(3)}{f'{np.mean(whole):.3f}' if whole else '':>7}"
        f"{right:7.3f}{handed:10.3f}{1 - right - handed:7.3f}{np.median(searches or [0]):11.1f}"
    )


def gcsr_gap(results: Sequence[Result], base: Sequence[Result]) -> str:
    """The paired difference, with a 95% interval from a bootstrap over images."""
    ours, theirs = (
        [(each.row.image, each.verdict.right, 1) for each in found if each.row.level == 4]
        for found in (results, base)
    )
    return f"  GCSR {interval(ours, minus=theirs):+.3f}" if ours else ""


def report(results: dict[str, list[Result]], by: Sequence[str]) -> None:
    print(f"{'':30}      n     RS    LSS   GCSR  right  to model  wrong  search ms")
    base = next(iter(results.values()))
    for name, found in results.items():
        print(f"{name:30}{figures(found)}{'' if found is base else gcsr_gap(found, base)}")
    slices = defaultdict(list)
    for result in base:
        fields = result.row.row()
        fields["held_out"] = fields.get("wording", "").endswith("held-out")
        for field in by:
            slices[f"{field}={fields.get(field)}"].append(result)
    for name in sorted(slices):
        print(f"  {name:28}{figures(slices[name])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--split", default="test", choices=["train", "val", "test"])
    parser.add_argument("--half", default="all", choices=HALVES, help="every second file by name")
    parser.add_argument("--limit", type=int, help="the most pictures to take from a dataset")
    parser.add_argument("--parser", default="vision", choices=["vision", "source"])
    parser.add_argument("--damage", default="clean", choices=DAMAGES)
    parser.add_argument("--parses", type=Path, help="a JSONL file that keeps parses for reuse")
    parser.add_argument("--ablations", action="store_true", help="every one that needs no model")
    parser.add_argument("--no-embeddings", action="store_true", help="never load them")
    parser.add_argument("--typos", action="store_true", help="allow for typos in gold labels")
    parser.add_argument("--by", nargs="*", default=[], help="fields of the rows, or held_out")
    parser.add_argument("--mistakes", action="store_true", help="print each question missed")
    given = parser.parse_args()
    parses = read_parses(given.parses) if given.parses else {}
    chosen, results = variants(given), defaultdict[str, list[Result]](list)
    root = given.folder.parent if given.folder.is_file() else given.folder
    for rows in rows_of(given):
        picture = damaged(load_picture(root / rows[0].image), given.damage)
        for name, settings in chosen.items():
            if settings.parser == "source":
                graph = true_graph(root, rows[0])
            elif (graph := parses.get(picture.digest)) is None:
                graph = parses[picture.digest] = parse_picture(picture)
                if given.parses:
                    save_parse(given.parses, picture, graph)
            results[name] += ask(rows, picture, graph, settings, given.typos)
    for result in next(iter(results.values())) if given.mistakes else ():
        if not result.verdict.right:
            row, answer = result.row, result.answer
            print(f"{row.image} {row.question} {row.choices or ''} {row.answer} {answer.items}")
            print(f"    {answer.trace.get('goal') or answer.trace['explanation']}")
    report(results, given.by)


if __name__ == "__main__":
    main()
