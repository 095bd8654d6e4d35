"""Each family through the commands: train, save, load, answer and merge."""

import json

import pytest

from diagrade.models.local.lora import save_adapter
from tests.folders import make_dataset, read_rows, refusal, run
from tests.models.local.cases import REQUESTS, adapt, assert_same_replies, load, written
from tests.models.local.objectives import assert_same_objectives, make_graph_dataset
from tests.tiny import FAMILIES, NEWER_FAMILIES

pytestmark = pytest.mark.slow

METHODS = ["vanilla", "few_shot", "amcv", "rd_mcts", "cot", "self_consistency", "likelihood"]
METHODS += ["amcv_repair", "no_image"]  # `blind`, the only other, asks no model.
# With these, RD-MCTS asks the model for the graph, and needs neither OCR nor embeddings.
QUICK = [
    "--max_new_tokens=4",
    "--self_consistency.n=2",
    "--rd_mcts.parser=model",
    "--rd_mcts.prior_similarity=0",
    "--rd_mcts.question_embeddings=false",
]


@pytest.mark.parametrize(
    ("family", "flags"),
    [
        *((family, []) for family in FAMILIES),
        ("qwen2_5_vl", ["--local.quantization=4bit", "--local.gradient_checkpointing=true"]),
    ],
    ids=str,
)
def test_a_family_trains_and_its_adapter_answers_by_every_method(tiny, family, flags, tmp_path):
    data = make_dataset(tmp_path / "data", train=2, val=1, test=1)
    common = ["--data", data, "--model", tiny(family), *flags]
    recipe = ["--trainer.max_steps=2", "--optim.lr=0.05"]
    run("train", *common, *recipe, "--out", tmp_path / "train")

    def replies(out, methods, *more):
        run("evaluate", *common, *QUICK, "--out", out, "--methods", json.dumps(methods), *more)
        rows = read_rows(out / "predictions.jsonl")
        assert all(row["prompt_tokens"] > 0 for row in rows)
        return {(row["method"].split("-")[0], row["id"]): row["replies"] for row in rows}

    tuned = replies(tmp_path / "tuned", METHODS, "--adapter", tmp_path / "train")
    assert sorted(method for method, _ in tuned) == sorted(METHODS * 3)
    base = replies(tmp_path / "base", ["vanilla"])
    assert base != {key: tuned[key] for key in base}


@pytest.mark.parametrize("family", NEWER_FAMILIES)
def test_every_objective_has_the_plain_loss_and_gradients(tiny, family, tmp_path):
    assert_same_objectives(tiny(family), make_graph_dataset(tmp_path / "data"))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_merged_model_replies_as_its_base_does_with_the_adapter(tiny, family, tmp_path):
    tuned, requests = load(tiny(family)), REQUESTS[1:3]
    save_adapter(adapt(tuned), tmp_path / "adapter")
    run("merge", "--adapter", tmp_path, "--out", tmp_path / "models" / "merged")
    merged = load(str(tmp_path / "models" / "merged"))
    assert not [name for name, _ in merged.network.named_parameters() if "lora" in name]
    assert_same_replies(written(merged, requests), written(tuned, requests))
    ours, base = (written(each, requests)[0] for each in (merged, load(tiny(family))))
    assert ours.confidence != pytest.approx(base.confidence, rel=0.01, abs=0)


def test_a_merge_that_cannot_be_done_is_explained_and_writes_nothing(tiny, tmp_path, capsys):
    save_adapter(adapt(load(tiny("idefics3"))), tmp_path / "adapter")
    merge, out = ["merge", "--adapter", tmp_path], ["--out", tmp_path / "merged"]
    assert "Give --adapter" in refusal(capsys, *merge)
    assert "is in use" in refusal(capsys, *merge, "--out", tmp_path / "adapter")
    assert "doesn't fit" in refusal(capsys, *merge, *out, "--model", tiny("llava"))
    assert [path.name for path in tmp_path.iterdir()] == ["adapter"]
