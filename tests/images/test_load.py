import io

import cv2
import numpy as np
import pytest
from PIL import Image, ImageOps

from diagrade.errors import UserError
from diagrade.images.load import check_image, load_picture, png_bytes
from diagrade.images.picture import Picture
from diagrade.limits import Limits

WHITE, BLACK, RED, BLUE = [255, 255, 255], [0, 0, 0], [255, 0, 0], [0, 0, 255]
NOISE = np.random.default_rng(0).integers(256, size=(64, 96, 3), dtype=np.uint8)
both_readers = pytest.mark.parametrize("read", [load_picture, check_image])


@pytest.fixture
def reload(tmp_path):
    def save_and_load(image, name="image.png", **options):
        image.save(tmp_path / name, **options)
        check_image(tmp_path / name)
        return load_picture(tmp_path / name).pixels.tolist()

    return save_and_load


def row(mode, *values):
    image = Image.new(mode, (len(values), 1))
    image.putdata(values)
    return image


def greys(*shades):
    return [[[shade] * 3 for shade in shades]]


def test_transparency_goes_onto_white(reload):
    rgba = row("RGBA", (0, 0, 0, 0), (255, 0, 0, 255), (0, 0, 0, 128))
    assert reload(rgba) == [[WHITE, RED, [127, 127, 127]]]
    assert reload(row("LA", (0, 0), (40, 255))) == greys(255, 40)
    assert reload(row("RGB", (0, 0, 0), (0, 0, 255)), transparency=(0, 0, 0)) == [[WHITE, BLUE]]


@pytest.mark.parametrize("name", ["image.png", "image.gif"])
def test_a_palette_is_looked_up(reload, name):
    image = row("P", 0, 1, 2)
    image.putpalette(RED + BLUE + BLACK)
    assert reload(image, name) == [[RED, BLUE, BLACK]]
    assert reload(image, name, transparency=2) == [[RED, BLUE, WHITE]]


def test_grey_and_one_bit_images(reload):
    assert reload(row("L", 0, 90, 255)) == greys(0, 90, 255)
    assert reload(row("1", 0, 255)) == greys(0, 255)


@pytest.mark.parametrize("name", ["image.png", "image.tiff", "image.pgm"])
def test_sixteen_bit_grey_is_scaled_not_clipped(reload, name):
    image = Image.fromarray(np.array([[0, 257 * 100, 65535]], np.uint16))
    assert reload(image, name) == greys(0, 100, 255)


def test_sixteen_bit_transparency_and_floats(reload):
    image = Image.fromarray(np.array([[0, 257 * 100]], np.uint16))
    assert reload(image, transparency=0) == greys(255, 100)
    assert reload(row("F", 0.0, 0.4, 1.0), "image.tiff") == greys(0, 102, 255)


def test_sixteen_bit_colour(tmp_path):
    cv2.imwrite(str(tmp_path / "deep.png"), np.array([[[0, 257 * 100, 65535]]], np.uint16))  # BGR
    assert load_picture(tmp_path / "deep.png").pixels.tolist() == [[[255, 100, 0]]]


@pytest.mark.parametrize("name", ["image.jpg", "image.tiff"])
@pytest.mark.parametrize(
    ("inks", "colour"), [((0, 255, 255, 0), RED), ((0, 0, 0, 0), WHITE), ((0, 0, 0, 255), BLACK)]
)
def test_cmyk(reload, name, inks, colour):
    assert reload(Image.new("CMYK", (8, 8), inks), name)[0][0] == pytest.approx(colour, abs=2)


