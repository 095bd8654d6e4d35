"""`Family`: what one architecture needs. The built-in ones are in `families/`."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Literal

import torch
from torch import Tensor

from diagrade.errors import require
from diagrade.images.picture import Picture
from diagrade.models.local.chat_format import ChatFormat
from diagrade.models.local.packing import Step
from diagrade.models.local.prompter import Prompter
from diagrade.models.protocol import Request

if TYPE_CHECKING:
    from diagrade.models.local.spec import Spec

Shares = Literal["nothing", "vision", "prefixes"]


class Family:
    """What one architecture needs. As it stands, it runs any chat model on the plain paths.

    A subclass overrides only what differs. `spec` holds the model's `name`, `config`, `processor`
    and `settings`, and `network` is the transformers model.
    """

    shares: Shares = "nothing"
    """What the fast paths compute once for all the questions about a picture.

    "prefixes" is the picture's tokens and any text that prompts have in common. It suits a model
    whose image tokens don't depend on what follows them. "vision" is only the vision encoder's
    output, for image tokens that depend on the question.
    """

    # The prompt

    reply_start = ""
    """Words that begin each short reply, unless `--local.reply_start` gives others."""
    chat_format: type[ChatFormat] = ChatFormat
    """Writes the turns as text."""
    prompter: type[Prompter] = Prompter
    """Turns that text and the pictures into tensors."""

    def check(self, spec: "Spec") -> None:
        """Raise a UserError for a model that can't be run."""
        require(
            bool(getattr(spec.processor, "chat_template", None)),
            f"'{spec.name}' has no chat template. Use an instruction-tuned model.",
        )

    # Images

    def default_resolution(self, processor: Any) -> int | None:
        """The long side that the model is shown. None leaves it to the processor."""
        return None

    def prepare_image(self, spec: "Spec", picture: Picture) -> Picture:
        """The picture that the processor gets, within the resolution and the cap on pixels."""
        picture = picture.capped(spec.resolution) if spec.resolution else picture
        return within_area(picture, spec.settings.max_pixels)

    def processor_options(self, spec: "Spec") -> dict[str, Any]:
        """More keywords for each call of the processor that has images."""
        return {}

    # The fast paths

    layer_types = frozenset({"full_attention"})
    """Those that `decoder_inputs` keeps to a prompt's own tokens. A model that has others, which
    would ignore a pack's mask or lose their own, takes the plain paths."""
    two_way_images = False
    """Whether an image's tokens also attend to its later ones."""

    def vision_features(self, network: Any, pixels: dict[str, Tensor]) -> Tensor:
        """One row for each image token of one picture, from the processor's tensors for it.

        A row may go on past the token's embedding, with more for `decoder_inputs`.
        """
        pooled = network.get_image_features(**pixels, return_dict=True).pooler_output
        return torch.cat([part.reshape(-1, part.shape[-1]) for part in pooled])

    def positions(self, network: Any, pixels: dict[str, Tensor], ids: Tensor) -> Tensor | None:
        """For M-RoPE, three rows: the time, height and width of each image token in `ids`.

        They count from 0, and text goes on after the highest. None numbers them like text.
        """
        return None

    def question_features(
        self, network: Any, prompter: Any, requests: Sequence[Request], features: Tensor
    ) -> Tensor:
        """If it shares only "vision": each request's image tokens, from its `vision_features`."""
        return features.expand(len(requests), -1, -1)

    def decoder_inputs(self, network: Any, step: Step) -> dict[str, Any]:
        """The language model's keywords for some tokens of a pack, apart from the cache."""
        return {
            "inputs_embeds": step.embedded[None],
            "position_ids": step.positions.unsqueeze(-2),
            "attention_mask": step.mask(),
        }

    # The weights

    def lora_targets(self, network: Any) -> list[str]:
        """The paths of the layers that get an adapter, for the part "language"."""
        return linear_layers(network, in_decoder=True)

    def connector(self, network: Any) -> list[str]:
        """The paths of the modules that turn the tower's output into image tokens, in order."""
        names = ("connector", "multi_modal_projector", "merger")
        return [path for path in vision_side(network) if path.rpartition(".")[2] in names]

    def connector_taps(self, network: Any) -> dict[str, int]:
        """Those of the connector's modules that read an inner block, each with its number."""
        return {}

    def vision_blocks(self, network: Any) -> list[str]:
        """The paths of the tower's blocks in order, each feeding the next or the connector."""
        tower = set(network.get_encoder(modality="image").modules())
        stacks = [
            [f"{path}.{at}" for at in range(len(module))]
            for path, module in vision_side(network).items()
            if isinstance(module, torch.nn.ModuleList) and module in tower
        ]
        blocks = max(stacks, key=len, default=[])
        # LLaVA and its kin take the output of the last block but one, or join those of several.
        taken = getattr(network.config, "vision_feature_layer", -1)
        return blocks[: taken % (len(blocks) + 1)] if isinstance(taken, int) else []

    def text_model(self, network: Any) -> Any:
        """What the plain paths call for a prompt without a picture."""
        return network


def within_area(picture: Picture, pixels: int | None) -> Picture:
    short, long = sorted(picture.pixels.shape[:2])
    return picture.capped(math.isqrt(pixels * long // short)) if pixels else picture


def vision_side(network: Any) -> dict[str, torch.nn.Module]:
    """Every module that is no part of the language model, by its path."""
    parts = filter(None, [network.get_decoder(), network.get_output_embeddings()])
    language = {module for part in parts for module in part.modules()}
    return {path: module for path, module in network.named_modules() if module not in language}


def within(path: str, parents: Sequence[str]) -> bool:
    return any(f"{path}.".startswith(f"{parent}.") for parent in parents)


def linear_layers(network: Any, in_decoder: bool) -> list[str]:
    """Full paths, since a short name such as "q_proj" would also match the vision tower's."""
    inside = set(network.get_decoder().modules())
    return [
        path
        for path, module in network.named_modules()
        if isinstance(module, torch.nn.Linear) and (module in inside) == in_decoder
    ]
