"""Five rooms, each a prefab that is placed more than once, under a hill."""

from pathlib import Path

from tilewright.engine.blocks.demo.hill import FLOOR, GATE, LEVELS, NORTH_WALL, SIZE, WEST_WALL, plant, raise_hill
from tilewright.engine.blocks.demo.rooms import HEIGHT, MIDDLE, ROOMS, SIDE, furnish
from tilewright.engine.blocks.demo.starter import write_starter_tileset
from tilewright.engine.blocks.files import MAP_SUFFIX, PREFAB_SUFFIX
from tilewright.engine.blocks.pieces import Pieces
from tilewright.engine.blocks.tileset import load_tileset
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import building_folder

# North at the top, with the turns of each. A room's open side meets a neighbour's wall, or the map's edge.
_PLAN = (
    (("vault", 3), ("library", 3), ("cistern", 0), ("forge", 1)),
    (("hall", 0), ("vault", 1), ("hall", 0), ("library", 1)),
    (None, ("cistern", 0), ("hall", 0), ("forge", 0)),
)


def write_demo(folder: Path) -> None:
    """Writes the map, its rooms and its tile set into an absent or empty folder: all of it, or nothing."""
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise TilewrightError(f"{folder} is in use. Choose a new or empty folder.")
        with building_folder(folder) as draft:
            _write(draft)
    except OSError as error:
        raise TilewrightError(
            f"Cannot write the demo dungeon to {folder}: {error.strerror or error}. "
            "Choose a writable folder with free space."
        ) from error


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
            for row, placements in enumerate(_PLAN):
                for column, placement in enumerate(placements):
                    if placement:
                        (name, turns), x, z = placement, WEST_WALL + column * SIDE, NORTH_WALL + row * SIDE
                        world.link(files[name], (x, FLOOR, z), turns)
                        if ROOMS[name].skylight:
                            _sink_shaft(world, x + MIDDLE, z + MIDDLE)
            _build_gate(world, *GATE)
            plant(world)
        world.save()


def _sink_shaft(world: BlockWorld, x: int, z: int) -> None:
    """From a glass roof on the hill down to a room's skylight."""
    bottom, top = FLOOR + HEIGHT, int(LEVELS[x - 2 : x + 3, z - 2 : z + 3].max()) + 1
    world.tiles[x - 2 : x + 3, bottom:top, z - 2 : z + 3] = "mossy bricks"
    world.tiles[x - 2 : x + 3, top, z - 2 : z + 3] = "slab"
    world.tiles[x - 1 : x + 2, bottom:top, z - 1 : z + 2] = 0
    world.tiles[x - 1 : x + 2, top, z - 1 : z + 2] = "glass"


def _build_gate(world: BlockWorld, x: int, z: int) -> None:
    ground, top = FLOOR + 1, FLOOR + HEIGHT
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
