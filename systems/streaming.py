"""Brings the chunks of the chosen block onto the GPU, and builds again what edits have changed."""

import math
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, wait
from itertools import islice
from typing import Any

import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.workers import Job
from tilewright.engine.world.batch import Batch, Known
from tilewright.engine.world.box import Box, Index
from tilewright.systems.planning import sections_of
from tilewright.systems.view import Build, View, ViewSystem

BUILDS_FOR_EACH_WORKER = 2  # one running and one waiting, so that no worker idles until the next frame
CHOICE = 6  # of the nearest absent chunks, from which one is picked to suit the workers
# Seconds of a frame for builds that run in this process: those of a world being opened, and those that follow an edit.
LOADING_SHARE, EDITING_SHARE = 0.012, 0.1
MOVING_SHARE = 0.001  # for chunks to leave and arrive; where frames are slow anyway, an eighth of one
RESTING_SHARE = 0.008  # the same, while a longer frame makes nothing stutter
SLOW_FRAME = 0.03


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
        deadline = started + _share(view, dt) if view.workers.count else math.inf
        view.scene.collect()
        while stream.leaving and time.perf_counter() < deadline:
            sections = sections_of(view, stream.leaving.popitem()[0])
            stream.animated_changes.append((view.scene.animated_in(sections), np.empty(0, np.uint32)))
            view.scene.remove(sections)
        if stream.building:
            _take_builds(view, deadline)
        while (stream.stale or (stream.absent and _has_time(view, deadline))) and _start_build(view):
            if not view.workers.count:
                _take_builds(view, deadline)
                if time.perf_counter() - started > (EDITING_SHARE if stream.stale else LOADING_SHARE):
                    break
        view.world.store.trim(stream.shown)


def _share(view: View, dt: float) -> float:
    stream, camera = view.stream, view.camera
    before, stream.pose = stream.pose, (*camera.eye, camera.yaw, camera.pitch, *(camera.extent or ()))
    resting = before == stream.pose and not view.world.store.editing
    return max(RESTING_SHARE if resting else MOVING_SHARE, dt / 8 if dt > SLOW_FRAME else 0)


def _has_time(view: View, deadline: float) -> bool:
    """To start a build. That can wait a frame only while every worker has one."""
    running = sum(not build.future.done() for build in view.stream.building.values())
    return running < view.workers.count or time.perf_counter() < deadline


def _take_builds(view: View, deadline: float) -> None:
    """A whole chunk is uploaded in steps until the deadline. What follows an edit never waits."""
    stream = view.stream
    for key, build in [pair for pair in stream.building.items() if pair[1].future.done()]:
        until = deadline if build.box.shape == view.world.store.shape else math.inf
        if time.perf_counter() > until:
            continue
        try:
            if not _upload(view, key, build, until):
                continue
        except TilewrightError as error:
            stream.errors[key] = str(error)
        except Exception:
            view.scene.settle(stream.building.pop(key).ticket)
            raise
        view.scene.settle(stream.building.pop(key).ticket)


def _upload(view: View, key: Index, build: Build, deadline: float) -> bool:
    """False if time ran out first."""
    build.batch = build.batch or view.world.scenery.accept(build.future.result())
    if _still_wanted(view, key, build):
        while view.scene.preload(build.batch, build.ticket):
            if time.perf_counter() > deadline:
                return False
        _arrive(view, key, build, build.batch)
    return True


def _still_wanted(view: View, key: Index, build: Build) -> bool:
    stream, whole = view.stream, build.box.shape == view.world.store.shape
    return key in stream.wanted and build.far == (key in stream.far) and (whole or key in stream.shown)


def _start_build(view: View) -> bool:
    """Edits go first. A chunk has one build at a time, so an old result never lands on a newer one."""
    stream = view.stream
    if len(stream.building) >= max(view.workers.count, 1) * BUILDS_FOR_EACH_WORKER:
        return False
    key = next((key for key in stream.stale if key not in stream.building), None) or _next_absent(view)
    if key is None:
        return False
    box, far = stream.stale.pop(key, None), key in stream.far
    if box is None or far or key in stream.absent or key not in stream.shown:
        box = Box.of_chunk(key, view.world.store.shape)
    arriving = key in stream.absent
    stream.absent.pop(key, None)
    if key in stream.wanted:
        ticket, known = view.scene.promise()
        job = job_for(view, key, box, known)
        future = view.workers.submit(job, lane_of(view, key), _recalling(view, key, job) if arriving else None)
        stream.building[key] = Build(box, ticket, future, far)
    return True


def lane_of(view: View, key: Index) -> int:
    """Each of two workers has one half of the block, since neighbours need the same regions and models."""
    block, shape = view.stream.block, view.world.store.shape
    assert block
    middle = [(low + high) // (2 * side) for low, high, side in zip(*block, shape, strict=True)]
    return int(key[1:] >= tuple(middle[1:]))


def _next_absent(view: View) -> Index | None:
    """The nearest or, if one of the next few is, the nearest in the lane that has less to do."""
    stream = view.stream
    waiting = (key for key in stream.absent if key not in stream.building)
    near = list(islice(waiting, CHOICE if view.workers.count > 1 else 1))
    lanes = [lane_of(view, key) for key, build in stream.building.items() if not build.future.done()]
    if near and lanes:
        lighter = min((0, 1), key=lanes.count)
        return next((key for key in near if lane_of(view, key) == lighter), near[0])
    return near[0] if near else None


def job_for(view: View, key: Index, box: Box, known: Known) -> Job:
    scenery = view.world.scenery
    if key in view.stream.far and scenery.ground:
        return scenery.ground.far_job(key, known)
    return scenery.job(key, box, known)


def _recalling(view: View, key: Index, job: Job) -> Callable[[], Any] | None:
    """A way to get a whole chunk from the disk, if an earlier run has kept it there."""
    keeper = view.world.scenery.keeper if view.workers.count else None
    if keeper is None:
        return None

    def recall() -> Any:
        if (outcome := keeper.recall(job)) is None:
            view.stream.unkept.append(key)
        return outcome

    return recall


def _arrive(view: View, key: Index, build: Build, batch: Batch) -> None:
    stream, scene, scenery = view.stream, view.scene, view.world.scenery
    replaced = sections_of(view, key) if build.box.shape == view.world.store.shape else batch.sections
    stream.leaving.pop(key, None)
    leaving = scene.animated_in(replaced)
    scene.add(batch, replaced)
    stream.animated_changes.append((leaving, scene.animated_in(batch.sections)))
    stream.errors.pop(key, None)
    if (volume := scenery.volume) and batch.triangles:
        low, high = np.floor([batch.bounds[:, 0].min(0) - 1, batch.bounds[:, 1].max(0) + 2]).astype(int).tolist()
        scene.light.cover(volume, Box(tuple(low), tuple(high)))
    if key not in stream.shown and scenery.ground and batch.heights:
        box, heights = batch.heights
        scene.height_field.write_heights(box, scenery.ground.heights(box) if build.ground_moved else heights)
    stream.shown.add(key)
