"""RSPSi's `.jmap`: a selection, as a JSON object for each tile. -1 stands for what was not exported."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, TypeAlias

import msgspec
import numpy as np
from msgspec import Meta

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.exchange.jobs import Import
from tilewright.engine.exchange.piece import Piece
from tilewright.engine.loose_json import read_json
from tilewright.engine.osrs.exchange.region_piece import WIDEST, all_names
from tilewright.engine.osrs.grid import PLANES, REGION_TILES
from tilewright.engine.osrs.heights import LARGEST_STEP, STOREY, UNIT, snap_step
from tilewright.engine.osrs.prefabs.prefab import FILLS, STEPS, OsrsPrefab
from tilewright.engine.osrs.regions.files import OBJECT
from tilewright.engine.world.object_table import OBJECTS

ABSENT = -1
Offset: TypeAlias = Annotated[int, Meta(ge=0, lt=WIDEST * REGION_TILES // 4)]
Floor: TypeAlias = Annotated[int, Meta(ge=-128, le=32767)]  # id + 1, as a signed byte; in forks, as a short
Id: TypeAlias = Annotated[int, Meta(ge=ABSENT, lt=1 << 31)]
Config: TypeAlias = Annotated[int, Meta(ge=ABSENT, lt=23 * 4)]  # shape * 4 + rotation


class Tile(msgspec.Struct, rename="camel"):
    x: Offset
    y: Offset
    z: Annotated[int, Meta(ge=0, lt=PLANES)]
    overlay_id: Floor = ABSENT
    underlay_id: Floor = ABSENT
    overlay_type: Annotated[int, Meta(ge=ABSENT, le=11)] = ABSENT
    overlay_orientation: Annotated[int, Meta(ge=ABSENT, le=3)] = ABSENT
    tile_height: Annotated[int, Meta(ge=-(1 << 20), le=1 << 20)] = ABSENT  # absolute, and up is negative
    tile_flag: Annotated[int, Meta(ge=0, le=32)] = 0
    wall_id: Id = ABSENT
    wall_config: Config = ABSENT
    wall_deco_id: Id = ABSENT
    wall_deco_config: Config = ABSENT
    ground_deco_id: Id = ABSENT
    ground_deco_config: Config = ABSENT
    game_object_ids: list[Id] | None = None
    game_object_configs: list[Config] | None = None

    def objects(self) -> Iterator[tuple[int, ...]]:
        ids = self.wall_id, self.wall_deco_id, self.ground_deco_id, *(self.game_object_ids or ())
        configs = self.wall_config, self.wall_deco_config, self.ground_deco_config, *(self.game_object_configs or ())
        for id_, config in zip(ids, configs, strict=True):
            if ABSENT not in (id_, config):
                yield 0, id_, self.x, self.y, self.z, config >> 2, config & 3


def read(job: Import) -> Piece:
    with job.aside():
        tiles, rows = _parsed(job)

    def column(name: str) -> Array:
        return np.array([getattr(tile, name) for tile in tiles])

    cells = column("z"), column("x"), column("y")
    mask = np.zeros((PLANES, cells[1].max() + 1, cells[2].max() + 1), bool)
    mask[cells] = True
    layers = {name: np.full(mask.shape, fill) for name, fill in FILLS.items()}
    underlays, overlays, heights = column("underlay_id"), column("overlay_id"), column("tile_height")
    layers["underlays"][cells], layers["overlays"][cells] = _floor_ids(underlays), _floor_ids(overlays)
    for name, key in (("overlay_shapes", "overlay_type"), ("overlay_rotations", "overlay_orientation")):
        layers[name][cells] = column(key).clip(0) * (_floor_ids(overlays) >= 0)
    layers["flags"][cells] = column("tile_flag")
    layers[STEPS] = _steps(mask.shape, cells, heights)
    given = {
        "heights": (heights != ABSENT).any(),
        "underlays": (underlays != ABSENT).any(),
        "overlays": (overlays != ABSENT).any(),
        "flags": layers["flags"].any(),  # they are 0 when not exported
        OBJECTS: len(rows),
    }
    stamp = OsrsPrefab(layers, rows, job.world._outlines_of(rows), all_names(job.world.definitions, layers, rows))
    return Piece(replace(stamp, mask=mask), tuple(name for name, present in given.items() if present))


def _parsed(job: Import) -> tuple[list[Tile], Array]:
    try:
        if not (tiles := msgspec.convert(read_json(job.path), list[Tile])):
            raise TilewrightError(f"{job.path} holds no tiles. Select some in RSPSi, and export it again.")
        return tiles, np.array([row for tile in tiles for row in tile.objects()], OBJECT)
    except msgspec.ValidationError as error:
        reason = str(error)
    except ValueError:
        reason = "a tile's gameObjectIds and gameObjectConfigs differ in length"
    raise TilewrightError(f"{job.path} is not an RSPSi selection: {reason}. Export it again.")


def _floor_ids(values: Array) -> Array:
    return np.where(values < ABSENT, values + 256, values.clip(0)) - 1


def _steps(shape: tuple[int, ...], cells: tuple[Array, ...], heights: Array) -> Array:
    """A tile gives only its south-west corner. Its other three follow it where no tile gives them."""
    corners, given = np.full((PLANES, shape[1] + 1, shape[2] + 1), np.nan), heights != ABSENT
    planes, x, y = (axis[given] for axis in cells)
    for east, north in ((1, 1), (1, 0), (0, 1), (0, 0)):
        corners[planes, x + east, y + north] = -heights[given]
    for plane in reversed(range(PLANES - 1)):  # below the lowest plane that was copied, storeys are of the usual height
        corners[plane] = np.where(np.isnan(corners[plane]), corners[plane + 1] - STOREY, corners[plane])
    steps = np.nan_to_num(np.diff(corners, axis=0, prepend=0), nan=STOREY)
    return (snap_step(steps.clip(0, LARGEST_STEP)) // UNIT).astype(np.uint8)
