"""How far above chance a learner gets on RD-Bench's choice and yes/no questions with no image.

On the hard tier it also tries to tell from its wording that a question has no answer.

python benchmarks/shortcuts.py DATA [--images N] [--by kind]
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

from diagrade.data.folder import Dataset
from diagrade.data.stored import some_images
from diagrade.methods.blind import Blind, Ranker, Sample, quoted
from diagrade.questions.example import Example
from diagrade.questions.no_answer import no_answer
from diagrade.questions.types import Form

TARGET = 5
"""Points above chance."""
VERDICTS = ("an answer", "none")


def chance(row: Example) -> float:
    """That of a guess among the real choices, which is a better bet than that there is none."""
    absent = no_answer(row.question)
    return (row.answer != absent) / (len(set(row.choices) - set(absent)) or 2)


def guess_choices(taught: Sequence[Example], asked: Sequence[Example], by: Sequence[str]) -> None:
    blind = Blind([row for row in taught if row.form in (Form.CHOICE, Form.YES_NO)])
    groups = defaultdict(list)
    for row in asked:
        if row.form in (Form.CHOICE, Form.YES_NO):
            result = blind.guess(row) == row.answer, chance(row)
            groups[row.form.value, "all"].append(result)
            for field in by:
                groups[row.form.value, f"{field} {getattr(row, field)}"].append(result)
    print(f"{'':36}questions   right  chance   above (target: {TARGET} or less for all)")
    for (form, name), results in sorted(groups.items()):
        right, luck = 100 * np.mean(results, axis=0)
        print(f"{form:8}{name:28}{len(results):9,}{right:8.1f}{luck:8.1f}{right - luck:+8.1f}")


def spot_unanswerable(taught: Sequence[Example], asked: Sequence[Example]) -> None:
    """Among the questions that could lack an answer: those that name a node, but not yes or no."""

    def samples(rows: Sequence[Example]) -> list[Sample]:
        return [
            Sample(row.question, VERDICTS, int(row.answer == no_answer(row.question)))
            for row in rows
            if row.form is not Form.YES_NO and quoted(row.question)
        ]

    ranker, scores = Ranker(samples(taught), seed=0), defaultdict(list)
    for sample in samples(asked):
        scores[sample.right].append(ranker.probabilities(sample.question, VERDICTS)[1])
    auc = mannwhitneyu(scores[1], scores[0]).statistic / len(scores[0]) / len(scores[1])
    print(f"AUC for {len(scores[1]):,} with no answer against {len(scores[0]):,}: {auc:.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--images", type=int, default=13_000, help="How many to learn from.")
    parser.add_argument("--split", default="test", choices=["val", "test"])
    parser.add_argument("--by", nargs="*", default=["level", "category", "language"])
    given = parser.parse_args()
    dataset = Dataset(given.data)
    taught = some_images(dataset.split("train"), given.images, seed=0)
    asked = dataset.split(given.split)
    guess_choices(taught, asked, given.by)
    if any(row.answer == no_answer(row.question) for row in asked):
        spot_unanswerable(taught, asked)


if __name__ == "__main__":
    main()
