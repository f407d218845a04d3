"""The starter set's models. Whatever hangs on a wall has its back to the north, and stairs rise that way."""

import numpy as np

from tilewright.engine.blocks.demo.solids import WHOLE, Finish, Model, Motion, Solid, box, lathe, post, sheet
from tilewright.engine.camera import Point

BLOCKS, MARBLE, PLANKS, STAVES, BARK, IRON = map(Finish, ("stone bricks", "marble", "planks", "staves", "bark", "iron"))
GOLD = Finish(colour=0xF0BC40)
_TURNS_TO = {"RIGHT": 0, "FRONT": 90, "LEFT": 180, "BACK": 270}
FENCE_JOINTS = {
    "fence post": (),
    "fence end": ("RIGHT",),
    "fence corner": ("FRONT", "RIGHT"),
    "fence tee": ("FRONT", "LEFT", "RIGHT"),
    "fence cross": ("FRONT", "BACK", "LEFT", "RIGHT"),
}


def starter_models() -> dict[str, Model]:
    return {
        "stairs": _stairs(BLOCKS),
        "wooden stairs": _stairs(PLANKS),
        "slab": Model([box(BLOCKS, WHOLE, (-0.5, 0), WHOLE)]),
        "pillar": _pillar(),
        "doorway": _doorway(),
        "fence": _fence(),
        "bars": _bars(),
        "table": _table(0.47, 0.2),
        "stool": _table(0.2, -0.1),
        "barrel": _barrel(),
        "chest": _chest(),
        "torch": _torch(),
        "brazier": _brazier(),
        "banner": _banner(),
        "crystal": _crystal(),
        "tuft": _plant("tuft"),
        "flowers": _plant("flowers"),
        "tree": _tree(3, 6, 7),
        "great oak": _tree(7, 9, 16),
        **{name: _fence_joint(sides) for name, sides in FENCE_JOINTS.items()},
    }


def _stairs(finish: Finish) -> Model:
    return Model([box(finish, WHOLE, (step / 4 - 0.5, step / 4 - 0.25), (-0.5, 0.5 - step / 4)) for step in range(4)])


def _pillar() -> Model:
    shaft = lathe(MARBLE, 8, (0.38, -0.3), (0.29, -0.15), (0.26, 2.15), (0.38, 2.3))
    return Model([post(BLOCKS, 0.42, (-0.5, -0.3)), shaft, post(BLOCKS, 0.42, (2.3, 2.5))])


def _doorway() -> Model:
    steps = (0.375, -0.5, 1.0), (0.3, 1.0, 1.125), (0.19, 1.125, 1.25)
    jambs = [half for inner, *y in steps for half in box(MARBLE, (inner, 0.5), (y[0], y[1]), WHOLE).around(2)]
    return Model([*jambs, box(MARBLE, WHOLE, (1.25, 1.5), WHOLE)])


def _fence() -> Model:
    rails = [box(PLANKS, WHOLE, (y, y + 0.125), (-0.03, 0.03)) for y in (-0.22, 0.06)]
    return Model([*rails, *post(STAVES, 0.06, (-0.5, 0.32)).moved(x=0.25).around(2)])


def _fence_joint(sides: tuple[str, ...]) -> Model:
    rails = [box(PLANKS, (0, 0.5), (y, y + 0.125), (-0.03, 0.03)) for y in (-0.22, 0.06)]
    return Model([post(STAVES, 0.09, (-0.5, 0.4)), *(rail.turned(_TURNS_TO[side]) for side in sides for rail in rails)])


def _bars() -> Model:
    uprights = [post(IRON, 0.025, WHOLE).moved(x) for x in (-0.375, -0.125, 0.125, 0.375)]
    return Model([*uprights, box(IRON, WHOLE, (0.2, 0.26), (-0.035, 0.035))])


def _table(radius: float, top: float) -> Model:
    leg = post(STAVES, 0.02 + radius / 14, (-0.5, top - 0.08)).moved(0.75 * radius, 0, 0.75 * radius)
    return Model([post(PLANKS, radius, (top - 0.08, top)), *leg.around(4)])


def _barrel() -> Model:
    profile = (0, -0.5), (0.29, -0.5), (0.36, -0.22), (0.36, 0.08), (0.29, 0.36), (0.25, 0.36), (0.25, 0.32), (0, 0.32)
    hoops = [lathe(IRON, 10, (0.33, y - 0.01), (0.375, y), (0.375, y + 0.06), (0.33, y + 0.07)) for y in (-0.28, 0.08)]
    return Model([lathe(STAVES, 10, *profile), *hoops])


