from functools import cache
from itertools import count

import numpy as np
import pytest

from support.real_data import real
from support.tiny_cache import TinyCache
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.osrs.scene.builder import Layout, build
from tilewright.engine.osrs.scene.meshes.library import Library
from tilewright.engine.osrs.scene.placement import relevant
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.batch import Known

HOME = region_box(12850)


class Site:
    """An open cache, and the builder's stages run on it."""

    def __init__(self, folder):
        self.world = OsrsWorld(folder)
        self.definitions = self.world.definitions
        self.library = Library(self.world.files.cache, self.definitions)

    def window(self, box=HOME):
        return Window.around(box, self.world.store.chunk)

    def layout(self, box=HOME):
        window = self.window(box)
        return Layout.of(relevant(window.rows(), box, self.library), window, self.library)

    def build(self, box=HOME):
        return build(box, self.window(box), self.library, Known())

    @staticmethod
    def runs(batch, stream):
        """Each instance's run of a stream, or None."""
        pack = batch.packs[stream]
        runs = dict(zip(pack.keys.tolist(), np.split(pack.data, np.cumsum(pack.counts)), strict=False))
        return [runs.get(key) for key in batch.keys[stream].tolist()]

    def contents(self, batch):
        """For each section: its instances with their runs, and its ground."""
        columns = [[run is None or run.tobytes() for run in self.runs(batch, stream)] for stream in batch.packs]
        drawn = list(zip(map(bytes, batch.instances), *columns, strict=True))
        ends = np.cumsum(batch.instance_counts)
        grounds = np.split(batch.ground, np.cumsum(batch.ground_counts))
        return {
            section: (drawn[end - size : end], ground.tolist())
            for section, size, end, ground in zip(batch.sections, batch.instance_counts, ends, grounds, strict=False)
        }


@pytest.fixture(scope="session")
def real_site():
    return cache(lambda name: Site(real(name)))


@pytest.fixture
def tiny():
    """Region 12850, level at height 0, which begins at tile (3200, 3200)."""
    tiny = TinyCache()
    tiny.region()
    return tiny


@pytest.fixture
def site_of(tmp_path):
    numbers = count()
    return lambda tiny: Site(tiny.write(tmp_path / str(next(numbers))))
