"""The four regions lie in the coarse sheet whose corner is region (48, 48), and FAR in one of its own."""

import os
import zlib
from concurrent.futures import Future

import numpy as np
import pytest

from support.tiny_world import EAST, HOME, NORTH, SHORE, WALL
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.grid import region_box
from tilewright.engine.osrs.world_map import chart as chart_module
from tilewright.engine.osrs.world_map import sheet_files
from tilewright.engine.osrs.world_map.chart import Chart
from tilewright.engine.osrs.world_map.sheets import Sheet

FAR, BESIDE = 20 << 8 | 20, 52 << 8 | 50
HOME_SHEET, FAR_SHEET = Sheet(48, 48, 4), Sheet(20, 20, 4)


class Viewer:
    """Stands for the textures, and for workers whose results can be held back."""

    def __init__(self, world, folder, plane=0):
        self.world, self.pictures, self.jobs, self.held, self._workshop = world, {}, [], None, {}
        self.chart = Chart(world, self, plane, folder)

    def submit(self, job):
        self.jobs.append(job)
        future, result = Future(), job(self._workshop)
        if self.held is None:
            future.set_result(result)
        else:
            self.held.append((future, result))
        return future

    def update(self, fine=(), whole=True, middle=(3232, 3232), most_jobs=1):
        for sheet, pixels, (top, left) in self.chart.update(middle, fine, whole=whole, most_jobs=most_jobs):
            picture = self.pictures.setdefault(sheet, np.full((256, 256, 4), 7, np.uint8))
            picture[top : top + len(pixels), left : left + len(pixels)] = pixels

    def finish(self, *args, **options):
        for _ in range(50):
            self.update(*args, **options)
            if not self.chart.busy:
                return self
        raise AssertionError("It did not finish.")

    def assert_current(self):
        """Each sheet shows what the world's own minimap does, averaged over squares."""
        for sheet in self.chart.drawn:
            span = sheet.span
            minimap = self.world.scenery.minimap(sheet.box, self.chart.plane)
            expected = sum(minimap[y::span, x::span] / span**2 for y, x in np.ndindex(span, span))
            assert np.abs(self.pictures[sheet][..., :3] - expected).max() <= 0.5


@pytest.fixture
def kept(tmp_path):
    return tmp_path / "kept"


@pytest.fixture
def cache(tiny, tmp_path):
    tiny.region(FAR)
    tiny.underlay(0xC02020)
    return tiny.write(tmp_path / "cache")


@pytest.fixture
def viewer(cache, opened, kept):
    return Viewer(opened(cache), kept)


@pytest.mark.parametrize(("middle", "order"), [((3232, 3232), 1), ((1300, 1300), -1)])
def test_all_is_drawn_nearest_first_and_free_places_are_clear(viewer, middle, order):
    viewer.finish(middle=middle).assert_current()
    assert [job.sheet for job in viewer.jobs] == [HOME_SHEET, FAR_SHEET][::order]
    alpha = viewer.pictures[HOME_SHEET][..., 3]
    assert (alpha[:128, 128:] == 255).all() and np.count_nonzero(alpha) == 128 * 128


def test_only_what_is_asked_for_is_drawn_and_few_fine_sheets_stay(viewer, kept, monkeypatch):
    monkeypatch.setattr(chart_module, "SPARE_FINE", 1)
    for region in (HOME, EAST, NORTH):
        viewer.finish([region], whole=False).assert_current()
    assert set(viewer.chart.drawn) == {Sheet(51, 50, 1), Sheet(50, 51, 1)} and not kept.exists()


def test_it_follows_edits_and_undo_across_borders(viewer):
    world, fine = viewer.world, [HOME, EAST]
    before = viewer.finish(fine).pictures[Sheet(51, 50, 1)].copy()
    with world.edit("Paint"):
        world.underlays[0, 3260:3264, 3210:3220] = 1
        world.place(WALL, 3300, 3300, shape=0)
    viewer.finish(fine).assert_current()
    assert (viewer.pictures[Sheet(51, 50, 1)] != before).any()
    world.undo()
    viewer.finish(fine).assert_current()


def test_heights_cost_nothing(viewer):
    count = len(viewer.finish([HOME]).jobs)
    with viewer.world.edit("Raise"):
        viewer.world.heights[0, 3210, 3210] += 64
    assert len(viewer.finish([HOME]).jobs) == count


