"""Times entities and whole-world reading on a real cache, and prints JSON. Nothing is saved.

python benchmarks/entities.py CACHE

Moving 10,000 entities is timed with the upload that follows it, as a median.
"""

import json
import sys
import time

import numpy as np

from tilewright.engine import Look, Placement, make_mesh, open_world

COUNT, FRAMES, LUMBRIDGE = 10_000, 300, (12850,)


class Mote:
    pass


def reading(path):
    ways = {
        "objects": lambda world: sum(obj.id >= 0 for obj in world.objects()),
        "by_region": lambda world: sum(obj.id >= 0 for id_ in world.regions for obj in world.objects(region=id_)),
        "columns": lambda world: int((world.columns(Placement)[Placement].id >= 0).sum()),
    }
    figures = {}
    for name, read in ways.items():
        started = time.perf_counter()
        with open_world(path) as world:
            read(world)
        figures[f"read_{name}_s"] = round(time.perf_counter() - started, 2)
    return figures


def moving(path):
    from tilewright.editor.bench.setup import FRAME, median_ms
    from tilewright.editor.headless import headless_app

    luck = np.random.default_rng(1)
    velocity = luck.normal(size=(COUNT, 3)).astype(np.float32)
    with headless_app() as app:
        from tilewright.systems.display import DisplaySystem

        document = app.open(path, None, LUMBRIDGE, 1)
        document.catch_up()
        world, upload = document.world, DisplaySystem()

        def timed(columns):
            def frame(_):
                with world.entities.current():
                    with columns() as (look, *_):
                        look.position[:COUNT] += velocity * FRAME
                    upload.process(FRAME)

            return median_ms(frame, FRAMES, warm_up=5)

        mesh = make_mesh(np.eye(3), [(0, 1, 2)])
        crowd = world.spawn_many(mesh, luck.random((COUNT, 3)) * 64 + (3200, 3200, 0), Mote())
        figures = {
            "move_spawned_ms": timed(lambda: crowd),
            "query_and_move_ms": timed(lambda: world.columns(Look, Mote)),
        }
        for entity in crowd.entities:
            entity.despawn()
        objects = world.columns(Look, Placement, box=(3200, 3200, 3264, 3328 + 64))
        return figures | {"move_objects_ms": timed(lambda: objects)}


def measure(path):
    from tilewright.editor.bench.runner import yardstick

    return {"yardstick_s": yardstick(), **reading(path), **moving(path)}


if __name__ == "__main__":
    print(json.dumps(measure(sys.argv[1])))
