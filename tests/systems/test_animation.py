"""Playback on the GPU, and what a frame costs when nothing changes."""

import esper
import numpy as np
import pytest

from support.rendering import draw, extent_of, look_down, picks, picture
from support.skeletal_files import add_slider
from support.tiny_cache import FADE, box_model
from tilewright.engine import Animated, Placement, TilewrightError
from tilewright.engine.ecs.stages import STAGES

TICK = 0.02
ROW = (3200, 3200, 3208, 3201)


def walker(tiny, durations, loop_length, **fields):
    """A box that frame n shows n + 1 tiles east of its place."""
    steps = [(128 * (frame + 1), 0, 0) for frame in range(len(durations))]
    return tiny.box_object(box_model((128, 128, 128)), sequence=tiny.sequence(steps, durations, loop_length), **fields)


def frames_at(document, obj, ticks):
    """-1 is the model at rest."""
    frames = []
    for tick in ticks:
        document.view.seconds = (tick + 0.5) * TICK
        frames.append(extent_of(picks(document) == obj.handle)[0] // 8 - 1)
    return frames


@pytest.mark.parametrize(
    ("loop_length", "frames"),
    [
        (3, [0, 0, 1, 2, 2, 2, 0, 0, 1, 2, 2, 2, 0]),
        (2, [0, 0, 1, 2, 2, 2, 1, 2, 2, 2, 1, 2, 2]),
        (-1, [0, 0, 1, 2, 2, 2, -1, -1, -1, -1, -1, -1, -1]),
    ],
)
def test_frames_last_their_ticks_and_loop_as_in_the_client(tiny, show, loop_length, frames):
    tiny.place(walker(tiny, [2, 1, 3], loop_length, random_start=False), 3200, 3200)
    look_down(document := show(tiny), ROW)
    assert frames_at(document, *document.world.objects(), range(13)) == frames


@pytest.mark.parametrize(
    ("loop_length", "index", "from_226", "frames"),
    [
        (3, 22, True, [0, 1, 2, 0, 1, 2, 0]),
        (2, 0, True, [0, 1, 2, 1, 2, 1, 2]),
        (0, 0, False, [0, 1, 2, 3, 3, 3, 3]),
        (4, 22, True, [0, 1, 2, -1, -1, -1, -1]),
        (-1, 22, True, [0, 1, 2, -1, -1, -1, -1]),
    ],
)
def test_a_skeletal_clip_has_a_pose_for_each_tick_and_uploads_nothing(tiny, show, loop_length, index, from_226, frames):
    model, sequence = add_slider(tiny, box_model((128, 128, 128)), 3, loop_length, index, from_226)
    tiny.place(tiny.object(models=(model,), sequence=sequence, random_start=False), 3200, 3200)
    look_down(document := show(tiny), ROW)
    draw(document)
    uploaded = document.view.scene.uploaded_bytes
    assert frames_at(document, *document.world.objects(), range(7)) == frames
    assert document.view.scene.uploaded_bytes == uploaded


def test_the_timing_holds_after_a_day(tiny, show):
    tiny.place(walker(tiny, [2, 1, 3], 3, random_start=False), 3200, 3200)
    look_down(document := show(tiny), ROW)
    day = 24 * 60 * 60 * 50
    assert frames_at(document, *document.world.objects(), range(day, day + 6)) == [0, 0, 1, 2, 2, 2]


def test_objects_start_at_random_frames_but_a_stopped_clock_shows_frame_0(tiny, show):
    flag = walker(tiny, [5] * 4, 4)
    for y in range(3200, 3232):
        tiny.place(flag, 3200, y)
    look_down(document := show(tiny), (3200, 3200, 3208, 3232))
    flags = document.world.objects()
    assert {extent_of(picks(document) == flag.handle)[0] for flag in flags} == {8}
    assert {frames_at(document, flag, [0])[0] for flag in flags} == {0, 1, 2, 3}


def test_a_frame_can_fade_faces_away(tiny, show):
    fading = tiny.sequence([(0, 0, 0), (32, 0, 0)], [1, 1], 2, FADE)
    tiny.place(tiny.box_object(box_model(alpha=0), sequence=fading, random_start=False), 3200, 3200)
    look_down(document := show(tiny), ROW)
    reds = []
    for tick in (0.5, 1.5):
        document.view.seconds = tick * TICK
        red, green, _ = picture(document)[4, 4]
        reds.append(red > green)
    assert reds == [True, False]


@pytest.mark.parametrize(("direction", "axis", "pixels"), [(1, 0, -8), (2, 1, 8), (3, 0, 8), (4, 1, -8)])
def test_a_texture_scrolls_its_speed_in_texels_each_tick(tiny, show, direction, axis, pixels):
    texels = np.random.default_rng(1).integers(1, 200, (128, 128)) << 16
    tiny.terrains[12850].overlays[0, 4, 4] = tiny.overlay(texture=tiny.texture(texels, direction=direction, speed=2))
    look_down(document := show(tiny), (3204, 3204, 3205, 3205), 128)
    still = picture(document)
    document.view.seconds = 4 * TICK
    assert np.abs(picture(document) - np.roll(still, pixels, axis)).mean() < 0.5


def test_playback_changes_the_picture_and_uploads_nothing(tiny, show):
    tiny.place(walker(tiny, [5, 5], 2, random_start=False), 3200, 3200)
    look_down(document := show(tiny), ROW)
    view, first = document.view, picture(document)
    uploaded, view.playing = view.scene.uploaded_bytes, True
    document.frame(4.5 * TICK)
    assert (picture(document) == first).all()
    document.frame(TICK)
    assert (picture(document) != first).any()
    assert view.scene.uploaded_bytes == uploaded


def test_an_idle_scene_draws_nothing_until_something_changes(tiny, show):
    tiny.place(walker(tiny, [5, 5], 2), 3232, 3232)
    document = show(tiny)
    view, view.seconds = document.view, 1.0
    draw(document)

    def frames_drawn():
        before = view.frames_drawn
        for _ in range(3):
            document.frame(TICK)
        return view.frames_drawn - before

    assert frames_drawn() == 0
    view.cursor = (80, 60)
    document.selection.set([document.world.objects()[0].handle])
    assert frames_drawn() == 0
    view.camera.turn(0.1, 0)
    assert frames_drawn() == 1
    view.size = (100, 100)
    assert frames_drawn() == 1
    view.playing = True
    assert frames_drawn() == 3


def animated_places(world):
    with world.entities.current():
        return sorted((placement.x, placement.y) for _, (placement, _) in esper.get_components(Placement, Animated))


def test_animated_objects_are_entities_while_they_are_shown(tiny, show):
    tiny.region(13106)
    flag, crate = walker(tiny, [5, 5], 2), tiny.box_object()
    for placed in [(flag, 3210, 3210), (crate, 3211, 3210), (flag, 3270, 3210)]:
        tiny.place(*placed)
    document = show(tiny, [12850])
    assert animated_places(document.world) == [(3210, 3210)]
    with document.world.entities.current():
        assert len(esper.get_component(Placement)) == 1
    document.show([13106], 0)
    draw(document)
    assert animated_places(document.world) == [(3270, 3210)]
    with document.world.edit("Another"):
        document.world.place(flag, 3280, 3220)
    draw(document)
    assert animated_places(document.world) == [(3270, 3210), (3280, 3220)]
    document.world.undo()
    draw(document)
    assert animated_places(document.world) == [(3270, 3210)]


class Recorder(esper.Processor):
    def __init__(self, name, log):
        self.name, self.log = name, log

    def process(self, dt):
        self.log.append((self.name, dt, esper.current_world))


def test_systems_run_by_stage_then_in_the_order_added_for_each_document(app, tiny, show):
    order = ["input", "tools", "streaming", "terrain", "lighting", "animation", "render", "picking", "ui"]
    log, first = [], show(tiny)
    for stage in reversed(STAGES):
        app.add_system(Recorder(stage, log), stage)
    app.add_system(Recorder("later", log), "ui")
    for document in (first, show(tiny)):
        log.clear()
        document.frame(0.25)
        assert log == [(name, 0.25, document.world.entities.name) for name in [*order, "later"]]


def test_an_unknown_stage_is_refused_with_the_known_ones(app):
    with pytest.raises(TilewrightError, match=r"no stage 'physics'.*input, tools"):
        app.add_system(Recorder("", []), "physics")
