"""Cells and objects of block maps in words, for the status bar and the inspector."""

from typing import TYPE_CHECKING, Any

from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.grid import FLAGS, ROTATIONS, TILES, TINTS
from tilewright.engine.world.box import Index
from tilewright.engine.world.fields import QUARTER_TURNS, Field

if TYPE_CHECKING:
    from tilewright.engine.blocks.world import BlockWorld


class BlockDescriber:
    def __init__(self, world: "BlockWorld") -> None:
        self._world = world

    def tile_title(self, index: Index) -> str:
        world = self._world
        return world.name_of(world.tiles[index] if world.bounds.holds(index) else 0) or "Empty cell"

    def tile_details(self, index: Index) -> str:
        world, parts = self._world, [spelled(index)]
        if world.bounds.holds(index):
            tile, sky, light = int(world.tiles[index]), world.sky_light[index], world.tile_light[index]
            # No light gets inside a solid cube, which says nothing of how its faces are lit.
            if sky or light > world.light_settings.ambient or not (tile and world.pieces[tile].cube):
                parts += [f"sky {sky}", f"light {light}"]
            if (box := world.tile_box(index)).volume > 1:
                parts.append(" x ".join(map(str, box.shape)))
            if link := world.link_at(index):
                parts.append(f"from {link.path.name}")
        return "  ·  ".join(parts)

    def tile_fields(self, index: Index) -> list[Field]:
        if not self._world.bounds.holds(index):
            return []
        return [
            Field(TILES, "Tile", choices={0: "Empty", **self._names()}),
            Field(ROTATIONS, "Rotation", choices=QUARTER_TURNS),
            Field(TINTS, "Tint", colour=True),
            Field(FLAGS, "Flags", bits=self._world.flag_names),
        ]

    def object_title(self, row: Any) -> str:
        return self._world.name_of(int(row["id"]))

    def object_details(self, row: Any) -> str:
        return f"object  ·  {row['x']}, {row['y']}, {row['z']}"

    def object_fields(self, row: Any) -> list[Field]:
        return [
            Field("id", "Piece", choices=self._names()),
            *(Field(axis, axis.upper()) for axis in "xyz"),
            *(Field(f"d{axis}", f"Offset {axis.upper()}", fraction=True) for axis in "xyz"),
            Field("rotation", "Rotation", choices=QUARTER_TURNS),
            Field("tint", "Tint", colour=True),
        ]

    def object_facts(self, row: Any) -> dict[str, str]:
        piece = self._world.pieces[int(row["id"])]
        return {"Problem": piece.problem} if piece.problem else {"Triangles": f"{len(piece.mesh.triangles):,}"}

    def _names(self) -> dict[int, str]:
        pieces = self._world.pieces
        return {number: pieces.name_of(number) for number in range(1, len(pieces))}
