"""Drawing questions so that each domain keeps its share."""

from collections import defaultdict
from collections.abc import Iterable

from diagrade.datasets.scidiagram.sources.source import Candidate
from diagrade.seeds import derive_seed


def stratified(candidates: Iterable[Candidate], size: int, seed: int) -> list[Candidate]:
    """Up to `size` candidates: one from each domain, and then in proportion to the domains' sizes.

    A smaller sample is the start of a larger one, and the candidates' order doesn't matter.
    """

    def lot(candidate: Candidate) -> int:
        return derive_seed("sample", seed, candidate.example.id)

    domains = defaultdict(list)
    for candidate in sorted(candidates, key=lot):
        domains[candidate.example.domain].append(candidate)
    # Spreading each domain evenly over 0..1 makes every start of the merged list proportional.
    turns = {
        candidate.example.id: (rank > 0, (rank + 0.5) / len(members), lot(candidate))
        for members in domains.values()
        for rank, candidate in enumerate(members)
    }
    everyone = (candidate for members in domains.values() for candidate in members)
    return sorted(everyone, key=lambda candidate: turns[candidate.example.id])[:size]
