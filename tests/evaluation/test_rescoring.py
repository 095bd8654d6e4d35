"""A run is made with a faulty reader, and rescored with the sound one."""

import json
import re
import shutil
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock

from diagrade.methods import asking
from diagrade.questions.reader import read_reply
from tests.api.voters import FICKLE, without_pages
from tests.folders import make_dataset, metrics, read_rows, refusal, run, write_rows

READ = ("answer", "votes", "unreadable", "trace")
VARIANTS = (
    ["--methods", "[vanilla, few_shot, no_image, blind, rd_mcts, amcv]"],
    ["--methods", "[amcv]", "--amcv.rounds", 0, "--amcv.stop", "adaptive"],
    ["--methods", "[amcv]", "--amcv.rounds", 0],
)


def faulty(text, *arguments, **options):
    """It takes a C for an A, can't read a 7, finds a 9 in a non-answer, and misspells a word."""
    for seen, taken in (("C", "A"), ("7", ""), ("I can't tell.", "9"), ("block", "clock")):
        text = text.replace(seen, taken)
    return read_reply(text, *arguments, **options)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rescoring")
    model = json.dumps(FICKLE | {"init_args": {"cut_off": 0.1}})
    job = ["evaluate", "--data", make_dataset(folder / "data"), "--model", model, "--views", 4]
    job += [
        "--protocol",
        "paper",
        "--amcv.n",
        4,
        "--rd_mcts.parser",
        "model",
        "--rd_mcts.prior_similarity",
        0,
    ]
    for name, reader in (("sound", read_reply), ("faulty", faulty)):
        with pytest.MonkeyPatch.context() as patch, without_pages():
            patch.setattr(asking, "read_reply", reader)
            for variant in VARIANTS:
                run(*job, "--out", folder / name, *variant)
    shutil.rmtree(folder / "data")
    return folder


@pytest.fixture
def old(made, tmp_path):
    return shutil.copytree(made / "faulty", tmp_path / "faulty")


def stored(folder):
    rows = read_rows(folder / "predictions.jsonl")
    return {(row["method"], row["id"], row["view"]): row for row in rows}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*.json*") if path.is_file()}


def reading(row):
    of_replies = ("cut_off", "refused", asking.UNREAD_PROBABILITY)
    trace = {k: v for k, v in row["trace"].items() if k not in of_replies}
    return [(row | {"trace": trace})[name] for name in READ]


def rescore(capsys, folder):
    capsys.readouterr()
    with without_pages():
        run("rescore", folder)
    return capsys.readouterr().out


def test_with_the_same_reader_nothing_changes(made, capsys):
    before = contents(made / "sound")
    assert "metrics: 0 changed, 0 new, 0 gone" in rescore(capsys, made / "sound")
    assert contents(made / "sound") == before


def test_each_answer_becomes_a_new_runs_or_is_kept_and_counted(made, old, capsys):
    before, fresh = stored(old), stored(made / "sound")
    said, after = rescore(capsys, old), stored(old)
    wrong = [key for key in after if reading(after[key]) != reading(fresh[key])]
    assert all(reading(after[key]) == reading(before[key]) for key in wrong)
    for label in {label for label, *_ in after} - {"blind"}:
        keys = [key for key in after if key[0] == label]
        changed = sum(before[key]["answer"] != after[key]["answer"] for key in keys)
        done = int(said.partition(f"  {label}: ")[2].split()[0])
        assert f"  {label}: {done} of {len(keys)} answers read again, {changed} changed" in said
        assert len(keys) - done >= sum(key in wrong for key in keys)
        assert any(reading(before[key]) != reading(after[key]) for key in keys), label
    # These can need neither a correction nor more views, and know which replies were cut off.
    for label in ("vanilla", "few_shot", "no_image", "amcv-n4-rounds0"):
        assert not [key for key in wrong if key[0] == label]
        # The two readers had different replies asked again, and a cost is never rewritten.
        ours = [n for n in metrics(old) if f"/{label}/" in n and not re.search("seconds|calls", n)]
        assert all(metrics(old)[name] == metrics(made / "sound")[name] for name in ours)
    assert "kept: each needs a self-correction that was never asked for" in said
    assert all(before[key]["replies"] == after[key]["replies"] for key in after)


@pytest.mark.parametrize("with_vanilla", [True, False])
def test_a_slice_becomes_a_new_runs_or_is_kept(made, old, capsys, with_vanilla):
    if not with_vanilla:  # Then nothing says which views have which intensity.
        write_rows(old / "predictions.jsonl", (r for r in stored(old).values() if r["slices"]))
    before, fresh = stored(old), stored(made / "sound")
    rescore(capsys, old)
    changed = set()
    for key, row in stored(old).items():
        for name, part in row["slices"].items():
            if part != before[key]["slices"][name]:
                changed.add(name.partition("=")[0])
                real = fresh[key]["slices"][name]
                assert (part["answer"], part["votes"]) == (real["answer"], real["votes"])
    assert changed == {"perturbation", "intensity"}


def test_nothing_is_lost_and_the_first_reader_brings_the_first_rows_back(old, capsys, monkeypatch):
    first = {name: (old / name).read_bytes() for name in ("predictions.jsonl", "metrics.json")}
    assert "superseded/1.predictions.jsonl" in rescore(capsys, old)
    assert {name: (old / "superseded" / f"1.{name}").read_bytes() for name in first} == first
    assert [path.name for path in old.rglob("predictions*.jsonl")] == ["predictions.jsonl"]
    once = contents(old)
    rescore(capsys, old)
    assert contents(old) == once
    monkeypatch.setattr(asking, "read_reply", faulty)
    assert "superseded/2.predictions.jsonl" in rescore(capsys, old)
    assert {name: (old / name).read_bytes() for name in first} == first


