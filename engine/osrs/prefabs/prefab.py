"""A piece of an OSRS map, and how its floors and objects turn and mirror."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.osrs.heights import STORED
from tilewright.engine.osrs.regions.files import FILLS as STORED_FILLS
from tilewright.engine.world.prefab import Prefab

STEPS = "height_steps"  # in eighths, above the plane below; by corner, so one longer than the tiles each way
FILLS = {layer: fill for layer, fill in STORED_FILLS.items() if layer != STORED}
# The mirror image of an overlay has this shape, and this rotation less its own.
MIRRORED_OVERLAYS = np.array([0, 1, 3, 2, 5, 4, 6, 7, 8, 9, 10, 11], np.uint8)
OVERLAY_MIRROR_TURNS = np.array([0, 3, 0, 0, 0, 0, 2, 3, 3, 1, 1, 0], np.uint8)


class Outline(NamedTuple):
    """What turning and mirroring must know of an object in one shape."""

    width: int  # the tiles that it covers at rotation 0
    length: int
    mirror_turns: int  # its mirror image has this rotation less its own
    symmetric: bool  # whether that is truly its mirror image


@dataclass(frozen=True, eq=False)
class OsrsPrefab(Prefab):
    """It has all four planes. An object that reached out of the box still does, so it may lie outside after a turn."""

    outlines: Mapping[tuple[int, int], Outline]  # by id and shape
    names: Mapping[str, Mapping[int, str]]  # by "object", "underlay" or "overlay", and id; only what its cache had
    twins: Mapping[tuple[int, int], tuple[int, int]] = field(default_factory=dict)  # the image's id and `mirror_turns`

    kind = "osrs"
    cell_columns = ("plane", "x", "y")
    ground_axes = (2, 1)
    mirror_axis = 1

    @property
    def filled(self) -> Array:
        return (self.layers["underlays"] >= 0) | (self.layers["overlays"] >= 0) | (self.layers["flags"] != 0)

    @property
    def unmirrored(self) -> list[str]:
        ids = {kind[0] for kind, outline in self.outlines.items() if not outline.symmetric and kind not in self.twins}
        names = {self.names["object"].get(id_, "null") for id_ in ids}
        return sorted(names - {"null"}) + ["unnamed objects"] * ("null" in names)

    def save(self, path: str | Path) -> None:
        """It replaces an earlier OSRS prefab, but no other file."""
        from tilewright.engine.osrs.prefabs.file import write_prefab

        write_prefab(self, Path(path).absolute())

    def _turned_values(self, turns: int) -> Self:
        rows, (across, along) = self.rows.copy(), spans_of(self.rows, self.outlines)
        # Each is held by the tile that will be its south-west one.
        rows["x"] += (across - 1) * (turns in (1, 2))
        rows["y"] += (along - 1) * (turns in (2, 3))
        rows["rotation"] = (rows["rotation"] + turns) & 3
        return self._with(self.layers["overlay_shapes"], self.layers["overlay_rotations"] + np.uint8(turns), rows)

    def _mirrored_values(self) -> Self:
        rows, (kinds, places) = self.rows.copy(), kinds_of(self.rows)
        images = [self.twins.get(kind, (kind[0], self.outlines[kind].mirror_turns)) for kind in kinds]
        rows["x"] += spans_of(rows, self.outlines)[0] - 1
        rows["id"], turns = np.array(images, np.int32).reshape(-1, 2)[places].T
        rows["rotation"] = (turns - rows["rotation"]) & 3
        shapes, rotations = self.layers["overlay_shapes"], self.layers["overlay_rotations"]
        return self._with(MIRRORED_OVERLAYS[shapes], OVERLAY_MIRROR_TURNS[shapes] - rotations, rows)

    def _with(self, shapes: Array, rotations: Array, rows: Array) -> Self:
        overlaid = self.layers["overlays"] >= 0
        turned = {"overlay_shapes": shapes * overlaid, "overlay_rotations": (rotations & 3) * overlaid}
        return replace(self, layers={**self.layers, **turned}, rows=rows)


def kinds_of(rows: Array) -> tuple[list[tuple[int, int]], Array]:
    """The distinct ids and shapes, and each object's place among them."""
    codes, places = np.unique(rows["id"].astype(np.int64) << 8 | rows["shape"], return_inverse=True)
    return [(code >> 8, code & 255) for code in codes.tolist()], places


def spans_of(rows: Array, outlines: Mapping[tuple[int, int], Outline]) -> tuple[Array, Array]:
    """For each object as it stands: its tiles along x and along y."""
    kinds, places = kinds_of(rows)
    width, length = np.array([outlines[kind][:2] for kind in kinds], np.int16).reshape(-1, 2)[places].T
    odd = rows["rotation"] & 1 > 0
    return np.where(odd, length, width), np.where(odd, width, length)
