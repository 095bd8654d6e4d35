"""A run's --where, as its titles and the names of its metrics give it."""

import re

from diagrade.data.sampling import Where

_BOUND = re.compile(r"^([<>]=?)\s*(?=[\d.]+\s*$)")
_BOUNDS = {"<": "under ", "<=": "up to ", ">": "over ", ">=": "from "}


def where_in_words(where: Where | None) -> list[str]:
    """Such as "category fishbone or flowchart" and "nodes up to 14"."""
    parts = []
    for field, wanted in (where or {}).items():
        values = sorted(map(str, wanted if isinstance(wanted, list | tuple) else [wanted]))
        said = (_BOUND.sub(lambda sign: _BOUNDS[sign[1]], value) for value in values)
        parts.append(f"{field} {' or '.join(said)}")
    return parts


def where_in_name(where: Where | None) -> str:
    """What follows the benchmark's name in the names of the metrics."""
    return "".join(re.sub(r"[^\w.-]", "_", f"-{part}") for part in where_in_words(where))
