"""Small dataset folders, and ways to run and read back commands."""

import json
import struct
from pathlib import Path

from diagrade.cli import main
from tests.fakes import picture

COLOURS = ["red", "green", "blue"]


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_rows(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def make_dataset(folder, train=4, val=2, test=3):
    """So many images in each split. Each has a choice, whose answer is B, a list and a number."""
    (folder / "images").mkdir(parents=True)
    seed = 0
    for split, images in {"train": train, "val": val, "test": test}.items():
        rows = []
        for _ in range(images):
            seed += 1
            image = f"images/{seed}.png"
            picture(seed).to_pil().save(folder / image)
            rows += [
                {"image": image, "question": "Colour?", "choices": COLOURS, "answer": ["green"]},
                {"image": image, "question": "Parts?", "form": "list", "answer": ["page", "block"]},
                {"image": image, "question": "Width?", "form": "number", "answer": [str(seed)]},
            ]
        if rows:
            write_rows(folder / f"{split}.jsonl", rows)
    return folder


def scripted(reply):
    """The value of --model for a model that always gives this reply."""
    return json.dumps({"class_path": "tests.fakes.ScriptedModel", "init_args": {"script": reply}})


def run(*arguments):
    assert main([str(argument) for argument in arguments]) == 0


def refusal(capsys, *arguments):
    """The one message with which a command fails."""
    capsys.readouterr()
    assert main([str(argument) for argument in arguments]) == 2
    error = capsys.readouterr().err
    assert error.count("error: ") == 1
    assert "Traceback" not in error
    return error


def metrics(folder):
    return json.loads((folder / "metrics.json").read_text())


def read_wandb(folder):
    """The run, config, history, artifacts and their files of each offline segment, from its log."""
    from wandb.proto.wandb_internal_pb2 import Record

    def values(items):
        return {
            item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items
        }

    segments = []
    for path in sorted(folder.glob("wandb/offline-run-*/*.wandb")):
        segment = {"config": {}, "history": [], "artifact": {}, "artifacts": []}
        for record in map(Record.FromString, _leveldb_records(path.read_bytes())):
            if record.HasField("run"):
                segment["id"], segment["run"] = record.run.run_id, record.run
            if record.HasField("artifact"):
                segment["artifacts"].append(record.artifact)
            segment["config"] |= values(record.config.update)
            for entry in record.artifact.manifest.contents:
                segment["artifact"][entry.path] = Path(entry.local_path)
            if record.HasField("history"):
                segment["history"].append(values(record.history.item))
        segments.append(segment)
    return segments


def _leveldb_records(data, block=32_768, header=7):
    at, pending = header, b""
    while at + header <= len(data):
        if block - at % block < header:
            at += block - at % block
            continue
        _, length, kind = struct.unpack_from("<IHB", data, at)
        pending += data[at + header : at + header + length]
        at += header + length
        if kind in (1, 4):  # A whole record, or the last piece of one.
            yield pending
            pending = b""
