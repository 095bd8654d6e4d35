"""`rescore --judge`: a model's verdicts on free-text answers, kept apart from the rules' own."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from diagrade.errors import require
from diagrade.evaluation.folder import RunManifest, read_manifest
from diagrade.evaluation.metrics import Metrics, Outcome, Terms
from diagrade.evaluation.models import plan_now
from diagrade.evaluation.own_metrics import OwnMetric, read_figures
from diagrade.evaluation.results import read_outcomes
from diagrade.evaluation.settings import NO_MODEL, JudgeSettings, ModelSettings
from diagrade.files import read_text, write_jsonl, write_text
from diagrade.models.cache import CachedModel, ReplyStore
from diagrade.models.protocol import Reply, Request
from diagrade.models.wrappers import AskingAgain, CappedModel, LazyModel
from diagrade.progress import Progress, warn
from diagrade.questions.constraints import PathConstraints
from diagrade.questions.reader import read_reply
from diagrade.questions.reader.statements import visible_text
from diagrade.questions.types import Form

FILE = "verdicts.jsonl"

_QUESTION = "Does the given answer mean the same as the reference answer?"
_PROMPT = (
    "Grade an answer to a question about a picture. You don't need the picture, since the "
    "reference answer is right. Wording and language may differ. {rule}\n"
    "Question: {question}\nReference answer: {gold}\nGiven answer: {said}\n"
    f"{_QUESTION} Answer yes or no."
)
_RULES = {
    Form.TEXT: "An answer that hedges between several is wrong.",
    Form.OPEN: "Every item must be there and no other.",
    Form.LIST: "Every item must be there and no other, in any order.",
    Form.PATH: "Every item must be there and no other, in the same order.",
}
_FROM_ONE_REPLY = ("vanilla", "few_shot", "cot", "no_image", "likelihood")
_LONGEST = 4_000  # characters, from the end of a reply, where its answer is
_BATCH, _CAP = 64, 32


class ModelJudge:
    """It loads its model at the first verdict that a run doesn't hold yet."""

    def __init__(self, settings: JudgeSettings) -> None:
        require(settings.judge not in (None, NO_MODEL), "--judge needs a model. Name one.")
        assert settings.judge is not None
        given = ModelSettings(model=settings.judge, local=settings.local, http=settings.http)
        self._plan, load = plan_now(given)
        self._model, self._caps = CappedModel(LazyModel(load), given.caps), given.caps

    def metric_for(self, run: Path) -> OwnMetric:
        """Judge a finished run, and write its verdicts. Each is cached as soon as it is given."""
        for name, figure in read_figures(run).items():
            require(
                bool(figure.judge) or name not in ("judge_accuracy", "judge_agreement"),
                f"{run} has a {name} from a metric of yours, which --judge would replace. "
                "Judge a copy of the run without its own_metrics.json.",
            )
        plan, verdicts = self._plan, _Verdicts()
        served = plan.http.served if plan.http else None
        store = ReplyStore.of(run / "replies", plan.identity | plan.cache_key, served)
        write_jsonl(run / FILE, self._rows(run, store, verdicts))
        if unreadable := sum(verdict is None for verdict in verdicts.given.values()):
            warn(
                f"{unreadable:,} of the judge's {len(verdicts.given):,} verdicts can't be read, "
                f"and count as wrong in judge_accuracy. Its replies are in {run / FILE}."
            )
        if not verdicts.given:
            warn(f"{run} has no free-text answer, so judge_accuracy is the rules' accuracy.")
        decides = [plan.identity, plan.cache_key.get("code"), served and served(), _PROMPT, _RULES]
        digest = hashlib.sha256(json.dumps(decides, sort_keys=True, default=str).encode())
        return OwnMetric(verdicts, {"judge": plan.identity["model"]}, digest.hexdigest()[:32])

    def _rows(self, run: Path, store: ReplyStore, verdicts: "_Verdicts") -> Iterator[object]:
        progress, waiting = Progress("Verdicts", sum(1 for _ in _to_judge(run))), _to_judge(run)
        while batch := list(islice(waiting, _BATCH)):
            model = AskingAgain(CachedModel(self._model, store), self._caps)
            replies = model.generate([_request(outcome, said) for outcome, said in batch])
            for (outcome, said), reply in zip(batch, replies, strict=True):
                row = outcome.rows[0]
                verdict = verdicts.given[row.id, row.method] = _verdict(reply)
                asked = {"id": row.id, "method": row.method, "answer": said}
                yield asked | {"rules": outcome.right, "judge": verdict, "reply": reply.text}
            progress.advance(len(batch))


def drop_outdated(run: Path, metrics: Metrics) -> None:
    """A method's verdicts go with its judge's figures, which it loses when its answers change."""
    if not (path := run / FILE).exists():
        return
    benchmark, kept = read_manifest(run).benchmark, []
    for line in read_text(path).split("\n"):
        with suppress(ValueError, KeyError, TypeError):  # The file is only for people to read.
            if f"{benchmark}/{json.loads(line)['method']}/judge_verdicts" in metrics:
                kept.append(f"{line}\n")
    write_text(path, "".join(kept))


@dataclass(frozen=True)
class _Verdicts:
    given: dict[tuple[str, str], bool | None] = field(default_factory=dict)
    """By question and method. None can't be read."""

    def terms(self, outcome: Outcome) -> Terms:
        if (key := (outcome.example.id, outcome.rows[0].method)) not in self.given:
            return {"judge_accuracy": (outcome.right, 1)}
        verdict = self.given[key]
        agreement = verdict == outcome.right, verdict is not None
        return {"judge_accuracy": (bool(verdict), 1), "judge_agreement": agreement}


def _to_judge(run: Path) -> Iterator[tuple[Outcome, str]]:
    manifest = read_manifest(run)
    for _, outcome in read_outcomes(run):
        # Any valid walk answers such a question, and only the rules know the graph.
        if outcome is None or isinstance(outcome.example.constraints, PathConstraints):
            continue
        if outcome.example.form in _RULES and (said := _said(outcome, manifest).strip()):
            yield outcome, said[-_LONGEST:]


def _said(outcome: Outcome, manifest: RunManifest) -> str:
    """The reply itself where there is just one, so that the reader's mistakes show too."""
    row = outcome.rows[0]
    if manifest.built_in(row.method) in _FROM_ONE_REPLY and row.replies:
        return "" if row.refused else visible_text(row.replies[0])
    return outcome.example.spelt(row.answer)


def _request(outcome: Outcome, said: str) -> Request:
    example, rule = outcome.example, _RULES[outcome.example.form]
    if example.tolerance:
        rule += f" A number may be off by {100 * example.tolerance:g}%."
    text = _PROMPT.format(
        rule=rule,
        question=_quoted([f"{example.context} {example.question}".strip()]),
        gold=_quoted([*map(example.spelt, (example.answer, *example.alternatives))]),
        said=_quoted([said]),
    )
    return Request((), text, _CAP, True, is_answered_by=lambda reply: _verdict(reply) is not None)


def _quoted(texts: Sequence[str]) -> str:
    """Each on one line, so that no line of a reply can pass for one of the prompt."""
    return " or ".join(json.dumps(text, ensure_ascii=False) for text in texts)


def _verdict(reply: Reply) -> bool | None:
    items = read_reply(reply.text, Form.YES_NO, question=_QUESTION, cut_off=reply.cut_off)
    return items == ("yes",) if items and not reply.refused else None
