"""Decides which chunks are shown, and which of them in full."""

import math

import numpy as np

from tilewright.engine.camera import Camera
from tilewright.engine.world.batch import far_section
from tilewright.engine.world.box import Box, Index
from tilewright.systems.view import View, ViewSystem

# How many of the nearest chunks are brought in full, and how many may stay so. The gap keeps a camera that
# hovers near a border from having the same chunks built over and over.
NEAR, STILL_NEAR = 25, 36
NEAR_AT_FULL_DETAIL = 289
STRIDE = 24.0  # tiles that the focus may move before the plan is made again
LOOK_AHEAD = 1.5  # times the camera's height


def focus_of(camera: Camera) -> tuple[float, float]:
    """The place, in world tiles, that the camera is over or, from high up, is looking at."""
    x, height, z = camera.eye
    ahead = max(height, 0) * min(LOOK_AHEAD, 1 / math.tan(max(camera.pitch, 0.01)))
    return x + ahead * math.sin(camera.yaw), -z + ahead * math.cos(camera.yaw)


def show_block(view: View, block: Box) -> None:
    """Chooses the chunks to show. Those that stay are not built again."""
    stream, world, scenery = view.stream, view.world, view.world.scenery
    wanted, shape = world.chunk_keys_in(block), world.store.shape
    middles = (np.array(wanted).reshape(-1, 3) + 0.5) * shape
    far: set[Index] = set()
    if ground := scenery.ground:
        stream.focus = focus_of(view.camera)
        first = stream.focus if len(wanted) > NEAR else np.add(*block)[1:] / 2
        wanted = [wanted[place] for place in np.argsort(np.hypot(*(middles[:, 1:] - first).T), kind="stable")]
        if view.scene.height_field.fit(max(block.shape[1:]) + 2 * ground.margin):
            _let_go(view, set(stream.shown))
        near, still_near = (NEAR, STILL_NEAR) if view.shot.lost_pixels else (NEAR_AT_FULL_DETAIL,) * 2
        far = {key for key in wanted[near:still_near] if key in stream.far or key not in stream.wanted}
        far.update(wanted[still_near:])
        view.scene.expect(min(len(wanted), NEAR))
        if far:
            view.scene.far_ground.fit(view.scene.height_field.map.side)
    else:
        wanted = [wanted[place] for place in np.argsort(np.linalg.norm(middles - np.add(*block) / 2, axis=1))]
    stream.block, stream.wanted, stream.far, stream.outdated = block, set(wanted), far, False
    _let_go(view, stream.shown - stream.wanted)
    stream.errors = {key: error for key, error in stream.errors.items() if key in stream.wanted}
    stream.absent = {
        key: None
        for key in wanted
        if not (_brings(view, key) if key in stream.building else _shown_as_wanted(view, key))
    }


def sections_of(view: View, key: Index) -> list[Index]:
    """The names under which a chunk may be on the GPU."""
    return [*Box.of_chunk(key, view.world.store.shape).chunk_keys(view.world.scenery.section_shape), far_section(key)]


def _brings(view: View, key: Index) -> bool:
    """Whether the build in progress gives all that is wanted of its chunk."""
    build = view.stream.building[key]
    enough = build.box.shape == view.world.store.shape or _shown_as_wanted(view, key)
    return enough and build.far == (key in view.stream.far)


def _shown_as_wanted(view: View, key: Index) -> bool:
    return key in view.stream.shown and (far_section(key) in view.scene.sections) == (key in view.stream.far)


def _let_go(view: View, keys: set[Index]) -> None:
    stream = view.stream
    stream.shown -= keys
    stream.leaving |= dict.fromkeys(keys)
    stream.stale = {key: box for key, box in stream.stale.items() if key not in keys}


class PlanningSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        stream = view.stream
        if stream.block is None or stream.focus is None:
            stream.outdated = False  # a map that is shown whole has the same plan from every place
            return
        x, y = focus = focus_of(view.camera)
        moved = math.dist(focus, stream.focus) > STRIDE and (stream.range is not None or len(stream.wanted) > NEAR)
        detail_changed = self.changed(view, not view.shot.lost_pixels)
        if moved or detail_changed or stream.outdated:
            block, shape = stream.block, view.world.store.shape
            if stream.range is not None:
                around = (0, stream.range * shape[1], stream.range * shape[2])
                block = Box.of_cell((0, math.floor(x), math.floor(y))).snapped(shape).grown(around)
            show_block(view, block)
