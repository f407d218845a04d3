"""Finds the objects that a cache defines twice, once mirrored, such as the two halves of a gable or of a gate."""

from dataclasses import replace

from tilewright.engine.osrs import shapes
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.prefabs.ids import name_of
from tilewright.engine.osrs.prefabs.prefab import OsrsPrefab

REACH = 24  # twins are defined close together
NEAREST_FIRST = sorted(range(-REACH, REACH + 1), key=abs)[1:]
# A twin is flipped from north to south, which would put these in another corner than their collision.
BY_CORNER = (shapes.TRIANGLE_POST, shapes.L_WALL, shapes.SQUARE_POST, shapes.DIAGONAL_WALL)
DIAGONALS = (shapes.DIAGONAL_DECORATION, shapes.FAR_DECORATION, shapes.DOUBLE_DECORATION, shapes.DIAGONAL_SCENERY)


def paired(definitions: Definitions, stamp: OsrsPrefab) -> OsrsPrefab:
    twins, outlines, names = {}, dict(stamp.outlines), dict(stamp.names["object"])
    for (id_, shape), outline in stamp.outlines.items():
        oblong = shape == shapes.DIAGONAL_SCENERY and outline.width != outline.length
        if outline.symmetric or oblong or shape in BY_CORNER or (twin := _nearest_twin(definitions, id_)) is None:
            continue
        if _nearest_twin(definitions, twin) == id_:
            turns = 1 if shape in DIAGONALS else 2
            twins[id_, shape], twins[twin, shape] = (twin, turns), (id_, turns)
            outlines.setdefault((twin, shape), outline._replace(mirror_turns=(2 * turns - outline.mirror_turns) & 3))
            names.setdefault(twin, name_of(definitions, "object", twin))
    return replace(stamp, twins=twins, outlines=outlines, names={**stamp.names, "object": names})


def _nearest_twin(definitions: Definitions, object_id: int) -> int | None:
    if (own := definitions.objects[object_id]) is None or own.states:
        return None
    wanted = replace(own, mirror=not own.mirror)
    return next((object_id + step for step in NEAREST_FIRST if definitions.objects[object_id + step] == wanted), None)
