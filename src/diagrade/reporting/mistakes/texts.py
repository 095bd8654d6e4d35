"""Replies and explanations: each stored once, and cut only as far as the page's size needs."""

_LONGEST = 8_000
_SHORTEST = 250
_IN_ALL = 1_000_000


class Texts:
    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))

    def fitted(self) -> list[str]:
        most = _LONGEST
        while most > _SHORTEST and sum(min(len(text), most) for text in self._numbers) > _IN_ALL:
            most //= 2
        return [clipped(text, most) for text in self._numbers]


def clipped(text: str, most: int) -> str:
    """Its beginning and its end, where a reply's answer is."""
    half = most // 2
    gap = f" [… {len(text) - 2 * half:,} more characters are in the run folder …] "
    return text if len(text) <= most + len(gap) else text[:half] + gap + text[-half:]
