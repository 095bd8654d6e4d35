"""Reading a run's stored replies again. An answer changes only where they settle it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json, to_jsonable_python

from diagrade.evaluation import upgrade
from diagrade.evaluation.folder import RunManifest, read_manifest
from diagrade.evaluation.loop import view_count
from diagrade.evaluation.predictions import VIEW_FIELDS, Prediction, predictions_by_question
from diagrade.evaluation.results import read_questions
from diagrade.files import atomic
from diagrade.images.perturb import view_kind
from diagrade.methods.amcv.replay import (
    Missing,
    MissingError,
    StoredPoll,
    blank_query,
    replay_weighted,
    stored_settings,
)
from diagrade.methods.asking import UNREAD_PROBABILITY, read
from diagrade.methods.cot import read_after_steps
from diagrade.methods.likelihood import SCORED
from diagrade.methods.self_consistency import vote
from diagrade.models.protocol import Reply
from diagrade.questions.example import Example
from diagrade.questions.types import Items

Row = dict[str, Any]
"""A line of predictions.jsonl. Unlike a `Prediction`, it shows which fields it lacks."""
_Marked = int | Collection[int] | None
"""Which replies were cut off, or refused: their places, or only how many, or None if unknown."""

AS_ASKED = "as_asked"
"""A rescored row's field for the first values of those that changed. They tell the prompts."""
_READ_BY_US = (
    *("vanilla", "few_shot", "no_image", "rd_mcts"),
    *("amcv", "amcv_repair", "cot", "self_consistency"),
)


@dataclass
class Changes:
    """What became of one method's rows."""

    rows: int = 0
    read_again: int = 0
    answers: int = 0
    otherwise: int = 0
    """Rows with the same answer, but other votes, corrections or slices."""
    kept: Counter[Missing] = field(default_factory=Counter)
    kept_slices: Counter[Missing] = field(default_factory=Counter)


def reread_rows(run: Path) -> dict[str, Changes]:
    manifest, path = read_manifest(run), run / "predictions.jsonl"
    examples = {example.id: example for example in read_questions(run)}
    methods = defaultdict[str, Changes](Changes)
    with (
        atomic(path) as draft,
        predictions_by_question(run) as rows_of,  # It refuses a damaged row.
        path.open("rb") as old,
        draft.open("wb") as new,
    ):
        for line in old:
            row: Row = {}
            with suppress(ValueError):  # A blank line, or a last one that a killed job tore.
                row = from_json(line)
            if row and row["id"] in examples and row["method"] in manifest.methods:
                changes = methods[row["method"]]
                again = _Rereader(examples[row["id"]], manifest, rows_of, changes).row(row)
                line = line if again == row else to_json(again) + b"\n"
            new.write(line)
    return dict(methods)


