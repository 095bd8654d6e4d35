import pytest

from diagrade.files import locked
from tests.slurm.sites import Site

# Like the real one, it marks what it has uploaded, and may exit with 0 when it hasn't.
WANDB = """
import os, pathlib, sys
assert sys.argv[1] == "sync" and "WANDB_MODE" not in os.environ
segment = pathlib.Path(sys.argv[2])
with open("uploads", "a") as file:
    print(segment, file=file)
if not (segment / "fails").exists():
    (segment / "run-id.wandb.synced").touch()
"""


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.stand_in("wandb", WANDB)
    return site


def segment(site, run, time, log="records"):
    name = f"runs/{run}/wandb/offline-run-20260101_{time}-id"
    (site.folder / name).mkdir(parents=True)
    (site.folder / name / "run-id.wandb").write_text(log)
    return name


def uploads(site):
    return (site.folder / "uploads").read_text().splitlines()


def test_every_segment_is_uploaded_once_and_in_order(site):
    later, first = segment(site, "a b", "120000"), segment(site, "a b", "090000")
    cell = segment(site, "grid/cell", "100000")
    segment(site, "grid/cell", "110000", log="")
    assert site.run("sync_wandb.sh", "runs", "runs/grid") == "Segments uploaded: 3"
    newest = segment(site, "a b", "130000")
    assert site.run("sync_wandb.sh", "runs") == "Segments uploaded: 1"
    assert uploads(site) == [first, later, cell, newest]


def test_a_training_run_is_uploaded_before_the_evaluations(site):
    evaluation, training = segment(site, "after", "2"), segment(site, "train", "1")
    (site.folder / "runs" / "train" / "adapter").mkdir()
    site.run("sync_wandb.sh", "runs")
    assert uploads(site) == [training, evaluation]


def test_a_failure_holds_back_only_its_own_runs_later_segments(site):
    first, _, other = (segment(site, *place) for place in [("a", "1"), ("a", "2"), ("b", "1")])
    (site.folder / first / "fails").touch()
    assert f"weren't uploaded: {first}." in site.refusal("sync_wandb.sh", "runs")
    assert uploads(site) == [first, other]


def test_a_run_that_is_going_on_is_left_for_later(site):
    name, run = segment(site, "a", "1"), site.folder / "runs" / "a"
    with locked(run / ".lock", run):
        assert site.run("sync_wandb.sh", "runs") == "Segments uploaded: 0"
    site.run("sync_wandb.sh", "runs")
    assert uploads(site) == [name]


def test_a_mistyped_folder_is_refused(site):
    assert "rnus isn't a folder" in site.refusal("sync_wandb.sh", "rnus")
