"""The local back end: it splits requests into sequences, and runs as many at once as fit."""

import gc
import hashlib
import math
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any, TypeVar

import numpy as np
import torch

from diagrade.errors import UserError, require
from diagrade.images.picture import Picture
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.decoding import Completion, Job, decode_rows, score_rows
from diagrade.models.local.loops import before_repeats
from diagrade.models.local.lora import load_adapter
from diagrade.models.local.pack_decoding import Decoder, score_pack
from diagrade.models.local.packing import Token, pack
from diagrade.models.local.spec import Spec
from diagrade.models.local.vision import Features
from diagrade.models.protocol import Reply, Request
from diagrade.progress import warn

T = TypeVar("T")
_Done = Iterator[tuple[int, Completion]]
"""Each job's number, and its completion."""

_TOO_BIG = (
    "The GPU ran out of memory on a single request. Lower --local.max_pixels, --local.resolution "
    "or --few_shot.images, or set --local.quantization 4bit."
)


class LocalModel:
    """A transformers model in this process. It can write greedily, sample and score."""

    def __init__(self, backbone: Backbone) -> None:
        self.backbone = backbone
        # Both shrink for good when the GPU runs out of memory.
        self._pack_tokens = backbone.spec.settings.pack_tokens
        self._batch_size = backbone.spec.settings.batch_size
        if backbone.spec.packs and backbone.spec.own_family:
            self._check_fast_paths()

    @classmethod
    def load(cls, spec: Spec, device: torch.device | str) -> "LocalModel":
        backbone = Backbone(spec, device)
        if spec.adapter:
            load_adapter(backbone, spec.adapter)
        return cls(backbone)

    def identity(self) -> dict[str, Any]:
        """All that decides its replies, with any adapter that is being trained as it is now."""
        identity, weights = self.backbone.spec.identity(), self.backbone.network.named_parameters()
        trained = [weight for name, weight in weights if ".lora_" in name]
        if identity["adapter"] or not trained:
            return identity
        digest = hashlib.sha256()
        for weight in trained:
            digest.update(weight.detach().float().cpu().numpy().tobytes())
        return identity | {"adapter": digest.hexdigest()[:16]}

    def generate(self, requests: Sequence[Request]) -> list[Reply]:
        backbone = self.backbone
        shown = [backbone.prompter.shown(request) for request in requests]
        split = [self._jobs(request) for request in shown]
        jobs = [job for own in split for job in own]
        with torch.no_grad(), evaluating(backbone.network):
            packs = backbone.spec.packs
            pictures = _needed(partial(backbone.encode_pictures, shown)) if packs else {}
            done = self._packed(jobs, pictures) if packs else self._plain(jobs)
            parts = {at: self._part(jobs[at], completion) for at, completion in done}
        in_order = (parts[at] for at in range(len(jobs)))
        spent = {digest: encoded.seconds for digest, encoded in pictures.items()}
        return [
            replace(
                _joined(request, [*islice(in_order, len(own))]),
                image_seconds=tuple(
                    spent.get(p.digest, 0.0) for p in backbone.prompter.pictures(request) if packs
                ),
            )
            for request, own in zip(requests, split, strict=True)
        ]

    def _jobs(self, request: Request) -> list[Job]:
        if not request.continuations:
            return [Job(request, sample) for sample in range(request.n)]
        spec, ids_of = self.backbone.spec, self.backbone.prompter.continuation_ids
        require(
            not (spec.settings.thinking and spec.chat.can_think),
            "A continuation would be scored as the model's thought. Drop --local.thinking.",
        )
        texts = [text.lstrip() for text in request.continuations]
        return [Job(request, continuation=ids_of(text, request.brief)) for text in texts]

    def _packed(self, jobs: Sequence[Job], pictures: Features) -> _Done:
        backbone, started = self.backbone, time.perf_counter()
        requests = list(dict.fromkeys(job.request for job in jobs))
        prompts, features = _needed(partial(backbone.prompts, requests, pictures))
        prompt_of = dict(zip(requests, prompts, strict=True))
        sequences = [prompt_of[job.request] + job.continuation[:-1] for job in jobs]
        for job, sequence in zip(jobs, sequences, strict=True):
            backbone.prompter.room(len(sequence), job.request)
        for scores in (False, True):
            waiting = {at: job for at, job in enumerate(jobs) if bool(job.continuation) == scores}
            done: dict[int, Completion] = {}
            while left := {at: job for at, job in waiting.items() if at not in done}:
                done.update(self._packs(left, scores, sequences, features))
            yield from _timed(done, started)
            started = time.perf_counter()

    def _packs(
        self,
        jobs: Mapping[int, Job],
        scores: bool,
        sequences: Sequence[list[Token]],
        features: Features,
    ) -> _Done:
        """Score or write. If memory runs out, it makes later packs smaller and stops."""
        backbone, budget, numbers = self.backbone, self._pack_tokens, list(jobs)
        extra = [job.extra_tokens for job in jobs.values()]
        packs = list(pack([sequences[at] for at in numbers], budget, extra))
        decoder = Decoder(backbone)
        for packed in packs:
            own, carried = {numbers[at]: jobs[numbers[at]] for at in packed.members}, decoder.tokens
            leave = 0 if packed is packs[-1] else budget
            if scores:
                done = _if_it_fits(partial(score_pack, backbone, packed, features, own))
            else:
                done = _if_it_fits(partial(decoder.decode, packed, features, leave, own))
            if done is None:
                require(len(own) > 1 or carried > 0, _TOO_BIG)
                size = len(packed.tokens) + sum(extra[at] for at in packed.members) + carried
                self._pack_tokens = (min(size - len(packed.paths[0]), budget) - 1) // 2
                _say_smaller("pack_tokens", max(self._pack_tokens, 1))
                return
            yield from done.items()

    def _plain(self, jobs: Sequence[Job]) -> _Done:
        # A batch runs to its longest cap, and some processors can't mix numbers of pictures.
        alike: dict[tuple[bool, int, int], list[int]] = {}
        for at, job in enumerate(jobs):
            kind = (bool(job.continuation), len(job.request.pictures), job.request.max_new_tokens)
            alike.setdefault(kind, []).append(at)
        for (scores, *_), waiting in alike.items():
            run = score_rows if scores else decode_rows
            while waiting:
                members, started = waiting[: self._batch_size], time.perf_counter()
                done = _if_it_fits(partial(run, self.backbone, [jobs[at] for at in members]))
                if done is None:
                    require(len(members) > 1, _TOO_BIG)
                    self._batch_size = len(members) // 2
                    _say_smaller("batch_size", self._batch_size)
                    continue
                del waiting[: len(members)]
                yield from _timed(dict(zip(members, done, strict=True)), started)

    def _part(self, job: Job, completion: Completion) -> Reply:
        """One job's part of its request's reply."""
        prompter, tokens = self.backbone.prompter, completion.tokens
        part = Reply("", completion.prompt_length, len(tokens), seconds=completion.seconds)
        part = replace(part, confidence=math.exp(completion.logprob))
        if job.continuation:
            return replace(part, logprobs=(completion.logprob,))
        part, ended = replace(part, tokens=tuple(tokens)), prompter.ends_turn(tokens)
        if ended or (kept := before_repeats(tokens, prompter)) is None:
            return replace(part, text=prompter.decode(tokens), cut_off=not ended)
        # The line break tells a reader that the last item is whole.
        return replace(part, text=f"{prompter.decode(tokens[:kept])}\n", cut_off=True, looped=True)

    def _check_fast_paths(self) -> None:
        """A user's family that shares what it can't would give wrong replies without any error."""
        backbone, spec = self.backbone, self.backbone.spec
        picture = Picture.of(np.random.default_rng(0).integers(256, size=(96, 160, 3), dtype="u1"))
        shown = backbone.prompter.shown
        requests = [shown(Request((picture,), text)) for text in ("What is it?", "Which colours?")]
        ids = backbone.prompter.continuation_ids("It is noise in all colours.", brief=False)
        jobs = [Job(request, continuation=ids) for request in requests]
        with torch.no_grad(), evaluating(backbone.network):
            packed = self._packed(jobs, backbone.encode_pictures(requests))
            fast = {at: completion.logprob for at, completion in packed}
            plain = [completion.logprob for completion in score_rows(backbone, jobs)]
        gap = max(abs(fast[at] / logprob - 1) for at, logprob in enumerate(plain))
        exact = spec.dtype == "float32" and spec.settings.quantization != "8bit"
        require(
            gap < (1e-3 if exact else 5e-2),
            f"With {type(spec.family).__name__}, the fast paths' log probabilities are {gap:.1%} "
            f"off those of {spec.name}'s own forward pass. Correct its `positions` or "
            '`vision_features`, or set `shares = "nothing"`.',
        )


