"""Which rows of a report are compared with which."""

from collections.abc import Sequence

from diagrade.reporting.entries import Entry

Pair = tuple[Entry, Entry]
"""A row, and the one that is subtracted from it."""


def natural_pairs(entries: Sequence[Entry]) -> list[Pair]:
    """Each method with vanilla, each fine-tuning with its base, any other with an earlier row."""
    pairs = []
    for entry in entries[1:]:
        kin = [other for other in entries if other.model == entry.model and other is not entry]
        # A repeated vanilla is compared with the first, and a method with its own run's.
        kin.sort(key=lambda other: other.setups[0] is not entry.setups[0])
        plain = [o for o in kin if o.tuning == entry.tuning and o.method == "vanilla"]
        bases = [o for o in kin if o.method == entry.method and entry.tuned and not o.tuned]
        rivals = [*plain[: entry.method != "vanilla"], *bases[:1]]
        pairs += [(entry, other) for other in rivals or [_nearest_before(entry, entries)]]
    return pairs


def _nearest_before(entry: Entry, entries: Sequence[Entry]) -> Entry:
    """The first of the earlier rows that have most in common with it."""
    return max(
        entries[: entries.index(entry)],
        key=lambda other: (
            other.method == entry.method,
            other.setups[0].model_name == entry.setups[0].model_name,
            (other.model, other.tuning) == (entry.model, entry.tuning),
        ),
    )


def pairs_against(entries: Sequence[Entry], baseline: str) -> list[Pair] | None:
    """Each row with the first that `baseline` names. None if it names none of them."""
    base = next((entry for entry in entries if baseline in names_of(entry)), None)
    return [(entry, base) for entry in entries if entry is not base] if base else None


def names_of(entry: Entry) -> list[str]:
    """What --baseline may call a row: its method, its run, or RUN:METHOD."""
    runs = [name for setup in entry.setups for name in (setup.name, str(setup.folder))]
    return [entry.method, *runs, *(f"{run}:{entry.method}" for run in runs)]


def rival_name(pair: Pair) -> str:
    """What the second row has that the first hasn't."""
    entry, rival = pair
    tuning = rival.tuning if rival.tuned else "untuned"
    parts = (
        (rival.model, entry.model != rival.model),
        (tuning, entry.tuning != rival.tuning),
        (rival.method_in_short, entry.method != rival.method or rival.repeat),
    )
    return ", ".join(name for name, differs in parts if differs)
