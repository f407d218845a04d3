"""Times the building tools on a real cache, in memory, and prints medians in milliseconds as JSON. Nothing is saved.

python benchmarks/tools.py CACHE
"""

import json
import math
import sys

from tilewright.editor.bench.runner import yardstick
from tilewright.editor.bench.setup import FRAME, median_ms
from tilewright.engine import open_world, tools
from tilewright.engine.osrs.catalogue import Catalogue
from tilewright.engine.osrs.tools.paint import PaintStroke
from tilewright.engine.osrs.tools.sculpt import Stroke
from tilewright.engine.world.tools.brush import Brush, Mode

LUMBRIDGE, RADIUS, STEPS = (12850,), 8, 200
REGION, TARGET = (3200, 3200, 3264, 3264), (3136, 3264)


def place(step):
    return 3200 + 40 * math.cos(step / 30), 3264 + 40 * math.sin(step / 30)


def timed_stroke(world, make_step):
    world.begin_edit("Benchmark")
    milliseconds = median_ms(make_step(), STEPS, warm_up=5)
    world.cancel_edit()
    return milliseconds


def brushes(world, block):
    def sculpting(mode):
        stroke = Stroke(world.store, 0, place(0), block)
        return lambda step: stroke.step(Brush(mode, RADIUS), place(step), FRAME)

    def painting(layer):
        stroke = PaintStroke(world, tools.Ink(layer, 5), 2 * RADIUS, False, 0, None)
        return lambda step: stroke.step(place(step))

    def scattering(step):
        x, y = map(int, place(step))
        tools.scatter(world, (x - RADIUS, y - RADIUS, x + RADIUS, y + RADIUS), {1276: 1})

    makers = {mode.value.lower(): lambda mode=mode: sculpting(mode) for mode in Mode if mode is not Mode.RAMP}
    makers |= {layer: lambda layer=layer: painting(layer) for layer in ("underlays", "overlays", "flags")}
    return {name: timed_stroke(world, make) for name, make in (makers | {"scatter": lambda: scattering}).items()}


def pasting(world):
    stamp = world.copy(REGION)

    def paste(step):
        with world.edit("Benchmark"):
            world.paste(stamp, TARGET, turns=step)

    return {"paste_region_ms": median_ms(paste, 8, 0), "undo_paste_ms": median_ms(lambda _: world.undo(), 8, 0)}


def searching(world):
    names = [world.name_of(id_) for id_ in world.definitions.objects.files]
    catalogue = Catalogue.of((id_, 1 << 10, f"{names[id_ % len(names)]} {id_ % 7}") for id_ in range(50_000))
    typed = "oak tree"
    return median_ms(lambda step: catalogue.search(typed[: step % len(typed) + 1]), 40, 0)


def history_mb(world, block):
    world.history.budget = 1 << 40
    before = world.history.held_bytes
    for number in range(1000):
        with world.edit("Benchmark"):
            stroke = Stroke(world.store, 0, place(number * 7), block)
            for step in range(10):
                stroke.step(Brush((Mode.RAISE, Mode.LOWER)[number % 2], RADIUS), place(number * 7 + step), 0.1)
    return round((world.history.held_bytes - before) / (1 << 20), 1)


def measure(path):
    with open_world(path) as world:
        block = world.block(LUMBRIDGE, 2)
        world.rows_in(block)
        first, usual = (median_ms(lambda _: tools.select(world, block, tools.Filter("trees")), n, 0) for n in (1, 20))
        return {
            "yardstick_s": yardstick(),
            "select_trees_first_ms": first,
            "select_trees_ms": usual,
            "brush_step_ms": brushes(world, block),
            **pasting(world),
            "search_ms": searching(world),
            "history_mb": history_mb(world, block),
        }


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1])))
