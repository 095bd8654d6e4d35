"""Decoding and scoring: of a pack over one shared KV cache, or of plain rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessorList, StoppingCriteriaList

from diagrade.errors import require
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.kv_cache import PackCache
from diagrade.models.local.loops import before_repeats
from diagrade.models.local.packing import Layout, Pack, Step
from diagrade.models.local.prompter import Prompter
from diagrade.models.local.speculative import draft
from diagrade.models.local.vision import Features
from diagrade.models.protocol import Request
from diagrade.seeds import derive_seed

# The prefill goes in chunks, each attending only to the earlier tokens that it can see.
_CHUNK = 256
_GPU_CHUNK = 2048  # Less would leave a GPU waiting for Python.
# A step of so few rows mostly waits for the weights, so draft tokens cost almost nothing.
_CHEAP_ROWS = 24


@dataclass(frozen=True)
class Job:
    """One sequence of a request: its greedy reply, one of its samples, or one continuation."""

    request: Request
    sample: int = 0
    continuation: list[int] = field(default_factory=list)


@dataclass
class Completion:
    """The tokens after a prompt, written or given."""

    prompt_length: int
    tokens: list[int] = field(default_factory=list)
    logprob: float = 0.0

    def add(self, token: int, logprob: float) -> None:
        require(
            math.isfinite(logprob),
            "The model's output overflowed, so its replies would be noise. Use --local.dtype "
            "bfloat16 or float32, and check that the adapter's training didn't diverge.",
        )
        self.tokens.append(token)
        self.logprob += logprob


def decode_pack(
    backbone: Backbone, pack: Pack, features: Features, jobs: Sequence[Job]
) -> list[Completion]:
    """The tokens written for each member of a pack.

    Each step has a row for each unfinished member, and rows for a speculative draft of its next
    tokens. A draft token is kept only if the model then chooses it, so it never changes a reply.
    """
    device, cache, prompter = backbone.device, PackCache(), backbone.prompter
    states, layout = _prefill(backbone, pack, features, cache)
    numbers: Sequence[int] = layout.lasts  # Of the tokens that are the rows of `hidden`.
    hidden, count = states[layout.lasts], len(states)
    del states
    visible, positions = layout.sees, layout.ends - 1
    words = [[t for at in path if isinstance(t := pack.tokens[at], int)] for path in pack.paths]
    written = [Completion(len(path)) for path in pack.paths]
    caps = [
        prompter.room(len(path), job.request) for path, job in zip(pack.paths, jobs, strict=True)
    ]
    drafts: dict[int, list[int]] = {member: [] for member in range(len(written))}
    while True:
        rows = [
            (jobs[member], len(written[member].tokens) + ahead)
            for member, drafted in drafts.items()
            for ahead in range(len(drafted) + 1)
        ]
        tokens, logprobs = (tensor.tolist() for tensor in _choose(backbone.logits(hidden), rows))
        last_rows, first = {}, 0
        for member, drafted in drafts.items():
            reply = written[member]
            for row, expected in enumerate([*drafted, None], first):
                reply.add(tokens[row], logprobs[row])
                words[member].append(tokens[row])
                if _has_ended(reply.tokens, prompter) or len(reply.tokens) == caps[member]:
                    break
                if tokens[row] != expected:
                    last_rows[member] = row
                    break
            first += len(drafted) + 1
        if not last_rows:
            return written
        spare = _CHEAP_ROWS // len(last_rows) - 1
        drafts = {
            member: draft(words[member], min(spare, caps[member] - len(written[member].tokens) - 1))
            for member in last_rows
        }
        fed = [
            (token, row, ahead)
            for member, row in last_rows.items()
            for ahead, token in enumerate([tokens[row], *drafts[member]], 1)
        ]
        ids, parents, aheads = torch.tensor(fed, device=device).T
        own = (parents[:, None] == parents).tril()
        visible = torch.cat([cache.evict_unseen(visible[parents]), own], dim=1)
        positions = positions[parents] + aheads
        follows = [
            numbers[row] if ahead == 1 else number - 1
            for number, (_, row, ahead) in enumerate(fed, count)
        ]
        numbers = range(count, count + len(fed))
        step = Step(backbone.embed(ids), positions, visible, cache, count, follows, numbers)
        hidden, count = backbone.hidden(step), numbers.stop


def score_pack(
    backbone: Backbone, pack: Pack, features: Features, jobs: Sequence[Job]
) -> list[Completion]:
    """Each member is a prompt, followed by all but the last token of its continuation."""
    states, _ = _prefill(backbone, pack, features, PackCache())
    scored = []
    for path, job in zip(pack.paths, jobs, strict=True):
        count = len(job.continuation)
        logits = backbone.logits(states[list(path[-count:])])
        scored.append(_scored(len(path) - count + 1, job.continuation, logits))
    return scored


def decode_rows(backbone: Backbone, jobs: Sequence[Job]) -> list[Completion]:
    """The tokens written for each job, by transformers' own `generate`."""
    prompter, requests = backbone.prompter, [job.request for job in jobs]
    inputs = prompter.rows(requests)
    lengths = inputs["attention_mask"].sum(dim=1).tolist()
    caps = [prompter.room(*asked) for asked in zip(lengths, requests, strict=True)]
    inputs = inputs.to(backbone.device, dtype=backbone.network.dtype)
    steps: list[Tensor] = []
    start = inputs["input_ids"].shape[1]

    def choose(_: Tensor, logits: Tensor) -> Tensor:
        """`generate` would sample a whole batch from one random stream, so it gets no choice."""
        tokens, logprobs = _choose(logits, [(job, len(steps)) for job in jobs])
        steps.append(logprobs)
        return torch.full_like(logits, -math.inf).scatter_(1, tokens[:, None], 0)

    def have_ended(ids: Tensor, *_: Any, **__: Any) -> Tensor:
        ended = [_has_ended(row, prompter) for row in ids[:, start:].tolist()]
        return torch.tensor(ended, device=ids.device)

    output = backbone.plain(bool(requests[0].pictures)).generate(
        **inputs,
        max_new_tokens=max(caps),
        logits_processor=LogitsProcessorList([choose]),
        stopping_criteria=StoppingCriteriaList([have_ended]),
    )
    rows, written = output[:, start:].tolist(), [Completion(length) for length in lengths]
    for reply, cap, row, logprobs in zip(
        written, caps, rows, torch.stack(steps, dim=1).tolist(), strict=True
    ):
        for token, logprob in zip(row[:cap], logprobs, strict=False):
            reply.add(token, logprob)
            if _has_ended(reply.tokens, prompter):
                break
    return written


