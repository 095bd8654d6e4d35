"""A model of Qwen2.5-VL-7B's shape with random weights, and RD-Bench-like work for it."""

import random
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers as tf
from tokenizers import Tokenizer, models, pre_tokenizers

from diagrade.images.picture import Picture
from diagrade.models.local.loss import Sample
from diagrade.models.protocol import Request

QUESTIONS_PER_IMAGE = 23
# Random weights never end a reply, so all run to about the length of an image's longest answer.
NEW_TOKENS = 32

_MARKS = {
    "image_token_id": "<|image_pad|>",
    "video_token_id": "<|video_pad|>",
    "vision_start_token_id": "<|vision_start|>",
    "vision_end_token_id": "<|vision_end|>",
}
_TEMPLATE = (
    "<|im_start|>system You are a helpful assistant .<|im_end|>{% for message in messages %}"
    "<|im_start|>{{ message['role'] }} :\n{% for part in message['content'] %}{{ part['text'] "
    "if part['type'] == 'text' else '<|vision_start|><|image_pad|><|vision_end|>' }}{% endfor %}"
    "<|im_end|>{% endfor %}{{ '<|im_start|>assistant :\n' if add_generation_prompt }}"
)
_TEXT = {
    "vocab_size": (152064, 2048),
    "hidden_size": (3584, 64),
    "intermediate_size": (18944, 128),
    "num_hidden_layers": (28, 2),
    "num_attention_heads": (28, 4),
    "num_key_value_heads": (4, 2),
    "initializer_range": (0.02, 0.2),
}
_VISION = {
    "depth": (32, 2),
    "hidden_size": (1280, 32),
    "intermediate_size": (3420, 64),
    "num_heads": (16, 4),
    "out_hidden_size": (3584, 64),
    "fullatt_block_indexes": ([7, 15, 23, 31], [1]),
}


def save_outline(folder: Path, toy: bool) -> None:
    """Write the config and the processor, and no weights. Each token is a word of its own."""
    text, vision = ({name: pair[toy] for name, pair in part.items()} for part in (_TEXT, _VISION))
    special = ["<|im_start|>", "<|im_end|>", "<|endoftext|>", *_MARKS.values()]
    words = {f"w{at}": at for at in range(text["vocab_size"] - len(special))}
    core = Tokenizer(models.WordLevel(words, unk_token="w0"))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    core.add_special_tokens(special)
    tokenizer = tf.PreTrainedTokenizerFast(
        tokenizer_object=core, eos_token="<|im_end|>", pad_token="<|endoftext|>"
    )
    images, videos = tf.Qwen2VLImageProcessor(), tf.Qwen2VLVideoProcessor()
    processor = tf.Qwen2_5_VLProcessor(images, tokenizer, videos, chat_template=_TEMPLATE)
    processor.save_pretrained(folder)
    sections = [2, 3, 3] if toy else [16, 24, 24]
    text["rope_parameters"] = {"rope_type": "default", "rope_theta": 1e6, "mrope_section": sections}
    tf.Qwen2_5_VLConfig(
        text_config={**text, "bos_token_id": None, "eos_token_id": tokenizer.eos_token_id},
        vision_config=vision,
        **{name: tokenizer.convert_tokens_to_ids(mark) for name, mark in _MARKS.items()},
    ).save_pretrained(folder)


def random_network(folder: Path, dtype: str, device: torch.device) -> Any:
    torch.manual_seed(0)
    with device:
        network = tf.AutoModelForImageTextToText.from_config(
            tf.AutoConfig.from_pretrained(folder),
            dtype=getattr(torch, dtype),
            attn_implementation="sdpa",
        )
    return network.eval()


def samples_on(image: int, pixels: int, questions: int = QUESTIONS_PER_IMAGE) -> list[Sample]:
    """One image of about this many pixels, and questions with RD-Bench's lengths in tokens."""
    chance = random.Random(image)

    def words(least: int, most: int) -> str:
        return " ".join(f"w{chance.randrange(2000)}" for _ in range(chance.randint(least, most)))

    width = round((pixels * chance.uniform(0.6, 1.6)) ** 0.5)
    shape = (pixels // width + 28, width + 28, 3)  # Just over, so that the cap decides.
    picture = Picture.of(np.random.default_rng(image).integers(0, 256, shape, dtype=np.uint8))
    return [
        Sample(
            Request((picture,), f"Question : {words(20, 60)}", NEW_TOKENS, brief=True),
            words(8, 30) if at % 4 == 0 else words(1, 4),
        )
        for at in range(questions)
    ]
