"""The metrics of a set of outcomes. A metric that has no question to stand on is left out."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from diagrade.scoring.outcome import Outcome

Metrics = dict[str, float]

_COSTS = ("calls", "prompt_tokens", "completion_tokens", "seconds", "unreadable")


def overlap(outcomes: Sequence[Outcome]) -> Metrics:
    """Micro precision, recall and F1 over the item sets of the clean view's answers."""
    verdicts = [outcome.verdicts[0] for outcome in outcomes]
    hits = sum(verdict.hits for verdict in verdicts)
    predicted = sum(verdict.predicted for verdict in verdicts)
    gold = sum(verdict.gold for verdict in verdicts)
    return {
        "precision": hits / predicted if predicted else 0.0,
        "recall": hits / gold,
        "f1": 2 * hits / (predicted + gold),
    }


def accuracy(outcomes: Sequence[Outcome]) -> float:
    return fmean(outcome.verdicts[0].right for outcome in outcomes)


def relational(outcomes: Sequence[Outcome]) -> Metrics:
    """RD-Bench's RS, LSS and GCSR, from 0 to 1."""
    retrieval = [o for o in outcomes if o.example.level in (1, 2)]
    local = [o for o in outcomes if o.example.level == 3]
    constrained = [o for o in outcomes if o.example.level == 4 and o.example.constraints]
    unconstrained = [o for o in outcomes if o.example.level == 4 and not o.example.constraints]
    metrics = {}
    if retrieval:
        metrics["rs"] = overlap(retrieval)["f1"]
    if local:
        metrics["lss"] = overlap(local)["f1"]
    if constrained:
        metrics["gcsr"] = accuracy(constrained)
    if unconstrained:
        metrics["gcsr_exact_match"] = accuracy(unconstrained)
    return metrics


def clean(outcomes: Sequence[Outcome]) -> Metrics:
    """CA, in percent."""
    metrics = {"ca": 100 * accuracy(outcomes)}
    if any(outcome.example.tolerance for outcome in outcomes):
        metrics["ca_strict"] = _percent(outcome.strictly_right[0] for outcome in outcomes)
    return metrics


def robust(outcomes: Sequence[Outcome]) -> Metrics:
    """PRS (the paper's equation 5), VDC (6 and 7) and accuracy per perturbed view, in percent."""
    metrics = {"prs": _percent(all(v.right for v in outcome.verdicts) for outcome in outcomes)}
    if any(outcome.example.tolerance for outcome in outcomes):
        metrics["prs_strict"] = _percent(all(outcome.strictly_right) for outcome in outcomes)
    agreements = [outcome.agreements for outcome in outcomes if outcome.agreements]
    if len(agreements) == len(outcomes):
        metrics["vdc"] = _percent(map(fmean, agreements))
    perturbed = [verdict.right for outcome in outcomes for verdict in outcome.verdicts[1:]]
    if perturbed:
        metrics["view_accuracy"] = _percent(perturbed)
    return metrics


def costs(outcomes: Sequence[Outcome]) -> Metrics:
    """What it takes to answer a question once. Asking it on eleven images is eleven answers."""
    rows = [row for outcome in outcomes for row in outcome.rows]
    return {
        **{f"{cost}_per_question": fmean(getattr(row, cost) for row in rows) for cost in _COSTS},
        "unanswered": fmean(not row.answer for row in rows),
        "from_model": fmean(row.source in ("model", "evidence") for row in rows),
        "total_calls": sum(row.calls for row in rows),
    }


def _percent(values: Iterable[float]) -> float:
    return 100 * fmean(values)
