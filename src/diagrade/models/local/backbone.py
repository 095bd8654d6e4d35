"""A loaded vision-language model, in the parts that the fast paths drive one by one."""

import inspect
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad
from transformers import GenerationConfig

from diagrade.models.local.attention import use_sparse_attention
from diagrade.models.local.cpu import PatchEmbedding, SigmoidGELU, SlabLinear, keep_freed_memory
from diagrade.models.local.fused_lora import FusedLora
from diagrade.models.local.packing import Layout, Pack, Step, Token
from diagrade.models.local.spec import Spec
from diagrade.models.local.vision import Encoded, Features, VisionEncoder
from diagrade.models.local.weights import Device, load_network
from diagrade.models.protocol import Request


class Backbone:
    """A network with its prompter and vision encoder, for training and inference alike."""

    def __init__(self, spec: Spec, device: Device | None = None, *, network: Any = None) -> None:
        """Load `spec`'s weights onto `device`, or drive a `network` that is already in memory."""
        self.spec = spec
        self.network = network = load_network(spec, device) if network is None else network
        self.decoder = network.get_decoder()
        ends = network.generation_config.eos_token_id
        ends = ends if isinstance(ends, list) else [ends]
        self.prompter = spec.family.prompter(spec, ends)
        # `generate` fills in whatever a call leaves unset from here, such as a repetition penalty.
        for model in (network, self.plain(has_pictures=False)):
            model.generation_config = GenerationConfig(
                do_sample=False,
                eos_token_id=sorted(self.prompter.end_ids),
                pad_token_id=self.prompter.pad_id,
            )
        # transformers renamed this argument within the range of versions that we support.
        arguments = inspect.signature(self.decoder.forward).parameters
        self._cache_argument = "cache" if "cache" in arguments else "past_key_values"
        self._vision = VisionEncoder(spec, network, self.prompter)
        self.vision_weights: Sequence[Tensor] = ()
        """Those of the vision side that are being trained."""
        use_sparse_attention(self.decoder, spec.packs)
        self.choose_layers()
        if spec.settings.gradient_checkpointing:
            _checkpoint_layers(self.decoder)
        if spec.on_gpu:  # cuDNN plans anew for each length, and every pack and step has its own.
            torch.backends.cuda.enable_cudnn_sdp(False)
        elif spec.packs:
            keep_freed_memory()

    @property
    def device(self) -> torch.device:
        return torch.device(self.network.device)

    def choose_layers(self) -> None:
        """Give the fast paths their versions of some layers, and the plain paths the originals."""
        on_cpu = [] if self.spec.on_gpu else [SlabLinear, SigmoidGELU, PatchEmbedding]
        pairs: list[tuple[Any, Any]] = [(fast.__base__, fast) for fast in (FusedLora, *on_cpu)]
        changes = dict(pairs) if self.spec.packs else {fast: plain for plain, fast in pairs}
        for layer in self.network.modules():
            if type(layer) in changes:
                layer.__class__ = changes[type(layer)]

    def adapt_vision(self, changed: Sequence[str], trained: Sequence[Tensor] = ()) -> None:
        """Take note of the paths on the vision side that an adapter changes, and what it trains."""
        self.vision_weights = trained
        self._vision.adapt(changed, bool(trained))

    def plain(self, has_pictures: bool) -> Any:
        """The model that the plain paths call."""
        return self.network if has_pictures else self.spec.family.text_model(self.network)

    def row_logits(self, request: Request, reply: list[int]) -> tuple[int, Tensor]:
        """A prompt's length, and the logits for each token of its reply, on the plain path."""
        inputs = self.prompter.rows([request], reply[:-1])
        length = inputs["input_ids"].shape[1]
        self.prompter.room(length, request)
        inputs = inputs.to(self.device, dtype=self.network.dtype)
        model = self.plain(bool(request.pictures))
        logits = model(**inputs, use_cache=False, logits_to_keep=len(reply)).logits
        return length - len(reply) + 1, logits[0, -len(reply) :].float()

    def encode_pictures(self, requests: Sequence[Request]) -> Features:
        pictures = dict.fromkeys(p for request in requests for p in self.prompter.pictures(request))
        return {picture.digest: self._vision.encode(picture) for picture in pictures}

    def prompts(
        self, requests: Sequence[Request], pictures: Features, ids: Sequence[list[int]] = ()
    ) -> tuple[list[list[Token]], Features]:
        """The same tokens as the processor gives, and the features that they name.

        `ids` are the requests' own tokens, if a loader's worker has made them already.
        """
        ids = ids or [self.prompter.ids(request) for request in requests]
        views = self._vision.for_each(requests, pictures)
        prompts, placeholder = [], self.spec.config.image_token_id
        named: dict[str, Encoded] = {}
        for request, view, text in zip(requests, views, ids, strict=True):
            shown = [view[picture.digest] for picture in self.prompter.pictures(request)]
            named |= {encoded.key: encoded for encoded in shown}
            tokens: list[Token] = []
            for token in text:
                tokens += shown.pop(0).tokens if token == placeholder else (token,)
            prompts.append(tokens)
        return prompts, named

    def embed(self, ids: Tensor) -> Tensor:
        embedded: Tensor = self.network.get_input_embeddings()(ids.to(self.device))
        return embedded

    def lay_out(self, pack: Pack, features: Features) -> tuple[Tensor, Layout]:
        """A pack's embedded tokens, and where each stands."""
        device, two_way = self.device, self.spec.family.two_way_images
        embedded = self.embed(torch.tensor([t if isinstance(t, int) else 0 for t in pack.tokens]))
        seen = {at: token for at, token in enumerate(pack.tokens) if isinstance(token, tuple)}
        if not seen:
            return embedded, pack.layout(device)
        used = {key: features[key] for key, _ in seen.values()}
        ends = [*accumulate((len(encoded.features) for encoded in used.values()), initial=0)]
        firsts = dict(zip(used, ends, strict=False))
        places = torch.tensor([*seen])
        rows = torch.tensor([firsts[key] + row for key, row in seen.values()])
        table = torch.cat([encoded.features.to(embedded) for encoded in used.values()])
        if beyond := table.shape[1] - embedded.shape[1]:  # These are for the family's own use.
            embedded = pad(embedded, (0, beyond))
        embedded = embedded.index_copy(0, places.to(device), table[rows.to(device)])
        grids = [encoded.offsets for encoded in used.values() if encoded.offsets is not None]
        if not grids:
            return embedded, pack.layout(device, None, two_way)
        # A picture's rows all count from where it starts, and the text goes on past its long side.
        strides = torch.zeros(ends[-1], dtype=torch.long)
        strides[[end - 1 for end in ends[1:]]] = torch.stack([grid.max() + 1 for grid in grids])
        steps = torch.ones(len(embedded), dtype=torch.long).index_copy(0, places, strides[rows])
        offsets = torch.zeros(3, len(embedded), dtype=torch.long)
        offsets[:, places] = torch.cat(grids, dim=1)[:, rows]
        layout = pack.layout(device, steps, two_way)
        return embedded, replace(layout, positions=layout.positions + offsets.to(device))

    def hidden(self, step: Step) -> Tensor:
        """The language model's last states for a step's tokens."""
        states: Tensor = self.decoder(
            **self.spec.family.decoder_inputs(self.network, step),
            use_cache=step.cache is not None,
            **{self._cache_argument: step.cache},
        ).last_hidden_state
        return states[0]

    def logits(self, hidden: Tensor) -> Tensor:
        logits: Tensor = self.network.get_output_embeddings()(hidden)
        return logits.float()


def _checkpoint_layers(decoder: Any) -> None:
    # Re-entrant checkpointing loses the gradients of a layer whose input is frozen, and upsets DDP.
    renamed = getattr(decoder, "activation_checkpointing_enable", None)
    (renamed or decoder.gradient_checkpointing_enable)({"use_reentrant": False})
