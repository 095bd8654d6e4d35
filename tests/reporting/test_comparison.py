import json
import shutil
import statistics

import numpy as np
import pytest
from scipy import stats

from diagrade.errors import UserError
from diagrade.evaluation.folder import RunManifest, read_manifest, write_manifest
from diagrade.evaluation.lineage import periodic_evaluations, training_of
from diagrade.reporting.comparison import compare
from diagrade.reporting.text import markdown
from tests.folders import metrics
from tests.reporting.made_runs import IMAGES, QUESTIONS, below, make_run, make_uneven_run


def find(comparison, metric="gcsr", part="", minus="", **fields):
    wanted = {"metric": metric, "slice": part, "minus": minus, **fields}
    (found,) = (f for f in comparison.figures if all(getattr(f, k) == v for k, v in wanted.items()))
    return found


def rows(comparison, ending="images", columns=3):
    (table,) = (table for table in comparison.tables if table.title.endswith(ending))
    return [tuple(map(str, row[:columns])) for row in table.rows]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    folder = tmp_path_factory.mktemp("runs") / "base"
    return make_run(folder, {"vanilla": below(6), "rd_mcts": below(18)})


def test_every_stored_metric_is_a_figure_of_the_same_value_inside_its_interval(base):
    found = {
        "/".join(filter(None, ("rdbench", f.method, f.metric, f.slice))): f
        for f in compare([base]).figures
        if not f.minus
    }
    counts = ("questions", "images", "total_calls")
    stored = {k: v for k, v in metrics(base).items() if k.split("/")[2] not in counts}
    assert {name: found[name].value for name in stored} == pytest.approx(stored)
    assert all(figure.low <= figure.value <= figure.high for figure in found.values())


def test_an_interval_agrees_with_scipys_bootstrap_of_the_images(tmp_path):
    right = dict(zip(QUESTIONS, np.random.default_rng(1).random(len(QUESTIONS)) < 0.6, strict=True))
    run = make_run(tmp_path / "run", {"vanilla": lambda row: right[row] or below(8)(row)})
    shares = np.reshape([right[row] or below(8)(row) for row in QUESTIONS], (IMAGES, 4)).mean(
        axis=1
    )
    level = 1 - 2 * stats.norm.cdf(stats.t.ppf(0.025, 23) * (24 / 23) ** 0.5)
    found = stats.bootstrap([shares], np.mean, confidence_level=level, method="percentile", rng=0)
    theirs = found.confidence_interval
    ours = find(compare([run]), "accuracy")
    assert (ours.low, ours.high) == pytest.approx(tuple(theirs), abs=0.011)


def test_a_small_slice_is_not_pulled_down_by_resamples_that_miss_it(base):
    figure = find(compare([base]), part="nodes=7", method="vanilla")
    assert (figure.value, figure.low, figure.high, figure.units) == (1, 1, 1, 2)


def test_many_sizes_are_pooled_into_ranges(base):
    comparison = compare([base])
    assert comparison.groups[0].values("nodes") == [
        "7-8",
        "9-10",
        "11-12",
        "13-14",
        "15-16",
        "17-18",
    ]
    assert comparison.groups[0].values("edges") == ["7", "8", "9"]
    figure = find(comparison, part="nodes=9-10", method="vanilla")
    assert (figure.value, figure.units) == (0.5, 4)


def test_a_difference_is_paired_and_so_narrower_than_either_figure(tmp_path):
    comparison = compare([make_run(tmp_path / "run", {"amcv": below(13), "vanilla": below(12)})])
    gain, alone = find(comparison, minus="vanilla"), find(comparison, method="amcv")
    assert (gain.value, gain.low, gain.high) == pytest.approx((1 / 24, 0, 4 / 24))
    assert alone.high - alone.low > 0.35


