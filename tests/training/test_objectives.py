"""What each objective teaches, how they mix, and which rows they get."""

import json
import shutil
from collections import Counter

import pytest
import torch
import yaml

from diagrade.api.config import TrainConfig
from diagrade.cli.arguments import parse_options
from diagrade.data import DiagramDataModule
from diagrade.data.batches import Batches
from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import graph_row
from diagrade.data.sampling import rows_where
from diagrade.errors import UserError
from diagrade.evaluation.folder import read_manifest
from diagrade.evaluation.lineage import lineage_of, shared_recipe
from diagrade.questions.example import Example
from diagrade.questions.prompts import LIST_NODES, TRANSCRIBE, arrow_prompt, edges_prompt
from diagrade.training import EdgesObjective, LoraModule, Target, TranscriptionObjective
from diagrade.training.objectives import plug_objectives
from tests.folders import make_dataset, metrics, read_rows, refusal, run, write_rows

GRAPHS, BOTH = frozenset({"graphs"}), frozenset({"graphs", "questions"})
MERMAID = "flowchart TD\n A[Pay] --> B{Paid?}\n B -->|Yes| C[Ship]\n B -->|No| A\n"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = make_dataset(tmp_path_factory.mktemp("objectives") / "data")
    (folder / "order.mmd").write_text(MERMAID)
    for split in ("train", "val", "test"):
        rows = read_rows(folder / f"{split}.jsonl")
        more = [{"diagram": "order.mmd", "nodes": 3 + at // 3} for at in range(len(rows))]
        write_rows(folder / f"{split}.jsonl", [a | b for a, b in zip(rows, more, strict=True)])
    return folder


def graph_of_first(data):
    dataset = Dataset(data)
    return graph_row(dataset.split("train")[0], dataset), dataset


def test_transcription_teaches_the_whole_graph(data):
    reply = "flowchart\n Pay -> Paid?\n Paid? -> [No] Pay; [Yes] Ship"
    assert TranscriptionObjective().targets(*graph_of_first(data)) == [Target(TRANSCRIBE, reply)]


def test_edges_teaches_each_node_and_true_and_false_arrows(data):
    targets = {t.prompt: t.reply for t in EdgesObjective(arrows=6).targets(*graph_of_first(data))}
    assert targets == {
        LIST_NODES: "flowchart\n Pay\n Paid?\n Ship",
        edges_prompt("Pay"): "Paid?",
        edges_prompt("Paid?"): "[No] Pay; [Yes] Ship",
        edges_prompt("Ship"): "none",
        arrow_prompt("Pay", "Paid?"): "yes",
        arrow_prompt("Paid?", "Pay"): "yes",
        arrow_prompt("Paid?", "Ship"): "yes",
        arrow_prompt("Ship", "Paid?"): "no",
    }


def test_a_picture_has_one_graph_row_and_its_questions_take_turns(data):
    module = DiagramDataModule(data, questions_per_step=2, questions_per_picture=1)
    steps = module.steps(BOTH)
    assert steps.per_epoch == 4
    assert all(sorted(row.form == "graph" for row in steps[at]) == [0, 1] for at in range(4))
    asked = Counter(row.id for at in range(12) for row in steps[at] if row.form != "graph")
    assert asked == Counter(row.id for row in module.dataset.split("train"))
    assert [row.form for row in module.steps(GRAPHS)[0]] == ["graph", "graph"]


def test_a_test_has_all_of_each_pictures_questions(data):
    module = DiagramDataModule(data, questions_per_picture=1)
    assert [len(batch.rows) for batch in module.val_dataloader()] == [1, 1]
    assert [len(batch.rows) for batch in module.test_dataloader()] == [3, 3, 3]


def test_a_dataset_or_an_objective_that_would_get_no_turn_is_refused(data, tmp_path):
    plain = make_dataset(tmp_path / "plain")
    with pytest.raises(UserError, match=r"No training row of \S+plain has a graph"):
        DiagramDataModule(data, mix=plain).steps(GRAPHS)
    assert DiagramDataModule(data, 1, mix=plain).steps(BOTH).per_epoch == 12 + 4 + 12
    graph = {"image": "images/1.png", "question": "?", "form": "graph", "answer": ["A -> B"]}
    write_rows(plain / "train.jsonl", [graph])
    assert DiagramDataModule(plain).steps().per_epoch == 1
    with pytest.raises(UserError, match="has only graph rows"):
        DiagramDataModule(plain).steps(BOTH)


def test_flags_replace_a_files_objective_and_keep_their_values(tmp_path):
    file = tmp_path / "recipe.yaml"
    file.write_text("objective: {class_path: my.First, init_args: {arrows: 2}}")
    flags = ["--data=data", "--out=run", f"--config={file}", "--lora.parts=connector"]
    flags += ["--objective={class_path: my.Second}", "--where={a: true, b: 0.5, c: '1.10', d: 7}"]
    config = parse_options(TrainConfig, "train", flags)
    assert (config.objective, config.lora.parts) == ({"class_path": "my.Second"}, ["connector"])
    assert config.where == {"a": True, "b": 0.5, "c": "1.10", "d": 7}


@pytest.mark.parametrize(
    ("wanted", "nodes"),
    [(9, [9]), ("<=10", [7, 9, 10]), (">9", [10, 14]), ("9-10", [9, 10]), ([7, ">=14"], [7, 14])],
)
def test_where_takes_values_ranges_and_lists(wanted, nodes):
    rows = [
        Example(id="a", image="a", question="?", answer=("a",), nodes=n) for n in (7, 9, 10, 14)
    ]
    assert [row.nodes for row in rows_where(rows, {"nodes": wanted})] == nodes
    with pytest.raises(UserError, match="nodes <7, but the rows have only"):
        rows_where(rows, {"nodes": [wanted, "<7"] if isinstance(wanted, int) else "<7"})


@pytest.mark.parametrize("fast_path", [True, False])
def test_a_mixture_is_the_weighted_sum_of_mean_losses(data, tiny_model, fast_path):
    step = DiagramDataModule(data, questions_per_step=8).steps(BOTH)[0]

    def mean_loss(objective, parts):
        module = LoraModule(tiny_model, objective=objective, resolution=64, fast_path=fast_path)
        load = Batches(Dataset(data), encoder=module.encoder)
        batches = [load[part, step, 0] for part in parts]
        with torch.no_grad():
            return sum(module(batch).item() / batch.step_tokens for batch in batches)

    graphs = [row for row in step if row.form == "graph"]
    mixed = mean_loss({"transcription": 3, "answer": 1}, [step[:3], step[3:]])
    transcription = mean_loss("transcription", [graphs])
    step = [row for row in step if row not in graphs]
    assert mixed == pytest.approx(0.75 * transcription + 0.25 * mean_loss("answer", [step]), 1e-5)


def test_a_mixture_is_stored_as_it_can_be_given_again():
    given = [{"name": "edges", "init_args": {"arrows": 0}, "weight": 3}, "answer"]
    again = plug_objectives(json.loads(json.dumps(plug_objectives(given).description)))
    assert [share for _, share in again.parts] == [0.75, 0.25]
    assert again.parts[0][0].make() == EdgesObjective(arrows=0)


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        ("transcribe", "Unknown objective 'transcribe'"),
        ("{edge: 1}", "Unknown objective 'edge'"),
        ("{edges: 0}", "must be a number over 0"),
        ("transcription", "names a `diagram` file"),
    ],
)
def test_a_bad_objective_is_refused(capsys, tiny_model, tmp_path, objective, message):
    job = ["--data", make_dataset(tmp_path / "data"), "--out", tmp_path / "run"]
    assert message in refusal(
        capsys, "train", "--model", tiny_model, *job, "--objective", objective
    )


