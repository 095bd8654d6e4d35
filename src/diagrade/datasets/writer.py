"""Writing a dataset folder, which appears whole or not at all."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from diagrade.datasets.manifest import FORMAT, SPLITS, Manifest, Split
from diagrade.errors import UserError, require
from diagrade.files import file_digest, stored_manifest, write_json, write_jsonl
from diagrade.progress import note
from diagrade.questions.example import Example

Rows = Mapping[Split, Sequence[Example]]


def write_dataset(out: Path, manifest: Manifest, fill: Callable[[Path], Rows]) -> Manifest:
    """Build a dataset at `out`, unless the same one is there already.

    `fill` writes images and diagrams into the folder that it is given, and returns the rows. It
    may count what it leaves out in `manifest.skipped`.
    """
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        return _already_built(out, manifest)
    target = out.resolve()
    draft = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}.tmp")
    try:
        (draft / "images").mkdir(parents=True)
        rows = fill(draft)
        counts = {}
        for split in SPLITS:
            examples = rows.get(split, ())
            write_jsonl(draft / f"{split}.jsonl", (example.row() for example in examples))
            images = {example.image for example in examples}
            counts[split] = {"questions": len(examples), "images": len(images)}
        done = manifest.model_copy(update={"counts": counts, "content_hash": _content_hash(draft)})
        write_json(draft / "manifest.json", done.model_dump(mode="json"))
        _move(draft, target)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return done


def _move(draft: Path, target: Path) -> None:
    if not target.exists():
        draft.rename(target)
        return
    # An empty folder may be a mount point or a shell's working directory, so it is filled in place.
    for name in sorted(os.listdir(draft), key="manifest.json".__eq__):  # noqa: PTH208
        shutil.move(draft / name, target / name)


def _content_hash(folder: Path) -> str:
    content = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        content.update(f"{path.relative_to(folder).as_posix()} {file_digest(path)}\n".encode())
    return content.hexdigest()


def _already_built(out: Path, wanted: Manifest) -> Manifest:
    stored = stored_manifest(out, FORMAT)
    if stored is None:
        raise UserError(f"{out} already holds something else. Give --out a new or empty folder.")
    found = Manifest.model_validate(stored)
    before = {"benchmark": found.benchmark, **found.settings}
    now = json.loads(json.dumps({"benchmark": wanted.benchmark, **wanted.settings}))
    changes = [
        f"{key} is {before.get(key)}, not {now[key]}" for key in now if before.get(key) != now[key]
    ]
    require(
        not changes,
        f"{out} already holds another dataset ({'; '.join(changes)}). Give --out a new folder.",
    )
    note(f"{out} already holds this dataset.")
    return found
