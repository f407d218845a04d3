"""The exported files in Godot 4 itself."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from support.exported import export
from tilewright.engine.blocks.demo.hill import GATE, UPPER
from tilewright.engine.blocks.sides import turned
from tilewright.engine.exchange.scenes import GODOT, GODOT_GLB

pytestmark = pytest.mark.skipif(not shutil.which("godot"), reason="needs Godot 4, as the program godot")
METRES, REACH = 2, 12


def godot(folder, *arguments):
    ran = subprocess.run(
        ["godot", "--headless", "--path", folder, *arguments], capture_output=True, text=True, timeout=300
    )
    assert (ran.returncode, ran.stderr) == (0, "")


def rays_from_open_air(world, count):
    random = np.random.default_rng(1)
    starts = random.random((count, 3)) * world.size * (1, 0.5, 1)
    starts = np.array([start for start in starts if not world.collision.box(start - 0.01, start + 0.01)])
    ways = random.normal(size=starts.shape)
    return starts, ways / np.linalg.norm(ways, axis=1, keepdims=True)


def test_godot_finds_the_dungeon_as_it_is(dungeon, tmp_path):
    spawn = GATE[0], UPPER + 1, GATE[1] + 2
    with dungeon.edit("Start"):
        dungeon.markers.add("spawn", spawn, name="Player", rotation=1)
        dungeon.markers.add("spawn", (1, 20, 1), name="Bat")
        dungeon.put_tiles([np.add(spawn, (east, 0, 0)) for east in (1, 2, 3)], "slab")
    folder = export(dungeon, GODOT, tmp_path / "game", metres=METRES)
    export(dungeon, GODOT_GLB, folder / "map.glb", metres=METRES)
    starts, ways = rays_from_open_air(dungeon, 1500)
    (folder / "rays.json").write_text(json.dumps((np.hstack([starts, ways * REACH]) * METRES).tolist()))
    godot(folder, "--import")
    godot(folder, "--fixed-fps", "60", "--script", shutil.copy(Path(__file__).with_name("probe.gd"), folder))
    found = json.loads((folder / "found.json").read_text())

    hits = [dungeon.collision.ray_to_mesh(start, way, REACH) for start, way in zip(starts, ways, strict=True)]
    distances = [hit.distance * METRES if hit else -1 for hit in hits]
    assert 400 < sum(map(bool, hits)) < len(hits)
    assert found["tscn"] == pytest.approx(distances, abs=0.01)
    assert found["glb"] == pytest.approx(distances, abs=0.01)

    assert found["standing"] == pytest.approx(np.add(spawn, (0.5, 0, 0.5)) * METRES, abs=0.01)
    east, up, south = np.subtract(found["walked"], found["standing"])
    assert east > METRES and (up, south) == pytest.approx((METRES / 2, 0), abs=0.01)  # up onto the slabs

    tiles, turns = dungeon.tiles[:, :, :], dungeon.rotations[:, :, :]
    cells, names, lows, highs = zip(*found["drawn"], strict=True)
    cells = np.array(cells, int)
    assert sorted(cells.tolist()) == [
        cell for cell in np.argwhere(tiles).tolist() if dungeon.root_of(cell) == tuple(cell)
    ]
    for cell, name, low, high in zip(map(tuple, cells), names, lows, highs, strict=True):
        piece = dungeon.pieces[tiles[cell]]
        points = (turned(piece.mesh.positions, turns[cell]) + cell + 0.5) * METRES
        assert name.startswith(piece.name)
        assert [*low, *high] == pytest.approx([*points.min(0), *points.max(0)], abs=0.01)
