import socket
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
import wandb

from diagrade.cli import diagnosis, main
from diagrade.cli.diagnosis import examine
from diagrade.models.local import comparison
from diagrade.models.local.families.qwen3_vl import Qwen3VL
from diagrade.models.local.family import Family
from diagrade.models.local.lora import save_adapter
from tests.folders import refusal, run
from tests.models.local.cases import adapt, load


@pytest.fixture
def logged_in(monkeypatch):
    wandb.teardown()  # It reads its variables once.
    monkeypatch.delenv("WANDB_MODE")
    monkeypatch.setenv("WANDB_API_KEY", "a-secret" * 6)
    monkeypatch.setattr(wandb, "Api", lambda **_: pytest.fail("W&B was contacted."))
    yield
    wandb.teardown()


@pytest.fixture
def bare(monkeypatch):
    monkeypatch.setattr(diagnosis, "find_spec", lambda _: None)


def test_each_check_has_a_line_and_nothing_is_sent(logged_in, monkeypatch, capsys):
    connect = socket.socket.connect

    def only_to_wandbs_process(opened, address):
        assert opened.family == socket.AF_UNIX
        connect(opened, address)

    monkeypatch.setattr(socket.socket, "connect", only_to_wandbs_process)
    run("doctor")
    printed = capsys.readouterr().out
    assert [line.split()[:2] for line in printed.splitlines()] == [
        ["absent", "cuda"],
        ["ok", "bitsandbytes"],
        ["absent", "deepspeed"],
        ["ok", "fonts"],
        ["ok", "wandb"],
    ]
    assert "a-secret" not in printed


def test_what_is_absent_fails_only_if_it_is_needed(bare, capsys):
    run("doctor")
    printed = capsys.readouterr().out
    assert "pip install 'bitsandbytes" in printed
    assert "pip install 'deepspeed" in printed
    assert "failed: cuda, deepspeed." in refusal(capsys, "doctor", "--need", "[deepspeed, cuda]")
    assert "Did you mean 'cuda'?" in refusal(capsys, "doctor", "--need", "[cude]")


def test_a_broken_install_fails_with_its_cause_and_fix(monkeypatch, capsys):
    def import_module(_):
        raise OSError("libcudart.so: no such file")

    monkeypatch.setattr(diagnosis, "import_module", import_module)
    assert "libcudart.so: no such file. Install a release" in examine("bitsandbytes", False).text
    assert "failed: bitsandbytes, deepspeed." in refusal(capsys, "doctor")


def test_a_font_that_lacks_its_characters_is_broken(monkeypatch):
    monkeypatch.setattr(diagnosis, "font_for", lambda *_: None)
    assert examine("fonts", False).state == "broken"


def test_a_gpu_is_described(monkeypatch):
    card, ones = SimpleNamespace(name="V100", total_memory=32 * 2**30), torch.ones(8, 8)
    monkeypatch.setattr(torch.version, "cuda", "13.0")
    monkeypatch.setattr(torch, "ones", lambda *_, **__: ones)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: card)
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda **_: False)
    assert "V100 (32 GiB), without bf16: use --trainer.precision" in examine("cuda", False).text


def test_the_login_is_tried_only_when_asked(logged_in, monkeypatch):
    server = SimpleNamespace(viewer=SimpleNamespace(username="ada"))
    monkeypatch.setattr(wandb, "Api", lambda **_: server)
    assert examine("wandb", online=True).text.endswith("is logged in as ada.")


def test_without_a_login_the_fix_is_named(logged_in, monkeypatch, tmp_path):
    monkeypatch.delenv("WANDB_API_KEY")
    monkeypatch.setenv("NETRC", str(tmp_path / "none"))
    assert (
        "There is no login, so runs are offline. Run `wandb login`" in examine("wandb", True).text
    )


def states(capsys, *flags):
    status = main(["doctor", "--questions=2", *map(str, flags)])
    lines = capsys.readouterr().out.splitlines()
    assert [line.split()[1] for line in lines] == ["evaluation", "training"]
    return status, [line.split()[0] for line in lines], lines


def test_a_model_is_checked_with_its_adapter(tiny_model, tmp_path, capsys):
    save_adapter(adapt(load(tiny_model), parts=["language", "connector"], dropout=0.5), tmp_path)
    status, found, lines = states(capsys, "--adapter", tmp_path, "--local.resolution=32")
    assert (status, found) == (0, ["ok", "ok"])
    assert "2 of 2 replies are equal" in lines[0]
    assert all("times as fast" in line and "GiB" in line for line in lines)


def test_a_fast_path_that_is_wrong_fails_with_advice(tiny, monkeypatch, capsys):
    monkeypatch.setattr(Qwen3VL, "vision_features", Family.vision_features)
    status, found, lines = states(capsys, "--model", tiny("qwen3_vl"))
    assert (status, found) == (2, ["broken", "broken"])
    assert all(line.endswith("Use --local.fast_path false.") for line in lines)


def test_a_model_without_a_fast_path_is_only_measured(tiny, capsys):
    assert states(capsys, "--model", tiny("llava_next"))[:2] == (0, ["absent", "absent"])


def test_a_reply_that_rounding_changed_is_scored_again(tiny_model):
    plain, samples = load(tiny_model, fast_path=False), comparison.flowchart_samples(1)
    replies = comparison.infer(plain, samples).output
    others = [replace(replies[0], tokens=(1,), confidence=0.5)]
    assert comparison.logprob_gap(plain, samples, replies, others) < 1e-4


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model=openai:gpt"], "is on a server"),
        (["--local.dtype=float32"], "Give --model too"),
        (["--model=any", "--questions=0"], "1 or more"),
        (["--adapter=nowhere"], "holds no adapter"),
    ],
)
def test_what_is_no_local_model_is_refused(capsys, flags, message):
    assert message in refusal(capsys, "doctor", *flags)
