"""GRPO: its loss against TRL's, its rewards, and a run that is stopped and resumed."""

import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from peft import PeftModel
from transformers import AutoModelForImageTextToText, AutoProcessor

from diagrade.data.folder import Dataset
from diagrade.errors import UserError
from diagrade.images.picture import Picture
from diagrade.models.local.loss import summed_loss
from diagrade.models.protocol import Reply
from diagrade.questions.example import Example
from diagrade.training import GrpoObjective, LoraModule
from diagrade.training.objectives import plug_objectives
from tests.folders import read_rows, refusal, run, write_rows
from tests.ranks import SIGNALLER, weights

PICTURE = Picture.of(np.random.default_rng(0).integers(256, size=(32, 32, 3), dtype="u1"))
WIDTH = Example(id="w", image="a", question="Width?", form="number", answer=("7",))
PARTS = Example(id="p", image="a", question="Parts?", form="list", answer=("page", "block"))
GRAPH = Example(
    id="g", image="a", question="?", form="graph", answer=("flowchart", "A -> [Yes] B; [No] C")
)
ALL_PARTS = ["language", "connector", "vision"]


def letters(reply, row):
    return sum(letter.isascii() and letter.isalpha() for letter in reply) / 4


def is_graph(reply, row):
    return row.answer == ("flowchart", "Pay -> Ship")


def nudge(module, seed):
    torch.manual_seed(seed)
    with torch.no_grad():
        for weight in trained(module).values():
            weight += 0.03 * torch.randn_like(weight)


def trained(module):
    return {name: weight for name, weight in module.named_parameters() if weight.requires_grad}


def replying(monkeypatch, module, *groups):
    """Fix each request's sampled replies. A text ends its turn, and a Reply doesn't."""
    ids = module.backbone.prompter.reply_ids

    def reply(given):
        if isinstance(given, str):
            return Reply(given, tokens=tuple(ids(given)))
        return replace(given, tokens=given.tokens or tuple(ids(given.text)[:-1]))

    replies = [Reply.of_samples([*map(reply, group)]) for group in groups]
    monkeypatch.setattr(module, "generate", lambda requests: replies)
    return replies


@pytest.fixture(scope="module")
def policy(tiny_model):
    return LoraModule(tiny_model, dropout=0.5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("beta", "temperature", "fast_path"), [(0, 1, True), (0.5, 0.7, True), (0.5, 1.3, False)]
)
def test_the_loss_and_its_gradient_are_those_of_trl(
    tiny_llava, tmp_path, monkeypatch, beta, temperature, fast_path
):
    """Going on from an adapter on all parts, which is then the reference."""
    import datasets
    import trl

    first = LoraModule(tiny_llava, dropout=0, parts=ALL_PARTS)
    nudge(first, 1)
    first.save_adapter(start := tmp_path / "start")
    ours = LoraModule(tiny_llava, dropout=0, parts=ALL_PARTS, adapter=start, fast_path=fast_path)
    ours.reference = {name: weight.detach().clone() for name, weight in trained(ours).items()}
    nudge(ours, 2)
    texts = [["7", "7", "seven", Reply("a 12", cut_off=True)], ["ab", "cd", "ab", "e f"]]
    groups = replying(monkeypatch, ours, *texts)
    objective = GrpoObjective(letters, 4, temperature, beta)
    samples, rewards = objective.rollouts(ours, [(WIDTH, PICTURE), (PARTS, PICTURE)], 0)
    assert rewards == [0, 0, 1.25, 0.25, 0.5, 0.5, 0.5, 0.5]
    assert len(samples) == (6 if beta else 3)
    (loss := summed_loss(ours.backbone, samples)).backward()

    network = AutoModelForImageTextToText.from_pretrained(tiny_llava)
    theirs = PeftModel.from_pretrained(network, start, is_trainable=True)
    content = [{"type": "image"}, {"type": "text", "text": "Only the picture is taken from here."}]
    asked = [{"prompt": [{"role": "user", "content": content}], "image": PICTURE.to_pil()}] * 4
    fixed = {}
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")
    processor = AutoProcessor.from_pretrained(tiny_llava)
    processor.chat_template = "{% for message in messages %}<image>{% endfor %}"
    trainer = trl.GRPOTrainer(
        theirs,
        reward_funcs=lambda completions, **_: [letters(c[0]["content"], None) for c in completions],
        args=trl.GRPOConfig(
            tmp_path / "trl",
            **{"beta": beta, "temperature": temperature, "use_bias_correction_kl": True},
            **{"loss_type": "dapo", "num_generations": 4, "per_device_train_batch_size": 4},
            **{"use_cpu": True, "bf16": False, "gradient_checkpointing": False, "report_to": []},
        ),
        train_dataset=datasets.Dataset.from_list([{"prompt": ""}]),
        processing_class=processor,
        rollout_func=lambda prompts, trainer: fixed,
    )
    trainer.current_gradient_accumulation_steps = 1
    with torch.no_grad():
        for name, weight in trained(ours.adapted).items():
            theirs.get_parameter(name).copy_(weight)
    expected = 0
    for row, group in zip((WIDTH, PARTS), groups, strict=True):
        request = objective._request(row.query(PICTURE), 0)
        prompt = ours.backbone.prompter.rows([request])["input_ids"][0].tolist()
        completions = [list(reply.tokens) for reply in group.samples]
        fixed.update(prompt_ids=[prompt] * 4, completion_ids=completions, logprobs=None)
        inputs = trainer._generate_and_score_completions(asked)
        (part := trainer.compute_loss(theirs.train(), inputs)).backward()
        expected += part.item()

    assert loss.item() == pytest.approx(expected, abs=1e-5)
    names = [name for name, weight in trained(theirs).items() if weight.grad is not None]
    gradients = [
        torch.cat([model.get_parameter(name).grad.flatten() for name in names])
        for model in (ours.adapted, theirs)
    ]
    assert gradients[1].norm() > 0.01
    assert (gradients[0] - gradients[1]).norm() / gradients[1].norm() < 1e-4


