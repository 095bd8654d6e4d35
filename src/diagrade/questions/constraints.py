"""The global constraints stored with an L4 question. Nodes are named by their labels."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field


class _Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class PathConstraints(_Record):
    """The answer is a walk from `start` to `end` along `edges`."""

    kind: Literal["path"] = "path"
    start: str
    end: str
    edges: tuple[tuple[str, str, str], ...]
    """Every edge of the diagram, as source, target and condition ("" for none)."""
    conditions: dict[str, str | tuple[str, ...]] = Field(default_factory=dict)
    """The branch to take at a node: the same at every visit, or one for each visit in turn."""
    mandatory: tuple[str, ...] = ()
    unreachable: tuple[str, ...] = ()


class SetConstraints(_Record):
    """The answer is exactly these items."""

    kind: Literal["set"] = "set"
    items: tuple[str, ...]


class CountConstraints(_Record):
    """The answer is exactly this number."""

    kind: Literal["count"] = "count"
    count: int


Constraints = Annotated[
    PathConstraints | SetConstraints | CountConstraints, Field(discriminator="kind")
]
