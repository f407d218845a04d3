"""Colours all that a player can get to from a point. It follows edits."""

import time
from collections.abc import Callable
from typing import Any

import esper
import numpy as np
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.markers.spaces import space_of
from tilewright.editor.problems.listing import allowance
from tilewright.editor.problems.start import aimed_place
from tilewright.editor.tool import Canvas
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.walking.tool import WalkTool
from tilewright.engine import Entity, TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.models.mesh import Material, Mesh
from tilewright.engine.osrs.walking import reach as osrs
from tilewright.engine.world.box import Index
from tilewright.engine.world.checks.running import Work
from tilewright.engine.world.patches import Anchor, Patches
from tilewright.engine.world.world import World

SHOW = "Show what can be reached"
COLOUR = (0.82, 0.45, 1.0, 1.0)
OPACITY = 0.5


def _survey_blocks(world: Any, at: Index, highest: int) -> Work[Patches]:
    from tilewright.engine.blocks.walking.reach import reach_patches

    return reach_patches(world, at, highest)


SURVEYS: dict[str, Callable[[Any, Index, int], Work[Patches]]] = {
    "osrs": osrs.reach_patches,
    "blocks": _survey_blocks,
}


class Reach(Struct):
    start: Index | None = None
    inputs: object = None
    work: Work[None] | None = None
    shown: dict[Anchor, tuple[Array, Entity]] = field(default_factory=dict)

    def hide(self) -> None:
        for _, entity in self.shown.values():
            entity.despawn()
        self.start, self.inputs, self.work, self.shown = None, None, None, {}

    def refresh(self, world: World, start: Index, highest: int) -> Work[None]:
        patches = yield from SURVEYS[world.kind](world, start, highest)
        for anchor in self.shown.keys() - patches.keys():
            self.shown.pop(anchor)[1].despawn()
        for anchor, corners in patches.items():
            if (old := self.shown.get(anchor)) and np.array_equal(old[0], corners):
                continue
            self.shown[anchor] = corners, world.spawn(_sheet(corners), anchor.position, plane=anchor.plane)
            if old:
                old[1].despawn()
            yield


def _sheet(corners: Array) -> Mesh:
    points = corners.reshape(-1, 3).astype(np.float32)
    triangles = (np.arange(0, len(points), 4)[:, None] + np.array([0, 1, 2, 0, 2, 3])).reshape(-1, 3).astype(np.int32)
    normals = np.tile(np.array([0, 1, 0], np.float32), (len(points), 1))
    colours = np.tile((np.array([*COLOUR[:3], OPACITY]) * 255).astype(np.uint8), (len(points), 1))
    uvs, material = np.zeros((len(points), 2), np.float32), Material("reach", blend=True, emissive=True)
    return Mesh(points, triangles, normals, uvs, colours, np.zeros(len(triangles), np.int32), [material])


def is_shown(app: App) -> bool:
    return app.document.state(Reach).start is not None


def toggle(app: App) -> None:
    """From the character during a walk, and otherwise from the cursor."""
    reach, tool = app.document.state(Reach), app.state(Toolbox).tool(app)
    if reach.start:
        reach.hide()
    else:
        reach.start = tool.walk.place if isinstance(tool, WalkTool) and tool.walk else aimed_place(app.document)


def label(app: App, canvas: Canvas) -> None:
    if start := app.document.state(Reach).start:
        space, point = space_of(app.document), np.array([start], float)
        if space.shown(point, np.ones_like(point))[0]:
            point[:, space.level] += 0.5
            foot = space.to_view(point)[0]
            canvas.line(np.array([foot, top := foot + np.array([0, 2, 0])]), COLOUR)
            text = "Finding the ways..." if app.document.state(Reach).work else f"Reachable from here ({{{SHOW}}})"
            canvas.text(top, spelled(app, text), COLOUR)


class ReachSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        document = self.app.document
        world, reach, highest = document.world, document.state(Reach), document.view.shot.plane_limit
        if reach.start is None or (world.store.editing and not world.previewing):
            return
        deadline = time.perf_counter() + 2 * allowance(dt, continuing=reach.work is not None)
        if (inputs := (world.history.last, world.history.amendment, highest)) != reach.inputs:
            reach.inputs, reach.work = inputs, reach.refresh(world, reach.start, highest)
        while reach.work and time.perf_counter() < deadline:
            world.drop_preview()
            self.app.animating = True
            try:
                next(reach.work)
            except StopIteration:
                reach.work = None
            except TilewrightError as error:
                reach.hide()
                self.app.notify(str(error), "warning")
