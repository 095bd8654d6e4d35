"""The run folder: its manifest, who may write to it, and which commands may continue it."""

import hashlib
import json
import subprocess
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.metadata import distributions, version
from pathlib import Path
from typing import Any, Literal

import yaml
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from diagrade import __version__
from diagrade.data.user_files.rows import first_problem
from diagrade.errors import UserError, require
from diagrade.evaluation import upgrade
from diagrade.evaluation.predictions import answered
from diagrade.files import locked, read_json, stored_manifest, write_json, write_text
from diagrade.images.perturb import KINDS
from diagrade.progress import warn

FORMAT = "diagrade-run"
VERSION = 1

LOCK = ".lock"
RUN_AGAIN = "Delete the file, and run the same command to have it written again."
MODEL_CODE = "the model"
"""The model's key in a manifest's `code`. No method's label has a space."""
LENGTH, EXTENDED = ("trainer.max_steps", "trainer.max_epochs"), "trainer.extended_at"
"""In a training run's identity: its length, and the steps at which that was raised."""
_RESULTS = ("predictions*.jsonl", "checkpoints/*.ckpt", "adapter/*")
_MOST_LISTED = 5
_PACKAGE = Path(__file__).resolve().parents[1]
_LIBRARIES = ("torch", "transformers", "peft", "lightning", "opencv-python-headless", "rapidocr")


class Lineage(BaseModel):
    """The training of an evaluation's adapter. One from elsewhere has only its folder's name."""

    name: str
    wandb_id: str | None = None
    recipe: dict[str, Any] = Field(default_factory=dict)
    """The training run's `identity`."""


class RunManifest(BaseModel):
    format: str = FORMAT
    version: int = VERSION
    kind: Literal["train", "evaluate"]
    benchmark: str
    """The first part of every metric's name."""
    identity: dict[str, Any]
    """The settings that decide the results, by their flags' names. `data` is the dataset's hash."""
    methods: dict[str, dict[str, Any]] = Field(default_factory=dict)
    """Each method's label, and the settings that decide its answers."""
    code: dict[str, dict[str, str]] = Field(default_factory=dict)
    """The fingerprints of the user's own model and methods, when they first answered."""
    server: str | None = None
    served: dict[str, Any] = Field(default_factory=dict)
    """What the server first said its model is, and the temperature that it took."""
    sent: dict[str, Any] = Field(default_factory=dict)
    """The parameters of the calls that it answered."""
    accepted_changes: list[str] = Field(default_factory=list)
    """Changes in `code` and `served` across which the user chose to keep the answers."""
    trained: Lineage | None = None
    questions_trained_on: int = 0
    """How many of an evaluation's questions its adapter is known to have been trained on."""
    wandb_id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])
    versions: dict[str, str] = Field(default_factory=dict)
    commit: str | None = None

    def answers_once(self, label: str) -> bool:
        """Whether a method saw all the views together, as the paper protocol lets a voter."""
        votes = bool(self.methods[label]["votes_over_views"])
        return votes and self.identity["protocol"] == "paper"

    @property
    def view_kinds(self) -> tuple[str, ...]:
        """The perturbations that took turns in the generated views."""
        return tuple(self.identity.get("perturbations", KINDS))

    def built_in(self, label: str) -> str | None:
        """The built-in method that a label is a variant of. A user's own may have any label."""
        return None if "class_path" in self.methods[label] else label.partition("-")[0]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True)


class _OwnClass(_Strict):
    class_path: str


class _Identity(_Strict):
    model: str | _OwnClass
    adapter: str | None = None
    data: str
    split: str
    protocol: Literal["paper", "matched"]
    views: int = Field(ge=0)
    seed: int | None = Field(alias="views.seed")
    long_side: int = Field(alias="views.long_side")
    robustness: bool


class _Method(_Strict):
    votes_over_views: bool


class _ScoredManifest(_Strict):
    """What scoring and reports rely on in an evaluation's manifest."""

    identity: _Identity
    methods: dict[str, _Method]