def _chest() -> Model:
    solids = [box(GOLD, (-0.06, 0.06), (-0.2, -0.04), (0.26, 0.3))]
    for depth, low, high in ((0.26, -0.5, -0.12), (0.28, -0.12, 0.0), (0.21, 0.0, 0.08)):
        solids.append(box(PLANKS, (-0.4, 0.4), (low, high), (-depth, depth)))
        solids += box(IRON, (0.22, 0.31), (low, high + 0.015), (-depth - 0.015, depth + 0.015)).around(2)
    return Model(solids)


def _torch() -> Model:
    stick = lathe(STAVES, 6, (0, -0.3), (0.03, -0.3), (0.05, 0.08)), lathe(IRON, 6, (0.04, 0), (0.085, 0.12), (0, 0.12))
    bracket = (
        box(IRON, (-0.24, 0.24), (-0.16, -0.08), (-0.5, -0.48)),
        box(IRON, (-0.05, 0.05), (-0.15, -0.09), (-0.48, -0.3)),
    )
    return Model([*bracket, *(each.moved(z=-0.36) for each in stick)], _flame((0, 0.12, -0.36), 0.11))


def _brazier() -> Model:
    profile = (0, -0.5), (0.24, -0.5), (0.07, -0.38), (0.07, -0.22), (0.36, -0.02), (0.36, 0.04), (0.3, 0.04)
    embers = lathe(Finish(colour=0xD84810, glows=True), 8, (0.3, 0.03), (0, 0.08))
    return Model([lathe(IRON, 8, *profile), embers], _flame((0, 0.05, 0), 0.2))


def _flame(foot: Point, radius: float) -> Motion:
    outer, inner = Finish(colour=0xFF9020, glows=True), Finish(colour=0xFFEC88, glows=True)
    solids = [
        lathe(inner, 5, (0.4 * radius, 0), (radius, 0.7 * radius), (0.75 * radius, 1.4 * radius)),
        lathe(outer, 5, (0.75 * radius, 1.4 * radius), (0, 3 * radius)),
    ]
    heights = np.array([1, 1.15, 0.9, 1.08, 0.82, 1.12, 0.95, 1.05])
    return Motion([each.moved(*foot) for each in solids], foot, "scale", heights[:, None] ** (-0.5, 1, -0.5), 1.0)


def _banner() -> Model:
    cloth = sheet(Finish("banner", thin=True), (-0.32, 0.32), (-0.5, 0.44)).moved(z=-0.44)
    halves = np.radians(np.cos(np.arange(8) * np.pi / 4) - 1) * 2.5
    sway = np.stack([np.sin(halves), 0 * halves, 0 * halves, np.cos(halves)], 1)
    rod = box(GOLD, (-0.4, 0.4), (0.43, 0.48), (-0.5, -0.41))
    return Model([rod], Motion([cloth], (0, 0.44, -0.44), "rotation", sway, 3.0))


def _crystal() -> Model:
    solids = []
    for place, (length, lean) in enumerate(((0.95, 4), (0.6, 28), (0.48, 36), (0.66, 24), (0.4, 42))):
        foot, tip = (Finish(colour=colour, glows=True) for colour in (0x2C8CE0 + 0x81400 * (place % 3), 0xB0F4FF))
        shoulder = length / 7, 0.75 * length
        shard = lathe(foot, 5, (length / 11, 0), shoulder), lathe(tip, 5, shoulder, (0, length))
        solids += [each.turned(lean, axis=0).moved(0, -0.5, lean / 400).turned(place * 95) for each in shard]
    return Model(solids)


def _plant(texture: str) -> Model:
    blade = sheet(Finish(texture, thin=True), WHOLE, (-0.5, 0.3))
    return Model([blade.turned(degrees) for degrees in (25, 115)])


def _tree(width: int, height: int, clumps: int) -> Model:
    """The crown leaves room to walk under it."""
    reach, top, girth = width / 2, height - 0.5, 0.13 + width / 20
    lowest = 0.38 * height
    profile = (1.45 * girth, -0.5), (girth, 0.1), (0.85 * girth, lowest), (0.3 * girth, top - 1)
    solids: list[Solid] = [lathe(BARK, 7, *profile)]
    for place in range(clumps):
        rise = place / (clumps - 1)
        size = (0.55 + width / 10) * (1 - 0.15 * (place % 2))
        away, angle = (reach - size - 0.02) * (1 - rise**2.5), np.radians(place * 137.5)
        y = lowest + 0.7 * size + rise * (top - lowest - 1.4 * size - 0.02)
        leaves = Finish("leaves", 0x010101 * round(205 + 50 * rise), thin=True)
        solids.append(
            post(leaves, size, (y - 0.7 * size, y + 0.7 * size)).moved(away * np.sin(angle), 0, away * np.cos(angle))
        )
        if rise < 0.4:
            bough = lathe(BARK, 4, (0.55 * girth, 0), (0.25 * girth, 1.4 * away))
            solids.append(bough.turned(50, axis=0).moved(y=y - away).turned(place * 137.5))
    return Model(solids)
