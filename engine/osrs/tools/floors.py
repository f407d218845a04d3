"""New underlay and overlay definitions. They belong to the world's edits until a save puts them in the cache."""

from typing import TYPE_CHECKING

from tilewright.engine.arguments import whole_number
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache, GroupWrite
from tilewright.engine.osrs.definitions import CONFIGS, OVERLAYS, UNDERLAYS, NewFloors
from tilewright.engine.osrs.formats.floors import Overlay, Underlay, encode_overlay, encode_underlay
from tilewright.engine.osrs.formats.terrain import MAX_OVERLAY, MAX_UNDERLAY
from tilewright.engine.osrs.groups import Group
from tilewright.engine.osrs.layouts import Layout

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

FLOORS = "floors"  # the store's value
HIGHEST_TEXTURE = 255


def floors_of(world: "OsrsWorld", layer: str) -> Group[Underlay] | Group[Overlay]:
    return world.definitions.underlays if layer == "underlays" else world.definitions.overlays


def checked_floor(world: "OsrsWorld", layer: str, floor: int) -> int:
    if (floor := whole_number("A floor's id", floor)) not in floors_of(world, layer).files:
        raise TilewrightError(f"{world.path} has no {layer[:-1]} {floor}. Choose one from the Floors panel.")
    return floor


def add_underlay(world: "OsrsWorld", rgb: int) -> int:
    """Defines an underlay of a colour, 0xRRGGBB, and gives its id."""
    return _add(world, "underlays", encode_underlay(Underlay(_checked_rgb(rgb))))


def add_overlay(world: "OsrsWorld", rgb: int, texture: int = -1) -> int:
    """Defines an overlay and gives its id. A texture shows in place of the colour."""
    texture = whole_number("A texture's id", texture)
    if texture != -1 and (texture > HIGHEST_TEXTURE or texture not in world.definitions.textures.files):
        raise TilewrightError(f"{world.path} has no texture {texture} that a floor can use. Choose another, or -1.")
    return _add(world, "overlays", encode_overlay(Overlay(_checked_rgb(rgb), texture)))


def floor_writes(floors: NewFloors, cache: Cache) -> list[GroupWrite]:
    """Those that a cache does not hold yet. Its other definitions are carried over as they are."""
    writes = []
    for group in sorted({group for group, _, _ in floors}):
        stored = cache.files(CONFIGS, group) if group in cache.group_ids(CONFIGS) else {}
        if files := {id_: data for its, id_, data in floors if its == group and stored.get(id_) != data}:
            writes.append(GroupWrite(CONFIGS, group, files))
    return writes


def _add(world: "OsrsWorld", layer: str, data: bytes) -> int:
    group, highest = (UNDERLAYS, MAX_UNDERLAY) if layer == "underlays" else (OVERLAYS, MAX_OVERLAY)
    floors, cache = floors_of(world, layer), world.files.cache
    if cache.layout is Layout.LEGACY:
        raise TilewrightError(f"Floors cannot be saved into {world.path}, a 317 store. Use one of its own floors.")
    floor = max(floors.files, default=-1) + 1
    if floors.problem and group in cache.group_ids(CONFIGS):
        raise TilewrightError(f"The {layer} of {world.path} cannot be read, so none can be added. Use a whole cache.")
    if floor > (limit := highest[world.files.blank(world.regions[0]).wide]):
        raise TilewrightError(
            f"The maps of {world.path} can store {layer} up to {limit}, and those are taken. Use one of its own floors."
        )
    world.store.set_value(FLOORS, (*world.store.values[FLOORS], (group, floor, data)))
    return floor


def _checked_rgb(rgb: int) -> int:
    if not 0 <= (rgb := whole_number("A colour", rgb)) <= 0xFFFFFF:
        raise TilewrightError(f"A colour cannot be {rgb}. Write it as 0xRRGGBB.")
    return rgb
