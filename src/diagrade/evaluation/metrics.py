"""The `Metric` protocol, and the built-in metrics.

Every figure is a ratio of two sums over questions. So a run of any size is scored in one pass, and
a bootstrap needs only each image's sums.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from statistics import fmean
from typing import Protocol, runtime_checkable

from diagrade.diagram.overlap import PARTS, chained, f1, parts
from diagrade.diagram.transcript import read_transcript
from diagrade.evaluation.judge import Verdict, judge
from diagrade.evaluation.predictions import VIEW_FIELDS, Prediction
from diagrade.questions.canonical import as_number, comparable
from diagrade.questions.example import Example
from diagrade.questions.reader import read_reply
from diagrade.questions.types import Form, Items

Metrics = dict[str, float]
Terms = Mapping[str, tuple[float, float]]
"""What one question adds to the numerator and the denominator of each figure, by its name."""

ERRORS = ("error_unreadable", "error_number", "error_relation", "error_perturbed")
PERCENTAGES = frozenset({"ca", "ca_strict", "prs", "prs_strict", "vdc", "view_accuracy", *ERRORS})
AGREEMENT = ("judge_verdicts", "judge_unreadable", "judge_only_right", "rules_only_right")
COUNTS = ("questions", "graphs", "images", "total_calls", *AGREEMENT, "judge_kappa")
"""These have no interval."""
PUBLISHED = ("alnum_triple_f1", "pooled_triple_f1")
GRAPH_METRICS = (
    *PUBLISHED,
    *(f"{part}_f1" for part in PARTS),
    *(f"chained_{part}_f1" for part in PARTS[1:]),
    *(f"view_{part}_f1" for part in PARTS),
)
_COSTS = ("calls", "prompt_tokens", "completion_tokens", "seconds")
_REPLY_FAULTS = ("unreadable", "empty", "refused", "cut_off")
_SLICE_COSTS = ("slice_calls", "slice_seconds")
BUILT_IN_NAMES = frozenset(
    {"rs", "lss", "gcsr", "gcsr_exact_match", "accuracy", "precision", "recall", "f1"}
    | {"lenient_accuracy"}
    | {"unanswered", "from_model", "self_corrected", "consistency", *PERCENTAGES, *COUNTS}
    | {f"{name}_per_question" for name in (*_COSTS, *_REPLY_FAULTS, *_SLICE_COSTS)}
    | {*GRAPH_METRICS, *(f"{name}_per_graph" for name in (*_COSTS, *_REPLY_FAULTS))}
)


@dataclass(frozen=True, slots=True)
class Outcome:
    """One method's answers to one question, judged."""

    example: Example
    """The question's row, with its gold answer and any columns of your own."""
    rows: tuple[Prediction, ...]
    """The clean view's row first. A method that votes over the views has only that one."""
    verdicts: tuple[Verdict, ...]
    """One for each row."""
    strictly_right: tuple[bool, ...]
    """Whether each is right when a year gets no tolerance."""
    agreements: tuple[bool, ...] | None
    """Whether each view's answer equals the clean one's. None if some views weren't asked."""

    @classmethod
    def of(cls, example: Example, rows: Sequence[Prediction], views: int) -> "Outcome":
        rows = sorted(rows, key=lambda row: row.view)
        verdicts = tuple(judge(example, row.answer) for row in rows)
        strict = tuple(
            judge(example, row.answer, years_exact=True).right if example.tolerance else v.right
            for row, v in zip(rows, verdicts, strict=True)
        )
        raw = [row.answer for row in rows] if len(rows) > 1 else rows[0].votes[: views + 1]
        keys = [comparable(answer, example.form) for answer in raw]
        # An unreadable reply agrees with nothing, not even itself.
        agreements = tuple(bool(key) and key == keys[0] for key in keys)
        complete = len(keys) == views + 1
        return cls(example, tuple(rows), verdicts, strict, agreements if complete else None)

    @property
    def answer(self) -> Items:
        """The answer on the clean image. It is empty if none could be read."""
        return self.rows[0].answer

    @property
    def right(self) -> bool:
        return self.verdicts[0].right

    def without_views(self) -> "Outcome":
        return Outcome(
            self.example, self.rows[:1], self.verdicts[:1], self.strictly_right[:1], None
        )

    def by_view(self) -> dict[str, "Outcome"]:
        """This outcome for each type and intensity of view, by names such as `intensity=low`."""
        found, first = {}, self.rows[0]
        for name, again in first.slices.items():
            row = replace(first, answer=again.answer, votes=again.votes, slices={})
            found[name] = Outcome.of(self.example, [row], again.views)
        for field in VIEW_FIELDS:
            for value in {getattr(row, field) for row in self.rows} - {None}:
                found[f"{field}={value}"] = self._within(field, value)
        return found

    def _within(self, field: str, value: str) -> "Outcome":
        """This outcome on the clean view and those views whose `field` is `value`."""
        kept = [at for at, row in enumerate(self.rows) if at == 0 or getattr(row, field) == value]
        return Outcome(
            self.example,
            tuple(self.rows[at] for at in kept),
            tuple(self.verdicts[at] for at in kept),
            tuple(self.strictly_right[at] for at in kept),
            self.agreements and tuple(self.agreements[at] for at in kept),
        )


