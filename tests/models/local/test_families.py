import json
import shutil
from itertools import accumulate

import pytest
import torch

from diagrade.errors import UserError
from diagrade.models.local import loss
from diagrade.models.local.family import Family
from diagrade.models.local.kv_cache import PackCache
from diagrade.models.local.loss import check_length, summed_loss
from diagrade.models.local.model import LocalModel
from diagrade.models.local.packing import pack
from diagrade.models.local.recurrence import Recurrence
from diagrade.models.protocol import Request
from diagrade.models.settings import LocalSettings
from tests.fakes import picture
from tests.models.local.cases import ONE, REQUESTS, SAMPLES, TWO, adapt, load, trained, written
from tests.tiny import FAMILIES


@pytest.mark.parametrize(
    ("family", "prompt", "reply"),
    [
        ("qwen2_5_vl", "block?<|im_end|>\n<|im_start|>assistant\n", "red<|im_end|>"),
        ("llava", "USER: <image>\nWhat colour is the block? ASSISTANT:", " red</s>"),
        ("instructblip", "What colour is the block? Answer:", " red</s>"),
    ],
)
def test_each_family_is_asked_and_answers_in_its_own_format(tiny, family, prompt, reply):
    backbone = load(tiny(family))
    assert backbone.prompter.text(REQUESTS[0]).endswith(prompt)
    assert backbone.spec.processor.tokenizer.decode(backbone.prompter.reply_ids("red")) == reply


@pytest.mark.parametrize("family", FAMILIES)
def test_a_micro_batch_on_one_picture_calls_the_same_modules_whatever_it_asks(
    tiny, family, monkeypatch
):
    """ZeRO-3 gathers a module's weights on every rank at each call."""
    backbone, calls = load(tiny(family), feature_cache_mb=0, pack_tokens=10**6), []
    adapt(backbone)
    monkeypatch.setattr("torch.distributed.is_initialized", lambda: True)
    monkeypatch.setattr(loss, "_PART", 1)
    for module in backbone.network.modules():
        if [*module.parameters(recurse=False)]:
            module.register_forward_hook(lambda module, *_: calls.append(module))
    summed_loss(backbone, [SAMPLES[1]])
    one = calls.copy()
    summed_loss(backbone, [SAMPLES[0], SAMPLES[2], SAMPLES[4]])
    assert calls == one + one
    assert one.count(backbone.decoder.norm) == 1


@pytest.mark.parametrize("fast_path", [True, False])
def test_qwen_keeps_to_the_pixel_cap(tiny, fast_path):
    requests = [Request((picture(1, 128, 128),), "?", 1), Request((), "?", 1)]
    for cap, tokens in ((None, 64), (64 * 64, 16)):
        seen, blind = written(
            load(tiny("qwen2_5_vl"), max_pixels=cap, fast_path=fast_path), requests
        )
        assert seen.prompt_tokens - blind.prompt_tokens == tokens + 2  # It has a mark at each end.


def test_qwen_refuses_a_sliver(tiny):
    with pytest.raises(UserError, match="Pad or crop"):
        written(load(tiny("qwen2_5_vl")), [Request((picture(1, 2, 500),), "?")])


def image_tokens(backbone, *pictures):
    request = Request(pictures, "?", 1)
    (prompt,), _ = backbone.prompts([request], backbone.encode_pictures([request]))
    assert len(prompt) == backbone.prompter.rows([request])["input_ids"].shape[1]
    return sum(isinstance(token, tuple) for token in prompt)


def test_internvl_takes_fewer_tiles_under_a_cap(tiny):
    for settings, tiles in (({}, 12 + 1), ({"max_pixels": 1024}, 1), ({"resolution": 64}, 5)):
        assert image_tokens(load(tiny("internvl"), **settings), picture(1, 120, 150)) == 4 * tiles


def test_onevision_tiles_a_picture_only_where_it_is_alone(tiny, tmp_path):
    wide = picture(1, 16, 64)
    for _ in range(2):  # The second time from the disk.
        backbone = load(tiny("llava_onevision"), feature_cache_dir=tmp_path)
        # The overview; and two tiles without their two rows of padding, with an end for each row.
        assert image_tokens(backbone, wide) == 16 + 2 * (8 + 1)
        assert image_tokens(backbone, wide, ONE) == 2 * (16 + 1)
    assert all(written(backbone, [Request((wide, ONE), "?", 1)])[0].image_seconds)


def test_gemma_refuses_float16_and_training_its_connector(tiny):
    with pytest.raises(UserError, match="overflow float16"):
        load(tiny("gemma3"), dtype="float16")
    with pytest.raises(UserError, match="in the part 'connector'"):
        adapt(load(tiny("gemma3")), parts=["connector"])