@pytest.mark.parametrize("whole", [False, True])
def test_an_edit_made_while_its_picture_is_being_drawn_is_not_lost(viewer, whole):
    fine, viewer.held = [] if whole else [HOME], []
    viewer.update(fine, whole)
    with viewer.world.edit("Paint"):
        viewer.world.underlays[0, 3210:3220, 3210:3220] = 1
    held, viewer.held = viewer.held, None
    viewer.update(fine, whole, most_jobs=4)
    for future, result in held:
        future.set_result(result)
    viewer.finish(fine, whole).assert_current()
    assert viewer.chart.drawn


def test_it_follows_regions_that_come_and_go(viewer):
    world = viewer.finish([HOME, EAST]).world
    with world.edit("Regions"):
        world.create_region(BESIDE, underlay=1)
        world.copy_region(HOME, HOME - 1)
        world.delete_region(SHORE)
    viewer.finish([HOME, EAST]).assert_current()
    assert Sheet(52, 48, 4) in viewer.chart.drawn and not viewer.pictures[HOME_SHEET][:64, 192:].any()
    world.undo()
    viewer.finish([HOME, EAST]).assert_current()


def test_the_next_run_draws_nothing_even_for_a_copy_elsewhere(viewer, cache, tiny, opened, kept):
    files = {file: file.read_bytes() for file in cache.iterdir()}
    viewer.finish()
    again = Viewer(opened(tiny), kept).finish()
    again.assert_current()
    assert not again.jobs and len(again.chart.drawn) == 2
    assert files == {file: file.read_bytes() for file in cache.iterdir()}


def test_unsaved_edits_are_not_kept_and_saved_ones_cost_only_their_sheet(viewer, cache, opened, kept):
    with viewer.world.edit("Paint"):
        viewer.world.underlays[0, 3210:3220, 3210:3220] = 1
    viewer.finish().assert_current()
    Viewer(opened(cache), kept).finish().assert_current()
    viewer.world.save()
    again = Viewer(opened(cache), kept).finish()
    again.assert_current()
    assert [job.sheet for job in again.jobs] == [HOME_SHEET]


@pytest.mark.parametrize("change", ["floor", "neighbour", "plane"])
def test_whatever_else_a_sheet_was_drawn_from_is_in_its_name(viewer, tiny, opened, kept, change):
    viewer.finish()
    if change == "floor":
        tiny.underlays.reverse()
    if change == "neighbour":
        tiny.region(BESIDE, underlay=1)
    again = Viewer(opened(tiny), kept, plane=int(change == "plane")).finish()
    again.assert_current()
    assert HOME_SHEET in [job.sheet for job in again.jobs]


def test_locked_regions_are_known_on_each_run_until_their_keys_come(tiny, opened, kept, tmp_path):
    keyless = tiny.write(tmp_path / "keyless", key_file=False)
    for jobs in (1, 0):
        viewer = Viewer(opened(keyless), kept).finish()
        assert viewer.chart.locked == {HOME, NORTH} and len(viewer.jobs) == jobs
    assert not Viewer(opened(tiny), kept).finish().chart.locked


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-2],
        lambda data: data[:20] + bytes(9) + data[29:],
        lambda data: zlib.compress(bytes(1 << 24)),
    ],
)
def test_a_damaged_file_is_drawn_again_and_mended(viewer, cache, opened, kept, damage):
    viewer.finish()
    for file in kept.iterdir():
        file.write_bytes(damage(file.read_bytes()))
    for jobs in (2, 0):
        again = Viewer(opened(cache), kept).finish()
        again.assert_current()
        assert len(again.jobs) == jobs


def test_a_folder_that_cannot_be_made_costs_nothing(viewer, kept):
    kept.write_text("in the way")
    viewer.finish().assert_current()
    assert len(viewer.chart.drawn) == 2


def test_the_files_unused_for_longest_make_way(viewer, kept, monkeypatch):
    monkeypatch.setattr(sheet_files, "MOST_BYTES", 2500)
    kept.mkdir()
    for age, name in enumerate(["new.sheet", "old.sheet", "older.sheet", "notes.txt"]):
        (kept / name).write_bytes(bytes(1000))
        os.utime(kept / name, (1000 - age,) * 2)
    viewer.finish()
    assert [(kept / name).exists() for name in ("old.sheet", "older.sheet", "notes.txt")] == [True, False, True]


def test_a_worker_that_fails_stops_the_drawing_with_a_message(viewer):
    (failed := Future()).set_exception(TilewrightError("A background process stopped."))
    viewer.submit = lambda _: failed
    assert "process stopped" in viewer.finish().chart.problem


def test_a_sheet_knows_where_its_regions_lie():
    assert Sheet.holding(HOME, 4) == HOME_SHEET and Sheet.holding(HOME, 1).box == region_box(HOME)
    assert HOME_SHEET.place_of(EAST) == (64, 192)
