"""Seeds that are the same in every process and on every machine."""

import hashlib
import random


def derive_seed(*parts: object) -> int:
    """A 63-bit seed that depends on the parts' text alone."""
    text = "\x1f".join(map(str, parts))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8]) >> 1


def seeded(*parts: object) -> random.Random:
    return random.Random(derive_seed(*parts))
