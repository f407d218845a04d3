"""Where objects stand, which meshes they show, and which of them keep their slot."""

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array, grid_cells
from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.formats.objects import ObjectDefinition
from tilewright.engine.osrs.grid import TILE
from tilewright.engine.osrs.scene.meshes.library import Library, MeshRequest
from tilewright.engine.osrs.scene.meshes.mesh import Mesh
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.world.box import Box

USUAL_THICKNESS = ObjectDefinition().wall_thickness
SLOTS = np.array(shapes.SLOTS)
NO_MESH = -1
LIVE_SHADOW, DARKEST_SHADOW = 15, 30
NEIGHBOURHOOD = 3  # tiles around a footprint whose objects can change its light or its ground's
STRAIGHT = ((1, 0), (0, -1), (-1, 0), (0, 1))
DIAGONAL = ((1, -1), (-1, -1), (-1, 1), (1, 1))

# All that follows from an object's id, shape and rotation.
RECIPE = np.dtype(
    [
        ("width", "i4"),  # in tiles, as it is turned
        ("length", "i4"),
        ("first", "i4"),  # its meshes, or NO_MESH
        ("second", "i4"),
        ("takes_slot", "i4"),
        ("shadow", "i4"),  # how dark
        ("shares", "i4"),  # its light, with its neighbours
        ("thickness", "i4"),  # of a wall
        ("random_start", "i4"),  # of its animation
    ]
)


class Placements(Struct):
    """Objects in the order in which they are built. Positions are in model units, with up positive."""

    rows: Array
    recipes: Array  # `first` and `second` index `meshes`
    meshes: list[Mesh]
    kept: Array  # false for those that another pushed out of the scene, and those without a model
    centres: Array  # (2, n): the middle of the footprint
    positions: Array  # (2, n): where the model is drawn
    heights: Array
    offsets: Array  # (2, n): moves a decoration's first model off its wall

    @property
    def spans(self) -> tuple[Array, Array]:
        return _covered(self.rows, self.recipes)


class Models(Struct):
    """The models that are drawn: one for each kept object, and two for an L-wall or a two-sided decoration."""

    placement: Array
    mesh: Array
    second: Array

    @classmethod
    def of(cls, placements: Placements) -> "Models":
        meshes = np.stack([placements.recipes["first"], placements.recipes["second"]], 1)
        placement, second = np.nonzero((meshes != NO_MESH) & placements.kept[:, None])
        return cls(placement, meshes[placement, second], second)

    def take(self, chosen: Array) -> "Models":
        return Models(self.placement[chosen], self.mesh[chosen], self.second[chosen])


def relevant(rows: Array, box: Box, library: Library) -> Array:
    """The objects in a box, and those near enough to change how it looks."""
    definitions, inverse = library.definitions.placed_in(rows)
    size = np.array([max(definition.width, definition.length) for definition in definitions], np.int32)[inverse]
    (_, west, south), (_, east, north) = box
    x, y = rows["x"].astype(np.int32), rows["y"].astype(np.int32)
    own = (x >= west) & (x < east) & (y >= south) & (y < north)
    east, north = (x + size)[own].max(initial=east), (y + size)[own].max(initial=north)
    near_x = (x + size > west - NEIGHBOURHOOD) & (x < east + NEIGHBOURHOOD)
    return rows.compress(near_x & (y + size > south - NEIGHBOURHOOD) & (y < north + NEIGHBOURHOOD))


def place(rows: Array, window: Window, library: Library) -> Placements:
    recipes, meshes = _recipes(rows, library)
    plane, x, y = rows["plane"], rows["x"].astype(np.int32), rows["y"].astype(np.int32)
    width, length = recipes["width"], recipes["length"]
    centres = np.array([TILE * x + 64 * width, TILE * y + 64 * length])
    across, along = _covered(rows, recipes)
    positions = np.array([TILE * x + 64 * across, TILE * y + 64 * along])
    corners = [window.corner(plane, x + (width + i >> 1), y + (length + j >> 1)) for i in (0, 1) for j in (0, 1)]
    kept = keep_slots(rows, recipes, window)
    offsets = _decoration_offsets(rows, recipes, window)
    return Placements(rows, recipes, meshes, kept, centres, positions, np.sum(corners, 0) >> 2, offsets)


def _covered(rows: Array, recipes: Array) -> tuple[Array, Array]:
    """The tiles that each object covers in the scene: only ordinary scenery can cover more than one."""
    large = (rows["shape"] == shapes.SCENERY) | (rows["shape"] == shapes.DIAGONAL_SCENERY)
    return np.where(large, recipes["width"], 1), np.where(large, recipes["length"], 1)


def _turns(shape: int, rotation: int) -> tuple[int, ...]:
    opposite = (rotation + 2) % 4 + 4
    match shape:
        case shapes.L_WALL:
            return rotation + 4, (rotation + 1) % 4
        case shapes.DIAGONAL_DECORATION:
            return (rotation + 4,)
        case shapes.FAR_DECORATION:
            return (opposite,)
        case shapes.DOUBLE_DECORATION:
            return rotation + 4, opposite
    return (rotation,)


