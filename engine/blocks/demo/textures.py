"""The starter set's pixel art."""

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.blocks.demo.patterns import (
    COLUMNS,
    FROM_EDGE,
    ROWS,
    SIZE,
    clouds,
    courses,
    layered,
    painted,
    pebbles,
    specks,
    with_alpha,
)

FRAMES = 8

_MASONRY = 0x4A4540, 0x9C9384, 0xE0D6C0
_ROCK = 0x4C4E58, 0x868890, 0xB8B8B8
_WOOD = 0x4E3018, 0xAC7640, 0xE4B670
_BARK = 0x34220F, 0x6C4826, 0x9C7444
_GREEN = 0x2F6A2A, 0x62A83C, 0xA8D45C
_GOLD = 0xA86C18, 0xFFDC70
_CRIMSON = 0x5C1020, 0xC83840


def still_textures() -> dict[str, Array]:
    return _ground() | _masonry() | _timber() | _plants() | _furnishings()


def animated_textures() -> dict[str, list[Array]]:
    water, lava = [], []
    for frame in range(FRAMES):
        turn = 2 * np.pi * frame / FRAMES
        swell = np.cos(turn) * (clouds(40, 14, 6) - 0.5) + np.sin(turn) * (clouds(41, 14, 6) - 0.5)
        shades = 0.36 + 0.35 * swell + 0.3 * (swell > 0.27)
        water.append(with_alpha(painted(shades, 0x1C6CB8, 0x3CA4DC, 0xC4F0FC), 0.62 + 0.25 * shades))
        crust = pebbles(43, 3, 1.8, frame / FRAMES)
        lava.append(
            painted(np.where(crust == 0, 0.7, 0.6 * crust - 0.15) + 0.3 * clouds(44, 6), 0xA02008, 0xF87818, 0xFFE870)
        )
    return {"water": water, "lava": lava}


