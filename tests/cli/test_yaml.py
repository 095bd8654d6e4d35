"""Config files as people write and save them."""

from pathlib import Path

import pytest

from diagrade.cli.arguments import parse_options
from diagrade.cli.sweeps.file import read_sweep
from diagrade.datasets.rdbench.library import read_topics
from diagrade.errors import UserError
from diagrade.experiment.config import TrainConfig
from diagrade.yaml_files import read_yaml

CONFIG = "data: d\nout: o\noptim:\n  lr: 3e-5\nwandb: {name: Größe}\n"


def loaded(tmp_path, content):
    (tmp_path / "c.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
    return parse_options(TrainConfig, "train", ["--config", str(tmp_path / "c.yaml")])


@pytest.mark.parametrize(
    "content",
    [
        CONFIG.replace("\n", "\r\n").encode("utf-8-sig"),
        CONFIG.encode("utf-16"),
        CONFIG.replace(" ", "\xa0"),
        "---\n" + CONFIG.replace("3e-5", "'3.0E-05'  # Tuned"),
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, content):
    config = loaded(tmp_path, content)
    assert (config.optim.lr, config.wandb.name) == (3e-5, "Größe")


def test_numbers_are_what_people_mean():
    written = "[1e-5, 1E3, -.5, 010, 08, 1_000, 1:30, 2025-01-31, 1e, 1.2.3]"
    expected = [1e-5, 1000.0, -0.5, 10, 8, 1000, "1:30", "2025-01-31", "1e", "1.2.3"]
    assert read_yaml(Path(), written) == expected


def test_names_and_paths_stay_as_they_are_written(tmp_path):
    config = loaded(tmp_path, "data: 2025\nout: ~/runs\nwandb: {name: 1.10, project: no}")
    assert (config.data, config.out) == (Path("2025"), Path.home() / "runs")
    assert (config.wandb.name, config.wandb.project) == ("1.10", "no")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("optim:\n\tlr: 1", "c.yaml:2: .*spaces, not tabs"),
        ('data: "C:\\data"', "c.yaml:1: .*Write paths with /"),
        ("\nmax_new_tokens:", "c.yaml:2: 'max_new_tokens' is empty"),
        ("optim: {lr: '0,001'}", "'optim.lr' can't be '0,001'"),
        ("model: {class_path: a, class_path: b}", "'class_path' is given twice"),
        ("seed: !!int x", "c.yaml:1: this value can't be read"),
        ("eval: {methods: &a [*a]}", "its own &anchor"),
        ("seed: " + "[" * 5_000, "nested too deeply"),
    ],
    ids=lambda text: text[:24],
)
def test_a_mistake_is_named(tmp_path, content, message):
    with pytest.raises(UserError, match=message):
        loaded(tmp_path, content)


@pytest.mark.parametrize("read", [read_sweep, read_topics])
def test_sweep_and_topic_files_name_the_line_too(tmp_path, read):
    (tmp_path / "f.yaml").write_text("a:\n\tb: 1")
    with pytest.raises(UserError, match=r"f\.yaml:2: .*spaces, not tabs"):
        read(tmp_path / "f.yaml")
