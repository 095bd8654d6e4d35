import json
import os
import subprocess
import sys
from collections import Counter
from typing import get_args

import pytest
from PIL import Image

from diagrade.data.rdbench import build_rdbench
from diagrade.data.rdbench.pictures import HELD_OUT_STYLES
from diagrade.data.rdbench.plan import split_sizes
from diagrade.diagram.drawing import Layout
from diagrade.diagram.drawio import read_drawio
from diagrade.diagram.render import page_of
from diagrade.errors import UserError
from diagrade.questions.types import Form

pytestmark = pytest.mark.slow


def test_the_default_size_is_split_as_in_the_paper():
    assert split_sizes(17_000) == {"train": 13_000, "val": 1_000, "test": 3_000}


def test_every_split_has_an_image_from_three_images_up():
    for images in range(3, 200):
        sizes = split_sizes(images).values()
        assert sum(sizes) == images
        assert min(sizes) >= 1


@pytest.mark.parametrize("images", [2, 0, -5])
def test_fewer_than_three_images_are_refused(tmp_path, images):
    with pytest.raises(UserError, match=f"--images is {images}.*3 or more"):
        build_rdbench(tmp_path / "data", images)
    assert not any(tmp_path.iterdir())


def test_the_manifest_records_the_settings_and_counts(rdbench, rdbench_rows):
    manifest = json.loads((rdbench / "manifest.json").read_text())
    assert (manifest["benchmark"], manifest["settings"]) == (
        "rdbench",
        {"images": 170, "seed": 7, "generator": 2},
    )
    assert manifest["counts"] == {
        split: {"images": images, "questions": len(rdbench_rows[split])}
        for split, images in {"train": 130, "val": 10, "test": 30}.items()
    }


def test_ten_images_hold_230_questions_at_1_to_2_to_4_to_3(rdbench_rows):
    ten = [row for row in rdbench_rows["train"] if row.image < "images/train-00010"]
    assert Counter(row.level for row in ten) == {1: 23, 2: 46, 3: 92, 4: 69}


def test_no_test_topic_is_trained_or_tuned_on(rdbench_rows):
    topics = {split: {row.topic for row in rows} for split, rows in rdbench_rows.items()}
    assert len(topics["train"]) > 30 > len(topics["test"]) > 5
    assert not topics["test"] & (topics["train"] | topics["val"])


@pytest.mark.parametrize("field", ["style", "wording"])
def test_the_test_split_has_familiar_styles_and_wordings_and_some_of_its_own(rdbench_rows, field):
    used = {split: {getattr(row, field) for row in rows} for split, rows in rdbench_rows.items()}
    held_out = set(HELD_OUT_STYLES)
    held_out |= {row.wording for row in rdbench_rows["test"] if row.wording.endswith("held-out")}
    assert used["test"] & held_out
    assert used["test"] & used["train"]
    assert not held_out & (used["train"] | used["val"])


def test_categories_and_languages_are_balanced(rdbench_rows):
    for split in ("train", "val"):
        images = {(row.image, row.category, row.language) for row in rdbench_rows[split]}
        counts = Counter(image[1:] for image in images).values()
        assert len(counts) == 6
        assert max(counts) - min(counts) <= 1


def test_rows_describe_their_diagram(rdbench, rdbench_rows):
    rows = [row for split in rdbench_rows.values() for row in split]
    assert len({row.id for row in rows}) == len(rows)
    assert {row.form for row in rows} == set(Form) - {Form.OPEN, Form.GRAPH}
    assert {row.layout for row in rows} == set(get_args(Layout))
    for row in {row.image: row for row in rows}.values():
        diagram = read_drawio(rdbench / row.diagram)
        assert (row.nodes, row.edges) == (len(diagram.nodes), len(diagram.edges))
        assert row.category == diagram.category


def test_each_image_is_its_drawio_page_at_a_size_that_can_be_read(rdbench):
    sources = sorted((rdbench / "diagrams").iterdir())
    assert len(sources) == 170
    for source in sources:
        page = page_of(source.read_text(encoding="utf-8"))
        with Image.open(rdbench / "images" / f"{source.stem}.png") as image:
            assert 512 <= max(image.size) <= 1024
            assert image.width / page.width == pytest.approx(image.height / page.height, rel=0.01)


def test_a_seed_gives_the_same_bytes_in_another_process_which_never_loads_torch(tmp_path):
    script = (
        "import sys, pathlib; from diagrade.data.rdbench import build_rdbench;"
        "print(build_rdbench(pathlib.Path(sys.argv[1]), 4, 1).content_hash, 'torch' in sys.modules)"
    )
    other = subprocess.run(
        [sys.executable, "-c", script, tmp_path / "there"],
        env=os.environ | {"PYTHONHASHSEED": "12345"},
        capture_output=True,
        text=True,
        check=True,
    )
    here = build_rdbench(tmp_path / "here", 4, 1).content_hash
    assert other.stdout.split() == [here, "False"]
    assert build_rdbench(tmp_path / "reseeded", 4, 2).content_hash != here
