import cv2
import numpy as np
import pytest

from diagrade.images.perturb import INTENSITIES, KINDS, make_view, perturb
from diagrade.images.picture import Picture
from diagrade.images.repair import repair, restored_view
from diagrade.images.restore import marks_on, tilt


@pytest.fixture(scope="module")
def chart():
    pixels = np.full((480, 720, 3), 255, np.uint8)
    for at, height in enumerate((120, 300, 210, 350)):
        left = 90 + 150 * at
        cv2.rectangle(pixels, (left, 420 - height), (left + 90, 420), (40, 90, 160), -1)
        cv2.putText(pixels, f"Site {height}", (left, 455), 0, 0.7, (0, 0, 0), 2, cv2.LINE_AA)
    cv2.line(pixels, (50, 420), (690, 420), (0, 0, 0), 2)
    return Picture.of(pixels)


def damaged(chart, kind, intensity):
    return Picture.of(perturb(chart.pixels, kind, intensity, np.random.default_rng(0)))


def test_a_clean_chart_needs_no_repair(chart):
    assert repair(chart).picture is chart
    assert repair(chart).damage == ()


@pytest.mark.parametrize("zoom", [2.6, 3])
def test_an_enlarged_picture_is_not_taken_for_a_blurred_one(zoom):
    pixels = np.full((200, 300, 3), 255, np.uint8)
    for left, top in np.random.default_rng(0).integers(0, 180, (30, 2)).tolist():
        cv2.rectangle(pixels, (left, top), (left + 60, top + 25), (0, 0, 0))
    assert repair(Picture.of(cv2.resize(pixels, None, fx=zoom, fy=zoom))).damage == ()


def test_dotted_lines_and_a_photographs_texture_are_no_damage(chart):
    dotted = chart.pixels.copy()
    dotted[20:60:4, ::4] = 0
    noise = np.random.default_rng(0).normal(0, 1, (6, 256, 256, 3)).astype(np.float32)
    # As in foliage, there is as much detail at every scale.
    scales = [cv2.resize(noise[at, : 256 >> at, : 256 >> at], (256, 256)) for at in range(6)]
    leaves = np.clip(128 + 9 * scales[0] + 30 * sum(scales[1:]), 0, 255).astype(np.uint8)
    assert [repair(Picture.of(pixels)).damage for pixels in (dotted, leaves)] == [(), ()]


@pytest.mark.parametrize("intensity", INTENSITIES)
@pytest.mark.parametrize(
    ("kind", "found", "decibels"),
    [
        ("gaussian_noise", "grain", 10),
        ("salt_and_pepper", "specks", 10),
        ("motion_blur", "blur", 5),
    ],
)
def test_damage_is_named_and_reduced(chart, kind, found, intensity, decibels):
    given = damaged(chart, kind, intensity)
    repaired = repair(given)
    before, after = (cv2.PSNR(chart.pixels, each.pixels) for each in (given, repaired.picture))
    assert repaired.damage == (found,)
    assert after > before + decibels


@pytest.mark.parametrize(("intensity", "degrees"), list(zip(INTENSITIES, (2, 5, 10), strict=True)))
def test_a_turned_chart_is_levelled_and_gets_its_frame_back(chart, intensity, degrees):
    turned = damaged(chart, "rotation", intensity)
    assert abs(tilt(marks_on(turned.pixels))) == pytest.approx(degrees, abs=0.3)
    assert cv2.PSNR(chart.pixels, repair(turned).picture.pixels) > 28


@pytest.mark.parametrize(("lines", "rise"), [(1, 40), (5, 50), (8, 20)])
def test_a_charts_axes_are_levelled_and_not_its_trends(lines, rise):
    pixels = np.full((400, 600, 3), 255, np.uint8)
    cv2.polylines(pixels, [np.array([(60, 30), (60, 360), (570, 360)])], False, (0, 0, 0))
    for y in range(330, 330 - 32 * lines, -32):
        cv2.line(pixels, (80, y), (560, y - rise), (30, 80, 200), 3, cv2.LINE_AA)
    plot = Picture.of(pixels)
    assert repair(plot).picture is plot
    if lines == 5:  # The others' trends, once turned, are level or hide the axes.
        assert cv2.PSNR(pixels, repair(damaged(plot, "rotation", "medium")).picture.pixels) > 25


def test_a_figures_sloping_side_is_no_tilt():
    pixels = np.full((360, 500, 3), 255, np.uint8)
    cv2.polylines(pixels, [np.array([(30, 300), (470, 250), (200, 60)])], True, (0, 0, 0), 3)
    assert repair(Picture.of(pixels)).damage == ()


def test_a_page_that_was_turned_within_its_frame_loses_no_ink(chart):
    turn = cv2.getRotationMatrix2D((360, 240), 8, 1)
    scan = cv2.warpAffine(chart.pixels, turn, (720, 480), borderValue=(255,) * 3)
    cv2.circle(scan, (12, 12), 8, (255, 0, 0), -1)
    level = repair(Picture.of(scan))
    ink = [(255 - pixels.astype(int)).sum() for pixels in (scan, level.picture.pixels)]
    assert level.damage == ("tilt",)
    assert ink[1] == pytest.approx(ink[0], rel=0.005)
    assert (level.picture.pixels == (255, 0, 0)).all(axis=2).sum() > 120


@pytest.mark.parametrize("shape", [(1, 1), (2, 900), (17, 17), (900, 16), (1024, 1024)], ids=str)
@pytest.mark.parametrize("shade", [0, 255])
def test_tiny_thin_and_blank_pictures_have_copies(shape, shade):
    blank = Picture.of(np.full((*shape, 3), shade, np.uint8))
    for given in (blank, *(make_view(blank, index, 0) for index in range(1, len(KINDS) + 1))):
        copy = restored_view(repair(given).picture, 2)
        assert copy.origin == blank.origin
        assert abs(np.median(copy.pixels) - np.median(given.pixels)) < 40 or min(shape) < 3
