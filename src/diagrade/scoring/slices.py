"""A method's metrics, whole and in slices, under their public names."""

from collections import defaultdict
from collections.abc import Sequence

from diagrade.scoring.metrics import Metrics, accuracy, clean, costs, overlap, relational, robust
from diagrade.scoring.outcome import Outcome

QUESTION_FIELDS = (
    "level",
    "category",
    "language",
    "layout",
    "domain",
    "subtopic",
    "skill",
    "source",
    "form",
    "nodes",
    "edges",
)
VIEW_FIELDS = ("perturbation", "intensity")


def score(outcomes: Sequence[Outcome], *, robustness: bool, perturbed: bool) -> Metrics:
    """Names such as `gcsr` and `gcsr/category=flowchart`.

    `robustness` asks for CA in place of accuracy, and `perturbed` says that views were asked.
    """

    def quality(part: Sequence[Outcome]) -> Metrics:
        return {
            **relational(part),
            **(clean(part) if robustness else {"accuracy": accuracy(part)}),
            **(robust(part) if perturbed else {}),
            **overlap(part),
            "questions": len(part),
        }

    images = {outcome.example.image for outcome in outcomes}
    metrics = {**quality(outcomes), "images": len(images), **costs(outcomes)}
    for field in QUESTION_FIELDS:
        groups = defaultdict(list)
        for outcome in outcomes:
            if isinstance(value := getattr(outcome.example, field, None), str | int):
                groups[str(value)].append(outcome)
        for value in sorted(groups, key=lambda text: (text.isdecimal() and len(text), text)):
            metrics |= _named(quality(groups[value]), field, value)
    for field in VIEW_FIELDS:
        values = {getattr(row, field) for outcome in outcomes for row in outcome.rows} - {None}
        for value in sorted(values):
            parts = (outcome.within(field, value) for outcome in outcomes)
            metrics |= _named(robust([part for part in parts if len(part.rows) > 1]), field, value)
    return metrics


def _named(metrics: Metrics, field: str, value: str) -> Metrics:
    return {f"{name}/{field}={value}": figure for name, figure in metrics.items()}
