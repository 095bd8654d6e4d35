"""The disk cache saves the tower's work, and never changes a reply."""

import os

import pytest
import torch
from peft import LoraConfig, get_peft_model

from diagrade.errors import UserError
from diagrade.models.local.lora import load_adapter, save_adapter
from diagrade.models.protocol import Request
from tests.fakes import picture
from tests.models.local.cases import adapt, assert_same_replies, load, trainable, written
from tests.models.local.test_parts import ASKED, CONNECTOR, TOP, count_runs
from tests.tiny import FAMILIES


@pytest.mark.parametrize("family", FAMILIES)
def test_the_base_model_training_and_its_adapter_share_an_entry(tiny, family, tmp_path):
    name, cache = tiny(family), {"feature_cache_dir": tmp_path / "cache"}
    base, plain = load(name, **cache), load(name, fast_path=False)
    first, lora = written(base, ASKED), trainable(family, CONNECTOR)
    assert_same_replies(first, written(plain, ASKED))
    assert base.spec.identity() == plain.spec.identity()
    save_adapter(adapt(plain, **lora), tmp_path / "adapter")
    training, tuned = load(name, **cache), load(name, **cache)
    adapt(training, **lora)
    load_adapter(tuned, tmp_path / "adapter")
    for backbone in (training, tuned):
        runs, backbone.prompter.inputs = count_runs(backbone), None  # No processor may run.
        assert_same_replies(written(backbone, ASKED), written(plain, ASKED))
        assert runs == {"connector": 1}
    assert len([*(tmp_path / "cache").iterdir()]) == 1


def test_a_hit_reports_what_the_picture_cost(tiny_model, tmp_path, monkeypatch):
    backbone, now = load(tiny_model, feature_cache_dir=tmp_path), [0]
    monkeypatch.setattr("time.perf_counter", lambda: now[0])
    block = backbone.network.model.vision_model.encoder.layers[0]
    block.mlp.register_forward_hook(lambda *_: now.insert(0, now[0] + 3))
    for each in (backbone, load(tiny_model, feature_cache_dir=tmp_path)):
        assert written(each, ASKED)[0].image_seconds == (3,)


@pytest.mark.parametrize(
    "config",
    [
        {"target_modules": r".*vision_model.*1\.mlp\.fc1"},
        {"target_modules": ["fc1"]},
        {"target_modules": ["patch_embedding"]},
        {"target_modules": ["proj"], "bias": "all"},
        {"target_modules": ["proj"], "modules_to_save": ["post_layernorm"]},
    ],
    ids=str,
)
def test_an_adapter_on_the_tower_neither_reads_nor_spoils_the_base_models(
    tiny_model, tmp_path, config
):
    plain, cache = load(tiny_model, fast_path=False), {"feature_cache_dir": tmp_path / "cache"}
    untuned = written(plain, ASKED)
    adapted = get_peft_model(plain.network, LoraConfig(r=2, **config))
    for weight in adapted.parameters():
        if weight.requires_grad:
            torch.nn.init.normal_(weight, std=0.2)
    adapted.save_pretrained(tmp_path / "adapter")
    for _ in range(2):
        tuned = load(tiny_model, **cache)
        load_adapter(tuned, tmp_path / "adapter")
        assert_same_replies(written(tuned, ASKED), written(plain, ASKED))
        assert_same_replies(written(load(tiny_model, **cache), ASKED), untuned)


@pytest.mark.parametrize(("family", "last"), [("idefics3", 1), ("qwen3_vl", 2)])
def test_the_last_blocks_are_cut_alike_in_training_and_evaluation(tiny, family, last, tmp_path):
    training, tuned = (load(tiny(family), feature_cache_dir=tmp_path / "cache") for _ in range(2))
    save_adapter(adapt(training, **TOP), tmp_path / "adapter")
    load_adapter(tuned, tmp_path / "adapter")
    runs = count_runs(tuned)
    assert_same_replies(written(training, ASKED), written(tuned, ASKED))
    assert runs == {last: 1, "connector": 1}


def test_other_settings_get_other_entries(tiny_model, tmp_path):
    changes = [{}, {"resolution": 64}, {"max_pixels": 784}, {"dtype": "bfloat16"}]
    for count, settings in enumerate(changes, 1):
        load(tiny_model, feature_cache_dir=tmp_path, **settings).encode_pictures(ASKED)
        assert len([*tmp_path.iterdir()]) == count


def test_a_damaged_or_vanished_entry_is_made_again(tiny_model, tmp_path):
    backbone = load(tiny_model, feature_cache_dir=tmp_path / "cache", feature_cache_mb=0)
    expected, runs = written(backbone, ASKED), count_runs(backbone)
    (entry,) = (tmp_path / "cache").iterdir()
    whole = entry.read_bytes()
    for damaged in (b"", whole[:-9], whole[:-9] + b"\x7f" * 9):
        entry.write_bytes(damaged)
        assert_same_replies(written(backbone, ASKED), expected)
    entry.unlink()
    entry.parent.rmdir()
    for _ in range(2):
        assert_same_replies(written(backbone, ASKED), expected)
    assert runs[0] == 4


def test_the_least_recently_used_goes_first_and_no_other_file(tiny_model, tmp_path):
    first, second, third = ([Request((picture(n),), "?")] for n in (1, 2, 3))
    load(tiny_model, feature_cache_dir=tmp_path).encode_pictures(first)
    (used,) = tmp_path.iterdir()
    bound = 2.5 * used.stat().st_size / 2**30
    backbone = load(tiny_model, feature_cache_dir=tmp_path, feature_cache_gb=bound)
    backbone.encode_pictures(second)
    (unused,) = {*tmp_path.iterdir()} - {used}
    (tmp_path / "my.features").write_text("mine")
    for age, path in enumerate((tmp_path / "my.features", used, unused)):
        os.utime(path, (age, age))
    backbone.encode_pictures(first + third)
    assert (used.exists(), unused.exists(), len([*tmp_path.iterdir()])) == (True, False, 3)


def test_a_file_is_refused_as_the_folder(tiny_model, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(UserError, match="can't be a folder"):
        load(tiny_model, feature_cache_dir=tmp_path / "file")