@pytest.mark.parametrize(
    ("row", "reasoning", "replies", "expected"),
    [
        (WIDTH, False, ["7", "It is 7.", "8", ""], [1, 1, 0, 0]),
        (PARTS, False, ["block; page", "page"], [1, 0]),
        (PARTS, False, ["page; block", Reply("page; block\n", cut_off=True, looped=True)], [1, 0]),
        (WIDTH, True, ["1. A\n 2. B\n Answer: 7", Reply("7", cut_off=True)], [1, 0]),
        (GRAPH, False, ["flowchart\n A -> [Yes] B", "flowchart\n A -> B", "Hm."], [2 / 3, 0, 0]),
    ],
)
def test_the_verifier_scores_as_evaluation_does(
    policy, monkeypatch, row, reasoning, replies, expected
):
    replying(monkeypatch, policy, replies)
    objective = GrpoObjective(group=len(replies), reasoning=reasoning)
    assert objective.rollouts(policy, [(row, PICTURE)], 0)[1] == pytest.approx(expected)


def test_the_sampled_tokens_are_trained_on_and_depend_on_the_seed_alone(policy):
    objective = GrpoObjective(lambda reply, row: len(reply), group=16, max_new_tokens=12)
    nudge(policy, 0)  # So that dropout would show.

    def sampled(rows, seed):
        samples, _ = objective.rollouts(policy, [(row, PICTURE) for row in rows], seed)
        return [sample.ids[1] for sample in samples if "Width" in sample.request.text]

    replies = sampled([WIDTH], 0)
    assert replies == sampled([PARTS, WIDTH], 0) != sampled([WIDTH], 1)
    assert policy.backbone.decoder.training
    prompter = policy.backbone.prompter
    assert {ids[-1] in prompter.end_ids for ids in replies if len(ids) == 12} >= {False}
    assert any(len(ids) < 12 and ids[-1] in prompter.end_ids for ids in replies)
    assert any(ids != prompter.reply_ids(prompter.decode(ids)) for ids in replies)


@pytest.mark.parametrize("family", ["idefics3", "qwen2_5_vl", "instructblip"])
@pytest.mark.parametrize("fast_path", [True, False])
def test_a_reply_may_hold_a_pictures_placeholder(tiny, monkeypatch, family, fast_path):
    module = LoraModule(tiny(family), fast_path=fast_path)
    placeholder = module.backbone.spec.config.image_token_id
    replying(monkeypatch, module, ["7", Reply("", cut_off=True, tokens=(70, placeholder, 71))])
    samples, _ = GrpoObjective(group=2).rollouts(module, [(WIDTH, PICTURE)], 0)
    assert samples[1].ids[1] == [70, placeholder]
    assert math.isfinite(summed_loss(module.backbone, samples).item())


def test_mixed_precision_keeps_the_gradients_and_the_reference_apart(tiny_model):
    module = LoraModule(tiny_model, dropout=0)
    module.reference = {name: weight.detach().clone() for name, weight in trained(module).items()}
    nudge(module, 0)
    objective = GrpoObjective(lambda reply, row: 1.0, beta=1, max_new_tokens=4)
    with torch.autocast("cpu", torch.bfloat16):
        samples, _ = objective.rollouts(module, [(WIDTH, PICTURE)], 0)
        divergence = summed_loss(module.backbone, samples)
    divergence.backward()
    assert divergence > 1e-3
    assert all(weight.grad.any() for weight in trained(module).values())


