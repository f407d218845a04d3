"""Shaping the ground of either kind of world, for scripts. Each function works inside `world.edit`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict, Unpack, cast

from tilewright.engine.arguments import checked_number, checked_pair, whole_number
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES
from tilewright.engine.osrs.tools.sculpt import PlaneRelief
from tilewright.engine.world.area import Area
from tilewright.engine.world.box import Box
from tilewright.engine.world.tools.brush import Brush, Mode
from tilewright.engine.world.tools.heightmap import exporting, laying, read_heightmap
from tilewright.engine.world.tools.relief import Mask, Relief, sheet_of
from tilewright.engine.world.tools.shaping import Shaped, Shaping, over_area, ramp_between
from tilewright.engine.world.world import World

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld

Tiles = Sequence[int] | Area
FARTHEST_TILE = 1 << 15


class Options(TypedDict, total=False):
    plane: int  # OSRS
    tile: int | str  # block maps: what raising adds. Without it, each column grows by its top tile
    floor_like: Sequence[int]  # only on the floor that this tile has
    slope: tuple[float, float]  # only on slopes from and to these degrees


def set_height(world: World, box: Tiles, height: float, **options: Unpack[Options]) -> Shaped:
    """Levels tiles, with all their corners."""
    return _shape(world, box, Brush(Mode.SET, height=checked_number("A height", height)), options)


def raise_ground(world: World, box: Tiles, by: float, **options: Unpack[Options]) -> Shaped:
    return _shape(world, box, Brush(Mode.RAISE, amount=checked_number("A rise", by)), options)


def smooth_ground(world: World, box: Tiles, **options: Unpack[Options]) -> Shaped:
    """Makes each height the mean of itself and its eight neighbours."""
    return _shape(world, box, Brush(Mode.SMOOTH), options)


def terrace(world: World, box: Tiles, step: float, **options: Unpack[Options]) -> Shaped:
    """Takes each height to the nearest multiple of `step`."""
    return _shape(world, box, Brush(Mode.TERRACE, amount=checked_number("A step", step, 1)), options)


def add_noise(
    world: World, box: Tiles, amount: float, scale: float = 6, seed: int = 0, **options: Unpack[Options]
) -> Shaped:
    """Adds bumps of up to `amount` either way, about `scale` tiles apart."""
    amount, scale = checked_number("An amount", amount), checked_number("A scale", scale, 1)
    return _shape(world, box, Brush(Mode.NOISE, amount=amount, scale=scale, seed=whole_number("A seed", seed)), options)


def reset_heights(world: World, box: Tiles, **options: Unpack[Options]) -> Shaped:
    """Goes back to the heights that the game generates."""
    return _shape(world, box, Brush(Mode.GENERATED), options)


def ramp(
    world: World,
    start: Sequence[float],
    end: Sequence[float],
    width: float = 4,
    heights: tuple[float, float] | None = None,
    edge: float = 0.25,
    **options: Unpack[Options],
) -> Shaped:
    """An even slope between two points. `edge` is the share of each side that blends into the ground."""
    radius, edge = checked_number("A width", width, 1, 1024) / 2, checked_number("An edge", edge, 0, 1)
    one, other = (checked_pair("An end of a ramp", at, -FARTHEST_TILE, FARTHEST_TILE) for at in (start, end))
    relief, mask = _ground(world, options)
    heights = None if heights is None else checked_pair("A ramp's heights", heights)
    return _run(world, ramp_between(relief, Brush(Mode.RAMP, radius, edge=edge), (one, other), mask, heights))


def import_heightmap(
    world: World,
    path: str | Path,
    at: Sequence[int] | None = None,
    heights: tuple[float, float] | None = None,
    size: Sequence[int] | None = None,
    **options: Unpack[Options],
) -> Shaped:
    """Lays an image with its low corner at `at`. `heights` are black's and white's. An export knows both itself."""
    (relief, mask), image = _ground(world, options), read_heightmap(Path(path))
    at, size = image.origin.at if at is None else at, image.size if size is None else size
    if at is None:
        raise TilewrightError(f"{path} does not say where it belongs. Give at=(x, y).")
    x, y = map(int, checked_pair("A place", at, -FARTHEST_TILE, FARTHEST_TILE))
    width, length = map(int, checked_pair("A size", size, 1, FARTHEST_TILE))
    heights = checked_pair("A range of heights", heights or image.origin.heights or (0, relief.top))
    return _run(world, laying(relief, image, sheet_of(x, y, x + width, y + length), heights, mask))


def export_heightmap(
    world: World,
    path: str | Path,
    box: Tiles,
    heights: tuple[float, float] | None = None,
    bits: int = 16,
    plane: int = 0,
) -> Shaped:
    """Writes a grey PNG, north up. The default range is all that can be stored."""
    relief, result = relief_of(world, plane), Shaped()
    heights = checked_pair("A range of heights", heights or (0, relief.top))
    for _ in exporting(relief, tiles_of(world, relief, box).box, Path(path), heights, bits, result):
        pass
    return result


def relief_of(world: World, plane: int = 0, tile: int | str | None = None) -> Relief:
    if world.scenery.ground:
        return PlaneRelief(world.store, checked_plane(plane))
    from tilewright.engine.blocks.tools.columns import Columns

    blocks = cast("BlockWorld", world)
    return Columns(blocks, None if tile is None else blocks.pieces.checked(tile, 1))


def checked_plane(plane: int) -> int:
    return int(checked_number("A plane", whole_number("A plane", plane), 0, PLANES - 1))


def tiles_of(world: World, relief: Relief, box: Tiles) -> Area:
    """As seen from above."""
    if isinstance(box, Area):
        return relief.flattened(box)
    cells = box if isinstance(box, Box) else world.box_of(box)
    if cells.empty or max(map(abs, (*cells.low, *cells.high))) > FARTHEST_TILE:
        raise TilewrightError(f"The box {box!r:.60} is empty or far off the map. Give its low corner first.")
    return Area.of_box(relief.sheet_under(cells))


def _ground(world: World, options: Options, box: Tiles | None = None) -> tuple[Relief, Mask]:
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TilewrightError(f"There is no option {min(unknown)!r}. Use {', '.join(Options.__annotations__)}.")
    relief = relief_of(world, options.get("plane", 0), options.get("tile"))
    floor = relief.floor_at(checked_pair("A tile", options["floor_like"])) if "floor_like" in options else None
    slope = checked_pair("A range of slopes", options["slope"], 0, 90) if "slope" in options else None
    return relief, Mask(None if box is None else tiles_of(world, relief, box), floor, slope)


def _shape(world: World, box: Tiles, brush: Brush, options: Options) -> Shaped:
    relief, mask = _ground(world, options, box)
    return _run(world, over_area(relief, brush, mask))


def _run(world: World, shaping: Shaping) -> Shaped:
    with world.store.all_or_nothing():
        return shaping.run()
