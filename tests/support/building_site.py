"""A small block map in the window, with pieces of plain shapes."""

import json
from itertools import product

import numpy as np

from tilewright.editor.blocks.hand import Hand
from tilewright.engine import create_world

# Boxes around the centre of a cell.
MODELS = {
    "floor": ((-0.5, -0.5, -0.5), (0.5, -0.45, 0.5)),
    "wall": ((-0.5, -0.5, -0.1), (0.5, 0.5, 0.1)),
    "door": ((-0.5, -0.5, -0.09), (0.5, 0.5, 0.09)),
    "torch": ((-0.1, -0.2, 0), (0.1, 0.2, 0.2)),
    "pot": ((-0.2, -0.5, -0.2), (0.2, -0.1, 0.2)),
    "tree": ((-1.5, -0.5, -1.5), (1.5, 1.5, 1.5)),
}
SIDES = ("1 2 4 3", "5 7 8 6", "1 5 6 2", "3 4 8 7", "1 3 7 5", "2 6 8 4")


def new_site(folder, size=(12, 6, 12), cubes=("stone", "wood")):
    folder.mkdir(exist_ok=True)
    tiles = [{"name": name, "cube": True, "opaqueSides": ["ALL"]} for name in cubes]
    for name, corners in MODELS.items():
        points = [f"v {x} {y + 0.5} {z}" for x, y, z in product(*zip(*corners, strict=True))]
        (folder / f"{name}.obj").write_text("\n".join([*points, *(f"f {side}" for side in SIDES)]))
        tiles.append({"name": name, "model": f"{name}.obj", "kit": "plain", "footprint": "auto"})
    (folder / "tiles.json").write_text(json.dumps({"kits": {"plain": {"cellSize": 1}}, "tiles": tiles}))
    return create_world(folder / "site.map.json", "tiles.json", size)


class Site:
    """A driver that takes points of the map, and looks north and down at its middle."""

    def __init__(self, editor):
        self.editor = editor
        self.look()

    def __getattr__(self, name):
        return getattr(self.editor, name)

    def look(self, eye=(6, 15, 17), at=(6, 0, 6)):
        self.document.camera.eye = eye
        self.document.camera.look_at(at)
        self.settle()

    def hold(self, name, tool="4"):
        self.document.state(Hand).number = self.world.pieces.number_of(name)
        self.keys(tool)

    def put(self, name, *cells, **look):
        with self.world.edit("Given"):
            self.world.put_tiles(np.vstack(cells), name, **look)
        self.settle()

    def hover(self, point):
        self.move(self.project(point))

    def tap(self, point):
        self.click(self.project(point))

    def sweep(self, *points):
        self.drag(*map(self.project, points))

    def cells(self, name):
        return listed(np.argwhere(self.world.tiles[:, :, :] == self.world.pieces.number_of(name)))

    def spots(self, name):
        """Where the origins of these objects are."""
        found = self.world.objects(name=name)
        return listed([np.add((each.x, each.y, each.z), np.add(each.offset, 0.5)).round(3) for each in found])

    @property
    def ghost(self):
        return listed(self.world.cells_of(self.tool.plan.ghost))


def listed(cells):
    return sorted(map(tuple, np.asarray(cells).tolist()))
