"""Graph rows: how they are chosen, asked and scored."""

import json

import pytest

from diagrade import api
from diagrade.api.config import EvaluateConfig
from diagrade.data.folder import Dataset
from diagrade.diagram.overlap import f1, majority, matched
from diagrade.diagram.transcript import read_transcript
from diagrade.errors import UserError
from diagrade.evaluation.planning import estimate, plan_evaluation
from diagrade.evaluation.settings import AnswerSettings
from diagrade.methods.mcts.method import RdMcts
from diagrade.methods.mcts.settings import MctsSettings
from diagrade.parsing.model import ModelParser
from diagrade.parsing.protocol import Parse
from diagrade.questions.prompts import TRANSCRIBE
from diagrade.questions.types import Query
from diagrade.reporting.tables import title_of
from tests.fakes import ScriptedModel, picture
from tests.folders import metrics, read_rows, refusal, run, scripted, write_rows

MERMAID = "flowchart TD\n a[Start] --> b{Paid?}\n b -->|Yes| c[Ship]\n b -->|No| d[Remind]\n"
TRUE = "flowchart\n Start -> Paid?\n Paid? -> [Yes] Ship; [No] Remind"
# Three of its 3 nodes, both of its edges and one of its triples are right.
PARTLY = "flowchart\n start -> Paid\n Paid -> [No] Ship"
SEARCH = {"prior_similarity": 0, "question_embeddings": False}


def reply(request):
    return PARTLY if request.text == TRANSCRIBE else "Ship"


class Parser:
    def parse(self, model, picture):
        return Parse(read_transcript(TRUE.splitlines()))


class Lines:
    over_graphs = True

    def terms(self, outcome):
        return {"lines": (len(outcome.answer), 1)}


class Items:
    def terms(self, outcome):
        return {"items": (len(outcome.answer), 1)}


@pytest.fixture
def data(tmp_path):
    """Ten pictures in each split, with five questions on each."""
    (folder := tmp_path / "data").mkdir()
    (folder / "graph.mmd").write_text(MERMAID)
    for first, split in ((0, "train"), (10, "test")):
        rows = []
        for seed in range(first, first + 10):
            picture(seed).to_pil().save(folder / f"{seed}.png")
            row = {"image": f"{seed}.png", "diagram": "graph.mmd", "form": "text", "answer": "Ship"}
            row["variant"] = "rewired" if seed % 2 else "original"
            rows += [row | {"question": f"Step {at}?", "level": 1 + at % 4} for at in range(5)]
        write_rows(folder / f"{split}.jsonl", rows)
    return folder


def evaluated(data, name="run", script=reply, **options):
    model = ScriptedModel(script)
    out = api.evaluate(data=data, model=model, out=data.parent / name, **options)
    return {key.split("/", 1)[1]: value for key, value in metrics(out).items()}, model


def planned(data, **options):
    options = {"methods": ["vanilla"], "split": "test", "limit": None, "views": None} | options
    return plan_evaluation(Dataset(data), AnswerSettings(), **options)


def test_graph_rows_have_their_own_figures_and_change_no_other(data):
    alone, _ = evaluated(data, "alone", metrics=[Items()])
    both, _ = evaluated(data, tasks=["questions", "graph"], metrics=[Items(), Lines()])
    expected = {"node_f1": 6 / 7, "edge_f1": 4 / 5, "triple_f1": 2 / 5, "graphs": 10, "lines": 3}
    expected |= {"chained_edge_f1": 2 / 3, "chained_triple_f1": 1 / 3, "calls_per_graph": 1}
    expected |= {"triple_f1/variant=rewired": 2 / 5, "graphs/variant=rewired": 5, "items": 1}
    expected |= {"accuracy/variant=rewired": 1, "total_calls": 60}
    assert {name: both[f"vanilla/{name}"] for name in expected} == pytest.approx(expected)
    changed = {name for name in alone if alone[name] != both[name]}
    assert changed <= {"vanilla/total_calls", "vanilla/seconds_per_question"}