@dataclass(frozen=True)
class _Rereader:
    """Makes one question's stored rows what today's reader would have made them."""

    example: Example
    manifest: RunManifest
    rows_of: Callable[[str], list[Prediction]]
    changes: Changes

    def row(self, row: Row) -> Row:
        """Only fields that the row has are changed."""
        self.changes.rows += 1
        method = self.manifest.built_in(row["method"])
        if method == "likelihood" and self.example.form not in SCORED:
            method = "vanilla"
        from_model = row.get("source", "model") in ("model", "evidence")
        if not (method in _READ_BY_US and from_model and row.get("replies")):
            return row  # A graph's answer, blind's and a user's method's aren't the reader's.
        now = {name: value for name, value in row.items() if name != AS_ASKED}
        asked, fields = now | row.get(AS_ASKED, {}), Row()
        try:
            if method == "amcv":
                if asked.get("slices"):
                    fields["slices"] = now["slices"] | self._slices(asked)
                fields |= self._voted(asked)
            elif method == "amcv_repair":
                fields = self._weighed(asked)
            elif method == "self_consistency":  # Its trace tells how to read each reply.
                votes = [items for (items,) in self._readings(asked, slice(None))]
                items, share = vote(votes, self.example.form)
                fields = {"answer": items, "unreadable": votes.count(()), "confidence": share}
            else:  # Any replies before RD-MCTS's last are its parser's.
                items, *others = self._readings(asked, slice(-1, None))[0]
                if others:
                    raise MissingError(Missing.RECORD)
                sure = asked.get("trace", {}).get(UNREAD_PROBABILITY, asked.get("confidence"))
                fields = {"answer": items, "unreadable": int(not items)}
                fields["confidence"] = sure if items else None
            self.changes.read_again += 1
        except MissingError as error:
            self.changes.kept[error.what] += 1
        now |= to_jsonable_python({name: value for name, value in fields.items() if name in now})
        if first := {name: value for name, value in asked.items() if value != now[name]}:
            now[AS_ASKED] = first
        self.changes.answers += row["answer"] != now["answer"]
        self.changes.otherwise += row["answer"] == now["answer"] and row != now
        return now

    def _voted(self, row: Row) -> Row:
        cast = len(row["votes"])
        corrections = self._readings(row, slice(cast, None), explained=True)
        answer = self._poll(row).reread(self._readings(row, slice(cast)), corrections)
        if answer is None:
            return {name: row[name] for name in ("answer", "votes", "unreadable", "trace")}
        return {
            "answer": answer.items,
            "votes": answer.votes,
            "unreadable": answer.unreadable,
            "trace": {name: answer.trace.get(name, value) for name, value in row["trace"].items()},
        }

    def _weighed(self, row: Row) -> Row:
        votes = [items for (items,) in self._readings(row, slice(None))]
        method = self.manifest.methods[row["method"]]
        answer = replay_weighted(self.example.form, method, row["trace"], votes)
        fields = {"answer": answer.items, "confidence": answer.confidence}
        return fields | {"unreadable": votes.count(())}

    def _slices(self, row: Row) -> Row:
        """The slices that can be voted again. Each stores neither its replies nor its views."""
        whole, others, slices = self._poll(row), self.rows_of(self.example.id), {}
        by_view = self._readings_by_view(row, others)
        refused = 0 if "local.dtype" in self.manifest.identity else None  # Only a server refuses.
        for name, part in row["slices"].items():
            if len(views := self._views_in(name, others)) == part["views"]:
                votes = [by_view.get(view, set()) for view in (0, *views)]
            else:
                votes = [by_view[0], *(self._alike(v, row, by_view) for v in part["votes"][1:])]
            said = {"replies": part["replies"], "cut_off": None, "refused": refused}
            settings, stored = replace(whole.settings, n=part["views"]), _tuples(part["votes"])
            poll = replace(whole, settings=settings, votes=stored, corrections=None)
            try:
                answer = poll.reread(votes, self._readings(said, slice(None), explained=True))
            except MissingError as error:
                self.changes.kept_slices[error.what] += 1
                continue
            slices[name] = part | (
                {"answer": answer.items, "votes": answer.votes} if answer else {}
            )
        return slices

    def _poll(self, row: Row) -> StoredPoll:
        views = self._views if self.manifest.answers_once(row["method"]) else 0
        return StoredPoll(
            blank_query(self.example, views),
            stored_settings(self.manifest.methods[row["method"]]),
            _tuples(row["votes"]),
            _tuples(row["trace"]["corrections"]),
            row["trace"].get("confidence"),
        )

    def _readings(self, row: Row, which: slice, explained: bool = False) -> list[set[Items]]:
        """All that the reader might make of each of these replies, given what is known of it."""
        marks, query = upgrade.prediction(row) | row.get("trace", {}), blank_query(self.example)
        total = len(row["replies"])
        method = "method" in row and self.manifest.built_in(row["method"])
        is_cot = method == "cot" or (
            method == "self_consistency" and self.manifest.methods[row["method"]]["reasoning"]
        )
        reader = read_after_steps if is_cot else partial(read, explained=explained)
        return [
            {
                reader(query, Reply(row["replies"][at], cut_off=cut_off, refused=refused))
                for cut_off in _possible(marks["cut_off"], at, total)
                for refused in _possible(marks["refused"], at, total)
            }
            for at in range(total)[which]
        ]

    def _readings_by_view(self, row: Row, others: Sequence[Prediction]) -> dict[int, set[Items]]:
        """Vanilla makes the very calls that vote, so it has those that an early stop left out."""
        own = dict(enumerate(self._readings(row, slice(len(row["votes"])))))
        plain = [other for other in others if other.method == "vanilla" and other.replies]
        if any(o.view in own and o.replies[0] != row["replies"][o.view] for o in plain):
            return own
        counted = upgrade.counts_cut_off(self.manifest.versions)
        for other in (other for other in plain if other.view not in own):
            said: Row = {"replies": other.replies[:1], "refused": int(bool(other.refused))}
            said["cut_off"] = int(bool(other.cut_off)) if other.cut_off or counted else None
            own[other.view] = self._readings(said, slice(1))[0]
        return own

    def _views_in(self, name: str, others: Sequence[Prediction]) -> list[int]:
        """Those of a slice's views that can be told. An intensity is drawn from the picture."""
        field, _, value = name.partition("=")
        if self.example.views:
            cells = enumerate(self.example.view_cells[: self._views], start=1)
            return [view for view, cell in cells if cell[VIEW_FIELDS.index(field)] == value]
        if field == "perturbation":
            kinds = self.manifest.view_kinds
            return [view for view in range(1, self._views + 1) if view_kind(view, kinds) == value]
        return sorted({row.view for row in others if getattr(row, field, None) == value})

    def _alike(self, cast: list[str], row: Row, by_view: dict[int, set[Items]]) -> set[Items]:
        """A vote of an unknown view may be that of any view which was then read the same."""
        if len(row["votes"]) <= self._views:
            return set()
        views = [view for view in range(1, self._views + 1) if row["votes"][view] == cast]
        return {items for view in views for items in by_view[view]}

    @property
    def _views(self) -> int:
        return view_count(self.example, self.manifest.identity["views"])


def _possible(marked: _Marked, place: int, total: int) -> tuple[bool, ...]:
    """Whether the reply in this place has the mark: one value if that is known, or else both."""
    if isinstance(marked, int) and marked in (0, total):
        return (bool(marked),)
    return (False, True) if marked is None or isinstance(marked, int) else (place in marked,)


def _tuples(lists: list[list[str]]) -> list[Items]:
    return list(map(tuple, lists))
