"""The least time that speed.py's work can take on this machine, which caps every speed-up.

It counts the matrix products that remain when each picture and each shared prefix is computed
once, and takes them all to run at the machine's best rate.
"""

import timeit
from collections.abc import Sequence
from typing import Any

import torch
from contenders import Work, one_tile_processor
from transformers import AutoConfig, AutoModelForImageTextToText


def best_rate() -> float:
    """In floating-point operations a second."""
    side = 2048
    matrix = torch.randn(side, side)
    return 2 * side**3 / min(timeit.repeat(lambda: matrix @ matrix, number=1, repeat=8))


def operations(work: Work, replies: Sequence[str] | None) -> float:
    """To write these replies; or, without any, to train on the work's own."""
    config, processor = AutoConfig.from_pretrained(work.model), one_tile_processor(work.model)
    with torch.device("meta"):
        network = AutoModelForImageTextToText.from_config(config)
    vision, per_image = config.vision_config, processor.image_seq_len
    patches = (vision.image_size // vision.patch_size) ** 2
    picture = (
        2 * patches * _weights(network.model.vision_model)
        + 4 * patches**2 * vision.hidden_size * vision.num_hidden_layers
        + 2 * per_image * _weights(network.model.connector)
    )
    fed, labels = set(), 0
    for at, row in enumerate(work.rows):
        shown = row.prompt.replace("<image>", "<image>" * (per_image + 3))  # With its three marks.
        prompt, reply = (
            processor.tokenizer.encode(text, add_special_tokens=False)
            for text in (shown, row.completion if replies is None else f" {replies[at]}")
        )
        reply = reply if replies is None else [*reply, None][: work.new_tokens]  # And its end.
        tokens, labels = [*prompt, *reply[:-1]], labels + len(reply)
        fed |= {(row.image, *tokens[: end + 1]) for end in range(len(tokens))}
    language = len(fed) * _weights(network.get_decoder()) + labels * _weights(network.lm_head)
    # Frozen weights have no gradient, so the backward pass costs as much as the forward one.
    passes = 2 if replies is None else 1
    return len({row.image for row in work.rows}) * picture + 2 * passes * language


def _weights(part: Any) -> int:
    kinds = (torch.nn.Linear, torch.nn.Conv2d)
    return sum(layer.weight.numel() for layer in part.modules() if isinstance(layer, kinds))
