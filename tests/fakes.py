"""Scripted models and small pictures for tests."""

import numpy as np

from diagrade.images.picture import Picture
from diagrade.models.protocol import Reply


class ScriptedModel:
    """Replies with `script`: a text, or a function from a request to a text."""

    def __init__(self, script="A"):
        self.script = script
        self.requests = []

    def generate(self, requests):
        self.requests += requests
        texts = [self.script(r) if callable(self.script) else self.script for r in requests]
        return [Reply(text, prompt_tokens=10, completion_tokens=2) for text in texts]


def picture(seed=0, height=48, width=64):
    """A white page with a block of random colours on it."""
    pixels = np.full((height, width, 3), 255, np.uint8)
    block = pixels[height // 4 : height // 2, width // 4 : width // 2]
    block[:] = np.random.default_rng(seed).integers(0, 200, block.shape)
    return Picture.of(pixels)