def test_methods_are_paired_with_vanilla_and_fine_tuning_with_its_base(base, tmp_path):
    methods = {"vanilla": below(12), "rd_mcts": below(18)}
    tuned = make_run(tmp_path / "tuned", methods, trained=("lora", {"seed": 0}))
    other = make_run(tmp_path / "other", {"vanilla": below(7)}, model="openai:big")
    search = "rd_mcts (vision parser, 25% from the model)"
    assert rows(compare([tuned, base, other]), "differences", 5) == [
        ("Small", "none", search, "vanilla", "+0.500 (+0.292 to +0.708)*"),
        ("Small", "lora", "vanilla", "untuned", "+0.250 (+0.083 to +0.458)*"),
        ("Small", "lora", search, "vanilla", "+0.250 (+0.083 to +0.458)*"),
        ("Small", "lora", search, "untuned", "+0.000 (+0.000 to +0.000)†"),
        ("big", "none", "vanilla", "Small", "+0.042 (+0.000 to +0.167)"),
    ]


@pytest.mark.parametrize("name", ["rd_mcts", "base:rd_mcts"])
def test_a_baseline_is_subtracted_from_every_other_row(base, name):
    assert find(compare([base], baseline=name), minus="rd_mcts").value == -0.5
    with pytest.raises(UserError, match="Did you mean 'rd_mcts'"):
        compare([base], baseline="rd_mtcs")


def test_topics_give_a_wider_interval_where_their_images_score_alike(base, tmp_path):
    by_image, by_topic = (
        find(compare([base], resample=unit), method="vanilla") for unit in ("image", "topic")
    )
    assert (by_image.units, by_topic.units, by_topic.value) == (24, 4, 0.25)
    assert (by_topic.low, by_topic.high) == (0, 1)
    assert by_image.high < 0.5
    bare = [row.model_copy(update={"topic": None}) for row in QUESTIONS]
    comparison = compare([make_run(tmp_path, {"a": below(6)}, questions=bare)], resample="topic")
    assert "have no topics" in comparison.warnings[0]
    assert find(comparison).resampled == "image"


def test_training_seeds_give_one_row_with_their_mean_and_deviation(base, tmp_path):
    def run(name, right, **recipe):
        trained = (name, {"optim.lr": 0.1} | recipe)
        return make_run(tmp_path / name, {"vanilla": below(right)}, trained=trained, seed=right)

    seeds = [run(f"lora+seed{n}", right, seed=n) for n, right in enumerate((10, 12, 17))]
    comparison = compare([base, *seeds, run("fast", 3, seed=3, **{"optim.lr": 1})])
    assert [row[1] for row in rows(comparison)] == ["none", "none", "lora, 3 seeds", "fast"]
    figure = find(comparison, fine_tuning="lora, 3 seeds")
    assert (figure.value, figure.seeds) == (pytest.approx(13 / 24), 3)
    assert figure.deviation == pytest.approx(statistics.stdev([10, 12, 17]) / 24)
    assert find(comparison, minus="untuned", seeds=3).value == pytest.approx(7 / 24)
    assert "0.542 ± 0.150 (" in markdown(comparison.tables)
    assert find(comparison, minus="untuned", seeds=3).deviation == pytest.approx(figure.deviation)
    # The same seed twice is no new draw.
    again = compare([*seeds, run("copy", 10, seed=0)])
    assert [row[1] for row in rows(again)] == ["lora, 3 seeds", "copy"]


def test_two_methods_on_the_same_adapters_are_subtracted_seed_by_seed(tmp_path):
    runs = [
        make_run(
            tmp_path / f"seed{seed}",
            {"vanilla": below(plain), "amcv": below(voted)},
            trained=(f"seed{seed}", {"seed": seed, "optim.lr": 1}),
        )
        for seed, (plain, voted) in enumerate([(2, 3), (10, 13), (18, 20)])
    ]
    gain = find(compare(runs), minus="vanilla", fine_tuning="LoRA, 3 seeds")
    assert (gain.value, gain.deviation) == pytest.approx((2 / 24, 1 / 24))


