"""Taking a part of a split."""

import operator
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from diagrade.data.stored import subset
from diagrade.errors import require
from diagrade.questions.example import Example
from diagrade.seeds import seeded

Wanted = str | int | bool | float  # Text comes first, so that a quoted "1.10" or "no" stays text.
Where = Mapping[str, Wanted | list[Wanted]]
"""For each field, a value, a range of numbers such as "7-14" or "<=14", or a list of either."""

_NUMBER = r"\s*(\d+(?:\.\d+)?)\s*"
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def rows_where(
    examples: Sequence[Example], where: Where, may_be_empty: bool = False
) -> Sequence[Example]:
    """The rows whose fields have these values. A value that no row has is taken for a slip."""
    if not where:
        return examples
    numbers: dict[str, dict[str, list[int]]] = {field: defaultdict(list) for field in where}
    for number, example in enumerate(examples):
        fields = vars(example) | (example.model_extra or {})
        for field in where:
            for value in values_of(fields.get(field)):
                numbers[field][str(value)].append(number)
    kept = set(range(len(examples)))
    for field, wanted in where.items():
        found, fitting = sorted(numbers[field]), set[int]()
        require(
            bool(found) or may_be_empty,
            f"--where names '{field}', which none of the rows has. Check it.",
        )
        for each in map(str, wanted if isinstance(wanted, list | tuple) else [wanted]):
            values = [each] if each in found else [v for v in found if _in_range(v, each)]
            require(
                bool(values) or may_be_empty,
                f"--where asks for {field} {each}, but the rows have only: "
                f"{', '.join(found):.200}.",
            )
            fitting.update(*(numbers[field][value] for value in values))
        kept &= fitting
    require(bool(kept) or may_be_empty, f"No row fits all of --where {dict(where)}. Ask for less.")
    return subset(examples, sorted(kept))


def values_of(field: object) -> list[object]:
    """A row whose field is a list, such as `difficulties`, has each of its values."""
    listed = field if isinstance(field, list | tuple) else [field]
    return [value for value in listed if value is not None]


def present(where: Where, examples: Sequence[Example]) -> Where:
    """Without those values of its lists that none of these rows has."""
    return {
        field: [each for each in wanted if rows_where(examples, {field: each}, may_be_empty=True)]
        if isinstance(wanted, list)
        else wanted
        for field, wanted in where.items()
    }


def _in_range(value: str, wanted: str) -> bool:
    if not re.fullmatch(_NUMBER, value):
        return False
    if ends := re.fullmatch(f"{_NUMBER}-{_NUMBER}", wanted):
        return float(ends[1]) <= float(value) <= float(ends[2])
    bound = re.fullmatch(f"([<>]=?){_NUMBER}", wanted)
    return bool(bound and _COMPARISONS[bound[1]](float(value), float(bound[2])))


def matched_sample(examples: Sequence[Example], limit: int | None, seed: int) -> Sequence[Example]:
    """As `stratified_sample`, but a question comes with its twins on the images matched to its."""
    if limit is None or limit >= len(examples):
        return examples
    twins = defaultdict(list)
    for example in examples:
        number_on_image = example.id.rpartition("-")[2]
        twins[getattr(example, "match", example.image), number_on_image].append(example)
    by_first = {group[0].id: group for group in twins.values()}
    size = max(map(len, twins.values()))
    require(
        limit >= size, f"--limit must be {size} or more, since these rows are compared in sets."
    )
    firsts = stratified_sample([group[0] for group in twins.values()], limit // size, seed)
    kept = {example.id for first in firsts for example in by_first[first.id]}
    return [example for example in examples if example.id in kept]


def stratified_sample(
    examples: Sequence[Example], limit: int | None, seed: int
) -> Sequence[Example]:
    """At most `limit` rows, in proportion by level, category, language and domain.

    A smaller sample is always part of a larger one.
    """
    if limit is None or limit >= len(examples):
        return examples
    strata = defaultdict(list)
    for at, example in enumerate(examples):
        strata[example.level, example.category, example.language, example.domain].append(at)
    chance, queue = seeded(seed, "sample"), []
    for members in strata.values():
        chance.shuffle(members)
        # Each stratum is spread evenly from 0 to 1. The random phase gives all rows equal odds.
        phase = chance.random()
        queue += [((rank + phase) / len(members), at) for rank, at in enumerate(members)]
    return subset(examples, sorted(at for _, at in sorted(queue)[:limit]))
