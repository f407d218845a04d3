"""Keeps built chunks on disk for the next run, once there is nothing else to do."""

import time
from itertools import islice

from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box
from tilewright.systems.streaming import job_for, lane_of
from tilewright.systems.view import View, ViewSystem

CALM = 1.0  # seconds without a build, so that loading, flying and editing have the workers to themselves


def keep_next(view: View) -> None:
    """Starts on the chunk that has waited longest, as it is now."""
    stream, keeper = view.stream, view.world.scenery.keeper
    key = stream.unkept.popleft()
    if keeper and key in stream.shown and key not in stream.unkept:
        job = keeper.keep_job(job_for(view, key, Box.of_chunk(key, view.world.store.shape), Known()))
        stream.keeping = job and view.workers.submit(job, lane_of(view, key))


def keep_all(view: View) -> None:
    """Without waiting for calm."""
    stream = view.stream
    while stream.unkept or stream.keeping:
        if stream.keeping:
            stream.keeping.result()
            stream.keeping = None
        else:
            keep_next(view)


def _warm_up(view: View) -> None:
    """After a load that needed no worker, has each read the definitions, so that the first edit shows at once."""
    for key in islice(view.stream.shown, 1):
        for lane in range(view.workers.count):
            view.workers.submit(view.world.scenery.census(key), lane)


class KeepingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        stream = view.stream
        if (view.workers.started and not stream.unkept) or (stream.keeping and not stream.keeping.done()):
            return
        if view.busy or view.world.store.editing:
            stream.calm_since = time.monotonic()
        elif time.monotonic() - stream.calm_since > CALM and not view.workers.busy:
            (keep_next if stream.unkept else _warm_up)(view)
