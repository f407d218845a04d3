"""The 23 ways in which an object can be placed."""

from tilewright.engine.osrs.formats.objects import ObjectDefinition

STRAIGHT_WALL, TRIANGLE_POST, L_WALL, SQUARE_POST = 0, 1, 2, 3
DECORATION, OFFSET_DECORATION, DIAGONAL_DECORATION, FAR_DECORATION, DOUBLE_DECORATION = 4, 5, 6, 7, 8
DIAGONAL_WALL, SCENERY, DIAGONAL_SCENERY, GROUND_DECORATION = 9, 10, 11, 22
SLOPE, EDGED_DIAGONAL, DIAGONAL, INNER_CORNER, OUTER_CORNER, FLAT = range(12, 18)
EAVE, DIAGONAL_EAVE, INNER_EAVE, OUTER_EAVE = range(18, 22)

WALLS = STRAIGHT_WALL, TRIANGLE_POST, L_WALL, SQUARE_POST, DIAGONAL_WALL

SHAPE_NAMES = (
    "Wall",
    "Triangular wall post",
    "L-shaped wall",
    "Square wall post",
    "Wall decoration",
    "Wall decoration, offset",
    "Diagonal decoration, offset",
    "Diagonal decoration, far side",
    "Diagonal decoration, both sides",
    "Diagonal wall",
    "Scenery",
    "Scenery, diagonal",
    "Sloped roof",
    "Sloped roof, diagonal with edge",
    "Sloped roof, diagonal",
    "Sloped roof, inner corner",
    "Sloped roof, outer corner",
    "Flat roof",
    "Roof edge",
    "Roof edge, diagonal corner",
    "Roof edge, L corner",
    "Roof edge, square corner",
    "Ground decoration",
)

WALL_SLOT, DECORATION_SLOT, SCENERY_SLOT, GROUND_SLOT = range(4)
SLOTS = (WALL_SLOT,) * 4 + (DECORATION_SLOT,) * 5 + (SCENERY_SLOT,) * 13 + (GROUND_SLOT,)
MOST_SCENERY_ON_A_TILE = 5


def model_shape(shape: int) -> int:
    """The shape under which a definition lists the model for this one."""
    if DECORATION <= shape <= DOUBLE_DECORATION:
        return DECORATION
    return SCENERY if shape == DIAGONAL_SCENERY else shape


def models_for(definition: ObjectDefinition, shape: int) -> tuple[int, ...]:
    wanted = model_shape(shape)
    if definition.shapes is None:
        return definition.models if wanted == SCENERY else ()
    return (definition.models[definition.shapes.index(wanted)],) if wanted in definition.shapes else ()


def shapes_of(definition: ObjectDefinition) -> list[int]:
    """The shapes in which an object has a model."""
    listed = definition.shapes or ((SCENERY,) if definition.models else ())
    return [shape for shape in range(len(SHAPE_NAMES)) if model_shape(shape) in listed]


def turned(shape: int, rotation: int, steps: int) -> tuple[int, int]:
    """Shape and rotation after turning clockwise: scenery by 45° a step, everything else by 90°."""
    if model_shape(shape) != SCENERY:
        return shape, (rotation + steps) % 4
    rotation, diagonal = divmod((rotation * 2 + (shape == DIAGONAL_SCENERY) + steps) % 8, 2)
    return SCENERY + diagonal, rotation
