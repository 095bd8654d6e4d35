"""The training loss: cross-entropy on each answer and its end token, and on nothing else."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy
from transformers import DynamicCache

from diagrade.models.local.backbone import Backbone
from diagrade.models.local.packing import Pack, Token, by_pictures, pack
from diagrade.models.local.prompter import Prompter
from diagrade.models.local.vision import Features
from diagrade.models.protocol import Request

_PART = 192  # tokens, which is about where matrix products reach their full speed
_WHOLE = 512  # tokens, below which a separate pass for the prefix costs more than it saves

_PartLoss = Callable[[Pack, Sequence[int], Features, int, Any], Tensor]
"""The loss of a pack of these sequences, whose first so many tokens are already in this cache."""


@dataclass(frozen=True)
class Sample:
    """A prompt and the reply that it should get."""

    request: Request
    reply: str
    ids: tuple[list[int], list[int]] | None = None
    """The tokens of both, with one placeholder for each picture."""
    weight: float = 1.0
    loss: Callable[[Tensor], Tensor] | None = None
    """From the log probability of each reply token to a loss. None is the cross-entropy."""
    temperature: float = 1.0
    """The logits are divided by it, as they were when the reply was sampled."""

    def tokenised(self, prompter: Prompter) -> "Sample":
        if self.ids:
            return self
        shown = prompter.shown(self.request)
        ids = prompter.ids(shown), prompter.reply_ids(self.reply, shown.brief)
        return replace(self, request=shown, ids=ids)


def summed_loss(backbone: Backbone, samples: Sequence[Sample]) -> Tensor:
    """The samples' weighted losses. The caller divides by its whole step's count of tokens."""
    samples = [sample.tokenised(backbone.prompter) for sample in samples]
    if backbone.spec.packs:
        losses = _packed_losses(backbone, samples)
    else:
        losses = [_row_loss(backbone, sample) for sample in samples]
    if samples:
        # DDP waits for each weight's gradient, even where no sample has a picture. A weight that
        # ZeRO-3 has sharded can't be read here.
        losses += [0 * w.sum() for w in backbone.vision_weights if not hasattr(w, "ds_id")]
    return sum(losses, start=torch.zeros((), device=backbone.device))


def check_length(backbone: Backbone, sample: Sample) -> None:
    """Refuse a sample that doesn't fit the model's context, without running the model."""
    prompter, request = backbone.prompter, backbone.prompter.shown(sample.request)
    prompt = prompter.rows([request])["input_ids"]
    reply = prompter.reply_ids(sample.reply, request.brief)
    prompter.room(prompt.shape[1] + len(reply) - 1, request)


def _packed_losses(backbone: Backbone, samples: Sequence[Sample]) -> list[Tensor]:
    requests = [sample.request for sample in samples]
    ids = [sample.ids for sample in samples if sample.ids]
    texts, replies = [prompt for prompt, _ in ids], [reply for _, reply in ids]
    prompts, features = backbone.prompts(requests, backbone.encode_pictures(requests), texts)
    # Nothing follows the end token, so it is only ever a target.
    sequences = [[*prompt, *reply[:-1]] for prompt, reply in zip(prompts, replies, strict=True)]
    for sample, sequence in zip(samples, sequences, strict=True):
        backbone.prompter.room(len(sequence), sample.request)

    def loss_of(
        packed: Pack, members: Sequence[int], features: Features, cached: int = 0, cache: Any = None
    ) -> Tensor:
        places = list[int]()
        for member, path in zip(members, packed.paths, strict=True):
            places += [place - cached for place in path[-len(replies[member]) :]]
        embedded, layout = backbone.lay_out(packed, features)
        hidden = backbone.hidden(layout.step(embedded, cached, len(embedded), cache))
        return _loss(backbone.logits(hidden[places]), [samples[member] for member in members])

    if samples and _streams(backbone):
        unlabelled = [len(prompt) - 1 for prompt in prompts]
        return [_streamed_loss(backbone, sequences, unlabelled, features, loss_of)]
    packs = pack(sequences, backbone.spec.settings.pack_tokens)
    return [loss_of(packed, packed.members, features) for packed in packs]


def _row_loss(backbone: Backbone, sample: Sample) -> Tensor:
    """One question through the model's own forward pass, vision encoder and all."""
    assert sample.ids
    return _loss(backbone.row_logits(sample.request, sample.ids[1])[1], [sample])


def _loss(logits: Tensor, samples: Sequence[Sample]) -> Tensor:
    """`logits` has a row for each token of the samples' replies, in order."""
    replies = [sample.ids[1] for sample in samples if sample.ids]
    targets = torch.tensor([token for reply in replies for token in reply], device=logits.device)
    if any(sample.temperature != 1 for sample in samples):
        by_token = [s.temperature for s, reply in zip(samples, replies, strict=True) for _ in reply]
        logits = logits / logits.new_tensor(by_token)[:, None]
    each = cross_entropy(logits, targets, reduction="none").split([*map(len, replies)])
    losses = [
        sample.weight * (sample.loss(-tokens) if sample.loss else tokens.sum())
        for sample, tokens in zip(samples, each, strict=True)
    ]
    return torch.stack(losses).sum()


