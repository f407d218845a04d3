"""Reading image files."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.paths import read_file

if TYPE_CHECKING:
    from PIL.Image import Image as Picture

MOST_PIXELS_A_SIDE = 16_384
# Pillow knows more, but some of those start other programs. TGA has no signature, so it is tried last.
_FORMATS = ("PNG", "JPEG", "BMP", "GIF", "WEBP", "TIFF", "DDS", "TGA")
_MOST_LOSSY_PIXELS_A_BYTE = 1024  # in a WebP, where each block of 16 x 16 takes over two bits


def read_image(source: Path | bytes) -> Array:
    """(height, width, 4) uint8 RGBA, top row first."""
    if isinstance(source, Path):
        return decode_image(read_file(source), str(source))
    return decode_image(source, "The image")


def decode_image(data: bytes, name: str) -> Array:
    """As `read_image`, with the name that errors give."""
    from PIL import Image

    with opened_image(data, name) as image:
        if image.mode.startswith("I"):
            # Pillow clips 16-bit grey instead of scaling it.
            return np.array(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)).convert("RGBA"))
        return np.array(image.convert("RGBA"))


@contextmanager
def opened_image(data: bytes, name: str) -> Iterator["Picture"]:
    """Pillow decodes late, so what goes wrong inside the block is put down to the file."""
    from PIL import Image

    # Pillow's own limit is lower than ours, and would refuse sizes that we promise to read.
    Image.MAX_IMAGE_PIXELS = None
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            if max(image.size) > MOST_PIXELS_A_SIDE:
                raise TilewrightError(
                    f"{name} is {image.width:,} x {image.height:,} pixels, "
                    f"over the limit of {MOST_PIXELS_A_SIDE:,} a side. Scale it down."
                )
            if data[8:16] == b"WEBPVP8 " and image.width * image.height > len(data) * _MOST_LOSSY_PIXELS_A_BYTE:
                raise EOFError  # libwebp would fill all that memory first
            yield image
    except TilewrightError:
        raise
    except MemoryError as error:
        raise TilewrightError(f"{name} does not fit in memory. Scale it down.") from error
    except Exception as error:  # Pillow's decoders raise a dozen unrelated types.
        raise TilewrightError(f"{name} is damaged or not a known kind of image. Save it again as PNG.") from error