def test_a_run_of_graphs_alone_resumes_and_rescores_without_its_dataset(data, tmp_path, capsys):
    out = tmp_path / "run"
    command = ["evaluate", "--data", data, "--model", scripted(TRUE), "--out", out, "--views", 2]
    run(*command, "--tasks", "[graph]", "--limit", 3)
    found, lines = metrics(out), (out / "predictions.jsonl").read_text().splitlines(keepends=True)
    named = {name.split("/", 2)[2]: value for name, value in found.items()}
    assert [named[n] for n in ("triple_f1", "view_triple_f1", "graphs", "questions")] == [
        1,
        1,
        3,
        0,
    ]
    assert not {"accuracy", "ca", "prs", "f1"} & named.keys()
    assert "tasks was" in refusal(capsys, *command, "--limit", 3, "--dry-run")
    (out / "predictions.jsonl").write_text("".join(lines[:4]))
    run(*command, "--tasks", "[graph]", "--limit", 3)
    rows = read_rows(out / "predictions.jsonl")
    assert len(rows) == 9
    write_rows(out / "predictions.jsonl", [row | {"answer": []} for row in rows])
    data.rename(tmp_path / "gone")
    run("rescore", out)
    assert all(metrics(out)[name] == found[name] for name in found if "seconds" not in name)


def test_the_limit_counts_questions_or_else_pictures(data):
    questions = planned(data, limit=4).evaluation.examples
    both = planned(data, limit=4, tasks=["graph", "questions"]).evaluation.examples
    assert both[:4] == list(questions)
    assert [row.image for row in both[4:]] == list(dict.fromkeys(row.image for row in questions))
    assert len(planned(data, limit=4, tasks=["graph"]).evaluation.examples) == 4
    every = planned(data, tasks=["graph"]).evaluation.examples
    some = planned(data, tasks=["graph"], where={"level": 3, "variant": "rewired"})
    assert some.evaluation.examples == every[1::2]
    assert planned(data).manifest.identity["tasks"] is None


@pytest.mark.parametrize(
    ("where", "name"),
    [
        ({"level": 2}, "level_2"),
        ({"level": "<=2"}, "level_up_to_2"),
        ({"level": ">=2"}, "level_from_2"),
        ({"variant": ["rewired", "original"]}, "variant_original_or_rewired"),
    ],
)
def test_other_rows_have_other_names_in_the_metrics_and_titles(data, where, name):
    manifest = planned(data, where=where).manifest
    assert manifest.benchmark == f"custom-{name}"
    assert title_of(manifest) == f"custom, test split ({name.replace('_', ' ')})"


def test_eight_pictures_graphs_are_asked_together(data):
    evaluation = planned(data, tasks=["questions", "graph"], batch_size=16).evaluation
    assert [len(batch) for batch in evaluation.batches] == [48, 12]
    assert estimate(evaluation)[0].calls == (60, 60)


@pytest.mark.parametrize(
    ("each", "options", "sizes"),
    [
        (20, {}, [120] * 6 + [80]),
        (1, {}, [32, 8]),
        (1, {"views": 1}, [16, 16, 8]),
        (1, {"batch_size": 128}, [40]),
    ],
)
def test_a_default_batch_has_128_questions_on_at_most_32_pictures(tmp_path, each, options, sizes):
    for at in range(40):
        picture(at).to_pil().save(tmp_path / f"{at}.png")
    rows = [
        {"image": f"{at}.png", "question": f"Why {turn}?", "answer": "so"}
        for at in range(40)
        for turn in range(each)
    ]
    write_rows(tmp_path / "test.jsonl", rows)
    plan = planned(tmp_path, **{"batch_size": EvaluateConfig.batch_size} | options)
    assert [len(batch) for batch in plan.evaluation.batches] == sizes