@pytest.mark.parametrize(
    ("model", "spoilt"),
    [
        ("gemma3", {"two_way_images": False}),
        ("gemma3", {"decoder_inputs": Family.decoder_inputs}),
        ("qwen3_vl", {"vision_features": Family.vision_features}),
        ("qwen3_vl", {"positions": Family.positions}),
        ("qwen3_5", {"positions": Family.positions}),
    ],
    ids=lambda value: value if isinstance(value, str) else next(iter(value)),
)
def test_the_tiny_models_show_what_their_families_must_mind(tiny, model, spoilt):
    family = type(load(tiny(model)).spec.family)
    LocalModel(load(tiny(model), family=family()))
    with pytest.raises(UserError, match="log probabilities are"):
        LocalModel(load(tiny(model), family=type("Spoilt", (family,), spoilt)()))


def test_a_recurrence_follows_each_sequence_through_forks_and_steps():
    sequences = [[1, 2, 3], [1, 2], [1, 2, 4, *range(10, 80)], [1, 5], [6, 7], [1, 2, 4, 8]]
    (packed,) = pack(sequences, budget=100)
    layout, tokens = packed.layout(torch.device("cpu")), torch.tensor(packed.tokens)[:, None]

    def add_up(inputs, lengths, state):
        sums = state[0][:, None] + inputs.cumsum(dim=1)
        return sums, (sums[torch.arange(len(sums)), lengths - 1],)

    for size in (1, 4, len(tokens)):
        cache = PackCache()
        steps = [layout.step(tokens, at, at + size, cache) for at in range(0, len(tokens), size)]
        empty = (tokens.new_zeros(1),)
        sums = torch.cat([Recurrence(s).scan(0, s.embedded, empty, add_up) for s in steps])
        for sequence, path in zip(sequences, packed.paths, strict=True):
            assert sums[list(path), 0].tolist() == [*accumulate(sequence)]
        assert cache.states[0].keys() == set(layout.lasts)


def test_a_side_given_as_the_pixel_cap_is_refused():
    with pytest.raises(UserError, match="is an area"):
        LocalSettings(max_pixels=512)


def test_instructblip_gets_examples_without_images_and_says_so_once(tiny, capsys):
    backbone = load(tiny("instructblip"))
    shown = backbone.prompter.shown(REQUESTS[5])
    assert shown.pictures == (TWO,)
    assert backbone.prompter.text(shown) == "What is this? Answer: A block\nAnd this? Answer:"
    check_length(backbone, SAMPLES[5])
    assert len(written(backbone)[5].image_seconds) == len(REQUESTS[5].pictures)
    assert capsys.readouterr().err.count("examples are text only") == 1
    with pytest.raises(UserError, match="takes one image"):
        written(backbone, [Request((ONE, TWO), "Which?")])


def test_instructblips_inputs_are_its_processors_own(tiny):
    backbone = load(tiny("instructblip"))
    own = backbone.spec.processor(ONE.to_pil(), "What colour is the block? Answer:")
    inputs = backbone.prompter.rows([REQUESTS[0]])
    for name in ("input_ids", "qformer_input_ids"):
        assert inputs[name].tolist() == own[name]


def test_settings_added_since_the_first_release_are_null_in_the_identity(tiny_model):
    added = ("local.max_pixels", "local.quantization", "local.trust_remote_code")
    identity = load(tiny_model, gradient_checkpointing=True).spec.identity()
    assert [identity[key] for key in added] == [None] * 3
    assert load(tiny_model, max_pixels=1000).spec.identity() != identity


def test_an_adapter_that_is_trained_in_place_is_in_the_identity(tiny_model):
    model = LocalModel(load(tiny_model))
    seen = [model.identity()["adapter"]]
    weight = trained(adapt(model.backbone))[0]
    for _ in range(2):
        seen.append(model.identity()["adapter"])
        weight.data += 1
    assert seen[0] is None
    assert len(set(seen)) == 3


def test_a_models_own_code_runs_only_when_asked_for(tiny_llava, tmp_path, monkeypatch):
    folder = shutil.copytree(tiny_llava, tmp_path / "own")
    load(tiny_llava).network.save_pretrained(folder, save_original_format=False)
    monkeypatch.setattr(
        "transformers.dynamic_module_utils.HF_MODULES_CACHE", str(tmp_path / "code")
    )
    ran = tmp_path / "ran"
    (folder / "own.py").write_text(
        f"import transformers\nopen({str(ran)!r}, 'w').close()\n"
        "class Config(transformers.LlavaConfig):\n    model_type = 'own'\n"
        "class Model(transformers.LlavaForConditionalGeneration):\n    config_class = Config\n"
    )
    config = json.loads((folder / "config.json").read_text())
    classes = {"AutoConfig": "own.Config", "AutoModelForImageTextToText": "own.Model"}
    (folder / "config.json").write_text(
        json.dumps({**config, "model_type": "own", "auto_map": classes})
    )
    with pytest.raises(UserError, match="trust_remote_code true"):
        load(str(folder))
    assert not ran.exists()
    backbone = load(str(folder), trust_remote_code=True)
    assert ran.exists()
    assert not backbone.spec.packs
    assert written(backbone, REQUESTS[2:3])[0].completion_tokens > 0