@runtime_checkable
class Metric(Protocol):
    """One or more figures, each the sum of its numerators over the sum of its denominators.

    Your metric sees the answer on the clean image alone. With an attribute `over_views = True` it
    sees those on the perturbed views too, and is sliced by perturbation and intensity as PRS is.
    It sees the questions, or with `over_graphs = True` the graph rows in their place.
    """

    def terms(self, outcome: Outcome) -> Terms:
        """Such as `{"exact": (outcome.right, 1)}`. Leave out a figure that doesn't apply."""


class Relational:
    """RD-Bench's RS (levels 1 and 2), LSS (3) and GCSR (4)."""

    def terms(self, outcome: Outcome) -> Terms:
        level = outcome.example.level
        if level == 4:
            name = "gcsr" if outcome.example.constraints else "gcsr_exact_match"
            return {name: (outcome.right, 1)}
        return {"lss" if level == 3 else "rs": _f1(outcome.verdicts[0])} if level else {}


class Accuracy:
    def terms(self, outcome: Outcome) -> Terms:
        return {"accuracy": (outcome.right, 1)}


class LenientAccuracy:
    """Beside SADU's strict rule: the share that is right when read and judged as other rows are."""

    def terms(self, outcome: Outcome) -> Terms:
        example, row = outcome.example, outcome.rows[0]
        if not example.json_instruction:
            return {}
        answer = row.answer
        if not answer and row.unreadable == len(row.replies) == 1:
            said, cut_off = row.replies[0], bool(row.cut_off)
            answer = read_reply(said, example.form, question=example.question, cut_off=cut_off)
        plain = example.model_copy(update={"json_instruction": ""})
        return {"lenient_accuracy": (outcome.right or judge(plain, answer).right, 1)}


class CleanAccuracy:
    """SciDiagram-Robust's CA: accuracy on the clean image, in percent."""

    def terms(self, outcome: Outcome) -> Terms:
        return {"ca": (outcome.right, 1), "ca_strict": (outcome.strictly_right[0], 1)}


class Robustness:
    """PRS (the paper's equation 5), VDC (6 and 7) and accuracy per perturbed view."""

    over_views = True

    def terms(self, outcome: Outcome) -> Terms:
        terms: dict[str, tuple[float, float]] = {
            "prs": (all(verdict.right for verdict in outcome.verdicts), 1),
            "prs_strict": (all(outcome.strictly_right), 1),
        }
        if outcome.agreements:
            terms["vdc"] = fmean(outcome.agreements), 1
        if views := outcome.verdicts[1:]:
            terms["view_accuracy"] = sum(verdict.right for verdict in views), len(views)
        return terms


@dataclass(frozen=True)
class ErrorShares:
    """The share of the questions with each kind of error. With PRS, they add up to 100."""

    perturbed: bool

    def terms(self, outcome: Outcome) -> Terms:
        error = error_of(outcome)
        return {name: (name == error, 1) for name in (ERRORS if self.perturbed else ERRORS[:-1])}


class Overlap:
    """Precision, recall and F1 of an answer's items."""

    def terms(self, outcome: Outcome) -> Terms:
        verdict = outcome.verdicts[0]
        return {
            "precision": (verdict.hits, verdict.predicted),
            "recall": (verdict.hits, verdict.gold),
            "f1": _f1(verdict),
        }


class GraphOverlap:
    """Each picture's node, edge and triple F1, and those of its true labels in a chain."""

    over_graphs = True

    def terms(self, outcome: Outcome) -> Terms:
        found, truth = read_transcript(outcome.answer), read_transcript(outcome.example.answer)
        chain = chained(outcome.example.labels or [node.label for node in truth.nodes])
        return {f"{part}_f1": (f1(found, truth, part), 1) for part in PARTS} | {
            f"chained_{part}_f1": (f1(chain, truth, part), 1) for part in PARTS[1:]
        }


