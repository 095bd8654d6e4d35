import psutil
import pytest
import wandb

from diagrade.tracking import session
from tests.folders import metrics, run, scripted
from tests.tracking import wandb_server


@pytest.fixture
def project(tmp_path, monkeypatch):
    with wandb_server.logged_in(monkeypatch, tmp_path / "home") as project:
        yield project


def test_a_run_ends_though_the_server_failed_during_an_upload(
    project, tmp_path, monkeypatch, capsys
):
    monkeypatch.setenv("WANDB_FINISH_TIMEOUT", "2")
    monkeypatch.setenv("WANDB_DATA_DIR", str(tmp_path))
    monkeypatch.setenv("WANDB_CACHE_DIR", str(tmp_path))
    wandb.teardown()  # It reads its variables once.
    monkeypatch.setattr(wandb, "run", None)  # A run that can't finish would stay there.
    started = wandb.init(project="diagrade", dir=tmp_path, settings=wandb.Settings(console="off"))
    # A finish that never comes back by itself, as in such an outage.
    (service,) = (each for each in psutil.Process().children() if each.name() == "wandb-core")
    finish, ended = started.finish, []
    monkeypatch.setattr(
        started, "finish", lambda code: (ended.append(service.wait(120)), finish(code))
    )
    session._finish(started, 0)
    assert ended == [-9]
    assert "W&B didn't finish its uploads" in capsys.readouterr().err


def test_no_table_follows_a_slow_one(project, data, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("diagrade.tracking.run_log._SLOW_SECONDS", 0)
    run("evaluate", "--data", data, "--model", scripted("B"), "--out", tmp_path / "run")
    assert capsys.readouterr().err.count("no more tables") == 1
    assert len(project.of_type("run_table")) == 1
    assert metrics(tmp_path / "run")["custom/vanilla/questions"] == 9