def read_manifest(folder: Path) -> RunManifest:
    path, stored = folder / "manifest.json", stored_manifest(folder, FORMAT)
    if stored is None:
        raise UserError(f"{folder} isn't a run. Give the --out folder of train or evaluate.")
    require(
        stored.get("version") == VERSION,
        f"{path}: this run has format version {stored.get('version')}, and this diagrade reads "
        f"{VERSION}. Upgrade diagrade.",
    )
    try:
        if stored.get("kind") == "evaluate":
            _ScoredManifest.model_validate(stored)
            stored = upgrade.manifest(stored, folder)
        return RunManifest.model_validate(stored)
    except ValidationError as error:
        raise UserError(f"{path} is damaged. Restore it, or use a new folder.") from error


def write_manifest(folder: Path, manifest: RunManifest) -> None:
    write_json(folder / "manifest.json", manifest.model_dump(mode="json"))


def read_checked(path: Path, shape: Any) -> Any:
    """A JSON file's plain value, if it has this shape."""
    value = read_json(path)
    try:
        TypeAdapter(shape).validate_python(value, strict=True)
    except ValidationError as error:
        raise UserError(f"{path} is damaged: {first_problem(error)} {RUN_AGAIN}") from error
    return value


def check_out(folder: Path) -> None:
    """Refuse a folder that holds anything but a run."""
    if not folder.exists():
        return
    if folder.is_dir() and all(p.match(LOCK) or p.match(".*.tmp") for p in folder.iterdir()):
        return
    require(
        stored_manifest(folder, FORMAT) is not None,
        f"{folder} already holds something else. Give --out a new or empty folder.",
    )


@contextmanager
def open_run(folder: Path, wanted: RunManifest, config: dict[str, Any]) -> Iterator[RunManifest]:
    """Start a run or continue it, and keep other jobs out of it meanwhile."""
    check_out(folder)
    folder.mkdir(parents=True, exist_ok=True)
    with locked(folder / LOCK, folder):
        # Through JSON, so that it compares equal to a stored copy of itself.
        manifest = RunManifest.model_validate_json(wanted.model_dump_json())
        stored = read_manifest(folder) if (folder / "manifest.json").exists() else None
        if stored and has_results(folder):
            manifest = _continued(folder, stored, manifest, config.get("accept_change"))
        else:
            if stored and stored.identity == manifest.identity:  # Stopped before its first result.
                manifest.wandb_id = stored.wandb_id
            manifest = manifest.model_copy(update=provenance())
        write_manifest(folder, manifest)
        write_text(
            folder / "config.yaml", yaml.safe_dump(config, sort_keys=False, allow_unicode=True)
        )
        yield manifest


def provenance() -> dict[str, Any]:
    """The fields of a manifest that say what made its run."""
    libraries = {name: version(name) for name in _LIBRARIES}
    commit = _installed_commit() or _checked_out_commit()  # A wheel doesn't know its own.
    return {"versions": {"diagrade": __version__, **libraries}, "commit": commit}


def has_results(folder: Path) -> bool:
    """A run that failed before its first result may start over with corrected settings."""
    return any(path.stat().st_size for pattern in _RESULTS for path in folder.glob(pattern))


def check_continues(folder: Path, wanted: RunManifest, accept: str | None) -> None:
    """Refuse what `open_run` would, as far as `wanted` says. It may leave the model out."""
    stored = read_manifest(folder)
    known = {"identity": stored.identity | wanted.identity, "server": stored.server}
    known_now = wanted.model_copy(update=known).model_dump_json()
    _continued(folder, stored, RunManifest.model_validate_json(known_now), accept)


def with_changes(
    stored: RunManifest, changes: Sequence[str], accept: str | None, refusal: str
) -> RunManifest:
    """Refuse changes that the user hasn't accepted. An id accepts its own and no later one."""
    if not (new := [change for change in changes if change not in stored.accepted_changes]):
        return stored
    change_id = "c" + hashlib.sha256("\n".join(new).encode()).hexdigest()[:7]
    listed = "; ".join(new[:_MOST_LISTED]) + ("; and more" if new[_MOST_LISTED:] else "")
    require(
        accept == change_id,
        f"{listed}. {refusal} If the change can't alter an answer, add --accept_change "
        f"{change_id} to go on.",
    )
    return stored.model_copy(update={"accepted_changes": [*stored.accepted_changes, *new]})


