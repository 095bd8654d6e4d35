"""The headline table, seeds, graph rows, and the plots with which a page begins."""

import json
import statistics

import pytest

from diagrade import api
from diagrade.data.folder import Dataset
from diagrade.evaluation.folder import RunManifest, read_manifest, write_manifest
from diagrade.evaluation.results import read_metrics, write_metrics
from diagrade.evaluation.samples import read_samples
from diagrade.questions.example import Example
from diagrade.reporting.comparison import compare
from diagrade.reporting.curves import training_plot
from diagrade.reporting.headline import for_terminal
from diagrade.reporting.inspection import statistics as dataset_statistics
from diagrade.reporting.inspection import survey
from diagrade.reporting.report import opening_plots
from diagrade.reporting.summary import summary_table
from diagrade.reporting.text import markdown, terminal
from diagrade.tracking.results import samples_table, slice_tables
from tests.fakes import ScriptedModel, picture
from tests.folders import run, write_rows
from tests.reporting.made_runs import QUESTIONS, below, make_run
from tests.reporting.test_comparison import find

TRUE = ("flowchart", "A -> B; C", "B -> D", "C -> [Yes] D")
CHAINED = 2 * 1 / (3 + 4)  # Of A -> B -> C -> D, the first edge is true.
LORA = ("lora", {"seed": 0, "optim.lr": 1})


def number(row):
    return int(row.image.removesuffix(".png"))


def marked(row):
    """Images 12 to 23 are rewired copies of images 0 to 11."""
    copy = {"variant": "rewired", "copy_of": f"{number(row) - 12}.png"}
    bare = dict.fromkeys(("nodes", "edges", "layout", "language"))
    return row.model_copy(update=bare | (copy if number(row) >= 12 else {"variant": "original"}))


GRAPHS = [
    marked(
        Example(
            id=f"{image}-graph",
            image=f"{image}.png",
            question="Write the graph.",
            form="graph",
            answer=TRUE,
            labels=tuple("ABCD"),
        )
    )
    for image in range(24)
]
ROWS = [*map(marked, QUESTIONS), *GRAPHS]


def answering(originals, copies, graph=lambda row: ()):
    """Right on so many of the 12 originals, and of the 12 copies."""

    def answer(row):
        if row.form == "graph":
            return graph(row)
        return number(row) % 12 < (copies if number(row) >= 12 else originals)

    return answer


def reading(row):
    """Triple F1 is 0.4 on three originals, 0.75 on six and 1 on three, and 0.4 on the copies."""
    if number(row) < 3 or number(row) >= 12:
        return ("A -> B",)
    return (*TRUE[:3], "C -> [No] D") if number(row) < 9 else TRUE


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("headline")
    write_rows(folder / "test.jsonl", [row.row() for row in ROWS])
    for image in range(24):
        picture(image).to_pil().save(folder / f"{image}.png")
    shared = {"questions": ROWS, "data": Dataset(folder).verify(ROWS)}
    before = {"vanilla": answering(3, 3), "blind": answering(2, 1)}
    after = {
        "vanilla": answering(9, 6, reading),
        "no_image": answering(4, 0),
        "rd_mcts": answering(12, 7, reading),
    }
    made = make_run(folder / "before", before, **shared)
    (made / "config.yaml").write_text(json.dumps({"data": str(folder)}))
    return made, make_run(folder / "after", after, trained=LORA, **shared)


def values(block):
    return [(line.label.strip(), *(f and f.value for f in line.figures)) for line in block.lines]


def test_every_tuned_score_has_its_controls_on_originals_and_copies_apart(runs):
    originals, copies = compare(runs).headline
    assert (originals.name, copies.name) == ("original images", "rewired copies")
    assert originals.metrics == ("accuracy", "gcsr", "triple_f1")
    read = (3 * 0.4 + 6 * 0.75 + 3) / 12
    expected = [
        ("blind", 2 / 12, 2 / 12, 0),
        ("chained labels", None, None, CHAINED),
        ("untuned vanilla", 3 / 12, 3 / 12, 0),
        ("tuned no_image", 4 / 12, 4 / 12, 0),
        ("tuned vanilla", 9 / 12, 9 / 12, read),
        ("minus untuned", 6 / 12, 6 / 12, read),
        ("minus no_image", 5 / 12, 5 / 12, read),
        ("minus chained labels", None, None, read - CHAINED),
        ("tuned rd_mcts (vision parser)", 1, 1, read),
        ("minus vanilla", 3 / 12, 3 / 12, 0),
    ]
    assert values(originals) == [pytest.approx(line) for line in expected]
    assert values(copies)[6:8] == [
        pytest.approx(("minus no_image", 0.5, 0.5, 0.4)),
        pytest.approx(("minus chained labels", None, None, 0.4 - CHAINED)),
    ]


