"""One plane as a place to scatter objects on."""

from collections.abc import Collection

import numpy as np

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import BLOCKED, BRIDGE, REGION_SHAPE, TILE, UNDER_ROOF, region_id
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.osrs.scene.collision import blocking, traits_of
from tilewright.engine.osrs.shapes import DIAGONAL_SCENERY, GROUND_DECORATION, SCENERY, shapes_of
from tilewright.engine.osrs.tools.sculpt import OVERLAID, PlaneRelief
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.scatter import WIDEST, Land, Plot, Recipe, weights_of
from tilewright.engine.world.tools.scatter_pattern import Size

KINDS_OF_TREE = 6
NOT_FOR_A_WOOD = ("stump", "dead", "fallen", "roots")


class PlanePlot(Plot):
    def __init__(self, world: OsrsWorld, plane: int) -> None:
        self._world, self._plane, self.relief = world, plane, PlaneRelief(world.store, plane)

    def footprint(self, thing: int) -> Size:
        definition = self._world.definitions.objects[thing] if thing >= 0 else None
        if definition is None:
            raise TilewrightError(f"{self._world.path} has no object {thing}. Use an id from the object browser.")
        if self._shape_of(thing) is None:
            raise TilewrightError(
                f"Object {thing} is a wall, a roof or has no model, so it cannot be scattered. "
                "Choose scenery or a ground decoration."
            )
        return max(definition.width, 1), max(definition.length, 1)

    def land(self, sheet: Box, recipe: Recipe) -> Land:
        world, box = self._world, sheet.moved((self._plane, 0, 0))
        heights, present, _ = self.relief.survey(sheet.grown((0, 1, 1)))
        heights = np.where(present, heights, np.nan)[1:, 1:] / TILE
        east, north = np.abs(np.diff(heights, axis=0)), np.abs(np.diff(heights, axis=1))
        rises = np.hypot(
            *(np.nan_to_num(np.fmax(*pair)) for pair in ((east[:, 1:], east[:, :-1]), (north[1:], north[:-1])))
        )
        flags = world.store.read("flags", box.union(sheet.moved((1, 0, 0))).union(sheet), np.int32(0))
        floors = self.relief.floors(sheet)
        fit = (floors >= 0) & (flags[self._plane] & BLOCKED == 0) & (np.degrees(np.arctan(rises)) <= recipe.steepest)
        if not recipe.on_roads:
            fit &= (floors < OVERLAID) & (flags[self._plane] & UNDER_ROOF == 0)
        if self._plane == 0:
            fit &= flags[1] & BRIDGE == 0
        for key, _, within in sheet.parts(REGION_SHAPE):
            if world.store.chunk(key) and world.read_regions[region_id(key)].problem:
                fit[within[1:]] = False
        rows = world.rows_in(Box(box.grown((0, WIDEST // 2, WIDEST // 2)).low, box.high))
        traits = traits_of(rows, world.definitions)
        owner, x, y = grid_cells(*(traits[side].clip(1, WIDEST) for side in ("width", "length")))
        cells = np.stack([0 * x, x + rows["x"][owner], y + rows["y"][owner]], 1)
        inside, taken = sheet.holds_each(cells), np.zeros(fit.shape, bool)
        # Real maps are strewn with tufts and pebbles, which would leave no room for a tree.
        solid, flat = blocking(rows, traits), rows["shape"] == GROUND_DECORATION
        apart = ~flat & (solid | np.isin(rows["id"], list(recipe.weights)))
        fit[*(cells[inside & (solid | ~flat)[owner]] - sheet.low).T[1:]] = False
        taken[*(cells[inside & apart[owner]] - sheet.low).T[1:]] = True
        return Land(fit, taken)

    def rows_for(self, spots: Array, recipe: Recipe) -> Array:
        rows = np.zeros(len(spots), OBJECT)
        rows["id"], rows["x"], rows["y"], rows["rotation"] = spots["id"], spots["x"], spots["y"], spots["turns"]
        rows["plane"] = self._plane
        for thing in recipe.weights:
            rows["shape"][rows["id"] == thing] = self._shape_of(thing)
        if not (flat := rows["shape"] == GROUND_DECORATION).any():
            return rows
        # A tile shows one ground decoration only.
        there = self._world.rows_in(Box.around(self._world.cells_of(rows)))
        there = there[there["shape"] == GROUND_DECORATION]
        return rows[~(flat & np.isin(*(each["x"].astype(np.intp) << 16 | each["y"] for each in (rows, there))))]

    def standing(self, tiles: Area, things: Collection[int] | None) -> Array:
        box = tiles.box.moved((self._plane, 0, 0))
        rows = self._world.rows_in(Box(box.grown((0, WIDEST // 2, WIDEST // 2)).low, box.high))
        rows = rows[np.isin(rows["shape"], (SCENERY, DIAGONAL_SCENERY, GROUND_DECORATION))]
        if things is not None:
            rows = rows[np.isin(rows["id"], list(things))]
        traits = traits_of(rows, self._world.definitions)
        x, y = rows["x"] + traits["width"] // 2, rows["y"] + traits["length"] // 2
        return rows[tiles.holds_each(np.stack([0 * x, x, y], 1))]

    def put(self, rows: Array) -> None:
        if len(rows):
            rows["handle"] = self._world.store.new_handles(len(rows))
            self._world.put_rows(rows)

    def remove(self, rows: Array) -> None:
        self._world.remove_rows(rows["handle"])

    def plants(self, sheet: Box) -> dict[int, float]:
        ids = self.standing(Area.of_box(sheet), None)["id"]
        trees = ids[np.isin(ids, list(filter(self._is_tree, np.unique(ids).tolist())))]
        if len(trees):
            return weights_of(trees, KINDS_OF_TREE)
        known = filter(self._is_tree, sorted(self._world.definitions.objects.files))
        return {thing: 5 for thing, _ in zip(known, range(KINDS_OF_TREE // 2), strict=False)}

    def obstacle(self, sheet: Box) -> str:
        for key in sheet.chunk_keys(REGION_SHAPE):
            if not self._world.store.exists(key):
                return f"Stops at region {region_id(key)}, which does not exist."
            if (region := self._world.read_regions.get(region_id(key))) and region.problem:
                return region.problem
        return ""

    def _is_tree(self, thing: int) -> bool:
        definition = self._world.definitions.objects[thing]
        if definition is None or any(word in definition.name.casefold() for word in NOT_FOR_A_WOOD):
            return False
        choppable = any(action.casefold().startswith("chop") for action in definition.actions)
        return choppable and self._shape_of(thing) == SCENERY

    def _shape_of(self, thing: int) -> int | None:
        look = self._world.definitions.shown(thing)
        return next((shape for shape in (SCENERY, GROUND_DECORATION) if look and shape in shapes_of(look)), None)
