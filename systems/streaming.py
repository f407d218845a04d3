"""Brings the chunks of the chosen block onto the GPU, and builds again what edits have changed."""

from concurrent.futures import FIRST_COMPLETED, wait

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.batch import Batch
from tilewright.engine.world.box import Box, Index
from tilewright.systems.view import Build, View, ViewSystem

BUILDS_FOR_EACH_WORKER = 2  # one running and one waiting, so that no worker idles until the next frame


def show_block(view: View, block: Box) -> None:
    """Chooses the chunks to show. Those that stay are not built again."""
    stream, world = view.stream, view.world
    shape, middle = world.store.shape, np.add(block.low, block.high) / 2
    wanted = world.chunk_keys_in(block)
    wanted.sort(key=lambda key: float(np.linalg.norm((np.array(key) + 0.5) * shape - middle)))
    ground = world.scenery.ground
    emptied = ground and view.scene.height_field.fit(max(block.shape[1:]) + 2 * ground.margin)
    stream.block, stream.wanted = block, wanted

    for key in stream.shown - set(() if emptied else wanted):
        sections = list(Box.of_chunk(key, shape).chunk_keys(world.scenery.section_shape))
        stream.animated_changes.append((_animated(view, sections), np.empty(0, np.uint32)))
        view.scene.remove(sections)
        stream.shown.remove(key)
    stream.stale = {key: box for key, box in stream.stale.items() if key in stream.shown}
    stream.stale |= {key: Box.of_chunk(key, shape) for key in wanted if key not in stream.shown}
    stream.errors.clear()


def await_builds(view: View, timeout: float | None = None) -> None:
    """Sleeps until the next frame has a build to take."""
    if view.stream.building:
        wait([build.future for build in view.stream.building.values()], timeout, FIRST_COMPLETED)


class StreamingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        stream = view.stream
        for key in [key for key, build in stream.building.items() if build.future.done()]:
            build = stream.building.pop(key)
            try:
                _arrive(view, key, build.box, view.world.scenery.accept(build.future.result()))
            except TilewrightError as error:
                stream.errors[key] = str(error)
            finally:
                view.scene.settle(build.ticket)
        if stream.stale:
            _start_builds(view)


def _start_builds(view: View) -> None:
    """Edits go first. A chunk has one build at a time, so an old result never lands on a newer one."""
    stream = view.stream
    room = max(view.workers.count, 1) * BUILDS_FOR_EACH_WORKER - len(stream.building)
    ready = [key for key in stream.wanted if key in stream.stale and key not in stream.building]
    for key in sorted(ready, key=lambda key: key not in stream.shown)[:room]:
        box = stream.stale.pop(key)
        if key not in stream.shown:
            box = Box.of_chunk(key, view.world.store.shape)
        ticket, known = view.scene.promise()
        stream.building[key] = Build(box, ticket, view.workers.submit(view.world.scenery.job(key, box, known)))


def _arrive(view: View, key: Index, box: Box, batch: Batch) -> None:
    stream, whole = view.stream, Box.of_chunk(key, view.world.store.shape)
    if key not in stream.wanted or (key not in stream.shown and box != whole):
        return  # the block has moved since this was asked for
    leaving = _animated(view, batch.sections)
    view.scene.add(batch)
    stream.animated_changes.append((leaving, _animated(view, batch.sections)))
    stream.errors.pop(key, None)
    if key not in stream.shown:
        stream.shown.add(key)
        if ground := view.world.scenery.ground:
            around = whole.grown((0, ground.margin, ground.margin))
            view.scene.height_field.write_heights(around, ground.heights(around))


def _animated(view: View, names: list[Index]) -> Array:
    sections = view.scene.sections
    return np.concatenate([np.empty(0, np.uint32), *(sections[name].animated for name in names if name in sections)])