def test_rows_that_would_share_a_name_are_told_apart(base, tmp_path):
    large = make_run(tmp_path / "large", {"vanilla": below(9)}, **{"local.resolution": 1024})
    comparison = compare([base, large, base])
    assert [row[0] for row in rows(comparison)][1:] == [
        "Small (resolution 512)",
        "Small (resolution 1024)",
    ]
    assert comparison.warnings == (
        "The runs differ in resolution: 512 px in base; 1024 px in large. "
        "That alone can change a score.",
    )
    rates = [
        make_run(tmp_path / str(lr), {"vanilla": below(9)}, trained=("lora", {"optim.lr": lr}))
        for lr in (1, 2)
    ]
    assert [row[1] for row in rows(compare(rates))] == ["lora (lr 1)", "lora (lr 2)"]
    twin = make_run(tmp_path / "twin", {"vanilla": below(9)})
    methods = [row[2] for row in rows(compare([base, twin]))]
    assert methods[:2] == ["vanilla (run base)", "vanilla (run twin)"]


def test_a_repeated_vanilla_doesnt_part_a_fine_tuning_from_its_base(base, tmp_path):
    other = make_run(tmp_path / "other", {"vanilla": below(20)}, model="Big")
    twin = make_run(tmp_path / "twin", {"vanilla": below(6)})
    tuned = make_run(tmp_path / "tuned", {"vanilla": below(12)}, trained=("lora", {}))
    comparison = compare([other, base, twin, tuned])
    assert find(comparison, fine_tuning="lora", minus="untuned, vanilla (run base)").value == 0.25


def test_other_weights_under_one_name_dont_pass_for_a_methods_effect(tmp_path):
    def differences(**settings):
        runs = [
            make_run(tmp_path / name, {method: below(6)}, **{k: v[at] for k, v in settings.items()})
            for at, (name, method) in enumerate({"a": "vanilla", "b": "amcv"}.items())
        ]
        found = rows(compare(runs), "differences", 4)
        for run in runs:
            shutil.rmtree(run)
        return found

    assert differences(**{"local.revision": ["0" * 40, "1" * 40]}) == [
        ("Small (run b)", "none", "amcv", "Small (run a), vanilla")
    ]
    assert differences(trained=[("lora", {"data": digit * 32}) for digit in "01"]) == [
        ("Small", "lora (run b)", "amcv", "lora (run a), vanilla")
    ]


def test_a_periodic_evaluation_is_named_by_its_step_and_is_not_the_base(base, tmp_path):
    write_manifest(tmp_path / "lora", RunManifest(kind="train", benchmark="rdbench", identity={}))
    step = make_run(tmp_path / "lora" / "evaluations" / "step-0000020", {"vanilla": below(9)})
    assert find(compare([step, base]), fine_tuning="lora, step 20", minus="untuned").value == 0.125
    own = make_run(step.with_name("test"), {"vanilla": below(9)})
    assert (training_of(own), periodic_evaluations(tmp_path / "lora")) == (None, [step])


def test_matched_images_are_resampled_together_and_their_languages_paired(tmp_path):
    def image(row):
        return int(row.image.removesuffix(".png"))

    twins = [
        row.model_copy(update={"matched_set": "language", "match": f"m{image(row) % 12}"})
        for row in QUESTIONS
    ]
    run = make_run(tmp_path, {"vanilla": lambda row: image(row) % 12 < 6}, questions=twins)
    comparison = compare([run])
    assert find(comparison).units == 12
    gap = find(comparison, part="language=zh", minus="language=en")
    assert (gap.value, gap.low, gap.high) == (0, 0, 0)


def test_users_own_slices_neither_break_nor_swell_a_report(tmp_path):
    questions = [
        QUESTIONS[0].model_copy(
            update={"id": str(n), "source": f"doi:{n}", "nodes": ("1-5", "6-10", "11+")[n % 3]}
            | ({"level": None, "layout": f"odd{n}"} if n < 2 else {"layout": None})
        )
        for n in range(201)
    ]
    comparison = compare([make_run(tmp_path, {"vanilla": below(6)}, questions=questions)])
    assert comparison.groups[0].values("nodes") == ["1-5", "6-10", "11+"]
    assert [plot.name for plot in comparison.plots] == ["rdbench-nodes"]
    assert not comparison.groups[0].values("source")
    assert "'source' has over 200 values" in comparison.warnings[0]


