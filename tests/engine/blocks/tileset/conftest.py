import json

import numpy as np
import pytest
from PIL import Image

from tilewright.engine.blocks.tileset import load_tileset

# Corner k of a box has the high x, y and z where bits 4, 2 and 1 of k are set.
QUADS = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]


class Folder:
    """Writes small tile sets, models and images."""

    def __init__(self, path):
        self.path = path

    def write(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return path

    def boxes(self, name, *boxes, head=""):
        """An OBJ model of (low, high) boxes."""
        lines = [head, "vt 0 0", "vt 0.5 0", "vt 0.5 1", "vt 0 1"]
        for number, box in enumerate(boxes):
            lines += [f"v {box[k >> 2][0]} {box[k >> 1 & 1][1]} {box[k & 1][2]}" for k in range(8)]
            for quad in QUADS:
                lines.append("f " + " ".join(f"{8 * number + k + 1}/{uv}" for uv, k in enumerate(quad, 1)))
        return self.write(name, "\n".join(lines))

    def image(self, name, pixels):
        path = self.write(name, "")
        pixels = np.array(pixels, np.uint8)
        Image.fromarray(pixels if pixels.ndim == 3 else np.tile(pixels, (8, 8, 1))).save(path)
        return path

    def tileset(self, *tiles, **keys):
        return load_tileset(self.write("tiles.json", {"tiles": tiles, **keys}))

    def piece(self, tile, **keys):
        piece = self.tileset({"name": "it", **tile}, **keys).piece("it")
        assert piece.problem is None
        return piece


@pytest.fixture
def folder(tmp_path):
    return Folder(tmp_path)
