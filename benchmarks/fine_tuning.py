"""What a model's RD-Bench answers show that it can do: keep to the form, read labels, follow edges.

python benchmarks/fine_tuning.py RUN...

The runs must have asked the same questions. Differences are paired, and from the first method.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from diagrade.evaluation.metrics import Outcome
from diagrade.evaluation.results import read_outcomes
from diagrade.evaluation.scoring import Term, interval, unit_of
from diagrade.questions.canonical import canonical
from diagrade.questions.types import Form


def pieces(items: Iterable[str]) -> set[str]:
    """Split at commas too, which an untuned model writes in place of semicolons."""
    return {canonical(piece) for item in items for piece in re.split("[,，、]| and ", item)} - {""}


def signs(outcome: Outcome) -> Iterator[tuple[str, float, float]]:
    """Each sign that applies to this question, with its numerator and denominator."""
    example, row, right = outcome.example, outcome.rows[0], outcome.verdicts[0].right
    yield "right", right, 1
    yield "no readable answer", not row.answer, 1
    if example.form in (Form.CHOICE, Form.YES_NO):
        yield "choices and yes or no: right", right, 1
        yield (
            "choices and yes or no: right, minus chance",
            right - 1 / len(example.choices or "yn"),
            1,
        )
    elif example.form is Form.NUMBER:
        yield "numbers: right", right, 1
    else:
        yield "labels: right", right, 1
        yield "labels: cut off", row.cut_off, 1
        # A label that the question names could have been copied from it.
        asked = canonical(example.question)
        given = {item for item in pieces(row.answer) if item not in asked}
        real = given & pieces(example.labels)
        yield (
            f"labels: given ones that are in the picture, {example.language}",
            len(real),
            len(given),
        )


def main(runs: list[Path]) -> None:
    terms: dict[str, dict[str, list[Term]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        for label, outcome in read_outcomes(run):
            if outcome is None:
                sys.exit(f"{label} hasn't finished in {run}.")
            if outcome.example.form is Form.GRAPH:
                continue
            for sign, top, bottom in signs(outcome):
                terms[sign][f"{run} {label}"].append((unit_of(outcome.example), 100 * top, bottom))
    for sign, methods in sorted(terms.items()):
        first = next(iter(methods.values()))
        print(f"{sign}, in percent, on {len(first)} questions")
        for name, own in methods.items():
            gap = "" if own is first else f"{interval(own, minus=first):+.1f}"
            print(f"  {name:44} {interval(own):.1f}".ljust(72) + gap)


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]] or sys.exit(__doc__))
