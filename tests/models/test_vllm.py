"""`diagrade serve`, against a stand-in for vLLM. tests/cluster runs it on SLURM."""

import asyncio
import base64
import io
import json
import multiprocessing
import shlex
import sys
import time
from pathlib import Path

import jinja2
import pytest
import torch
import yaml
from peft import LoraConfig, get_peft_model
from PIL import Image
from safetensors.torch import load_file
from transformers import AutoModelForImageTextToText

from diagrade.api import serving
from diagrade.errors import UserError
from diagrade.models.key_guard import KeyGuard
from diagrade.models.local.lora import add_adapter, save_adapter
from diagrade.models.local.spec import resolve
from diagrade.models.protocol import Request, Turn
from diagrade.models.settings import HttpSettings, LocalSettings, LoraSettings
from diagrade.models.vllm import ServedModel, Serving, server_arguments
from tests.fakes import picture
from tests.folders import metrics, read_rows, refusal, run
from tests.models import fake_vllm
from tests.models.chat_server import completion
from tests.models.local.cases import load
from tests.tiny import FAMILIES

SERVED = [family for family in FAMILIES if family != "instructblip"]


@pytest.fixture
def serve(tmp_path, monkeypatch, data, tiny_model):
    """The command's arguments. Afterwards, no server is left and no key is stored."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setattr(serving, "_PAUSE", 0.02)
    program = tmp_path / "vllm"
    program.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, fake_vllm.__file__])} "$@"')
    program.chmod(0o755)
    line = ["serve", "--data", data, "--out=run", "--model", tiny_model, "--http.retries=0"]
    yield [*line, "--vllm.program", program]
    fake_vllm.assert_all_stopped(starts())
    fake_vllm.assert_no_key_in(tmp_path, starts())


def starts():
    return read_rows(Path("starts.jsonl")) if Path("starts.jsonl").exists() else []


def adapter(model, folder, **lora):
    adapted = add_adapter(load(model), LoraSettings(**lora))
    for name, weight in adapted.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(weight)
    save_adapter(adapted, Path(folder))
    return Path(folder)


@pytest.mark.parametrize("family", SERVED)
def test_the_served_model_gets_the_local_tokens_and_pixels(tiny, family, server, tmp_path):
    spec = resolve(tiny(family), LocalSettings(resolution=64, max_pixels=2000), on_gpu=False)
    examples = (Turn((picture(2, 90, 40),), "This <image>?", "B"), Turn((), "That?", "A"))
    request = Request((picture(1, 70, 120),), "And this?", brief=True, history=examples)
    flags = fake_vllm.parse(server_arguments([Serving.of(spec)], tmp_path, tmp_path))
    ServedModel(Serving.of(spec), HttpSettings()).generate([request])

    (body,) = server.bodies
    text = jinja2.Template(Path(flags.chat_template).read_text()).render(body)
    urls = [p["image_url"]["url"] for p in body["messages"][0]["content"] if "image_url" in p]
    images = [Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))) for url in urls]
    options = flags.mm_processor_kwargs | {"add_special_tokens": body["add_special_tokens"]}
    served = spec.processor(text=[text], images=[images], return_tensors="pt", **options)
    local = spec.family.prompter(spec, ()).rows([request])
    assert all(torch.equal(served[name], local[name]) for name in ("input_ids", "pixel_values"))
    assert (flags.generation_config, flags.limit_mm_per_prompt["image"]) == ("vllm", 999)


@pytest.mark.parametrize("family", SERVED)
def test_only_an_adapter_that_vllm_applies_whole_is_left_to_it(tiny, family, tmp_path):
    def how(name, dtype="auto", **lora):
        folder = adapter(tiny(family), tmp_path / name, **lora)
        served = Serving.of(resolve(tiny(family), LocalSettings(dtype=dtype), False, folder))
        return served.merges, served.spec.dtype

    has_lora = family != "llava_onevision"
    assert how("plain") == ((False, "bfloat16") if has_lora else (True, "float32"))
    if family == "qwen3_5":
        with pytest.raises(UserError, match="recurrent layers in float32"):
            how("both", parts=["language", "vision"])
        return
    assert how("both", parts=["language", "vision"]) == (True, "float32")
    if family == "idefics3":
        assert how("dora", use_dora=True) == how("exact", "float32") == (True, "float32")
        with pytest.raises(UserError, match="would round small updates away"):
            how("connector", "bfloat16", parts=["connector"])


def test_a_reply_that_loops_is_cut_as_it_is_locally(tiny_model, server):
    server.respond = lambda _: completion("a -> b\n" + "c -> d\n" * 40, "length")
    served = Serving.of(resolve(tiny_model, LocalSettings(), on_gpu=False))
    (reply,) = ServedModel(served, HttpSettings()).generate([Request((), "Edges?")])
    assert (reply.text, reply.looped) == ("a -> b\nc -> d\n", True)


@pytest.mark.parametrize(("status", "advice"), [(500, "its own messages"), (404, "has changed")])
def test_a_failure_advises_nothing_that_the_job_chose(tiny_model, server, status, advice):
    server.respond = lambda _: (status, {"error": {"message": "no"}})
    served = Serving.of(resolve(tiny_model, LocalSettings(), on_gpu=False))
    with pytest.raises(Exception, match=f"^vLLM failed: .*{advice}"):
        ServedModel(served, HttpSettings(retries=0)).generate([Request((), "Edges?")])


@pytest.mark.slow
def test_adapters_share_a_server_and_one_with_a_connector_is_merged(serve, tiny_model):
    adapters = {"base": None, "small": "r4", "large": "r24", "sees": "connector"}
    adapter(tiny_model, "r4", r=4)
    adapter(tiny_model, "r24", r=24)
    adapter(tiny_model, "connector", parts=["language", "connector"])
    grid = {"grid": {"adapter": {name: {"adapter": at} for name, at in adapters.items()}}}
    Path("grid.yaml").write_text(yaml.safe_dump(grid, sort_keys=False))
    line = [*serve, "--config=grid.yaml", "--limit=2", "--vllm.options={enforce-eager: true}"]
    run(*line)

    shared, merged = starts()
    assert [Path(lora["path"]).name for lora in shared["lora_modules"]] == ["r4", "r24"]
    assert (shared["max_lora_rank"], shared["dtype"], shared["enforce_eager"]) == (
        32,
        "bfloat16",
        1,
    )
    assert (merged["lora_modules"], merged["dtype"]) == ([], "float32")
    assert "model.safetensors" in merged["files"]
    assert not Path(merged["model"]).exists()
    assert (shared["host"], shared["key"] == merged["key"]) == ("127.0.0.1", False)
    assert len({call["model"] for call in read_rows(Path("calls.jsonl"))}) == 4
    manifests = [json.loads(Path("run", name, "manifest.json").read_text()) for name in adapters]
    assert len({manifest["identity"]["adapter"] for manifest in manifests}) == 4
    assert manifests[3]["trained"]["name"] == "connector"
    assert read_rows(Path("run/base/predictions.jsonl"))[0]["replies"] == ["B"]
    run(*line, "--cell=base", "--cell=sees")
    assert len(starts()) == 2  # Finished runs need no server.


@pytest.mark.parametrize(
    ("fault", "flags", "message"),
    [
        ("crashes", [], "vLLM ended with status 1"),
        ("stalls", ["--vllm.start_timeout=1"], "vLLM isn't healthy after 1 s"),
        ("dies", [], "vLLM ended with status -9"),
        ("hangs", ["--http.timeout=0.5", "--http.retries=1"], "vLLM has been unhealthy"),
        ("rejects", [], "If the prompt is too long"),
    ],
)
def test_a_faulty_server_is_stopped_and_nothing_is_scored(
    serve, capfd, monkeypatch, fault, flags, message
):
    monkeypatch.setattr(serving, "_BETWEEN_CHECKS", 0.5)
    Path("fault").write_text(fault)
    assert message in refusal(capfd, *serve, *flags)
    assert not Path("run/metrics.json").exists()


def test_replies_outlast_a_failure_though_the_port_changes(serve, capfd):
    Path("fault").write_text("rejects")
    refusal(capfd, *serve)
    Path("fault").unlink()
    run(*serve)
    assert len(read_rows(Path("calls.jsonl"))) == 9 + 3
    assert metrics(Path("run"))["custom/vanilla/accuracy"] == pytest.approx(1 / 3)
    assert "warning" not in capfd.readouterr().err


def test_no_call_goes_through_the_sites_proxy(serve, server, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "elsewhere")
    run(*serve, "--limit=1")
    assert (len(server.bodies), len(read_rows(Path("calls.jsonl")))) == (0, 1)


def test_the_server_ends_with_a_job_that_is_killed(serve):
    Path("fault").write_text("stalls")
    job = multiprocessing.get_context("fork").Process(target=run, args=serve)
    job.start()
    while job.is_alive() and not starts():
        time.sleep(0.05)
    job.kill()
    job.join()
    assert len(starts()) == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--model=openai:m"], "can't run --model openai:m"),
        (["--local.quantization=4bit"], "can't run --local.quantization"),
        (["--methods=[likelihood]"], "can't run likelihood"),
        (["--vllm.options={api-key: k}"], "can't set 'api-key'"),
        (["--vllm.program=nowhere"], "isn't a program"),
        (["--only_model=1"], "from 0 to 0"),
        (["--adapter=nowhere"], "holds no adapter"),
    ],
)
def test_a_mistake_is_refused_before_a_server_starts(serve, capsys, flags, message):
    assert message in refusal(capsys, *serve, *flags)
    assert not starts()


def test_each_model_of_a_grid_has_a_number(capsys, tmp_path):
    grid = tmp_path / "grid.yaml"
    grid.write_text("grid: {m: {a: {model: x}, b: {model: y}, c: {model: x, adapter: z}}}")
    line = ["cells", "serve", "--data=d", "--out=o", "--config", grid]
    for more, listed in [([], "0 o/a 1 o/b 0 o/c"), (["--only_model=0"], "0 o/a 0 o/c")]:
        run(*line, *more)
        assert capsys.readouterr().out.split() == listed.split()


def test_another_models_adapter_is_refused(serve, capsys, tiny_model):
    smaller = AutoModelForImageTextToText.from_pretrained(tiny_model)
    smaller.model.text_model.layers[0].mlp.up_proj = torch.nn.Linear(32, 8)
    lora = LoraConfig(target_modules=r".*text_model.*up_proj")
    get_peft_model(smaller, lora).save_pretrained("other")
    assert "doesn't fit" in refusal(capsys, *serve, "--adapter=other")


def test_the_merged_model_has_the_connectors_update(serve, tiny_model, monkeypatch):
    stored = load_file(adapter(tiny_model, "a", parts=["connector"]) / "adapter_model.safetensors")
    (a, b), found = (stored[key] for key in sorted(stored)), []

    def look(servings, merged, scratch):
        for folder in (merged, tiny_model):
            (weight,) = AutoModelForImageTextToText.from_pretrained(
                folder
            ).model.connector.parameters()
            found.append(weight)
        return server_arguments(servings, merged, scratch)

    monkeypatch.setattr(serving, "server_arguments", look)
    run(*serve, "--adapter=a", "--limit=1")
    assert torch.allclose(found[0] - found[1], 2 * b @ a, atol=1e-5)


@pytest.mark.parametrize(("key", "status"), [(b"Bearer k", 200), (b"Bearer x", 401), (None, 401)])
def test_every_route_needs_the_key(monkeypatch, key, status):
    async def app(scope, receive, send):
        await send({"status": 200})

    async def send(message):
        sent.append(message)

    monkeypatch.setenv("VLLM_API_KEY", "k")
    sent, headers = [], [(b"authorization", key)] if key else []
    scope = {"type": "http", "path": "/invocations", "headers": headers}
    asyncio.run(KeyGuard(app)(scope, None, send))
    assert sent[0]["status"] == status