def _recipes(rows: Array, library: Library) -> tuple[Array, list[Mesh]]:
    codes = rows["id"].astype(np.int64) << 8 | rows["shape"].astype(np.int64) << 2 | rows["rotation"]
    codes, inverse = np.unique(codes, return_inverse=True)
    kinds = [(code, library.definitions.shown_id(code >> 8)) for code in codes.tolist()]
    library.forget_edited()
    _add_recipes([kind for kind in kinds if kind not in library.recipes], library)
    found = [library.recipes[kind] for kind in kinds]
    table = np.array([row for row, _, _ in found], RECIPE)
    numbers: dict[Mesh, int] = {}
    places = [numbers.setdefault(mesh, len(numbers)) if mesh else NO_MESH for _, *pair in found for mesh in pair]
    table["first"], table["second"] = places[::2], places[1::2]
    return table.take(inverse), list(numbers)


def _add_recipes(kinds: list[tuple[int, int]], library: Library) -> None:
    wanted = []
    for code, shown in kinds:
        definition, shape, rotation = library.definitions.placed(code >> 8), code >> 2 & 63, code & 3
        turns = _turns(shape, rotation) if shown >= 0 else ()
        requests = [MeshRequest(shown, shapes.model_shape(shape), turn, definition.sequence) for turn in turns]
        wanted.append((definition, shape, rotation, requests))
    library.load([request for *_, requests in wanted for request in requests])

    for kind, (definition, shape, rotation, requests) in zip(kinds, wanted, strict=True):
        meshes = [mesh for request in requests if (mesh := library.meshes[request])]
        if library.marker in meshes:
            meshes = [library.marker]
        live = definition.sequence >= 0 or bool(definition.states)
        real = bool(meshes) and meshes[0] is not library.marker
        if not definition.casts_shadow:
            shadow = 0
        elif live or definition.shares_light or shapes.SLOTS[shape] != shapes.SCENERY_SLOT:
            shadow = LIVE_SHADOW
        else:
            shadow = min(DARKEST_SHADOW, meshes[0].radius // 4) if real else 0
        size = (definition.length, definition.width) if rotation & 1 else (definition.width, definition.length)
        shares = real and definition.shares_light and not live and shapes.SLOTS[shape] != shapes.DECORATION_SLOT
        takes_slot, thickness = live or bool(meshes), definition.wall_thickness
        row = *size, NO_MESH, NO_MESH, takes_slot, shadow, shares, thickness, definition.random_start
        library.recipes[kind] = row, meshes[0] if meshes else None, meshes[1] if len(meshes) > 1 else None


def keep_slots(rows: Array, recipes: Array, window: Window) -> Array:
    """Which objects stay in the scene. Of the recipes, only the sizes and `takes_slot` matter."""
    slots, present = SLOTS[rows["shape"]], recipes["takes_slot"] > 0
    kept = present & (slots == shapes.SCENERY_SLOT)

    scenery = np.flatnonzero(kept)
    across, along = _covered(rows, recipes)
    owner, east, north = grid_cells(across[scenery], along[scenery])
    owner = scenery[owner]
    cells = window.index(rows["plane"][owner], rows["x"][owner] + east, rows["y"][owner] + north)
    crowded = np.bincount(cells)[cells] > shapes.MOST_SCENERY_ON_A_TILE
    owner, cells = owner[crowded], cells[crowded]
    if len(cells):
        standing = np.zeros(cells.max() + 1, int)
        for number in dict.fromkeys(owner.tolist()):
            covered = cells[owner == number]
            kept[number] = standing[covered].max() < shapes.MOST_SCENERY_ON_A_TILE
            standing[covered] += kept[number]

    last_first = np.flatnonzero(present & (slots != shapes.SCENERY_SLOT))[::-1]
    _, winners = np.unique((window.cell(rows) * 4 + slots)[last_first], return_index=True)
    kept[last_first[winners]] = True
    return kept


def _decoration_offsets(rows: Array, recipes: Array, window: Window) -> Array:
    """A decoration moves by the thickness of the wall built before it, and is scaled by those built after."""
    offsets = np.zeros((2, len(rows)), np.int32)
    shape, cells = rows["shape"], window.cell(rows)
    moved = np.isin(shape, (shapes.OFFSET_DECORATION, shapes.DIAGONAL_DECORATION, shapes.DOUBLE_DECORATION))
    walls = (shape <= shapes.SQUARE_POST) | (shape == shapes.DIAGONAL_WALL)
    chosen = np.flatnonzero(moved | (walls & np.isin(cells, cells[moved], kind="table")))
    thicknesses: dict[int, int] = {}
    decorations: dict[int, int] = {}
    columns = (
        chosen,
        cells[chosen],
        shape[chosen],
        rows["rotation"][chosen],
        recipes[["thickness", "takes_slot"]][chosen],
    )
    for number, cell, kind, rotation, (thickness, takes_slot) in zip(*(c.tolist() for c in columns), strict=True):
        if shapes.SLOTS[kind] == shapes.DECORATION_SLOT:
            wall = thicknesses.get(cell, USUAL_THICKNESS)
            distance, (x, z) = (
                (wall, STRAIGHT[rotation]) if kind == shapes.OFFSET_DECORATION else (wall // 2, DIAGONAL[rotation])
            )
            offsets[:, number] = distance * x, distance * z
            if takes_slot:
                decorations[cell] = number
            continue
        if takes_slot and kind != shapes.DIAGONAL_WALL:
            thicknesses[cell] = thickness
        if cell in decorations and kind in (shapes.STRAIGHT_WALL, shapes.L_WALL, shapes.DIAGONAL_WALL):
            offsets[:, decorations[cell]] = offsets[:, decorations[cell]] * thickness / USUAL_THICKNESS
    return offsets
