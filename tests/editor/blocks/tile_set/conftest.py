import json
import time

import pytest
from PIL import Image

from support.driver import drive  # noqa: F401
from tilewright.engine import create_world

CORNERS = [(x, y, z) for x in (-0.5, 0.5) for y in (0, 1) for z in (-0.5, 0.5)]
SIDES = [(1, 2, 4, 3), (5, 7, 8, 6), (1, 5, 6, 2), (3, 4, 8, 7), (2, 6, 8, 4), (1, 3, 7, 5)]


def _write_box(path, width, height, depth):
    path.parent.mkdir(parents=True, exist_ok=True)
    lines = [f"v {x * width} {y * height} {z * depth}" for x, y, z in CORNERS]
    path.write_text("\n".join(lines + [f"f {a} {b} {c} {d}" for a, b, c, d in SIDES]))
    return path


@pytest.fixture
def write_box():
    """Writes an OBJ box that stands on its origin."""
    return _write_box


@pytest.fixture
def level(tmp_path):
    """A floor of "red", with a "post" on it. "blue" is not placed."""
    folder = tmp_path / "map"
    _write_box(folder / "post.obj", 0.5, 0.5, 0.5)
    (folder / "textures").mkdir()
    for colour in ("red", "blue", "green"):
        Image.new("RGB", (4, 4), colour).save(folder / "textures" / f"{colour}.png")
    cubes = [{"name": name, "cube": True, "texture": name, "opaqueSides": ["ALL"]} for name in ("red", "blue")]
    tiles = [*cubes, {"name": "post", "model": "post.obj"}]
    (folder / "tiles.json").write_text(json.dumps({"version": 1, "textureAtlas": "textures", "tiles": tiles}))
    with create_world(folder / "a.map.json", "tiles.json", (8, 6, 8)) as world:
        with world.edit("Build"):
            world.tiles[:, 0, :] = "red"
            world.tiles[2, 1, 2] = "post"
        world.save()
    return folder / "a.map.json"


@pytest.fixture
def editor(level, drive):  # noqa: F811
    """Tall enough for every line of the Tile panel."""
    editor = drive(level, size=(1120, 900))
    editor.app.panels["Tile"].wants_focus = True
    editor.settle()
    return editor


@pytest.fixture
def wait(editor):
    """Runs frames until work in the background has ended."""

    def until(finished):
        deadline = time.monotonic() + 60
        while not finished():
            assert time.monotonic() < deadline, editor.seen.texts
            time.sleep(0.005)
            editor.step()
        editor.settle()

    return until