@pytest.mark.parametrize(
    ("reward", "message"),
    [
        (lambda reply, row: math.nan, "row w and the reply '7', the reward `<lambda>` gave nan"),
        (lambda reply, row: None, "gave None"),
        (lambda reply, row: "1", "gave '1'"),
        (lambda reply, row: 1 / 0, "raised ZeroDivisionError"),
    ],
)
def test_a_reward_that_fails_is_named(policy, monkeypatch, reward, message):
    replying(monkeypatch, policy, ["7", "8"])
    with pytest.raises(UserError, match=message):
        GrpoObjective(reward, group=2).rollouts(policy, [(WIDTH, PICTURE)], 0)


@pytest.mark.parametrize(
    "given",
    [
        *({"group": 1}, {"temperature": 0}, {"beta": -1}, {"beta": "high"}, {"reward": "math.pi"}),
        *({"max_new_tokens": 0}, {"learns_from": "graph"}, {"reasoning": "no"}),
    ],
)
def test_a_bad_setting_is_refused(given):
    with pytest.raises(UserError, match=f"grpo's `{min(given)}` must be"):
        GrpoObjective(**given)


def test_a_rewards_code_is_in_the_fingerprint():
    path = f"{__name__}.letters"
    for choice in (
        {"name": "grpo", "init_args": {"reward": path}},
        GrpoObjective(path),
        GrpoObjective(letters),
    ):
        assert path in plug_objectives(choice).fingerprint()


def test_val_loss_is_that_of_the_gold_reply(data):
    (brief,), (reasoned,) = (
        GrpoObjective(reasoning=reasoning).targets(WIDTH, Dataset(data))
        for reasoning in (False, True)
    )
    assert (brief[1:], reasoned[1:]) == (("7", True), ("Answer: 7", False))


def command(data, model, settings):
    objective = f"{{name: grpo, init_args: {{reward: {__name__}.letters, {settings}}}}}"
    job = ["train", "--data", data, "--model", model, "--objective", objective]
    return [*job, "--optim.questions_per_step", 3, "--eval.every_n_steps", 0]


@pytest.mark.slow
def test_the_reward_rises(data, tiny_model, tmp_path):
    job = command(data, tiny_model, "max_new_tokens: 4")
    run(*job, "--optim.lr", 0.01, "--trainer.max_epochs", 8, "--out", tmp_path / "run")
    history = read_rows(tmp_path / "run" / "history.jsonl")
    rewards = [step["train/reward"] for step in history if "train/reward" in step]
    assert np.mean(rewards[-4:]) > np.mean(rewards[:4]) + 0.25


@pytest.mark.slow
def test_a_resumed_run_keeps_its_reference_and_gives_the_same_adapter(
    capsys, data, tiny_model, tmp_path, monkeypatch
):
    first = LoraModule(tiny_model, parts=ALL_PARTS, dropout=0.3)
    nudge(first, 0)
    first.save_adapter(start := tmp_path / "start")
    more = ["--adapter", start, "--optim.lr", 0.01, "--trainer.max_epochs", 1, *SIGNALLER]
    job = [*command(data, tiny_model, "max_new_tokens: 4, group: 3, beta: 1"), *more]
    run(*job, "--out", unbroken := tmp_path / "unbroken")
    monkeypatch.setenv("SIGNAL_AT_STEP", "1")
    with pytest.raises(SystemExit):
        run(*job, "--out", out := tmp_path / "resumed")
    stored = torch.load(out / "checkpoints" / "last.ckpt", weights_only=True)
    assert stored["global_step"] == 2
    assert all(map(torch.equal, stored["reference"].values(), trained(first).values()))
    run(*job, "--out", out)
    assert torch.equal(weights(out), weights(unbroken))
    other = command(data, tiny_model, "max_new_tokens: 4, group: 3, beta: 2")
    assert "objective" in refusal(capsys, *other, *more, "--out", out)


def test_graphs_are_rewarded_beside_other_objectives(data, tiny_model, tmp_path):
    (data / "order.mmd").write_text("flowchart TD\n A[Pay] --> B[Ship]\n")
    for file in data.glob("*.jsonl"):
        write_rows(file, [row | {"diagram": "order.mmd"} for row in read_rows(file)])
    settings = f"reward: {__name__}.is_graph, learns_from: graphs, group: 2, max_new_tokens: 4"
    objective = f"[reasoning, {{name: grpo, init_args: {{{settings}}}}}]"
    job = ["train", "--data", data, "--model", tiny_model, "--objective", objective]
    run(*job, "--trainer.max_steps", 1, "--eval.every_n_steps", 0, "--out", tmp_path / "run")
    step = read_rows(tmp_path / "run" / "history.jsonl")[0]
    assert step["train/reward"] == 1
    assert step["train/loss"] > 1