def test_the_headlines_figures_are_in_the_csv_and_a_copy_is_drawn_with_its_original(runs):
    comparison = compare(runs)
    shown = {f for block in comparison.headline for line in block.lines for f in line.figures}
    assert shown - {None} <= set(comparison.figures)
    assert find(comparison, "triple_f1", method="rd_mcts").units == 12
    assert comparison.groups[0].title.endswith("96 questions and 24 graphs on 24 images")
    by_title = {table.title.partition(": ")[2]: table for table in comparison.tables}
    assert "counted together" in by_title["graphs"].note
    assert "counted together" not in by_title["graphs by variant"].note


def test_the_copies_of_matched_images_are_drawn_with_them(tmp_path):
    rows = [
        row.model_copy(update={"matched_set": "layout", "match": f"m{number(row) // 3}"})
        if number(row) < 12
        else row
        for row in GRAPHS
    ]
    comparison = compare([make_run(tmp_path, {"vanilla": reading}, questions=rows)])
    assert find(comparison, "triple_f1").units == 4


def test_titles_and_the_plot_say_which_rows_were_chosen(tmp_path):
    where = {"category": ["flowchart", "hierarchy"], "nodes": "<=14"}
    folder = make_run(tmp_path, {"vanilla": below(6), "blind": below(2)}, where=where)
    said, comparison = "category flowchart or hierarchy, nodes up to 14", compare([folder])
    assert comparison.groups[0].title == f"rdbench, test split ({said}), 96 questions on 24 images"
    assert said in summary_table([folder]).title
    assert said in opening_plots(comparison)[0].figure().get_supxlabel()


def test_any_text_that_a_model_writes_can_be_drawn(runs, tmp_path):
    odd = (
        "$x^{$ <b> -> [$\\frac{ 是] 订单 🙂; مرحبا; $x^{$ <b>",
        '"" -> ' + "W" * 200,
        "\x07\u200b",
    )
    data = Dataset(runs[0].parent).verify(GRAPHS)
    folder = make_run(tmp_path, {"vanilla": lambda row: odd}, questions=GRAPHS, data=data)
    (folder / "config.yaml").write_text(json.dumps({"data": str(runs[0].parent)}))
    plot = next(plot for plot in opening_plots(compare([folder])) if plot.name == "graphs-2")
    assert plot.png
    assert {"$x^{$ <b>", "订单 🙂"} <= {text.get_text() for text in plot.figure().axes[1].texts}


def test_report_prints_only_the_headline_and_writes_the_plots(runs, tmp_path, capsys):
    other = make_run(tmp_path / "other", {"vanilla": below(6)}, questions=ROWS[:4], trained=LORA)
    run("report", *runs, other, "--out", tmp_path / "out", "--mistakes", 0)
    printed = capsys.readouterr()
    assert not printed.err
    assert max(map(len, printed.out.splitlines()[:-1])) <= 100
    assert "+0.500 (0.17,0.83)*" in printed.out
    assert printed.out.count("Missing controls") == 1
    assert (
        "\nMissing controls: add no_image and blind to the adapter's --methods, and evaluate "
        "without --adapter.\n" in printed.out
    )
    page = (tmp_path / "out" / "report.html").read_text()
    assert page.index("minus no_image") < page.index("<img") < page.index("differ in dataset")
    names = {"result", "scores", "graphs-1", "graphs-2", "graphs-3"}
    assert {path.stem for path in (tmp_path / "out").glob("plots/*.png")} == names


