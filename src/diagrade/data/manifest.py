"""A dataset folder's manifest."""

from pathlib import Path
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from diagrade.data.user_files.rows import first_problem
from diagrade.errors import UserError, require
from diagrade.files import stored_manifest
from diagrade.images.perturb import KINDS

Split = Literal["train", "val", "test"]
SPLITS: tuple[Split, ...] = get_args(Split)
FORMAT = "diagrade-dataset"
VERSION = 1
NAME = r"^\w[\w.-]*$"
"""What a benchmark may be called."""
RDBENCH = {"standard": "rdbench", "hard": "rdbench_hard"}
"""The benchmark that each tier of RD-Bench is."""
BUILT_IN = (*RDBENCH.values(), "scidiagram", "scidiagram-synthetic")
WORK = ".unfinished"
"""The folder, inside a dataset's, in which a build saves its progress."""
CACHE = "cache"
"""The folder, inside `WORK`, for what stays true whatever the build's settings."""


class Credit(BaseModel):
    """Where rows came from, and on what terms."""

    name: str
    licence: str


class ViewPlan(BaseModel):
    """The perturbed views that a benchmark asks each question on, beside the clean image."""

    model_config = ConfigDict(frozen=True)

    count: int = Field(default=10, ge=0)
    seed: int = 0
    long_side: int = Field(default=1024, ge=1)
    kinds: tuple[str, ...] = Field(default=KINDS, exclude=True)
    """A run may choose others, so a dataset doesn't store them."""


class Manifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    benchmark: str = "custom"
    """The first part of every metric's name."""
    settings: dict[str, Any] = Field(default_factory=dict)
    views: ViewPlan | None = None
    sources: list[Credit] = Field(default_factory=list)
    counts: dict[str, dict[str, int]] = Field(default_factory=dict)
    skipped: dict[str, int] = Field(default_factory=dict)
    """How many rows or diagrams the builder left out, by reason."""
    row_hashes: dict[str, str] = Field(default_factory=dict)
    """Each split's file as it was built. One that still has its hash needs no checking."""
    content_hash: str = ""


def read_manifest(root: Path) -> Manifest:
    """A builder's manifest, or the defaults for a user's own folder."""
    path, stored = root / "manifest.json", stored_manifest(root, FORMAT)
    if stored is None:
        require(
            not (root / WORK).exists(),
            f"The build of {root} isn't finished. Wait for it, or run its command again.",
        )
        return Manifest()
    version = stored.get("version")
    require(
        version == VERSION,
        f"{path}: this dataset has format version {version}, and this diagrade reads {VERSION}. "
        "Upgrade diagrade.",
    )
    try:
        return Manifest.model_validate(stored)
    except ValidationError as error:
        raise UserError(f"{path}: {first_problem(error)} Mend it, or build it again.") from error