def _joined(request: Request, parts: Sequence[Reply]) -> Reply:
    """A request's reply, from those of its jobs."""
    seconds = sum(part.seconds or 0.0 for part in parts)
    if not request.continuations:
        return replace(Reply.of_samples(parts) if request.is_sampled else parts[0], seconds=seconds)
    logprobs = tuple(part.logprobs[0] for part in parts)
    best = logprobs.index(max(logprobs))
    read = parts[0].prompt_tokens + sum(part.completion_tokens for part in parts)
    text, confidence = request.continuations[best], parts[best].confidence
    return Reply(text, read, seconds=seconds, confidence=confidence, logprobs=logprobs)


def _timed(done: Mapping[int, Completion], started: float) -> _Done:
    """Spread evenly whatever time since `started` the completions don't yet account for."""
    rest = time.perf_counter() - started - sum(each.seconds for each in done.values())
    for at, each in done.items():
        yield at, replace(each, seconds=each.seconds + rest / len(done))


def _if_it_fits(work: Callable[[], T]) -> T | None:
    try:
        return work()
    except torch.OutOfMemoryError:
        pass  # The error holds the failed call's tensors, so they can be freed only after it.
    gc.collect()
    torch.cuda.empty_cache()
    return None


def _needed(work: Callable[[], T]) -> T:
    """Do work that takes one picture at a time, and so can't be made smaller."""
    done = _if_it_fits(work)
    if done is None:
        raise UserError(_TOO_BIG)
    return done


def _say_smaller(setting: str, size: int) -> None:
    warn(f"The GPU ran out of memory. Going on with --local.{setting} {size}.")


@contextmanager
def evaluating(network: torch.nn.Module) -> Iterator[None]:
    """Turn dropout off, and give a model in training each module's mode back afterwards."""
    modes = [(module, module.training) for module in network.modules()]
    network.eval()
    try:
        yield
    finally:
        for module, mode in modes:
            module.training = mode
