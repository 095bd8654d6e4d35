"""Sentence embeddings, from a small model that loads on first use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from logging import ERROR
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from diagrade.errors import UserError

Vectors = NDArray[np.float32]
MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_MAX_TOKENS = 256  # the length that the model was trained for


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> Vectors:
        """A row of unit length for each text, so that a dot product is a cosine."""


class MiniLm:
    """A sentence-transformers model on the CPU. All instances share its weights and results."""

    def __init__(self, name: str = MINILM) -> None:
        self.name = name

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One text at a time: in a padded batch, a vector's last digits depend on its neighbours.
        return np.array([_embed(self.name, text) for text in texts], dtype=np.float32)


@lru_cache(maxsize=16_384)
def _embed(name: str, text: str) -> Vectors:
    import torch

    tokenizer, model = _load(name)
    tokens = tokenizer(text, truncation=True, max_length=_MAX_TOKENS, return_tensors="pt")
    with _one_thread(), torch.inference_mode(), torch.autocast("cpu", enabled=False):
        mean = model(**tokens).last_hidden_state[0].mean(dim=0)
        return np.asarray((mean / mean.norm()).numpy(), dtype=np.float32)


@cache
def _load(name: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    try:
        # Building a model may draw random numbers, which would shift a training run's own.
        with _silence(), torch.random.fork_rng(devices=[]):
            tokenizer = AutoTokenizer.from_pretrained(name)
            model = AutoModel.from_pretrained(name, dtype=torch.float32)
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise UserError(
            f"Can't load the embedding model '{name}': {cause} Download it once with "
            f"`hf download {name}`, or search without it: --rd_mcts.prior_similarity 0."
        ) from error
    return tokenizer, model.eval()


@contextmanager
def _one_thread() -> Iterator[None]:
    """On a busy machine, threads that wait for each other turn milliseconds into seconds."""
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _silence() -> Iterator[None]:
    """Hide the libraries' progress bars and notices, and then put their settings back."""
    from huggingface_hub.utils import logging as hub_logging
    from transformers.utils import logging

    had_bars = logging.is_progress_bar_enabled()
    level, hub_level = logging.get_verbosity(), hub_logging.get_verbosity()
    logging.disable_progress_bar()
    logging.set_verbosity(ERROR)
    hub_logging.set_verbosity(ERROR)
    try:
        yield
    finally:
        logging.set_verbosity(level)
        hub_logging.set_verbosity(hub_level)
        if had_bars:
            logging.enable_progress_bar()
