"""A card: one question, and each method's replies, AMCV's votes and RD-MCTS's path for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from diagrade.evaluation.judge import Verdict, judge
from diagrade.evaluation.loop import view_count
from diagrade.evaluation.metrics import Outcome, error_of
from diagrade.evaluation.predictions import Prediction, predictions_by_question
from diagrade.methods.amcv.voting import Tally
from diagrade.questions.example import Example
from diagrade.questions.types import Form, Items
from diagrade.reporting.mistakes.pictures import Gallery, PictureSpec, Step
from diagrade.reporting.runs import Run

_LONGEST = 8_000
_SHORTEST = 250
_IN_ALL = 1_000_000
_LONGEST_ANSWER = 600
_FACETS = ("level", "category", "language", "domain", "form", "variant")


class Texts:
    """Replies and explanations, each stored once, and cut only as far as the page's size needs."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def fitted(self) -> list[str]:
        most = _LONGEST
        while most > _SHORTEST and sum(min(len(text), most) for text in self._numbers) > _IN_ALL:
            most //= 2
        return [_clipped(text, most) for text in self._numbers]


def _clipped(text: str, most: int) -> str:
    """Its beginning and its end, where a reply's answer is."""
    half = most // 2
    gap = f" [… {len(text) - 2 * half:,} more characters are in the run folder …] "
    return text if len(text) <= most + len(gap) else text[:half] + gap + text[-half:]


@dataclass(frozen=True)
class _Attempt:
    """One run's one method at one question."""

    run: Run
    label: str
    example: Example
    views: int
    """How many perturbed views the benchmark has of the question."""
    seed: int | None
    gallery: Gallery
    texts: Texts

    @property
    def answers_once(self) -> bool:
        return self.run.manifest.answers_once(self.label)

    @property
    def _settings(self) -> dict[str, Any]:
        """A built-in method's. Nothing is assumed of the traces of a user's own."""
        settings = self.run.manifest.methods[self.label]
        return {} if "class_path" in settings else settings

    def answer(self, row: Prediction, verdict: Verdict, foremost: bool) -> dict[str, Any]:
        """Only the `foremost` of an attempt's answers is sure of pictures for its votes."""
        spec, is_amcv = self._view(row.view), "tau" in self._settings
        # AMCV's first replies are its votes, and the rest are self-corrections.
        replies = row.replies[len(row.votes) :] if is_amcv else row.replies
        explanation = str(row.trace.get("explanation", ""))
        path = _path(row) if "parser" in self._settings else None
        if path:  # The steps are listed apart.
            explanation = explanation.partition("\n1. ")[0]
        shown = self._said(row.answer, verdict.right) | {
            "view": row.view,
            "picture": self.gallery.number(spec),
            "cell": [row.perturbation, row.intensity] if row.view else None,
            "overlap": [verdict.hits, verdict.predicted, verdict.gold] if verdict.hits else None,
            "item": "edge" if self.example.form is Form.GRAPH else None,
            "source": row.source,
            "replies": [self.texts.number(reply) for reply in replies],
            "explanation": [self.texts.number(explanation)] if explanation else None,
            "cutOff": row.cut_off,
            "refused": row.refused,
            "path": path,
            "poll": self._poll(row, spec, foremost) if row.votes else None,
        }
        return {name: value for name, value in shown.items() if value not in (None, [])}

    def _said(self, items: Items, right: bool | None = None) -> dict[str, Any]:
        text = _clipped(self.example.spelt(items), _LONGEST_ANSWER)
        return {"text": text, "right": judge(self.example, items).right if right is None else right}

    def _view(self, index: int) -> PictureSpec:
        """The benchmark's view, as `views_of` makes it."""
        clean = PictureSpec(self.run.data, self.example.image)
        if index and self.example.views:
            return PictureSpec(self.run.data, self.example.views[index - 1], ready_made=True)
        if not index:
            return clean
        return self._further(replace(clean, kinds=self.run.manifest.view_kinds), ("perturb", index))

    def _further(self, spec: PictureSpec, step: Step) -> PictureSpec:
        steps = (*spec.steps, step)
        return replace(spec, steps=steps, seed=self.seed, long_side=self.run.long_side)

    def _poll(self, row: Prediction, given: PictureSpec, foremost: bool) -> dict[str, Any]:
        settings, votes = self._settings, []
        for index, items in enumerate(row.votes):
            vote, spec = self._said(items), None
            if not index:
                spec = given
            elif self.answers_once and index <= self.views:
                spec = self._view(index)
                if self.example.views:
                    vote["cell"] = self.example.view_cells[index - 1]
            elif "tau" in settings:
                spec = self._further(given, (settings["views"], index))
            if spec:
                vote["picture"] = self.gallery.number(spec, spare=not foremost)
            if "tau" in settings:
                vote["reply"] = self.texts.number(row.replies[index])
            votes.append(vote)
        if "tau" not in settings:
            return {"votes": votes, "tally": self._tally(row)}
        return {
            "votes": votes,
            # Where like answers vote together, only the explanation has their counts.
            "tally": self._tally(row) if settings.get("similarity") is None else [],
            "restored": settings["views"] == "restore",
            "voters": settings["n"] + 1,
            "tau": settings["tau"],
            "corrections": [self._said(tuple(items)) for items in row.trace["corrections"]],
        }

    def _tally(self, row: Prediction) -> list[dict[str, Any]]:
        ranking = Tally.of(row.votes, self.example.form, len(row.votes)).ranking
        return [self._said(items) | {"count": count} for items, count in ranking]


