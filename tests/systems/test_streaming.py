"""Regions enter and leave singly, whenever their builds happen to finish."""

import random
from concurrent.futures import Future

import numpy as np
import pytest

from support.rendering import draw, look_down, picks, picture
from support.tiny_cache import TinyCache, box_model
from tilewright.engine import TilewrightError
from tilewright.engine.workers import Workers

ROW = [(50 + x) << 8 | 50 for x in range(5)]
WHOLE_ROW = (3200, 3200, 3520, 3264)


@pytest.fixture
def row():
    """Five regions from west to east. All hold object 0, and the nth holds object n + 1 too."""
    tiny = TinyCache()
    tiny.box_object(box_model((256, 128, 256)), shares_light=True)
    tiny.underlay(0xC0A060)
    for number, region in enumerate(ROW):
        tiny.region(region, 80 + 16 * number)
        tiny.place(0, 3210 + 64 * number, 3210)
        tiny.place(
            tiny.box_object(box_model((256 + 8 * number, 128, 256), colour=9000 * number + 960)),
            3220 + 64 * number,
            3220,
        )
    return tiny


class SlowWorkers(Workers):
    """Does each job at once, on the world as it is then, but holds the result back until told."""

    def __init__(self):
        super().__init__(0)
        self.held, self.keys = [], []

    def submit(self, job, *_):
        self.held.append((Future(), super().submit(job).result()))
        self.keys.append(job.key)
        return self.held[-1][0]

    def finish(self, place=0):
        future, result = self.held.pop(place)
        future.set_result(result)

    def finish_all(self, document):
        while document.view.busy:
            if self.held:
                self.finish()
            document.frame(0)


def slowed(document):
    document.view.workers.close()
    document.view.workers, document.view.visible = SlowWorkers(), False
    return document.view.workers


def regions_in_picture(document):
    document.view.visible = True
    look_down(document, WHOLE_ROW, 1)
    return [region for number, region in enumerate(ROW) if picks(document)[:, 64 * number : 64 * number + 64].all()]


def test_moving_the_block_builds_only_the_regions_that_enter(row, show):
    document = show(row, [ROW[1]], 1)
    assert regions_in_picture(document) == ROW[:3]
    workers = slowed(document)
    document.show([ROW[2]], 1)
    workers.finish_all(document)
    assert workers.keys == [(0, 53, 50)]
    assert regions_in_picture(document) == ROW[1:4]


def test_the_middle_is_built_first_and_shows_before_the_rest(row, show):
    document = show(row, [ROW[0]])
    workers = slowed(document)
    document.show([ROW[3]], 1)
    document.frame(0)
    workers.finish()
    document.frame(0)
    assert document.view.stream.shown == {(0, 53, 50)}
    assert document.view.busy


def test_draw_calls_do_not_grow_with_the_block(row, show):
    row.place(row.box_object(box_model(alpha=100)), 3205, 3205)
    calls = []
    for radius in (0, 4):
        look_down(document := show(row, [ROW[0]], radius), WHOLE_ROW, 1)
        draw(document)
        calls.append(document.view.renderer.draw_calls)
    assert calls[0] == calls[1] <= 16


def test_buffers_are_freed_and_reused_as_regions_come_and_go(row, show):
    document = show(row, [ROW[0]])
    scene = document.view.scene
    arenas = [scene.instances, scene.clusters, scene.ground, *(stream.arena for stream in scene.streams.values())]
    look_down(document, WHOLE_ROW, 1)
    first, used, size = picture(document), [arena.ranges.end for arena in arenas], scene.nbytes
    for region in [*ROW[1:], ROW[0]] * 2:
        document.show([region], 0)
        draw(document)
    assert [arena.ranges.end for arena in arenas] == used
    assert scene.nbytes == size
    assert (picture(document) == first).all()


def test_a_mesh_is_stored_once_however_many_regions_use_it(row, show):
    for locations in row.locations.values():
        del locations[1]
    one, five = (show(row, [ROW[0]], radius).view.scene.streams["points"].arena.ranges.end for radius in (0, 4))
    assert five == one == 1 + 8


def test_a_late_build_never_overwrites_an_edit(row, show):
    document = show(row, [ROW[4]])
    workers, world = slowed(document), document.world
    document.show([ROW[0]], 0)
    document.frame(0)
    assert workers.held
    with world.edit("While it loads"):
        world.remove(world.objects(region=ROW[0], id=0)[0])
        placed = world.place(2, 3240, 3240)
    document.frame(0)
    workers.finish_all(document)
    assert regions_in_picture(document) == ROW[:1]
    ids = picks(document)
    assert set(ids[(ids > 0) & (ids < 1 << 31)].tolist()) == {placed.handle, world.objects(id=1)[0].handle}
    assert [obj.id for obj in world.objects(region=ROW[0])] == [1, 2]


@pytest.mark.parametrize("seed", range(6))
def test_any_order_of_edits_moves_and_late_builds_ends_as_a_fresh_load(row, show, seed):
    luck, document = random.Random(seed), show(row, [ROW[1]])
    workers, world, block = slowed(document), document.world, ([ROW[1]], 0)
    for _ in range(40):
        x, y, step = 3264 + 64 * luck.randrange(2) + luck.randrange(-6, 3), luck.randrange(3204, 3250), luck.random()
        if step < 0.15:
            document.show(*(block := ([luck.choice(ROW[:3])], luck.randrange(2))))
        elif step < 0.2:
            world.undo()
        elif step < 0.25:
            world.save()
        elif step < 0.55:
            with world.edit("Edit"):
                if step < 0.35:
                    world.heights[0, x : x + 4, y : y + 4] += 64
                elif step < 0.42:
                    world.underlays[0, x : x + 4, y : y + 4] = 1
                else:
                    world.place(luck.randrange(6), x, y)
        elif workers.held:
            workers.finish(luck.randrange(len(workers.held)))
        document.frame(0)
    workers.finish_all(document)
    world.save()
    fresh, document.view.visible = show(world.path, *block), True
    for each in (document, fresh):
        look_down(each, (3200, 3200, 3456, 3264), 2)
    assert np.array_equal(picture(document), picture(fresh))


def test_a_failed_build_is_reported_and_costs_only_its_region(row, show, monkeypatch):
    document = show(row, [ROW[0]])
    make_job = document.world.scenery.job

    def refuse(_):
        raise TilewrightError("No memory left.")

    monkeypatch.setattr(
        document.world.scenery, "job", lambda key, *rest: refuse if key[1] == 51 else make_job(key, *rest)
    )
    document.show([ROW[1]], 1)
    with pytest.raises(TilewrightError, match="No memory left"):
        document.catch_up()
    assert document.view.stream.shown == {(0, 50, 50), (0, 52, 50)}


def test_worker_processes_give_the_same_picture(app, row, show):
    pictures = []
    for app.workers in (0, 2):
        document = show(row, [ROW[1]], 1)
        with document.world.edit("Unsaved"):
            document.world.place(3, 3264, 3230)
        look_down(document, WHOLE_ROW, 1)
        pictures.append(picture(document))
    assert np.array_equal(*pictures)