@pytest.mark.parametrize(
    ("marks", "answer"),
    [
        ({"cut_off": 0}, ["green"]),
        ({"cut_off": 1}, []),
        ({"cut_off": 0, "refused": 1}, []),
        ({}, ["red"]),
    ],
)
def test_a_reply_is_read_by_its_marks_and_never_on_a_guess(old, capsys, marks, answer):
    reply = "It looks green"  # Cut off, it might have gone on "at first".
    row = {"id": "test-1", "method": "vanilla", "view": 0, "answer": ["red"], "replies": [reply]}
    write_rows(old / "predictions.jsonl", [row | marks])
    assert ("1 kept: each depends on what" in rescore(capsys, old)) == (not marks)
    assert read_rows(old / "predictions.jsonl")[0]["answer"] == answer


@pytest.mark.parametrize(
    ("replies", "votes", "answer", "lack"),
    [
        ("BBBBB", "rrrrr", "green", None),
        ("BBBBC", "ggggb", "green", None),
        ("BBBCC", "rrrbb", "green", None),
        ("BBCCA", "rrrrr", "red", "needs a self-correction"),
    ],
)
def test_votes_are_counted_again(old, capsys, replies, votes, answer, lack):
    names = {"r": ["red"], "g": ["green"], "b": ["blue"]}
    row = {"id": "test-1", "method": "amcv-n4", "view": 0, "answer": names[votes[0]], "cut_off": 0}
    row |= {"replies": list(replies), "votes": [names[v] for v in votes], "unreadable": 0}
    write_rows(old / "predictions.jsonl", [row | {"trace": {"corrections": [], "consistency": 1}}])
    said = rescore(capsys, old)
    (found,) = read_rows(old / "predictions.jsonl")
    assert found["answer"] == [answer]
    assert (lack or "1 of 1 answers read again") in said
    assert found["trace"]["consistency"] == (1 if lack else replies.count("B") / 5)


def test_grouped_votes_are_kept_unless_no_embedding_is_needed(old, capsys):
    manifest = json.loads((old / "manifest.json").read_text())
    manifest["methods"]["amcv-n4"]["similarity"] = 0.85
    (old / "manifest.json").write_text(json.dumps(manifest))
    write_rows(
        old / "questions.jsonl", [{"id": "q", "image": "i", "question": "?", "answer": ["x"]}]
    )
    row = {"id": "q", "method": "amcv-n4", "view": 0, "answer": ["up"], "cut_off": 0}
    row |= {"votes": [["up"]] * 4 + [["rises"]], "unreadable": 0, "trace": {"corrections": []}}
    for last, message in (("rises", "1 of 1 answers read"), ("falls", "1 kept: each needs embed")):
        write_rows(old / "predictions.jsonl", [row | {"replies": ["up"] * 4 + [last]}])
        assert message in rescore(capsys, old)
        assert read_rows(old / "predictions.jsonl")[0]["votes"] == row["votes"]


def test_an_unfinished_run_is_read_again_and_stays_unfinished(old, capsys):
    lines = (old / "predictions.jsonl").read_bytes().splitlines(keepends=True)
    (old / "predictions.jsonl").write_bytes(b"".join(lines[:5]) + lines[5][:30])
    (old / "predictions.rank1.jsonl").write_bytes(b"".join(lines[6:10]))
    (old / "metrics.json").unlink()
    said = rescore(capsys, old)
    assert "vanilla: 9 of 9 answers read again" in said
    assert "isn't finished" in said
    assert not (old / "metrics.json").exists()


def test_a_busy_damaged_or_misnamed_run_is_refused_untouched(old, capsys):
    before = contents(old)
    assert "isn't a run" in refusal(capsys, "rescore", old, old / "samples")
    with FileLock(old / ".lock"):
        assert "Rescore it afterwards" in refusal(capsys, "rescore", old)
    assert contents(old) == before
    with (old / "predictions.jsonl").open("a") as file:
        file.write("{}\n")
    before = contents(old)
    assert "damaged" in refusal(capsys, "rescore", old)
    assert contents(old) == before


@pytest.fixture(params=sorted(Path(__file__).parents[1].glob("released/*.tar.xz")), ids=str)
def released(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


@pytest.mark.slow
def test_a_releases_runs_keep_their_rows_and_figures(released):
    files = list(released.rglob("predictions.jsonl"))
    runs = sorted(path.parent for path in released.glob("*-run/metrics.json"))
    rows, figures = [path.read_bytes() for path in files], list(map(metrics, runs))
    run("rescore", *runs)
    assert [path.read_bytes() for path in files] == rows
    for folder, before in zip(runs, figures, strict=True):
        assert {name: metrics(folder)[name] for name in before} == pytest.approx(before)
        assert "vanilla" in (folder / "report.html").read_text()


@pytest.mark.parametrize("named", ["train-run", "train-run/evaluations/step-0000002"])
def test_a_training_run_follows_its_last_evaluation(released, named, monkeypatch, capsys):
    training, before = released / "train-run", metrics(released / "train-run")
    monkeypatch.setattr(asking, "read_reply", lambda *_, **__: ("anything",))
    rescore(capsys, released / named)
    name = "rdbench/vanilla/unanswered"
    assert before[name] > metrics(training)[name] == 0
    assert metrics(training).items() >= metrics(training / "evaluations/step-0000002").items()
    assert metrics(training)["val/loss"] == before["val/loss"]
