"""A user's own Family, on transformers classes that have no built-in one."""

import json
import shutil

import pytest
import torch

from diagrade.errors import UserError
from diagrade.models.local.family import Family
from diagrade.models.local.model import LocalModel
from tests.models.local.cases import (
    SAMPLES,
    adapt,
    assert_same_replies,
    assert_same_training,
    load,
    loss_and_gradients,
    written,
)


class LlavaNext(Family):
    shares = "prefixes"


class Qwen2VL(Family):
    shares = "prefixes"

    def positions(self, network, pixels, ids):
        positions, _ = network.model.get_rope_index(
            ids, mm_token_type_ids=torch.ones_like(ids), image_grid_thw=pixels["image_grid_thw"]
        )
        return positions[:, 0]


class Targeting(LlavaNext):
    def __init__(self, layer):
        self.layer = layer

    def lora_targets(self, network):
        return [self.layer]


@pytest.mark.parametrize(
    ("model", "family"), [("llava_next", LlavaNext()), ("qwen2_vl", f"{__name__}.Qwen2VL")]
)
def test_it_gives_a_new_architecture_the_fast_paths(tiny, model, family):
    fast, plain = load(tiny(model), family=family), load(tiny(model))
    assert (fast.spec.packs, plain.spec.packs) == (True, False)
    assert_same_replies(written(fast), written(plain))
    assert_same_training(fast, plain)


def test_one_whose_fast_paths_would_be_wrong_is_refused(tiny):
    class Short(LlavaNext):
        def vision_features(self, network, pixels):
            return super().vision_features(network, pixels)[1:]

    with pytest.raises(UserError, match="Correct its `positions`"):
        LocalModel(load(tiny("qwen2_vl"), family=LlavaNext()))
    with pytest.raises(UserError, match="must give one for each"):
        LocalModel(load(tiny("llava_next"), family=Short()))


def test_a_sliding_window_keeps_to_the_plain_paths(tiny, tmp_path):
    folder = shutil.copytree(tiny("llava_next"), tmp_path / "model")
    config = json.loads((folder / "config.json").read_text())
    config["text_config"] |= {"model_type": "mistral", "sliding_window": 512}
    (folder / "config.json").write_text(json.dumps(config))
    assert not load(str(folder), family=LlavaNext()).spec.packs


def test_it_is_in_the_identity_and_a_built_in_one_is_not(tiny_model):
    def identity(family):
        return json.dumps(load(tiny_model, family=family).spec.identity()["local.family"])

    by_path = {"class_path": f"{__name__}.Targeting", "init_args": {"layer": "a"}}
    others = [Targeting("a"), Targeting("b"), by_path, by_path | {"init_args": {"layer": "b"}}]
    assert identity(None) == "null"
    assert len({*map(identity, [None, *others])}) == 5
    assert identity(Targeting("a")) == identity(others[0])


def test_it_chooses_the_layers_that_are_trained(tiny):
    model, family = tiny("llava_next"), Targeting("model.multi_modal_projector.linear_1")
    plain = load(model, family=family, fast_path=False)
    gradients = loss_and_gradients(plain, SAMPLES[:1])[1]
    assert (len(gradients), gradients.norm() > 0) == (2 * 16 * 32, True)
    assert_same_training(*(load(model, family=family, fast_path=fast) for fast in (True, False)))
    with pytest.raises(UserError, match="isn't the full path"):
        adapt(load(model, family=Targeting("q_proj")))


def test_what_is_no_family_is_refused(tiny_model):
    class Misspelt(Family):
        shares = "prefix"

    for family, said in (
        (Misspelt(), "must be one of"),
        (LlavaNext, "is a class"),
        (3, "no family"),
    ):
        with pytest.raises(UserError, match=said):
            load(tiny_model, family=family)
