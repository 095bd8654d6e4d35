"""Which rows of a report are compared with which."""

from collections.abc import Sequence

from diagrade.reporting.entries import Entry

Pair = tuple[Entry, Entry]
"""A row, and the one that is subtracted from it."""


def natural_pairs(entries: Sequence[Entry]) -> list[Pair]:
    """Each method with vanilla, each fine-tuning with its base, any other row with the first."""
    pairs = []
    for entry in entries[1:]:
        kin = [other for other in entries if other.model == entry.model and other is not entry]
        rivals = [o for o in kin if o.tuning == entry.tuning and o.method == "vanilla"]
        if entry.setups[0].adapter:
            rivals += [o for o in kin if o.method == entry.method and not o.setups[0].adapter]
        first = next(other for other in entries if other.method == entry.method)
        pairs += [(entry, other) for other in rivals or [entries[0] if first is entry else first]]
    return pairs


def pairs_against(entries: Sequence[Entry], baseline: str) -> list[Pair] | None:
    """Each row with the first that `baseline` names. None if it names none of them."""
    base = next((entry for entry in entries if baseline in names_of(entry)), None)
    return base and [(entry, base) for entry in entries if entry is not base]


def names_of(entry: Entry) -> list[str]:
    """What --baseline may call a row: its method, its run, or RUN:METHOD."""
    runs = [name for setup in entry.setups for name in (setup.name, str(setup.folder))]
    return [entry.method, *runs, *(f"{run}:{entry.method}" for run in runs)]


def rival_name(pair: Pair) -> str:
    """What the second row has that the first hasn't."""
    entry, rival = pair
    tuning = rival.tuning if rival.setups[0].adapter else "untuned"
    parts = (
        (rival.model, entry.model != rival.model),
        (tuning, entry.tuning != rival.tuning),
        (rival.method, entry.method != rival.method),
    )
    return ", ".join(name for name, differs in parts if differs)
