"""Small block maps of plain coloured cubes, for tests."""

import json

from tilewright.engine import create_world
from tilewright.engine.blocks.grid import FILLS

STONE, GRASS, GLASS, LAMP, WALL, MIST, TREE, BENCH, TABLE = range(1, 10)


def _cube(name, r, g, b, a=1, **keys):
    return {"name": name, "cube": True, "faces": ["ALL"], "color": {"r": r, "g": g, "b": b, "a": a}, **keys}


def _size(x, y, z):
    return {"x": x, "y": y, "z": z}


DEFINITIONS = [
    _cube("stone", 0.5, 0.5, 0.5, opaqueSides=["ALL"]),
    _cube("grass", 0, 1, 0, opaqueSides=["ALL"]),
    _cube("glass", 0, 0.5, 1, 0.5, alpha=True, translucency=0.2),
    _cube("lamp", 1, 1, 0, opaqueSides=["ALL"], light=12),
    _cube("wall", 1, 0, 0, faces=["FRONT"], opaqueSides=["FRONT"]),
    _cube("mist", 1, 1, 1, 0.2, alpha=True, collidable=False),
    _cube("tree", 0, 0.4, 0, footprint=_size(3, 4, 3), root=_size(1, 0, 1)),  # rooted in the middle of its floor
    _cube("bench", 0.6, 0.3, 0, footprint=_size(3, 1, 1)),  # rooted at its -x end
    _cube("table", 0.4, 0.2, 0, footprint=_size(2, 1, 2)),  # rooted at its low corner
]


def write_tileset(folder, definitions=DEFINITIONS, name="tiles.json"):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / name).write_text(json.dumps({"version": 1, "tiles": definitions}, indent=1), encoding="utf-8")
    return folder / name


def block_map(folder, size=(16, 8, 16), name="test.map.json", definitions=DEFINITIONS, **options):
    """A new, empty map. `options` go to `create_world`."""
    if not (folder / "tiles.json").exists():
        write_tileset(folder, definitions)
    return create_world(folder / name, tileset="tiles.json", size=size, **options)


def contents(world):
    """Everything in the cells and objects, in a form that compares with ==."""
    layers = {name: world.store.read(name, world.bounds, fill).tobytes() for name, fill in FILLS.items()}
    objects = sorted((obj.name, obj.x, obj.y, obj.z, obj.offset, obj.rotation, obj.tint) for obj in world.objects())
    return world.size, layers, objects