def _path(row: Prediction) -> dict[str, Any] | None:
    if not row.trace.get("trajectory"):
        return None
    places = {name: row.trace[name] for name in ("boxes", "hops") if name in row.trace}
    return {"steps": row.trace["trajectory"], "settled": row.source == "search"} | places


def cards_of(
    questions: Sequence[tuple[str, Example]], runs: Sequence[Run], gallery: Gallery, texts: Texts
) -> list[dict[str, Any]]:
    """Each question comes with its run's hash of the data."""
    rows = [_rows(run, questions) for run in runs]
    cards = []
    for data, example in questions:
        source = gallery.sources[data]
        card = {
            "id": example.id,
            "image": example.image,
            "picture": gallery.number(PictureSpec(data, example.image)),
            "question": example.question,
            "context": example.context,
            "choices": example.choices,
            "gold": example.spelt_gold(),
            "facets": {name: str(v) for name in _FACETS if (v := getattr(example, name, None))},
        }
        attempts = []
        for run, said in zip(runs, rows, strict=True):
            views = view_count(example, run.manifest.identity["views"])
            for label in run.manifest.methods if run.data == data else ():
                attempt = _Attempt(run, label, example, views, source.seed_for(run), gallery, texts)
                own = [row for row in said[example.id] if row.method == label]
                if len(own) == (1 if attempt.answers_once else 1 + views):
                    attempts.append(_shown(attempt, Outcome.of(example, own, views)))
        cards.append(card | {"attempts": attempts})
    return cards


def _rows(run: Run, questions: Sequence[tuple[str, Example]]) -> dict[str, list[Prediction]]:
    ids = [example.id for data, example in questions if data == run.data]
    with predictions_by_question(run.folder) as rows_of:
        return {question: rows_of(question) for question in ids}


def _shown(attempt: _Attempt, outcome: Outcome) -> dict[str, Any]:
    """The answer on the clean image, and then on each view where it was wrong."""
    pairs = list(zip(outcome.rows, outcome.verdicts, strict=True))
    wrong = [row.view for row, verdict in pairs if not verdict.right]
    return {
        "run": attempt.run.name,
        "method": attempt.label,
        "error": error_of(outcome),
        "views": len(outcome.rows) - 1,
        "answers": [
            attempt.answer(row, verdict, foremost=row.view == (wrong or [0])[0])
            for row, verdict in pairs
            if row.view in (0, *wrong)
        ],
    }