def test_a_picture_without_a_graph_is_refused(data):
    write_rows(data / "test.jsonl", [{"image": "10.png", "question": "Q?", "answer": "A"}])
    with pytest.raises(UserError, match="names no `diagram`"):
        planned(data, tasks=["graph"])
    with pytest.raises(UserError, match="Unknown task 'graphs'"):
        planned(data, tasks=["graphs"])


def test_what_each_method_does_with_a_graph_row(data):
    methods = ["vanilla", "no_image", "few_shot", "blind", "amcv", "rd_mcts"]
    options = {"rd_mcts": SEARCH | {"parser": "model"}, "amcv": {"n": 2}}
    found, model = evaluated(data, tasks=["graph"], limit=2, methods=methods, **options)
    scores = {
        k.partition("/")[0].partition("-")[0]: v
        for k, v in found.items()
        if k.endswith("/triple_f1")
    }
    assert scores == pytest.approx(dict.fromkeys(methods, 2 / 5) | {"blind": 1})
    assert all(request.text == TRANSCRIBE and request.brief for request in model.requests)
    # Vanilla, no image, few-shot and AMCV's views. RD-MCTS's parses are vanilla's replies.
    assert len(model.requests) == 2 + 1 + 2 + 4
    shown = next(request.history for request in model.requests if request.history)
    assert [(len(t.images), t.text, t.reply) for t in shown] == [(1, TRANSCRIBE, TRUE)] * 3


def test_few_shot_shows_no_copy(data):
    rows = read_rows(data / "train.jsonl")
    copy = {"copy_of": "0.png", "answer": "Nonsense"}
    write_rows(data / "train.jsonl", [*rows[:15], *(row | copy for row in rows[15:])])
    (few_shot,) = planned(data, methods=["few_shot"]).evaluation.methods
    assert [turn.reply for turn in few_shot.method.history] == ["Ship"] * 6


def test_rd_mcts_parses_once_for_a_pictures_questions_and_its_graph(data):
    options = {"methods": ["rd_mcts"], "tasks": ["questions", "graph"]}
    found, model = evaluated(data, rd_mcts=SEARCH | {"parser": "model"}, **options)
    assert [request.text for request in model.requests[:8]] == [TRANSCRIBE] * 8
    assert [v for k, v in found.items() if k.endswith("total_calls")] == [len(model.requests)]
    found, _ = evaluated(data, "own", rd_mcts=SEARCH | {"parser": Parser()}, **options)
    assert [v for k, v in found.items() if k.endswith("/triple_f1")] == [1]


def test_a_run_whose_model_parser_asked_for_json_isnt_resumed_with_transcripts(data):
    options = {"methods": ["rd_mcts"], "rd_mcts": SEARCH | {"parser": "model"}, "limit": 1}
    evaluated(data, **options)
    manifest = json.loads((path := data.parent / "run" / "manifest.json").read_text())
    for method in manifest["methods"].values():
        del method["parser.format"]
    path.write_text(json.dumps(manifest))
    with pytest.raises(UserError, match='parser was "model_json" and is now "model"'):
        evaluated(data, **options)


def test_labels_are_compared_exactly_and_as_multisets():
    truth = read_transcript(["x < 5 -> Wait", "Go -> Wait #2", "Wait -> End", "Wait #2 -> End"])
    found = read_transcript(["x > 5 -> WAIT.", "Go -> WAIT.", "WAIT. -> End", "End -> Go"])
    assert matched(found, truth, "triple") == [False, True, True, False]
    assert (f1(found, truth, "triple"), f1(found, truth, "node")) == (0.5, 2 * 3 / 9)
    alone = read_transcript(["Start"])
    assert (f1(alone, alone, "edge"), f1(read_transcript([]), alone, "edge")) == (1, 0)