def test_runs_on_other_questions_share_no_table_and_no_difference(base, tmp_path):
    other = make_run(tmp_path / "other", {"vanilla": below(9)}, data="99", limit=96)
    comparison = compare([base, other])
    assert [len(group.entries) for group in comparison.groups] == [2, 1]
    assert [group.title[-7:] for group in comparison.groups] == ["(set 1)", "(set 2)"]
    assert len({plot.name for plot in comparison.plots}) == len(comparison.plots) == 9
    assert not comparison.warnings
    (warning,) = comparison.remarks
    assert "differ in dataset" in warning
    assert "96 questions of test (hash 99) in other" in warning


def test_stale_unfinished_and_stripped_runs_are_reported_as_such(tmp_path):
    run = make_run(tmp_path, {"vanilla": below(6), "amcv": below(12)})
    stored = {name: value for name, value in metrics(run).items() if "/amcv/" not in name}
    (run / "metrics.json").write_text(json.dumps(stored | {"rdbench/vanilla/gcsr": 0.9}))
    lines = (run / "predictions.jsonl").read_text().splitlines(keepends=True)
    (run / "predictions.jsonl").write_text("".join(lines[:-1]))
    comparison = compare([run])
    assert find(comparison).value == 0.25
    assert "diagrade rescore" in comparison.warnings[0]
    assert "amcv hasn't answered every question" in comparison.warnings[1]
    (run / "predictions.jsonl").unlink()
    comparison = compare([run])
    assert (find(comparison).value, find(comparison).low) == (0.9, None)
    assert "no intervals" in comparison.warnings[0]


def test_an_earlier_run_names_its_adapter_by_the_folder_in_its_config(tmp_path):
    run = make_run(tmp_path, {"vanilla": below(6)}, adapter="hash")
    assert rows(compare([run]))[0][1] == "adapter"
    (run / "config.yaml").write_text("adapter: runs/first/adapter\n")
    assert rows(compare([run]))[0][1] == "first"


def test_a_plot_draws_each_figure_with_its_interval(base):
    comparison = compare([base])
    plots = {plot.name.removeprefix("rdbench-"): plot for plot in comparison.plots}
    assert list(plots) == ["nodes", "edges", "language", "layout", "cost"]
    panel = plots["language"].figure().axes[2]
    assert (panel.get_title(), [t.get_text() for t in panel.get_xticklabels()]) == (
        "GCSR",
        ["en", "zh"],
    )
    # Each row's points, and then the hollow ones, on which all images score alike.
    assert [list(line.get_ydata()) for line in panel.lines] == [[0.5, 0], [0], [1, 0.5], [1]]
    english = find(comparison, part="language=en", method="vanilla")
    assert list(panel.collections[0].get_segments()[0][:, 1]) == [english.low, english.high]
    assert plots["cost"].figure().axes[1].lines[0].get_xydata().tolist() == [[0.5, 0.25]]


def test_questions_that_were_trained_on_are_a_warning(tmp_path):
    run = make_run(tmp_path / "run", {"vanilla": below(6)}, trained=("lora", {}))
    write_manifest(run, read_manifest(run).model_copy(update={"questions_trained_on": 7}))
    assert compare([run]).warnings == ("The adapter of run was trained on 7 of its questions.",)


@pytest.mark.parametrize("baseline", [None, "a:amcv", "b:vanilla"])
def test_prs_is_subtracted_only_between_methods_that_were_asked_alike(tmp_path, baseline):
    found = compare([make_uneven_run(tmp_path / name) for name in "ab"], baseline=baseline)
    unfair = ("prs", "prs_strict", "error_perturbed")
    differences = [f for f in found.figures if f.minus and "=" not in f.minus]
    across = [f for f in differences if not f.minus.startswith(f.method)]
    assert "ca" in {figure.metric for figure in across}
    assert not [figure for figure in across if figure.metric in unfair]
    assert any(f.metric == "prs" for f in differences if f not in across)
    (table,) = (table for table in found.tables if "minus" in table.header)
    for row in table.rows:
        alike = row[2].split()[0] == row[3].split()[0]
        assert (row[table.header.index("PRS")] != "-") == alike
    assert "no difference in PRS" in table.note
