"""Brings the chunks of the chosen block onto the GPU, and builds again what edits have changed."""

import math
import time
from concurrent.futures import FIRST_COMPLETED, wait
from itertools import chain

import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.batch import Batch
from tilewright.engine.world.box import Box, Index
from tilewright.systems.view import Build, View, ViewSystem

BUILDS_FOR_EACH_WORKER = 2  # one running and one waiting, so that no worker idles until the next frame
# Seconds of a frame for builds that run in this process: those of a world being opened, and those that follow an edit.
LOADING_SHARE, EDITING_SHARE = 0.012, 0.1


def show_block(view: View, block: Box) -> None:
    """Chooses the chunks to show. Those that stay are not built again."""
    stream, world = view.stream, view.world
    shape, middle = world.store.shape, np.add(block.low, block.high) / 2
    wanted = world.chunk_keys_in(block)
    wanted.sort(key=lambda key: math.dist([(at + 0.5) * side for at, side in zip(key, shape, strict=True)], middle))
    ground = world.scenery.ground
    emptied = ground and view.scene.height_field.fit(max(block.shape[1:]) + 2 * ground.margin)
    stream.block, stream.wanted = block, set(wanted)

    for key in stream.shown - set(() if emptied else wanted):
        sections = list(Box.of_chunk(key, shape).chunk_keys(world.scenery.section_shape))
        stream.animated_changes.append((_animated(view, sections), np.empty(0, np.uint32)))
        view.scene.remove(sections)
        stream.shown.remove(key)
    stream.stale = {key: box for key, box in stream.stale.items() if key in stream.shown}
    stream.absent = {key: None for key in wanted if key not in stream.shown}
    stream.errors.clear()


def await_builds(view: View, timeout: float | None = None) -> None:
    """Sleeps until the next frame has a build to take."""
    if view.stream.building:
        wait([build.future for build in view.stream.building.values()], timeout, FIRST_COMPLETED)


class StreamingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        stream, started = view.stream, time.perf_counter()
        if self.changed(view, view.shot.plane_limit):
            for box in view.world.scenery.cut_above(view.shot.plane_limit):
                view.mark_stale(box)
        _take_builds(view)
        while (stream.stale or stream.absent) and _start_build(view):
            if not view.workers.count:
                _take_builds(view)
                if time.perf_counter() - started > (EDITING_SHARE if stream.stale else LOADING_SHARE):
                    break


def _take_builds(view: View) -> None:
    stream = view.stream
    for key in [key for key, build in stream.building.items() if build.future.done()]:
        build = stream.building.pop(key)
        try:
            _arrive(view, key, build.box, view.world.scenery.accept(build.future.result()))
        except TilewrightError as error:
            stream.errors[key] = str(error)
        finally:
            view.scene.settle(build.ticket)


def _start_build(view: View) -> bool:
    """Edits go first. A chunk has one build at a time, so an old result never lands on a newer one."""
    stream = view.stream
    key = next((key for key in chain(stream.stale, stream.absent) if key not in stream.building), None)
    if key is None or len(stream.building) >= max(view.workers.count, 1) * BUILDS_FOR_EACH_WORKER:
        return False
    stream.absent.pop(key, None)
    box = stream.stale.pop(key, None)
    if box is None or key not in stream.shown:
        box = Box.of_chunk(key, view.world.store.shape)
    ticket, known = view.scene.promise()
    stream.building[key] = Build(box, ticket, view.workers.submit(view.world.scenery.job(key, box, known)))
    return True


def _arrive(view: View, key: Index, box: Box, batch: Batch) -> None:
    stream, whole = view.stream, Box.of_chunk(key, view.world.store.shape)
    if key not in stream.wanted or (key not in stream.shown and box != whole):
        return  # the block has moved since this was asked for
    leaving = _animated(view, batch.sections)
    view.scene.add(batch)
    stream.animated_changes.append((leaving, _animated(view, batch.sections)))
    stream.errors.pop(key, None)
    if (volume := view.world.scenery.volume) and batch.triangles:
        low, high = np.floor([batch.bounds[:, 0].min(0) - 1, batch.bounds[:, 1].max(0) + 2]).astype(int).tolist()
        view.scene.light.cover(volume, Box(tuple(low), tuple(high)))
    if key not in stream.shown:
        stream.shown.add(key)
        if ground := view.world.scenery.ground:
            around = whole.grown((0, ground.margin, ground.margin))
            view.scene.height_field.write_heights(around, ground.heights(around))


def _animated(view: View, names: list[Index]) -> Array:
    sections = view.scene.sections
    return np.concatenate([np.empty(0, np.uint32), *(sections[name].animated for name in names if name in sections)])
