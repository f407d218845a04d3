"""Five rooms, each a prefab that is placed more than once, under a hill."""

from pathlib import Path

from tilewright.engine.blocks.demo.hill import GATE, LOWER, NORTH_WALL, SIZE, UPPER, WEST_WALL, plant, raise_hill
from tilewright.engine.blocks.demo.rooms import HEIGHT, MIDDLE, ROOMS, SIDE, WEST, furnish
from tilewright.engine.blocks.demo.starter import write_starter_tileset
from tilewright.engine.blocks.files import MAP_SUFFIX, PREFAB_SUFFIX
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.tileset import load_tileset
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.files import new_folder

# Floor, column from the west, row from the north, room and turns. An open side meets a neighbour or the map's edge.
_PLACEMENTS = (
    (LOWER, 0, 0, "forge", 3),
    (LOWER, 1, 0, "vault", 0),
    (LOWER, 2, 0, "cistern", 1),
    (LOWER, 3, 0, "library", 1),
    (LOWER, 0, 1, "library", 0),
    (LOWER, 1, 1, "cistern", 0),
    (LOWER, 2, 1, "hall", 0),
    (LOWER, 3, 1, "forge", 0),
    (LOWER, 4, 1, "vault", 0),
    (UPPER, 3, 0, "hall", 0),
    (UPPER, 4, 1, "library", 0),
)


def write_demo(folder: Path) -> None:
    """Writes the map, its rooms and its tile set into an absent or empty folder: all of it, or nothing."""
    with new_folder(folder, "the demo dungeon") as draft:
        _write(draft)


def _write(folder: Path) -> None:
    pieces = Pieces(load_tileset(write_starter_tileset(folder)))
    files = {name: folder / "prefabs" / f"{name}{PREFAB_SUFFIX}" for name in ROOMS}
    for name, room in ROOMS.items():
        with BlockWorld(files[name], pieces, (SIDE, HEIGHT, SIDE)) as world:
            with world.store.filling():
                furnish(world, room)
            world.save()
    with BlockWorld(folder / f"Dungeon{MAP_SUFFIX}", pieces, SIZE) as world:
        with world.store.filling():
            raise_hill(world)
            for floor, column, row, name, turns in _PLACEMENTS:
                world.link(files[name], (WEST_WALL + column * SIDE, floor, NORTH_WALL + row * SIDE), turns)
            _build_stairs(world, WEST_WALL + 4 * SIDE, NORTH_WALL + MIDDLE)
            _build_skylight(world, WEST_WALL + 2 * SIDE + MIDDLE, NORTH_WALL + SIDE + MIDDLE)
            _build_gate(world, *GATE)
            plant(world)
        world.save()


def _build_stairs(world: BlockWorld, x: int, z: int) -> None:
    """They go down to the east from the upper hall's door, and a gallery leads from there to the library."""
    world.tiles[x : x + SIDE, LOWER : UPPER + 4, z - 1 : z + MIDDLE + 1] = "stone bricks"
    world.tiles[x : x + SIDE, LOWER + 1 : UPPER + 4, z + 1 : z + MIDDLE + 1] = 0
    for step in range(UPPER - LOWER):
        world.tiles[x + step, UPPER - step : UPPER + 4, z] = 0
        world.put_tiles([(x + step, UPPER - step, z)], "stairs", WEST)
    world.tiles[x, UPPER, z + 1 : z + MIDDLE] = world.tiles[x : x + MIDDLE + 1, UPPER, z + MIDDLE] = "planks"
    for step in (1, 4, 7):
        world.place("torch", x + step, UPPER + 3 - step, z)


def _build_skylight(world: BlockWorld, x: int, z: int) -> None:
    world.tiles[x - 2 : x + 3, LOWER + HEIGHT : UPPER + 1, z - 2 : z + 3] = "mossy bricks"
    world.tiles[x - 1 : x + 2, LOWER + HEIGHT : UPPER, z - 1 : z + 2] = 0
    world.tiles[x - 1 : x + 2, UPPER, z - 1 : z + 2] = "glass"


def _build_gate(world: BlockWorld, x: int, z: int) -> None:
    ground, top = UPPER + 1, UPPER + HEIGHT
    world.tiles[x - 4 : x + 5, ground : top + 1, z] = "stone bricks"
    world.tiles[x - 4 : x + 5 : 2, top + 1, z] = "stone bricks"
    world.tiles[x - 1 : x + 2, ground : ground + 3, z] = world.tiles[x, ground + 3, z] = 0
    for step, colour in enumerate(("red", "amber", "red"), -1):
        world.tiles[x + step, ground + 5, z] = f"{colour} glass"
    for side in (-1, 1):
        world.place("torch", x + 2 * side, ground + 2, z + 1)
        world.place("banner", x + 3 * side, ground + 4, z + 1)
        world.put_tiles([(x + 2 * side, ground, z + 4)], "brazier")
        world.put_tiles([(x + 2 * side, ground, z + step) for step in (6, 7, 8)], "fence", 1)