@pytest.mark.slow
def test_training_goes_on_from_an_adapter_on_chosen_rows(capsys, data, tiny_model, tmp_path):
    job = ["train", "--model", tiny_model, "--data", data, "--local.resolution", 64]
    job += ["--objective", "{transcription: 1, edges: 1}", "--trainer.max_epochs", 1]
    job += ["--optim.questions_per_step", 1, "--eval.every_n_steps", 0, "--where", "{nodes: <=5}"]
    first, second = tmp_path / "first", tmp_path / "second"
    run(
        *job, "--out", first, "--optim.lr", 1e-2, "--lora.parts", "{language: null, connector: 0.1}"
    )
    assert metrics(first)["train/steps"] == 3
    run(*job, "--out", second, "--optim.lr", 1e-12, "--adapter", first)
    assert metrics(second)["val/loss"] == pytest.approx(metrics(first)["val/loss"], 1e-5)
    assert len((first / "trained_on.txt").read_text().splitlines()) == 9
    third = tmp_path / "third"
    run(*job, "--out", third, "--adapter", first, "--where", "{nodes: 6}")
    assert len((third / "trained_on.txt").read_text().splitlines()) == 12
    assert "start_adapter" in refusal(capsys, *job, "--out", second, "--optim.lr", 1e-12)
    assert "inside --out" in refusal(capsys, *job, "--out", first, "--adapter", first)


