import cv2
import numpy as np
import pytest

from diagrade.images.raster import Rect
from diagrade.images.restore import denoised
from diagrade.parsing.vision.nodes import find_figures
from diagrade.parsing.vision.page import colour_steps, prepare_page
from diagrade.parsing.vision.text import Text, find_text, joined
from diagrade.parsing.vision.wires import find_wires, thinned, traced
from tests.parsing.sketch import Sketch, loop


def test_a_clean_picture_is_not_repaired():
    pixels = loop().pixels
    repaired, grain = denoised(pixels)
    assert np.array_equal(repaired, pixels)
    assert grain == 0


def test_sharp_lines_of_one_width_are_not_taken_for_motion_blur():
    pixels = np.full((384, 384, 3), 255, np.uint8)
    for x, y, length in np.random.default_rng(0).integers(10, 300, (25, 3)):
        pixels[y : y + length, x : x + 3] = 0
    assert np.array_equal(denoised(pixels)[0], pixels)


def test_a_tilted_page_is_turned_back():
    turn = cv2.getRotationMatrix2D((240, 200), 6, 1)
    page = prepare_page(cv2.warpAffine(loop().pixels, turn, (480, 400), borderValue=(255,) * 3))
    cos, sin = page.to_picture[0, :2]
    assert np.degrees(np.arctan2(sin, cos)) == pytest.approx(6, abs=0.3)


def test_a_thick_bar_thins_to_its_middle_line():
    ink = np.zeros((20, 60), bool)
    ink[8:13, 5:55] = True
    (run,) = traced(thinned(ink))
    assert set(run[:, 1]) == {10}
    assert len(run) >= 45


def test_a_fork_keeps_its_arms_and_loses_its_spur():
    ink = np.zeros((100, 100), bool)
    ink[19:22, 5:95] = ink[20:95, 49:52] = ink[14:20, 25:27] = True
    network = find_wires(ink, node_distance=np.full(ink.shape, 99), unit=15)
    assert sorted(len(wires) for wires in network.values()) == [1, 1, 1, 3]


def test_lines_join_in_reading_order_with_no_space_inside_chinese():
    def line(words, left, top):
        return Text(words, Rect.sized(left, top, 40, 16), 1.0)

    assert joined([line("form", 0, 20), line("the", 50, 0), line("Read", 0, 1)]).words == (
        "Read the form"
    )
    assert joined([line("审核", 0, 0), line("订单", 0, 20)]).words == "审核订单"


@pytest.mark.parametrize(("confidence", "label"), [(0.7, "Pack"), (1.0, "E Pack")])
def test_an_unclear_letter_in_a_corner_is_a_task_s_icon(confidence, label):
    sketch = Sketch(400, 200)
    sketch.polygon((40, 40), (180, 40), (180, 150), (40, 150))
    sketch.text("Pack", 110, 95)
    page = prepare_page(sketch.picture().pixels)
    (name,) = find_text(page)
    icon = Text("E", Rect.sized(name.rect.left - 42, name.rect.top - 38, 14, 14), confidence)
    figures, loose = find_figures(page, colour_steps(page), [icon, name], 16)
    assert ([figure.text.words for figure in figures], loose) == ([label], [])