def score_rows(backbone: Backbone, jobs: Sequence[Job]) -> list[Completion]:
    """Each continuation through the model's own forward pass."""
    scored = []
    for job in jobs:
        length, logits = backbone.row_logits(job.request, job.continuation)
        scored.append(_scored(length, job.continuation, logits))
    return scored


def _has_ended(tokens: Sequence[int], prompter: Prompter) -> bool:
    return prompter.ends_turn(tokens) or before_repeats(tokens, prompter) is not None


def _prefill(
    backbone: Backbone, pack: Pack, features: Features, cache: PackCache
) -> tuple[Tensor, Layout]:
    """Fill the KV cache with a pack. Returns each token's last hidden state."""
    embedded, layout = backbone.lay_out(pack, features)
    states, size = [], _CHUNK if backbone.device.type == "cpu" else _GPU_CHUNK
    start = 0
    while start < len(embedded):
        step = layout.step(embedded, start, start + size, cache)
        states.append(backbone.hidden(replace(step, visible=cache.focus(step.visible))))
        start += len(step.embedded)
    return torch.cat(states), layout


def _choose(logits: Tensor, rows: Sequence[tuple[Job, int]]) -> tuple[Tensor, Tensor]:
    """Each row's next token, and the model's own log probability of it.

    `rows` has each row's job, and the number of tokens that it has written.
    """
    tokens = logits.argmax(dim=-1)
    for row, (job, step) in enumerate(rows):
        if job.request.is_sampled:
            tokens[row] = _sample(logits[row], job, step)
    return tokens, _logprobs(logits, tokens)


def _sample(logits: Tensor, job: Job, step: int) -> Tensor:
    """Nucleus sampling by the Gumbel-max trick, with noise that depends on the job and step alone.

    So no batch, pack or draft changes a sample, and rounding does only where two tokens nearly tie.
    """
    request = job.request
    probabilities = ((logits - logits.max()) / request.temperature).softmax(dim=-1)
    if request.top_p < 1:
        falling, order = probabilities.sort(descending=True, stable=True)
        beyond = falling.cumsum(dim=-1) - falling >= request.top_p
        probabilities = probabilities.scatter(0, order, falling.masked_fill(beyond, 0))
    generator = torch.Generator(logits.device)
    generator.manual_seed(derive_seed(request.sample_seed(job.sample), step))
    noise = torch.empty_like(probabilities).exponential_(generator=generator)
    return (probabilities / noise.clamp(min=torch.finfo(noise.dtype).tiny)).argmax()


def _scored(prompt_length: int, tokens: list[int], logits: Tensor) -> Completion:
    scored = Completion(prompt_length)
    logprobs = _logprobs(logits, torch.tensor(tokens, device=logits.device))
    for token, logprob in zip(tokens, logprobs.tolist(), strict=True):
        scored.add(token, logprob)
    return scored


def _logprobs(logits: Tensor, tokens: Tensor) -> Tensor:
    return logits.gather(1, tokens[:, None])[:, 0] - logits.logsumexp(dim=-1)