def test_a_control_on_other_questions_or_of_another_adapter_isnt_used(tmp_path):
    tuned = make_run(tmp_path / "a", {"vanilla": below(9)}, trained=LORA)
    base = make_run(tmp_path / "b", {"vanilla": below(3), "no_image": below(2)})
    elsewhere = make_run(tmp_path / "c", {"no_image": below(1)}, trained=LORA, data="other")
    headline = compare([tuned, base, elsewhere]).headline
    assert [line[0] for line in values(headline[0])][-2:] == ["tuned vanilla", "minus untuned"]
    assert "add no_image and blind to the adapter's --methods.\n" in terminal(
        *for_terminal(headline)
    )


def test_pictures_are_those_at_the_quartiles_and_their_edges_are_marked(runs):
    plots = {plot.name: plot for plot in opening_plots(compare(runs))}
    titles = [plots[f"graphs-{at}"].title.split()[0] for at in (1, 2, 3)]
    assert titles == ["3.png", "6.png", "8.png"]
    drawing = plots["graphs-2"].figure()
    assert "After fine-tuning: triple F1 0.75" in [text.get_text() for text in drawing.texts]
    _, before, after = drawing.axes
    assert [text.get_text() for text in before.texts] == ["No graph could be read in the reply."]
    assert [line.is_dashed() for line in after.lines] == [False, False, False, True]
    bars = plots["scores"].figure().axes[0].patches
    assert [12 * bar.get_width() for bar in bars] == pytest.approx([2, 3, 4, 9, 12, 1, 3, 0, 6, 7])


def test_a_run_of_graph_rows_alone_has_no_table_of_questions(tmp_path):
    methods = {"vanilla": reading, "no_image": lambda row: ()}
    folder = make_run(tmp_path, methods, questions=GRAPHS)
    comparison = compare([folder])
    assert all("graph" in table.title.partition(": ")[2] for table in comparison.tables)
    assert comparison.groups[0].title.endswith(", 24 graphs on 24 images")
    assert not comparison.plots
    summary = summary_table([folder])
    assert summary.header == ("method", "node F1", "edge F1", "triple F1", "chained")
    assert summary.rows[3][0] == "rewired:"
    assert summary.rows[4] == ("  vanilla", "0.667", "0.400", "0.400", "0.286")
    write_metrics(folder, read_metrics(folder) | {"rdbench/vanilla/cut_off_per_graph": 0.25})
    summary = summary_table([folder])
    assert (summary.header[-1], summary.rows[1][-1]) == ("graphs cut off", "0.25")


def test_inspect_counts_graph_rows_apart_from_questions(runs):
    dataset = Dataset(runs[0].parent)
    size, _, images = dataset_statistics(survey(dataset), dataset)
    assert size.rows[:2] == (("questions", "96", "96"), ("graph rows", "24", "24"))
    assert ("variant", "rewired", "12", "12") in images.rows


def test_runs_that_differ_only_in_their_own_seed_are_pooled_and_no_others(tmp_path):
    seeds = [
        make_run(tmp_path / f"s{seed}", {"amcv": below(right)}, seed=seed)
        for seed, right in enumerate((10, 12, 17))
    ]
    plain = make_run(tmp_path / "plain", {"vanilla": below(6)})
    longer = make_run(tmp_path / "longer", {"amcv": below(1)}, seed=3, max_new_tokens=9)
    comparison = compare([plain, *seeds, longer])
    assert [entry.seed_count for entry in comparison.groups[0].entries] == [1, 3, 1]
    gain = find(comparison, minus="vanilla")
    spread = statistics.stdev([10, 12, 17]) / 24
    assert (gain.value, gain.deviation, gain.seeds) == pytest.approx((7 / 24, spread, 3))
    shown = markdown([comparison.headline[0].table()])
    assert "amcv, 3 seeds" in shown
    assert "0.542 ± 0.150" in shown
    (plot,) = (plot for plot in comparison.plots if plot.name == "rdbench-cost")
    (bar,) = plot.figure().axes[0].collections
    assert bar.get_segments()[0][:, 1] == pytest.approx([13 / 24 - spread, 13 / 24 + spread])


