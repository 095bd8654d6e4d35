"""Decoding and scoring packs over one shared KV cache, with continuous batching.

A step costs a pass through all the weights, however few replies it serves. So a pack's last,
long replies aren't finished by themselves, but go on in the steps of the next pack.
"""

import math
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from diagrade.models.local.backbone import Backbone
from diagrade.models.local.decoding import Completion, Job, choose, has_ended, scored
from diagrade.models.local.kv_cache import PackCache
from diagrade.models.local.packing import Layout, Pack, Step
from diagrade.models.local.speculative import draft
from diagrade.models.local.vision import Features

# The prefill goes in chunks, which bounds its memory.
_CHUNK = 1024
_GPU_CHUNK = 2048  # Less would leave a GPU waiting for Python.
# A step of so few rows mostly waits for the weights, so draft tokens cost almost nothing.
_CHEAP_ROWS = 24


@dataclass
class _Reply:
    """One that is being written."""

    number: int
    job: Job
    written: Completion
    cap: int
    words: list[int]
    """The text tokens of its prompt and itself, which drafts quote."""
    drafted: list[int] = field(default_factory=list)


class Decoder:
    """The unfinished replies, each of whose last token has been chosen but not yet fed."""

    def __init__(self, backbone: Backbone) -> None:
        self._backbone, self._cache = backbone, PackCache()
        self._replies: list[_Reply] = []
        # For each reply: what its last fed token sees, its position, and its number.
        self._visible = torch.zeros(0, 0, dtype=torch.bool, device=backbone.device)
        self._positions = torch.zeros(0, dtype=torch.long, device=backbone.device)
        self._lasts: list[int] = []
        self._fed = 0

    @property
    def tokens(self) -> int:
        """How many the cache holds, with samples charged as they are in a pack."""
        return self._visible.shape[1] + sum(reply.job.extra_tokens for reply in self._replies)

    def decode(
        self, pack: Pack, features: Features, leave: int, jobs: Mapping[int, Job]
    ) -> dict[int, Completion]:
        """Start a pack's jobs, and write until at most `leave` tokens are left.

        Returns the replies that ended, of this pack or an earlier one, by their jobs' numbers.
        """
        backbone, size, started = self._backbone, len(pack.tokens), time.perf_counter()
        cache = PackCache(size + self._visible.shape[1])
        states, layout = _prefill(backbone, pack, features, cache)
        hidden = states[layout.lasts]
        del states
        replies = [
            _Reply(
                number,
                job,
                Completion(len(path)),
                backbone.prompter.room(len(path), job.request),
                [token for at in path if isinstance(token := pack.tokens[at], int)],
            )
            for path, (number, job) in zip(pack.paths, jobs.items(), strict=True)
        ]
        ended, rows = self._write(replies, hidden, started)
        cache.extend(self._cache, first=size)
        self._cache, self._fed = cache, size + self._fed
        self._replies = [replies[row] for row in rows] + self._replies
        self._visible = cache.evict_unseen(torch.block_diag(layout.sees[rows], self._visible))
        self._positions = torch.cat([layout.ends[rows] - 1, self._positions])
        self._lasts = [layout.lasts[row] for row in rows] + [size + at for at in self._lasts]
        cache.keep_states(self._lasts)
        while self._replies and self.tokens > leave:
            ended |= self._step()
        return ended

    def _step(self) -> dict[int, Completion]:
        """Feed each reply's last token, and a speculative draft of its next ones."""
        backbone, replies, started = self._backbone, self._replies, time.perf_counter()
        spare = _CHEAP_ROWS // len(replies) - 1
        for reply in replies:
            room = reply.cap - len(reply.written.tokens) - 1
            reply.drafted = draft(reply.words, min(spare, room))
        fed = [
            (token, owner, ahead)
            for owner, reply in enumerate(replies)
            for ahead, token in enumerate([reply.words[-1], *reply.drafted], 1)
        ]
        ids, owners, aheads = torch.tensor(fed, device=backbone.device).T
        visible = torch.cat([self._visible[owners], (owners[:, None] == owners).tril()], dim=1)
        positions = self._positions[owners] + aheads
        numbers = range(self._fed, self._fed + len(fed))
        parents = [
            self._lasts[owner] if ahead == 1 else number - 1
            for number, (_, owner, ahead) in zip(numbers, fed, strict=True)
        ]
        embedded = backbone.embed(ids)
        step = Step(embedded, positions, visible, self._cache, numbers.start, parents, numbers)
        ended, rows = self._write(replies, backbone.hidden(step), started)
        self._replies = [replies[fed[row][1]] for row in rows]
        self._visible, self._positions = self._cache.evict_unseen(visible[rows]), positions[rows]
        self._lasts, self._fed = [numbers[row] for row in rows], numbers.stop
        return ended

    def _write(
        self, replies: Sequence[_Reply], hidden: Tensor, started: float
    ) -> tuple[dict[int, Completion], list[int]]:
        """Add the model's choices. Returns the replies that ended, and the others' last rows.

        `hidden` has a row for each reply's last token and for each of its draft's. A draft token
        is kept only if the model then chooses it, so it never changes a reply.
        """
        backbone, ended, last_rows, first = self._backbone, {}, [], 0
        rows = [
            (reply.job, len(reply.written.tokens) + ahead)
            for reply in replies
            for ahead in range(len(reply.drafted) + 1)
        ]
        tokens, logprobs = (each.tolist() for each in choose(backbone.logits(hidden), rows))
        share = (time.perf_counter() - started) / len(replies)
        for reply in replies:
            written = reply.written
            written.seconds += share
            for row, expected in enumerate([*reply.drafted, None], first):
                written.add(tokens[row], logprobs[row])
                reply.words.append(tokens[row])
                if has_ended(written.tokens, backbone.prompter) or len(written.tokens) == reply.cap:
                    ended[reply.number] = written
                    break
                if tokens[row] != expected:
                    last_rows.append(row)
                    break
            first += len(reply.drafted) + 1
        return ended, last_rows


def score_pack(
    backbone: Backbone, pack: Pack, features: Features, jobs: Mapping[int, Job]
) -> dict[int, Completion]:
    """Each member is a prompt, followed by all but the last token of its continuation."""
    states, _ = _prefill(backbone, pack, features, PackCache(len(pack.tokens)))
    done = {}
    for path, (number, job) in zip(pack.paths, jobs.items(), strict=True):
        count = len(job.continuation)
        logits = backbone.logits(states[list(path[-count:])])
        done[number] = scored(len(path) - count + 1, job.continuation, logits)
    return done


def _prefill(
    backbone: Backbone, pack: Pack, features: Features, cache: PackCache
) -> tuple[Tensor, Layout]:
    """Fill the KV cache with a pack. Returns each token's last hidden state."""
    embedded, layout = backbone.lay_out(pack, features)
    most, states, start = _CHUNK if backbone.device.type == "cpu" else _GPU_CHUNK, [], 0
    size = math.ceil(len(embedded) / math.ceil(len(embedded) / most))  # A short one would be slow.
    while start < len(embedded):
        step = layout.step(embedded, start, start + size, cache)
        states.append(backbone.hidden(step))
        start += len(step.embedded)
    return torch.cat(states), layout