def test_the_majority_has_what_over_half_of_the_graphs_have():
    votes = ["A -> [Yes] B; C", "a -> [No] B; D", "A -> [Yes] b\nb -> C"]
    graph = majority([read_transcript(vote.splitlines()) for vote in votes])
    assert [node.label for node in graph.nodes] == ["A", "B", "C"]
    assert [(e.source, e.label, e.target) for e in graph.edges] == [("a", "Yes", "b")]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("rows.csv", "image,form,diagram\n10.png,graph,graph.mmd"),
        ("rows.csv", f'image,form,answer\n10.png,Graph,"{TRUE}"'),
        ("rows.jsonl", json.dumps({"image": "10.png", "form": "graph", "answer": MERMAID})),
        ("test.jsonl", json.dumps({"image": "10.png", "form": "graph", "diagram": "graph.mmd"})),
        ("map.yaml", "files: [own.csv]\ncolumns: {diagram: file}\nconstants: {form: graph}"),
    ],
)
def test_a_users_file_may_bring_graph_rows(data, name, text):
    (data / "own.csv").write_text("image,file\n10.png,graph.mmd")
    (data / name).write_text(text)
    given = data if name == "test.jsonl" else data / name
    (row,) = planned(given).evaluation.examples
    assert (row.question, "\n ".join(row.answer)) == (TRANSCRIBE, TRUE)
    assert row.labels == ("Start", "Paid?", "Ship", "Remind")
    assert planned(given, tasks=["graph"]).evaluation.examples == [row]
    with pytest.raises(UserError, match="all graph rows"):
        planned(given, tasks=["questions"])


@pytest.mark.parametrize(
    "answer",
    [
        "graph TD;\n A-->B;\n C-->D;",
        "Flow chart\nA -> B; C -> D",
        "```\nflowchart\nA -> B\nC -> D\n```",
    ],
)
def test_the_first_line_of_a_users_graph_is_no_node(data, answer):
    write_rows(data / "test.jsonl", [{"image": "10.png", "form": "graph", "answer": answer}])
    assert planned(data).evaluation.examples[0].answer == ("flowchart", "A -> B", "C -> D")


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "needs a `diagram` file"),
        ({"diagram": "lost.mmd"}, "lost.mmd"),
        ({"diagram": "10.png"}, "no nodes"),
        ({"answer": "flowchart TD\n a[Go] --> b[Stop"}, "the answer"),
        ({"answer": {"nodes": []}}, "a transcript or Mermaid"),
        ({"answer": TRUE, "alternatives": ["A -> B"]}, "takes no 'alternatives'"),
    ],
)
def test_a_graph_row_without_one_sound_graph_is_refused(data, fields, message):
    write_rows(data / "test.jsonl", [{"image": "10.png", "form": "graph", **fields}])
    with pytest.raises(UserError, match=rf"test.jsonl:1: .*{message}"):
        planned(data)


def test_rd_mcts_takes_kinds_from_a_transcripts_structure_and_guesses_no_shape():
    asked = {
        "How many decision nodes are there?": "1",
        "Which nodes are end nodes?": "Ship; Close",
        'What kind of node is "Paid?"?': "decision",
        'What kind of node is "Ship"?': "terminal",
        'What kind of node is "Scan"?': None,
        "How many input/output nodes are there?": None,
        "How many process nodes are there?": None,
        'What shape is "Ship"?': None,
    }
    method = RdMcts(ModelParser(), MctsSettings(**SEARCH), hands_over=False)
    model = ScriptedModel(f"{TRUE}\n Remind -> Scan\n Scan -> Close")
    answers = method.answer(model, [Query(picture(), question) for question in asked])
    assert ["; ".join(answer.items) or None for answer in answers] == list(asked.values())


def test_the_callback_logs_triple_f1(data, tmp_path):
    from lightning import Trainer

    from diagrade.evaluation import EvaluationCallback, EvaluationModule

    callback = EvaluationCallback(tasks="graph", limit=2, data=data, dirpath=tmp_path / "runs")
    trainer = Trainer(callbacks=[callback], logger=False, enable_progress_bar=False)
    (logged,) = trainer.test(EvaluationModule(ScriptedModel(PARTLY)), verbose=False)
    assert logged["custom/vanilla/triple_f1"] == pytest.approx(2 / 5)