def _continued(
    folder: Path, stored: RunManifest, wanted: RunManifest, accept: str | None
) -> RunManifest:
    require(
        stored.kind == wanted.kind,
        f"{folder} holds a run of `{stored.kind}`. Give `{wanted.kind}` another --out.",
    )
    if wanted.identity.get(EXTENDED) != stored.identity.get(EXTENDED):
        longer = {key: wanted.identity.get(key) for key in (*LENGTH, EXTENDED)}
        stored = stored.model_copy(update={"identity": stored.identity | longer})
    changes = _changes(stored.identity, wanted.identity, "")
    began = stored.versions.get("diagrade", __version__)
    for label in stored.methods.keys() & wanted.methods.keys():
        changes += _changes(stored.methods[label], wanted.methods[label], f"{label}.")
    require(
        not changes,
        f"{folder} holds a run with other settings: {'; '.join(changes)}. Its results can't be "
        "mixed with these. Restore the settings, or give --out a new folder.",
    )
    stored = _with_code(folder, stored, wanted, accept)
    if began != __version__:
        warn(
            f"diagrade {began} began {folder}. Its answers are kept beside those of {__version__}."
        )
    if stored.server != wanted.server:  # A job's server may move, so this isn't refused.
        warn(f"{folder} was answered at {stored.server}. Is {wanted.server} the same model?")
    methods = stored.methods | wanted.methods
    # The adapter is the same, but a copy of it may know less of its past.
    trained = stored.trained if stored.trained and stored.trained.recipe else wanted.trained
    seen = max(stored.questions_trained_on, wanted.questions_trained_on)
    now = {"methods": methods, "server": wanted.server, "trained": trained}
    return stored.model_copy(update=now | {"questions_trained_on": seen})


def _with_code(
    folder: Path, stored: RunManifest, wanted: RunManifest, accept: str | None
) -> RunManifest:
    differing = {owner: now for owner, now in wanted.code.items() if stored.code.get(owner) != now}
    if not differing:
        return stored
    # A method that failed before its first answer may be mended freely.
    with_answers = {MODEL_CODE, *(method for _, method, _ in answered(folder))}
    code, changes, edited = dict(stored.code), [], []
    for owner, now in differing.items():
        if owner in with_answers and (before := stored.code.get(owner)):
            edited.append(owner)
            # What can't be read gets a new token after its colon in each process, and the id of a
            # change must stay the same.
            stable = {name: digest.partition(":")[0] for name, digest in now.items()}
            changes += [
                f"{name}, in the code of {owner}, has changed (to {stable.get(name, 'nothing')})"
                for name in sorted(before.keys() | now.keys())
                if before.get(name) != now.get(name)
            ]
            continue
        if owner in with_answers:
            warn(f"{folder} has no record of the code of {owner}. It is taken to be unchanged.")
        code[owner] = now
    fix = (
        "give --out a new folder."
        if MODEL_CODE in edited
        else "give the method a new `label`, under which it answers afresh from the replies that "
        "are already paid for."
    )
    refusal = f"{folder} holds answers of the earlier code. Restore that, or {fix}"
    return with_changes(stored, changes, accept, refusal).model_copy(update={"code": code})


def _changes(before: dict[str, Any], now: dict[str, Any], prefix: str) -> list[str]:
    return [
        f"{prefix}{key} was {json.dumps(before.get(key)):.80} "
        f"and is now {json.dumps(now.get(key)):.80}"
        for key in sorted(before.keys() | now.keys())
        if before.get(key) != now.get(key)
    ]


def _installed_commit() -> str | None:
    # Only the record beside this copy describes it: another may be installed too.
    for installed in distributions(name="diagrade", path=[str(_PACKAGE.parent)]):
        with suppress(ValueError, KeyError, TypeError):
            origin = json.loads(installed.read_text("direct_url.json") or "{}")
            return str(origin["vcs_info"]["commit_id"])
    return None


def _checked_out_commit() -> str | None:
    root = _PACKAGE.parent.parent
    # A copy may be installed inside a user's own repository, whose commit isn't diagrade's.
    if _PACKAGE.parent.name == "src" and (root / ".git").exists():
        with suppress(OSError, subprocess.SubprocessError):
            command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
            return subprocess.check_output(
                command, cwd=root, text=True, stderr=subprocess.DEVNULL
            ).strip()
    return None
