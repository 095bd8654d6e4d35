"""Each perturbation's strength, measured on its output and compared with the documented table."""

import math

import cv2
import numpy as np
import pytest

from diagrade.images.perturb import ALL_KINDS, INTENSITIES, OCCLUDER_GREY, perturb


def page(height, width, shade=255):
    return np.full((height, width, 3), shade, np.uint8)


def damaged(pixels, kind, intensity, seed=0):
    return perturb(pixels, kind, intensity, np.random.default_rng(seed))


def levels(*strengths):
    return pytest.mark.parametrize(
        ("intensity", "strength"), list(zip(INTENSITIES, strengths, strict=True))
    )


def long_axis(weights):
    """The length and the angle in degrees of the even streak that has these second moments."""
    moments = cv2.moments(weights.astype(np.float64))
    xx, xy, yy = (moments[name] / moments["m00"] for name in ("mu20", "mu11", "mu02"))
    across, along = np.linalg.eigvalsh([[xx, xy], [xy, yy]])
    return math.sqrt(12 * (along - across)), math.degrees(math.atan2(2 * xy, xx - yy) / 2)


@levels(0.08, 0.12, 0.18)
def test_noise_is_normal_with_the_stated_sigma(intensity, strength):
    noise = (damaged(page(300, 300, 128), "gaussian_noise", intensity) - 128.0) / 255
    assert noise.std() == pytest.approx(strength, rel=0.015)
    assert noise.mean() == pytest.approx(0, abs=0.002)
    assert (abs(noise) < strength).mean() == pytest.approx(0.683, abs=0.015)
    assert abs(np.corrcoef(noise[..., 0].ravel(), noise[..., 1].ravel())[0, 1]) < 0.02


def test_noise_clips_instead_of_wrapping_round():
    assert damaged(page(100, 100, 255), "gaussian_noise", "low").min() > 150
    assert damaged(page(100, 100, 0), "gaussian_noise", "low").max() < 105


@levels(0.03, 0.06, 0.09)
def test_salt_and_pepper_hits_the_stated_share_of_whole_pixels(intensity, strength):
    speckled = damaged(page(200, 300, 128), "salt_and_pepper", intensity)
    shares = [(speckled == shade).all(axis=2).mean() for shade in (0, 255, 128)]
    assert shares == pytest.approx([strength / 2, strength / 2, 1 - strength])


@levels(0.005, 0.009, 0.014)
def test_blur_smears_a_dot_over_the_stated_share_of_the_long_side(intensity, strength):
    dot = page(64, 1024, 0)
    dot[32, 512] = 255
    smears = [damaged(dot, "motion_blur", intensity, seed)[..., 0] for seed in range(12)]
    lengths, angles = zip(*map(long_axis, smears), strict=True)
    assert lengths == pytest.approx([strength * 1024] * 12, abs=0.5)
    assert np.ptp(angles) > 90
    assert [int(smear.sum()) for smear in smears] == pytest.approx([255] * 12, abs=8)


def test_blur_is_three_pixels_long_at_least():
    dot = page(21, 21, 0)
    dot[10, 10] = 255
    smears = [damaged(dot, "motion_blur", "low", seed)[..., 0] for seed in range(12)]
    assert [long_axis(smear)[0] for smear in smears] == pytest.approx([3] * 12, abs=0.6)


@levels(0.02, 0.05, 0.10)
@pytest.mark.parametrize("shape", [(300, 400), (1, 1000), (1000, 3)])
def test_occlusion_covers_the_stated_share(intensity, strength, shape):
    for seed in range(5):
        covered = damaged(page(*shape), "occlusion", intensity, seed) == OCCLUDER_GREY
        assert covered.mean() == pytest.approx(strength, rel=0.03)


@pytest.mark.parametrize(("paper", "ink"), [(255, 0), (10, 240)])
def test_occlusion_is_centred_on_ink(paper, ink):
    pixels = page(300, 400, paper)
    pixels[100, 290] = ink
    for seed in range(5):
        covered = damaged(pixels, "occlusion", "high", seed)[..., 0] == OCCLUDER_GREY
        assert np.argwhere(covered).mean(axis=0) == pytest.approx([100, 290], abs=0.5)


def test_occlusion_of_ink_in_a_corner_keeps_its_whole_area():
    pixels = page(300, 400)
    pixels[-1, -1] = 0
    covered = damaged(pixels, "occlusion", "high") == OCCLUDER_GREY
    assert covered[-1, -1].all()
    assert covered.mean() == pytest.approx(0.10, rel=0.01)


@levels(2, 5, 10)
def test_rotation_turns_by_the_stated_angle_either_way(intensity, strength):
    pixels = page(200, 400, 0)
    pixels[98:102, 20:380] = 255
    turned = [damaged(pixels, "rotation", intensity, seed)[..., 0] for seed in range(8)]
    assert {round(long_axis(one)[1], 1) for one in turned} == {-strength, strength}


def test_rotation_cuts_nothing_off_and_continues_the_page():
    pixels = page(200, 400)
    pixels[1:-1, 1:-1] = 0
    turned = damaged(pixels, "rotation", "high")
    assert turned.shape == (267, 429, 3)  # 200 cos 10° + 400 sin 10°, and the reverse, rounded up
    assert (255.0 - turned).sum() == pytest.approx((255.0 - pixels).sum(), rel=0.001)


@pytest.mark.parametrize("kind", ALL_KINDS)
@pytest.mark.parametrize("shape", [(1, 1), (1, 1024), (1024, 1), (2, 3), (40, 40)])
def test_tiny_thin_and_blank_pictures_work_and_are_left_as_they_were(kind, shape):
    pixels = page(*shape)
    for intensity in INTENSITIES:
        result = damaged(pixels, kind, intensity)
        assert (result.dtype, result.shape[2]) == (np.uint8, 3)
        assert result.shape[:2] == shape or kind == "rotation"
    assert (pixels == 255).all()


@pytest.mark.parametrize("kind", ALL_KINDS)
def test_a_picture_far_over_the_usual_cap_works(kind):
    pixels = page(600, 6000)
    pixels[200:400, 2000:4000] = 0
    assert not np.array_equal(damaged(pixels, kind, "high"), pixels)


def test_jpeg_keeps_the_picture_in_place_and_loses_more_at_each_intensity():
    pixels = page(90, 130)
    cv2.putText(pixels, "Oak", (10, 60), 0, 1.5, (0, 0, 0), 2, cv2.LINE_AA)
    low, medium, high = (cv2.PSNR(pixels, damaged(pixels, "jpeg", each)) for each in INTENSITIES)
    assert 40 > low > medium > high > 22


@levels(0.3, 0.5, 0.7)
def test_a_shadow_takes_its_share_of_the_light_from_one_side(intensity, strength):
    shaded = damaged(page(200, 300, 200), "shadow", intensity)
    assert (shaded.min(), shaded.max()) == (round(200 * (1 - strength)), 200)
    assert 0.15 < (shaded < 200 * (1 - strength / 2)).mean() < 0.85


@levels(0.1, 0.2, 0.3)
@pytest.mark.parametrize("seed", range(4))
def test_perspective_shortens_one_side(intensity, strength, seed):
    pixels = page(400, 600)
    pixels[1:-1, 1:-1] = 0
    covered = (damaged(pixels, "perspective", intensity, seed) < 128).mean()
    assert covered == pytest.approx(1 - strength / 2, abs=0.01)