@pytest.mark.slow
def test_a_second_stage_has_its_adapters_rank_and_pools_over_seeds(data, tiny_model, tmp_path):
    job = ["train", "--model", tiny_model, "--data", data, "--local.resolution", 32]
    job += ["--trainer.max_steps", 1, "--trainer.limit_val_batches", 0, "--eval.every_n_steps", 0]
    job += ["--optim.questions_per_step", 1, "--wandb.mode", "disabled"]
    for seed in (0, 1):
        first, second = tmp_path / f"first-{seed}", tmp_path / f"second-{seed}"
        run(*job, "--seed", seed, "--out", first, "--lora.r", 2)
        run(*job, "--seed", seed, "--out", second, "--adapter", first)
    one, other = (lineage_of(tmp_path / f"second-{seed}") for seed in (0, 1))
    assert one.recipe["start_adapter"] != other.recipe["start_adapter"]
    assert shared_recipe(one) == shared_recipe(other) != shared_recipe(lineage_of(first))
    assert read_manifest(second).identity["lora.r"] == 2
    assert yaml.safe_load((second / "config.yaml").read_text())["lora"]["r"] == 2
    run("train", "--config", second / "config.yaml")


@pytest.mark.slow
def test_a_graph_objective_is_scored_on_the_val_rows_that_fit(data, tiny_model, tmp_path):
    job = ["--model", tiny_model, "--data", data, "--local.resolution", 32, "--max_new_tokens", 2]
    job += ["--objective", "transcription", "--where", "{nodes: [3, 6]}", "--workers", 1]
    run("train", *job, "--trainer.max_steps", 1, "--eval.every_n_steps", 1, "--out", tmp_path)
    scores = {name.rpartition("/")[2]: value for name, value in metrics(tmp_path).items()}
    assert (scores["graphs"], scores["triple_f1"]) == (1, 0)
    assert "accuracy" in scores


@pytest.mark.parametrize(
    ("objective", "diagram"), [("reasoning", None), ("transcription", "lost.mmd")]
)
def test_one_row_without_its_graph_is_refused_before_any_step(
    capsys, data, tiny_model, tmp_path, monkeypatch, objective, diagram
):
    monkeypatch.setattr("diagrade.api.training._LONGEST", 0)
    monkeypatch.setattr("lightning.Trainer.fit", None)
    folder = shutil.copytree(data, tmp_path / "data")
    rows = read_rows(folder / "train.jsonl")
    rows[3]["diagram"] = diagram
    write_rows(folder / "train.jsonl", rows)
    job = ["--model", tiny_model, "--data", folder, "--out", tmp_path / "run"]
    message = refusal(capsys, "train", *job, "--objective", objective, "--wandb.mode", "disabled")
    assert (diagram or "names no `diagram` file") in message
