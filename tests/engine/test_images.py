import struct
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, WebPImagePlugin

from support.model_files import PIXELS, png
from support.tilemap_data import facts, sample
from tilewright.engine import TilewrightError
from tilewright.engine.images import read_image


@pytest.mark.parametrize(
    ("kind", "channels"), [("PNG", 4), ("TGA", 4), ("TIFF", 4), ("DDS", 4), ("BMP", 3), ("GIF", 3)]
)
def test_every_kind_reads_as_rgba_with_the_top_row_first(kind, channels):
    file = BytesIO()
    Image.fromarray(PIXELS[..., :channels]).save(file, kind)
    expected = PIXELS if channels == 4 else np.maximum(PIXELS, (0, 0, 0, 255))
    assert read_image(file.getvalue()).tolist() == expected.tolist()


def test_deep_grey_is_scaled():
    assert read_image(png(np.array([[0, 0x8080, 0xFFFF]], np.uint16)))[0, :, 0].tolist() == [0, 128, 255]


def test_the_size_limit_is_read_from_the_header():
    assert read_image(png(np.zeros((1, 16_384), np.uint8))).shape == (1, 16_384, 4)
    data = png()
    header = b"IHDR" + struct.pack(">II", 16_385, 16_000) + data[24:29]
    with pytest.raises(TilewrightError, match="16,385 x 16,000 pixels, over the limit of 16,384"):
        read_image(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_a_webp_too_short_for_its_size_is_refused_undecoded(monkeypatch):
    Image.new("RGB", (1024, 1024), "grey").save(file := BytesIO(), "WEBP", quality=0)
    data = file.getvalue()
    assert read_image(data).shape == (1024, 1024, 4)
    monkeypatch.setattr(WebPImagePlugin.WebPImageFile, "load", lambda _: pytest.fail("It was decoded"))
    with pytest.raises(TilewrightError, match="damaged"):
        read_image(data[:26] + struct.pack("<HH", 16_000, 16_000) + data[30:])


@pytest.mark.parametrize("length", [0, 5, 20, 45])
def test_a_file_cut_short_is_named(tmp_path, length):
    (tmp_path / "wall.png").write_bytes(png()[:length])
    with pytest.raises(TilewrightError, match=r"wall\.png is damaged"):
        read_image(tmp_path / "wall.png")


@pytest.mark.parametrize("folder", ["obj", "fbx", "g3d", "author-tiles3", "kenney-voxel-atlas"])
def test_real_images(folder):
    sizes = {name: fact["image_size"] for name, fact in facts(folder).items() if "image_size" in fact}
    assert sizes
    for name, (width, height) in sizes.items():
        assert read_image(sample(f"{folder}/{name}")).shape == (height, width, 4)
