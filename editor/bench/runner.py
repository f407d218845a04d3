"""Runs each group of measurements in a process of its own, and gathers the figures."""

import random
import time
import zlib
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import psutil
from PIL import Image

from tilewright.editor.bench.setup import Setup
from tilewright.engine import open_world
from tilewright.engine.arrays import Array
from tilewright.engine.workers import Workers, Workshop

MEGABYTE = 1 << 20
# Mesa's software renderer shades inside the draw call. This switches that off, leaving the cost of submitting.
NO_RASTERISING = {"GALLIUM_NOOP": "1"}


@dataclass
class Stage:
    """Its module is imported only in the process that runs it, after a GL backend has been chosen there."""

    module: str
    setup: Setup

    def __call__(self, workshop: Workshop) -> dict[str, Any]:
        from tilewright.engine.gpu.context import choose_backend

        choose_backend()
        return import_module(f"{__package__}.{self.module}").measure(self.setup)


def measure(setup: Setup, progress: Callable[[str], object]) -> dict[str, Any]:
    with open_world(setup.path, setup.keys) as world:
        world.block(setup.at, setup.radius)
    figures: dict[str, Any] = {"kind": world.kind, "camera": setup.camera, "yardstick_s": yardstick()}
    progress("Loading and drawing...")
    drawing, memory = _run(Stage("drawing", setup))
    progress("Timing the systems...")
    systems, _ = _run(Stage("submitting", setup), NO_RASTERISING)
    progress("Drawing the baseline...")
    baseline, _ = _run(Stage("baseline", setup))
    error = picture_error(drawing.pop("picture"), baseline.pop("picture"))
    return figures | drawing | baseline | systems | {"picture_error": error, "rss_mb": round(memory / MEGABYTE, 1)}


def yardstick() -> float:
    """Seconds for a fixed piece of work, by which times from different machines can be scaled."""
    started = time.perf_counter()
    for _ in range(20):
        zlib.compress(random.Random(1).randbytes(1 << 16).hex().encode() * 8, 6)
    return round(time.perf_counter() - started, 3)


def picture_error(first: Array, second: Array) -> float:
    halves = [np.asarray(Image.fromarray(picture).reduce(2), float) for picture in (first, second)]
    return round(float(np.abs(halves[0] - halves[1]).mean()), 3)


def _run(stage: Stage, environment: dict[str, str] | None = None) -> tuple[dict[str, Any], int]:
    """The stage's figures, and the most memory that it and its workers held at once."""
    peak = 0
    with closing(Workers(1, environment, urgent=True)) as workers:
        future = workers.submit(stage)
        while not wait([future], 0.05).done:
            with suppress(psutil.Error):
                peak = max(peak, sum(child.memory_info().rss for child in psutil.Process().children(recursive=True)))
        return future.result(), peak
