"""Finds the families of a kit: pieces such as wall, wall_corner and wall_crossing that are made to join."""

import re
from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from tilewright.engine.blocks.piece import Piece
from tilewright.engine.blocks.sides import DIRECTIONS, SIDE_NAMES
from tilewright.engine.blocks.tileset.tile_set import TileSet

# What may follow a family's name, and how many sides such a piece joins.
_ROLES = {
    **dict.fromkeys(("end", "endcap", "half"), 1),
    **dict.fromkeys(("", "straight", "corner", "bend"), 2),
    **dict.fromkeys(("tsplit", "tjunction", "tee", "split"), 3),
    **dict.fromkeys(("crossing", "crossroad", "cross"), 4),
}
_OPENINGS = ("doorway", "door", "gate", "gated", "window", "arched", "broken")
_NAME = re.compile(rf"(.+?)(?:[-_ ]*({'|'.join(_ROLES)})|[-_ ]*({'|'.join(_OPENINGS)}).*)", re.IGNORECASE)
_UPRIGHT = range(2, 6)
_REACH, _HALF_WIDTH = 0.47, 0.3  # cells


def with_joins(tileset: TileSet, names: Iterable[str]) -> TileSet:
    """The names say what belongs together, and the models which sides each piece reaches."""
    families: dict[str, list[tuple[str, str | None]]] = defaultdict(list)
    for name in names:
        if match := _NAME.fullmatch(name):
            families[match[1]].append((name, None if match[3] else match[2].lower()))
    for family, members in families.items():
        if not {"corner", "bend"} & {role for _, role in members}:
            continue
        reach = {name: _sides(tileset.piece(name)) for name, _ in members}
        fitting = [(name, role) for name, role in members if len(reach[name]) == _ROLES[role or ""]]
        if {"corner", "bend"} & (roles := {role for _, role in fitting}) and {"", "straight"} & roles:
            for name, role in fitting:
                weight = int(role is not None)  # a doorway joins, but is never chosen for the user
                tileset = tileset.with_properties([name], joins=family, join_sides=reach[name], join_weight=weight)
    return tileset


def _sides(piece: Piece) -> tuple[str, ...]:
    """Those that it meets only in the middle, as an arm does and a floor or a wall along the edge does not."""
    if piece.problem or piece.footprint.volume > 1:
        return ()
    points, sides = piece.mesh.positions, []
    for side in _UPRIGHT:
        touching = points[points @ DIRECTIONS[side] > _REACH]
        if len(touching) and np.abs(touching @ DIRECTIONS[side][::-1]).max() < _HALF_WIDTH:
            sides.append(SIDE_NAMES[side])
    return tuple(sides)