@pytest.mark.parametrize(
    ("change", "counts"),
    [
        ({"code": {"mine": {"Mine": "edited", "lock": "unread:2"}}}, [1, 1]),
        ({"code": {"mine": {"Mine": "first", "lock": "unread:2"}}}, [2]),
        ({"versions": {"diagrade": "0.4.0"}}, [1, 1]),
    ],
)
def test_seeds_that_other_code_answered_arent_pooled(tmp_path, change, counts):
    runs = [make_run(tmp_path / f"s{seed}", {"mine": below(6)}, seed=seed) for seed in (0, 1)]
    first = {"code": {"mine": {"Mine": "first", "lock": "unread:1"}}}
    for folder, fields in zip(runs, (first, first | change), strict=True):
        write_manifest(folder, read_manifest(folder).model_copy(update=fields))
    assert [entry.seed_count for entry in compare(runs).groups[0].entries] == counts


def test_an_adapter_that_was_evaluated_with_two_seeds_counts_once(tmp_path):
    runs = [
        make_run(
            tmp_path / f"{trained}-{own}",
            {"vanilla": below(right)},
            trained=(f"lora-seed{trained}", {"seed": trained, "optim.lr": 1}),
            seed=own,
        )
        for trained, own, right in ((0, 0, 4), (0, 1, 8), (1, 0, 18))
    ]
    figure = find(compare(runs), fine_tuning="lora, 2 seeds")
    spread = statistics.stdev([6, 18]) / 24
    assert (figure.value, figure.deviation, figure.seeds) == pytest.approx((0.5, spread, 2))


def test_training_curves_take_a_redone_steps_later_loss_and_pool_seeds(tmp_path):
    def trained(name, losses, **identity):
        write_manifest(tmp_path / name, RunManifest(kind="train", benchmark="b", identity=identity))
        write_metrics(tmp_path / name, {"train/loss": losses[-1][1]})
        lines = [json.dumps({"step": step, "train/loss": loss}) for step, loss in losses]
        (tmp_path / name / "history.jsonl").write_text('\n{"step": 2, "tra\n'.join(lines))
        make_run(tmp_path / name / "evaluations" / "step-0000002", {"vanilla": below(6)})
        return tmp_path / name

    runs = [
        trained("seed0", [(1, 4), (2, 9), (2, 1)], seed=0, lr=1),
        trained("seed1", [(1, 2), (2, 2)], seed=1, lr=1),
        trained("fast", [(1, 7), (2, 6)], seed=2, lr=2),
    ]
    loss, accuracy = training_plot({run.name: run for run in runs}).figure().axes
    assert {line.get_label(): list(line.get_ydata()) for line in loss.lines} == {
        "LoRA, 2 seeds: training": [3, 1.5],
        "fast: training": [7, 6],
    }
    assert accuracy.lines[0].get_xydata().tolist() == [[2, 0.25]]
    assert tuple(map(str, compare(runs).tables[0].rows[-1])) == (
        "LoRA, 2 seeds",
        "1.5000 ± 0.7071",
        "-",
    )


@pytest.mark.slow
@pytest.mark.parametrize("protocol", ["paper", "matched"])
def test_every_methods_graph_rows_can_be_browsed_and_sent_to_wandb(protocol, tmp_path, capsys):
    picture().to_pil().save(tmp_path / "0.png")
    for split in ("train", "test"):
        write_rows(tmp_path / f"{split}.jsonl", [GRAPHS[0].row()])
    out, methods = tmp_path / "run", ["vanilla", "no_image", "blind", "amcv", "rd_mcts"]
    api.evaluate(
        data=tmp_path,
        model=ScriptedModel("flowchart\n A -> B; D"),
        out=out,
        methods=methods,
        amcv={"n": 2},
        rd_mcts={"parser": "model", "prior_similarity": 0, "question_embeddings": False},
        views=2,
        protocol=protocol,
    )
    assert "couldn't be made" not in capsys.readouterr().err
    assert (out / "report.html").read_text().count('"overlap":[1,2,4],"item":"edge"') >= 4
    table = slice_tables(compare([out]).figures, {}, "test")["slices/differences"]
    found = {row[0].partition("/")[2]: row[table.columns.index("value")] for row in table.data}
    assert found["vanilla/triple_f1/chained labels"] == pytest.approx(1 / 3 - CHAINED)
    assert len(samples_table(read_samples(out)).data) == len(methods)