@pytest.mark.parametrize("name", ["image.jpg", "image.png", "image.webp", "image.tiff"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, -1), (8, 1)])
def test_exif_rotation_is_applied(reload, name, orientation, turns):
    stored = np.full((32, 64, 3), 255, np.uint8)
    stored[:16, :16] = 0
    exif = Image.Exif()
    exif[0x0112] = orientation
    seen = np.array(reload(Image.fromarray(stored), name, exif=exif))
    assert np.array_equal(seen > 127, np.rot90(stored, turns) > 127)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_turned_as_pillow_turns_it(reload, tmp_path, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    seen = reload(Image.fromarray(NOISE[:2, :3]), exif=exif)
    assert np.array_equal(seen, ImageOps.exif_transpose(Image.open(tmp_path / "image.png")))


def test_damaged_exif_and_blank_floats_dont_spoil_a_picture(reload):
    assert reload(row("L", 0, 90), "image.webp", lossless=True, exif=b"broken") == greys(0, 90)
    assert reload(row("F", float("nan"), 0.4), "image.tiff") == greys(255, 102)


@both_readers
def test_a_missing_file_or_a_folder_is_named(read, tmp_path):
    for path in (tmp_path / "gone.png", tmp_path):
        with pytest.raises(UserError, match=f"{path.name}: there is no such image"):
            read(path)


@both_readers
@pytest.mark.parametrize("content", [b"", b"<html>Not found</html>", b"\x89PNG\r\n\x1a\n"])
def test_a_file_that_is_no_image_is_named(read, tmp_path, content):
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(UserError, match=r"bad\.png: this image is corrupt.*Replace it"):
        read(tmp_path / "bad.png")


@both_readers
@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "gif", "bmp", "tiff"])
@pytest.mark.parametrize("kept", [0.01, 0.5, 0.9])
def test_a_truncated_file_is_refused(read, tmp_path, suffix, kept):
    path = tmp_path / f"cut.{suffix}"
    Image.fromarray(NOISE).save(path)
    path.write_bytes(path.read_bytes()[: int(kept * path.stat().st_size)])
    with pytest.raises(UserError, match="corrupt"):
        read(path)


@both_readers
def test_a_png_with_a_changed_byte_is_refused(read, tmp_path):
    content = bytearray(png_bytes(Picture.of(NOISE)))
    content[len(content) // 2] ^= 0xFF
    (tmp_path / "bad.png").write_bytes(content)
    with pytest.raises(UserError, match="corrupt"):
        read(tmp_path / "bad.png")


@both_readers
@pytest.mark.parametrize("limit", ["image_megapixels", "image_mb"])
def test_a_limit_is_named_and_can_be_raised(read, tmp_path, limit):
    Image.fromarray(NOISE).save(tmp_path / "big.png")
    pillows_limit = Image.MAX_IMAGE_PIXELS
    with pytest.raises(UserError, match=rf"big\.png is over the limit.*--limits\.{limit}"):
        read(tmp_path / "big.png", Limits(**{limit: 0.006}))
    read(tmp_path / "big.png", Limits(**{limit: 0.02}))
    assert pillows_limit == Image.MAX_IMAGE_PIXELS


def test_png_bytes_lose_nothing():
    assert np.array_equal(Image.open(io.BytesIO(png_bytes(Picture.of(NOISE)))), NOISE)


def test_a_picture_is_known_by_its_pixels_and_shape():
    picture = Picture.of(NOISE)
    assert picture == Picture.of(np.asfortranarray(NOISE), origin="other")
    assert picture != Picture.of(NOISE.reshape(96, 64, 3))
    assert picture != Picture.of(NOISE[::-1])
    with pytest.raises(ValueError, match="read-only"):
        picture.pixels[0, 0] = 0


def test_capping_shrinks_by_averaging_and_never_enlarges():
    stripes = np.zeros((4, 8, 3), np.uint8)
    stripes[:, ::2] = 200
    picture = Picture.of(stripes)
    assert picture.capped(4).pixels.tolist() == greys(100, 100, 100, 100) * 2
    assert picture.capped(4).origin == picture.digest
    assert picture.capped(8) is picture
    assert Picture.of(np.zeros((1, 5000, 3), np.uint8)).capped(100).pixels.shape == (1, 100, 3)
