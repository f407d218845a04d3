"""Writes the block map that the figures in docs/performance.md are measured on.

python benchmarks/hills_and_caves.py FOLDER [TIMES]    TIMES multiplies the cells and the lamps
"""

import json
import math
import sys
from pathlib import Path

import numpy as np
from PIL import Image

from tilewright.engine import create_world
from tilewright.engine.blocks.demo.landscape import hills_and_caves

SIDE, HEIGHT, LAMPS = 256, 64, 2000
COLOURS = {"grass": (96, 160, 70), "earth": (130, 96, 64), "stone": (130, 130, 136), "lamp": (255, 224, 140)}


def write_map(folder: Path, times: int = 1) -> Path:
    folder.mkdir(parents=True)
    grain = np.random.default_rng(1).uniform(0.8, 1, (len(COLOURS), 16, 16, 1))
    atlas = grain * np.array(list(COLOURS.values()))[:, None, None]
    Image.fromarray(np.hstack(atlas).astype(np.uint8)).save(folder / "atlas.png")
    grid = {"autogrid": True, "tileWidth": 16, "tileHeight": 16, "numTilesX": len(COLOURS), "numTilesY": 1}
    (folder / "atlas.json").write_text(json.dumps({"texture": "atlas.png", "tiles": [grid]}))
    tiles = [
        {"name": name, "cube": True, "texture": place, "opaqueSides": ["ALL"], "light": 14 * (name == "lamp")}
        for place, name in enumerate(COLOURS)
    ]
    (folder / "tiles.json").write_text(json.dumps({"textureAtlas": "atlas.json", "tiles": tiles}))
    side = round(SIDE * math.sqrt(times))
    with create_world(folder / "hills.map.json", folder / "tiles.json", (side, HEIGHT, side)) as world:
        with world.edit("Hills and caves"):
            world.tiles[:, :, :] = hills_and_caves(world.size, LAMPS * times, seed=1)
        world.save()
        return world.path


if __name__ == "__main__":
    print(write_map(Path(sys.argv[1]), *map(int, sys.argv[2:])))