def _ground() -> dict[str, Array]:
    earth = painted(0.2 + 0.4 * clouds(1, 4) + 0.16 * specks(2, 2, 2), 0x50341E, 0x8A6038, 0xB88C58)
    grit = pebbles(3, 6, 2.6)
    earth = layered(earth, painted(grit, 0x6C5038, 0xC0A480), (grit > 0) & (clouds(4, 7) > 0.64))
    blades = 0.28 + 0.22 * clouds(5, 8) + 0.2 * specks(6, 1, 2) + 0.16 * (specks(7, 1, 2) > 0.94)
    fringe = 6 + 5 * specks(8, 2, SIZE)
    turf = layered(layered(earth, earth // (2, 2, 2, 1), fringe + 1 > ROWS), painted(blades, *_GREEN), fringe > ROWS)
    cracks = (pebbles(9, 3, 0.7) == 0) & (clouds(10, 8) > 0.5)
    return {
        "earth": earth,
        "grass": painted(blades, *_GREEN),
        "grass side": turf.astype(np.uint8),
        "stone": painted(0.25 + 0.35 * clouds(11, 10, 3) + 0.1 * specks(12, 2) - 0.2 * cracks, *_ROCK),
        "sand": painted(0.3 + 0.3 * clouds(13, 12, 4) + 0.25 * specks(14), 0xC4A468, 0xF8E8B0),
        "cobbles": painted(pebbles(15, 4, 1.0) + 0.12 * specks(16), 0x504840, 0x948C84, 0xCCC4B4),
    }


def _masonry() -> dict[str, Array]:
    blocks, bricks = courses(17, 16, 8), courses(19, 8, 4)
    moss = clouds(21, 8) + 0.14 * (blocks == 0) + 0.1 * specks(22) > 0.66
    mortar = painted(specks(23), 0xA89C88, 0xC8BCA4)
    return {
        "stone bricks": painted(blocks, *_MASONRY),
        "mossy bricks": layered(painted(blocks, *_MASONRY), painted(blocks, 0x2C4C24, 0x8CB050), moss),
        "flagstones": painted(courses(24, 16, 16), 0x54483C, 0xA89478, 0xDCCCA8),
        "bricks": layered(painted(bricks, 0x702C1C, 0xB4553A, 0xDC8860), mortar, bricks == 0),
        "marble": painted(0.45 + 0.3 * clouds(26, 3, 12) + 0.1 * specks(27), *_MASONRY),
        "plaster": painted(0.4 * clouds(28, 6) + 0.3 + 0.15 * specks(29), 0xD0C4A8, 0xFCF6E4),
        "slates": painted(courses(30, 8, 8) * (0.7 + ROWS % 8 / 12), 0x242C40, 0x506488, 0x8CA4C4),
        "iron": painted(clouds(32, 5), 0x40424C, 0x787C8C),
    }


def _timber() -> dict[str, Array]:
    planks = courses(33, 32, 8) + 0.3 * (clouds(35, 20, 1) - 0.5)
    rings = np.hypot(ROWS - 15.5, COLUMNS - 15.5) + 2 * clouds(36, 10)
    bark = painted(0.1 + 0.8 * clouds(37, 2, 16), *_BARK)
    brace = np.minimum(FROM_EDGE, abs(ROWS + COLUMNS - 31) + 1)
    crate = np.where(brace < 4, 0.55 + 0.3 * clouds(38, 4), np.where(brace == 4, 0.1, planks.T * 0.8))
    return {
        "planks": painted(planks, *_WOOD),
        "staves": painted(0.85 * planks.T, *_WOOD),
        "bark": bark,
        "rings": layered(painted(0.85 - 0.25 * (rings % 4 < 1.3), *_WOOD), bark, FROM_EDGE < 2),
        "crate": painted(np.where(FROM_EDGE == 0, 0.25, crate), *_WOOD),
    }


def _plants() -> dict[str, Array]:
    leaves = pebbles(45, 7, 0.7)
    height = (SIZE - ROWS) / (4 + 15 * specks(46, 1, SIZE) * np.sin(COLUMNS / 10))
    stems = (height < 1) & (specks(47, 1, SIZE) > 0.35)
    tuft = with_alpha(painted(0.25 + 0.6 * height, *_GREEN), stems)
    flowers = with_alpha(tuft, stems & (height < 0.6))
    for row, column, petals in ((15, 7, 0xF8F4E8), (10, 15, 0xE84848), (17, 23, 0xB080F0)):
        away = np.hypot(ROWS - row, COLUMNS - column)
        flowers = layered(flowers, painted(height / 3, *_GREEN), (column == COLUMNS) & (row < ROWS))
        flowers = layered(flowers, painted(away >= 1, _GOLD[1], petals), away < 2.5)
    foliage = painted(leaves + 0.3 * clouds(48, 8) - 0.1, 0x1C4C24, 0x408C34, 0x94CC54)
    return {"leaves": with_alpha(foliage, (leaves > 0) | (clouds(49, 4) < 0.5)), "tuft": tuft, "flowers": flowers}


def _furnishings() -> dict[str, Array]:
    diamond, weave = abs(ROWS - 15.5) + abs(COLUMNS - 15.5), 0.45 + 0.15 * ((ROWS + COLUMNS) % 2) + 0.2 * specks(50)
    gold, streaks = painted(weave, *_GOLD), np.isin(ROWS + COLUMNS, (14, 15, 16, 20, 45, 46)) & (FROM_EDGE > 3)
    side = abs(COLUMNS - 15.5)
    hem = np.minimum(10 - side, 24 + 0.8 * side - ROWS)
    emblem = abs(ROWS - 12) + 1.4 * side
    cloth = painted(0.55 + 0.2 * np.sin(COLUMNS), *_CRIMSON)
    banner = layered(cloth, gold, (hem < 1.2) | (emblem < 2.5) | (abs(emblem - 7) < 1))
    lamp = painted(1.25 - diamond / 24, 0xF09428, 0xFFD868, 0xFFFCE0)
    spines = specks(51, 2, 16)
    books = painted(spines, 0x9C2C2C, 0xC89038, 0x38784C, 0x34548C, 0x7C4078) // np.where(
        ((COLUMNS % 2 == 1) & (ROWS % 16 != 9))[..., None], (5, 5, 5, 4), 4
    )
    shelves = layered((books * 4).astype(np.uint8), painted(ROWS * 0, *_BARK), 3 + 4 * specks(52, 2, 16) > ROWS % 16)
    shelves = layered(shelves, painted(0.3 + 0.4 * clouds(53, 12, 2), *_WOOD), ((ROWS + 1) % 16 < 3) | (side > 14))
    return {
        "glass": with_alpha(
            painted(np.where(FROM_EDGE == 0, 0, 0.6 + 0.4 * streaks), 0x84A8BC, 0xC8ECF8, 0xFFFFFF),
            np.select([FROM_EDGE == 0, FROM_EDGE == 1, streaks], [1, 0.7, 0.6], 0.28),
        ),
        "lamp": layered(lamp, painted(weave, 0x50300C, 0x9C6820), (FROM_EDGE < 2) | (diamond == 15)),
        "carpet": layered(painted(weave, *_CRIMSON), gold, (diamond == 10) | (diamond < 3) | (diamond > 28)),
        "banner": with_alpha(banner, hem > 0),
        "books": with_alpha(shelves, np.ones((SIZE, SIZE))),
    }
