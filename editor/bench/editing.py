"""What edits cost, from the change until it is on the GPU."""

import math
from collections.abc import Callable

import numpy as np
from pyglet import gl

from tilewright.editor.bench.setup import FRAME, FRAMES, WARM_UP, median_ms
from tilewright.editor.document import Document
from tilewright.engine.blocks.grid import FILLS, TILES
from tilewright.engine.blocks.world import BlockWorld
from tilewright.engine.osrs.tools.sculpt import Brush, Stroke
from tilewright.engine.world.box import Box

RADIUS = 8
FILL_SIDE, FILLS_TIMED = 64, 5


def measure(document: Document) -> dict[str, float]:
    document.view.visible = False
    world = document.world
    return _building(document, world) if isinstance(world, BlockWorld) else {"stroke_ms": _sculpting(document)}


def _shown(document: Document) -> None:
    document.frame(FRAME)
    document.catch_up()
    gl.glFinish()


def _circle(middle: tuple[float, float], radius: float) -> Callable[[int], tuple[float, float]]:
    return lambda step: (middle[0] + radius * math.cos(step / 50), middle[1] + radius * math.sin(step / 50))


def _sculpting(document: Document) -> float:
    world, brush = document.world, Brush(radius=RADIUS)
    _, x, y = np.add(*document.block) / 2
    place = _circle((x, y), 24)
    stroke = Stroke(world.store, 0, place(0), document.block)

    def step(number: int) -> None:
        stroke.step(brush, place(number), FRAME)
        _shown(document)

    with world.edit("Benchmark"):
        return median_ms(step, FRAMES, WARM_UP)


def _building(document: Document, world: BlockWorld) -> dict[str, float]:
    tile = next((n for n in range(1, len(world.pieces)) if world.pieces[n].footprint.shape == (1, 1, 1)), None)
    if tile is None:
        return {}
    width, height, depth = world.size
    random = np.random.default_rng(1)
    cells = []
    for x, z in random.integers((width, depth), size=(FRAMES + WARM_UP, 2)).tolist():
        # Where the column changes from empty to full or back: on the surface, or the floor or roof of a cave.
        column = world.store.read(TILES, Box((x, 0, z), (x + 1, height, z + 1)), FILLS[TILES]).ravel() != 0
        edges = np.flatnonzero(np.diff(column))
        cells.append((x, int(random.choice(edges)) + int(random.integers(2)) if len(edges) else 0, z))

    def one_cell(number: int) -> None:
        with world.edit("Benchmark"):
            world.tiles[cells[number]] = 0 if world.tiles[cells[number]] else tile
        _shown(document)

    place = _circle((width / 2, depth / 2), min(width, depth) / 4)
    disc = np.argwhere(np.hypot(*np.ogrid[-RADIUS : RADIUS + 1, -RADIUS : RADIUS + 1]) <= RADIUS) - RADIUS
    level = int(world.scenery.centre(world.bounds)[1])

    def stroke(number: int) -> None:
        x, z = (disc + np.array(place(number * 4), int)).clip(0, (width - 1, depth - 1)).T
        with world.edit("Benchmark"):
            world.put_tiles(np.stack([x, np.full(len(x), level), z], 1), tile if number % 2 else 0)
        _shown(document)

    def fill(number: int) -> None:
        low = random.integers(np.maximum(np.subtract(world.size, FILL_SIDE), 0) + 1).tolist()
        x, y, z = (slice(at, min(at + FILL_SIDE, side)) for at, side in zip(low, world.size, strict=True))
        with world.edit("Benchmark"):
            world.tiles[x, y, z] = tile
        _shown(document)

    return {
        "cell_ms": median_ms(one_cell, FRAMES, WARM_UP),
        "stroke_ms": median_ms(stroke, FRAMES, WARM_UP),
        "fill_ms": median_ms(fill, FILLS_TIMED, warm_up=0),
    }
