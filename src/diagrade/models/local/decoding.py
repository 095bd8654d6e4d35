"""Choosing and scoring a reply's tokens, and doing so for plain rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor
from transformers import LogitsProcessorList, StoppingCriteriaList

from diagrade.errors import require
from diagrade.models.local.backbone import Backbone
from diagrade.models.local.loops import before_repeats
from diagrade.models.local.prompter import Prompter
from diagrade.models.protocol import Request
from diagrade.seeds import derive_seed

_SAMPLE_TOKENS = 16


@dataclass(frozen=True)
class Job:
    """One sequence of a request: its greedy reply, one of its samples, or one continuation."""

    request: Request
    sample: int = 0
    continuation: list[int] = field(default_factory=list)

    @property
    def extra_tokens(self) -> int:
        """A further sample adds no token to a pack, but takes a row of every step."""
        return _SAMPLE_TOKENS * bool(self.sample)


@dataclass
class Completion:
    """The tokens after a prompt, written or given."""

    prompt_length: int
    tokens: list[int] = field(default_factory=list)
    logprob: float = 0.0
    seconds: float = 0.0
    """Its share of the time of the steps that it took part in."""

    def add(self, token: int, logprob: float) -> None:
        require(
            math.isfinite(logprob),
            "The model's output overflowed, so its replies would be noise. Use --local.dtype "
            "bfloat16 or float32, and check that the adapter's training didn't diverge.",
        )
        self.tokens.append(token)
        self.logprob += logprob


def decode_rows(backbone: Backbone, jobs: Sequence[Job]) -> list[Completion]:
    """The tokens written for each job, by transformers' own `generate`."""
    prompter, requests = backbone.prompter, [job.request for job in jobs]
    inputs = prompter.rows(requests)
    lengths = inputs["attention_mask"].sum(dim=1).tolist()
    caps = [prompter.room(*asked) for asked in zip(lengths, requests, strict=True)]
    inputs = inputs.to(backbone.device, dtype=backbone.network.dtype)
    steps: list[Tensor] = []
    start = inputs["input_ids"].shape[1]

    def chosen(_: Tensor, logits: Tensor) -> Tensor:
        """`generate` would sample a whole batch from one random stream, so it gets no choice."""
        tokens, logprobs = choose(logits, [(job, len(steps)) for job in jobs])
        steps.append(logprobs)
        return torch.full_like(logits, -math.inf).scatter_(1, tokens[:, None], 0)

    def have_ended(ids: Tensor, *_: Any, **__: Any) -> Tensor:
        ended = [has_ended(row, prompter) for row in ids[:, start:].tolist()]
        return torch.tensor(ended, device=ids.device)

    output = backbone.plain(bool(requests[0].pictures)).generate(
        **inputs,
        max_new_tokens=max(caps),
        logits_processor=LogitsProcessorList([chosen]),
        stopping_criteria=StoppingCriteriaList([have_ended]),
    )
    rows, written = output[:, start:].tolist(), [Completion(length) for length in lengths]
    for reply, cap, row, logprobs in zip(
        written, caps, rows, torch.stack(steps, dim=1).tolist(), strict=True
    ):
        for token, logprob in zip(row[:cap], logprobs, strict=False):
            reply.add(token, logprob)
            if has_ended(reply.tokens, prompter):
                break
    return written


def score_rows(backbone: Backbone, jobs: Sequence[Job]) -> list[Completion]:
    """Each continuation through the model's own forward pass."""
    done = []
    for job in jobs:
        length, logits = backbone.row_logits(job.request, job.continuation)
        done.append(scored(length, job.continuation, logits))
    return done


def has_ended(tokens: Sequence[int], prompter: Prompter) -> bool:
    return prompter.ends_turn(tokens) or before_repeats(tokens, prompter) is not None


def choose(logits: Tensor, rows: Sequence[tuple[Job, int]]) -> tuple[Tensor, Tensor]:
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


def scored(prompt_length: int, tokens: list[int], logits: Tensor) -> Completion:
    completion = Completion(prompt_length)
    logprobs = _logprobs(logits, torch.tensor(tokens, device=logits.device))
    for token, logprob in zip(tokens, logprobs.tolist(), strict=True):
        completion.add(token, logprob)
    return completion


def _logprobs(logits: Tensor, tokens: Tensor) -> Tensor:
    return logits.gather(1, tokens[:, None])[:, 0] - logits.logsumexp(dim=-1)
