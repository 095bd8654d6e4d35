"""What each objective teaches, how they mix, and which rows they get."""

import json
from collections import Counter

import pytest
import torch

from diagrade.data import DiagramDataModule
from diagrade.data.batches import Batches
from diagrade.data.folder import Dataset
from diagrade.data.graph_rows import graph_row
from diagrade.data.sampling import rows_where
from diagrade.errors import UserError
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