def _streams(backbone: Backbone) -> bool:
    """Whether `_streamed_loss` can be used. It runs the backward pass itself, which ranks, mixed
    precision and checkpointing don't allow, and it keeps only keys and values of the prefix.
    """
    return (
        backbone.device.type == "cpu"
        and torch.is_grad_enabled()
        and backbone.spec.dtype == "float32"
        and not torch.is_autocast_enabled("cpu")
        and not backbone.spec.settings.gradient_checkpointing
        and not (torch.distributed.is_available() and torch.distributed.is_initialized())
        and backbone.spec.layer_types <= {"full_attention", "sliding_attention"}
        and hasattr(backbone.network, "peft_config")
    )


def _streamed_loss(
    backbone: Backbone,
    sequences: Sequence[Sequence[Token]],
    unlabelled: Sequence[int],
    features: Features,
    loss_of: _PartLoss,
) -> Tensor:
    """The summed loss on a CPU, a few questions at a time, with the prefix still computed once.

    A CPU's attention pays for every masked pair of tokens, and fresh memory is slow to get. So each
    part of an image's questions goes backward as soon as it has gone forward, and the prefix goes
    backward last, with the gradients that all the parts left on its keys and values. A trained
    vision side follows in the same way, once for all that was left on the pictures' features.

    `unlabelled` says how many of each sequence's first tokens have no label.
    """
    weights = [weight for weight in backbone.network.parameters() if weight.requires_grad]
    made = [encoded.features for encoded in features.values()]
    features = {key: replace(each, features=_leaf(each.features)) for key, each in features.items()}
    rows = [encoded.features for encoded in features.values()]
    total, sums = torch.zeros(()), [torch.zeros_like(weight) for weight in weights]
    on_rows = [torch.zeros_like(leaf) for leaf in rows]
    for group in by_pictures(sequences):
        # Questions that begin alike then fall into the same part, and share that beginning.
        group.sort(key=lambda at: [token for token in sequences[at] if isinstance(token, int)])
        own = [sequences[at] for at in group]
        most = backbone.spec.settings.pack_tokens
        parts = list(pack(own, min(_PART, most)))
        if len(parts) > 1 and len((whole := next(pack(own, most))).tokens) <= _WHOLE:
            parts = [whole] if len(whole.members) == len(own) else parts
        shared = min(_common_length(own), *(unlabelled[at] for at in group)) * (len(parts) > 1)
        states = _prefix_states(backbone, parts[0], shared, features) if shared else []
        leaves = [_leaf(state) for state in states]
        left = [torch.zeros_like(leaf) for leaf in leaves]
        for part in parts:
            cache = DynamicCache(list(zip(leaves[::2], leaves[1::2], strict=True)))
            loss = loss_of(part, [group[at] for at in part.members], features, shared, cache)
            _backward([loss], [torch.ones(())], weights + rows + leaves, sums + on_rows + left)
            total += loss.detach()
        _backward(states, left, weights + rows, sums + on_rows)
    _backward(made, on_rows, weights, sums)
    # This term is zero, and hands the gradients to whoever calls `backward` on the loss.
    linear = torch.stack([(w * gradient).sum() for w, gradient in zip(weights, sums, strict=True)])
    return total + (linear - linear.detach()).sum()


def _prefix_states(backbone: Backbone, part: Pack, length: int, features: Features) -> list[Tensor]:
    """Each layer's keys and values for the first tokens of a pack."""
    cache: Any = DynamicCache()
    embedded, layout = backbone.lay_out(part, features)
    backbone.hidden(layout.step(embedded, 0, length, cache))
    return [state for layer in cache.layers for state in (layer.keys, layer.values)]


def _common_length(sequences: Sequence[Sequence[Token]]) -> int:
    columns = zip(*sequences, strict=False)
    return len([*takewhile(lambda column: len(set(column)) == 1, columns)])


def _leaf(tensor: Tensor) -> Tensor:
    return tensor.detach().requires_grad_(tensor.requires_grad)


def _backward(
    outputs: list[Tensor], gradients: list[Tensor], inputs: list[Tensor], sums: list[Tensor]
) -> None:
    """Add the inputs' gradients to their sums. Any output or input may be frozen, or unused."""
    live = [at for at, output in enumerate(outputs) if output.requires_grad]
    if not live:
        return
    wanted = [at for at, each in enumerate(inputs) if each.requires_grad]
    terms = torch.autograd.grad(
        [outputs[at] for at in live],
        [inputs[at] for at in wanted],
        [gradients[at] for at in live],
        allow_unused=True,
    )
    for at, term in zip(wanted, terms, strict=True):
        if term is not None:
            sums[at] += term
