"""What is measured, and the steps that the measurements share."""

import statistics
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.editor import camera_moves

if TYPE_CHECKING:
    from tilewright.editor.app import App
    from tilewright.editor.document import Document

SIZE = (1280, 720)
FRAMES, WARM_UP = 300, 30
FRAME = 1 / 60


@dataclass
class Setup:
    path: Path
    keys: Path | None
    at: Sequence[int] | None
    radius: int
    plugins: Sequence[str]
    camera: str

    def open(self, app: "App") -> "Document":
        document = app.open(self.path, self.keys, self.at, self.radius)
        document.view.size = SIZE
        if self.camera == "wide":
            camera_moves.look_wide(document)
        else:
            camera_moves.look_near(document, document.block)
        return document


def median_ms(work: Callable[[int], object], runs: int, warm_up: int) -> float:
    times = []
    for run in range(warm_up + runs):
        started = time.perf_counter()
        work(run)
        times.append(time.perf_counter() - started)
    return round(1000 * statistics.median(times[warm_up:]), 3)
