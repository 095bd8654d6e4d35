"""Taking a part of a split."""

from collections import defaultdict
from collections.abc import Sequence

from diagrade.questions.example import Example
from diagrade.seeds import seeded


def stratified_sample(examples: Sequence[Example], limit: int | None, seed: int) -> list[Example]:
    """At most `limit` rows, in proportion by level, category, language and domain.

    A smaller sample is always part of a larger one.
    """
    if limit is None or limit >= len(examples):
        return list(examples)
    strata = defaultdict(list)
    for at, example in enumerate(examples):
        strata[example.level, example.category, example.language, example.domain].append(at)
    chance, queue = seeded(seed, "sample"), []
    for members in strata.values():
        chance.shuffle(members)
        # Each stratum is spread evenly from 0 to 1. The random phase gives all rows equal odds.
        phase = chance.random()
        queue += [((rank + phase) / len(members), at) for rank, at in enumerate(members)]
    return [examples[at] for at in sorted(at for _, at in sorted(queue)[:limit])]