class PublishedOverlap:
    """Triple F1 as work on CBD and FC_B reports it: of sets, and by letters and digits alone.

    It is given as the mean over pictures, and of all pictures' triples pooled.
    """

    over_graphs = True

    def terms(self, outcome: Outcome) -> Terms:
        if outcome.example.source not in ("cbd", "fc_b"):
            return {}
        found, truth = (
            set(parts(read_transcript(lines), "triple", _letters_and_digits))
            for lines in (outcome.answer, outcome.example.answer)
        )
        top, bottom = 2 * len(found & truth), len(found) + len(truth)
        return dict(zip(PUBLISHED, [(top / max(bottom, 1), 1), (top, bottom)], strict=True))


class GraphOverlapOnViews:
    over_graphs = over_views = True

    def terms(self, outcome: Outcome) -> Terms:
        truth = read_transcript(outcome.example.answer)
        views = [read_transcript(row.answer) for row in outcome.rows[1:]]
        return {
            f"view_{part}_f1": (sum(f1(view, truth, part) for view in views), len(views))
            for part in (PARTS if views else ())
        }


class Costs:
    """What it takes to answer a question once. Asking it on eleven images is eleven answers."""

    def terms(self, outcome: Outcome) -> Terms:
        rows, count = outcome.rows, len(outcome.rows)
        if outcome.example.form is Form.GRAPH:
            return {
                f"{name}_per_graph": (sum(getattr(row, name) for row in rows), count)
                for name in (*_COSTS, *_REPLY_FAULTS)
            }
        names = (*_COSTS, *_REPLY_FAULTS, *(_SLICE_COSTS if rows[0].slices else ()))
        columns = zip(names, zip(*map(attrgetter(*names), rows), strict=True), strict=True)
        sums = {f"{name}_per_question": sum(column) for name, column in columns}
        sums["unanswered"] = sum(not row.answer for row in rows)
        sums["from_model"] = sum(row.source in ("model", "evidence") for row in rows)
        if all("corrections" in row.trace for row in rows):
            sums["self_corrected"] = sum(bool(row.trace["corrections"]) for row in rows)
        # A vote that stopped early has only a lower bound.
        if all(
            "consistency" in row.trace and len(row.votes) == row.trace.get("voters") for row in rows
        ):
            sums["consistency"] = sum(row.trace["consistency"] for row in rows)
        return {name: (value, count) for name, value in sums.items()}


def built_in_metrics(*, robustness: bool, perturbed: bool) -> list[Metric]:
    """`robustness` says that the benchmark has views, and `perturbed` that some were asked."""
    metrics: list[Metric] = [Relational(), CleanAccuracy() if robustness else Accuracy()]
    if perturbed:
        metrics.append(Robustness())
    if robustness:
        metrics.append(ErrorShares(perturbed))
    graphs: list[Metric] = [GraphOverlap(), PublishedOverlap(), GraphOverlapOnViews()]
    return [*metrics, LenientAccuracy(), Overlap(), *graphs]


def is_over_views(metric: Metric) -> bool:
    return bool(getattr(metric, "over_views", False))


def applies(metric: Metric, example: Example) -> bool:
    """A figure is of questions or of graph rows, and never of both."""
    return bool(getattr(metric, "over_graphs", False)) == (example.form is Form.GRAPH)


def error_of(outcome: Outcome) -> str | None:
    """Why a question wasn't answered robustly: the first of `ERRORS` that applies."""
    if not outcome.answer:
        return "error_unreadable"
    if not outcome.right:
        golds = (outcome.example.answer, *outcome.example.alternatives)
        is_number = any(all(map(_is_quantity, gold)) for gold in golds)
        return "error_number" if is_number else "error_relation"
    return None if all(verdict.right for verdict in outcome.verdicts) else "error_perturbed"


def _letters_and_digits(label: str) -> str:
    return "".join(filter(str.isalnum, label.lower()))


def _is_quantity(text: str) -> bool:
    """A number, perhaps with one word after it, such as a unit."""
    return as_number(text) is not None or as_number(text.rpartition(" ")[0]) is not None


def _f1(verdict: Verdict) -> tuple[float, float]:
    return 2 * verdict.hits, verdict.predicted + verdict.gold
