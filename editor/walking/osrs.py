"""Click to walk, under the game's camera."""

import math

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.document import Document
from tilewright.editor.shell import theme
from tilewright.editor.tool import Canvas, Pointer
from tilewright.editor.tools.draping import drape, rectangle
from tilewright.editor.walking.walk import Choices, Controls, Walk
from tilewright.engine import TilewrightError
from tilewright.engine.arrays import Array
from tilewright.engine.osrs.grid import PLANES, TILE, region_at
from tilewright.engine.osrs.walking.district import District, on_bridge, survey
from tilewright.engine.osrs.walking.player import Player
from tilewright.engine.osrs.world import OsrsWorld
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.box import Index
from tilewright.engine.world.checks.running import Work, finished

# The client measures angles in 2048ths of a turn, and stands further back as it looks further down.
ANGLE = math.tau / 2048
FLATTEST, STEEPEST, SEES_UNDER_ROOFS = 128 * ANGLE, 383 * ANGLE, 310 * ANGLE
NEAREST, PER_ANGLE, FOCUS_HEIGHT = 600 / TILE, 3 / TILE, 50 / TILE
FOV = math.degrees(2 * math.atan(334 / 2 / 512))
FOLLOWING = 3.2  # how fast the camera catches up
HEIGHT = 1.6


class OsrsWalk(Walk):
    hint = "Click the ground or a ladder. Arrows or a right drag turn the camera. {Cancel or deselect} returns."

    def __init__(self, document: Document, choices: Choices, at: Index) -> None:
        assert isinstance(document.world, OsrsWorld)
        self._world = world = document.world
        district = finished(survey(world, cell := (at[2], at[0], at[1]), open_doors=choices.open_doors))
        if (free := district.routes.free_near(cell)) is None:
            raise TilewrightError("All the tiles around there are blocked. Point at open ground.")
        self.player = Player(world, district, free)
        super().__init__(document, choices)
        self._surveyed = self._survey_inputs()
        self._survey: Work[District] | None = None
        self._focus: Array | None = None
        self._yaw, self._pitch, self._zoom = document.camera.yaw, 250 * ANGLE, 1.3
        self.player.heading = self._yaw

    @property
    def place(self) -> Index:
        plane, x, y = self.player.cell
        return x, y, plane

    def advance(self, controls: Controls) -> None:
        player, document = self.player, self.document
        self._keep_surveyed()
        player.advance(controls.seconds, running=self.choices.running)
        (x, y), plane = player.position.tolist(), player.stored_plane
        self._pose(
            player.heading, controls.seconds, moving=player.moving, position=(x, y, 0), plane=plane, scale=HEIGHT
        )
        target = self._drape(plane, player.position[None])[0] + np.array([0, FOCUS_HEIGHT, 0])
        lag = np.zeros(3) if self._focus is None else self._focus - target
        lag *= math.exp(-FOLLOWING * controls.seconds) * (np.abs(lag).max() > 1e-3)
        self._focus = target + lag
        self.busy = player.moving or bool(lag.any()) or self._survey is not None
        self._aim(controls, self._focus)
        camera = document.camera
        seen_from = np.array(camera.eye)[::2] * (1, -1) if camera.pitch < SEES_UNDER_ROOFS else None
        roofless = not self.choices.roofs or player.is_roofed(seen_from)
        document.plane, document.view.shot.plane_limit = player.cell[0], player.cell[0] if roofless else HIGHEST_LEVEL

    def _aim(self, controls: Controls, focus: Array) -> None:
        camera, keys = self.document.camera, 2 * controls.seconds
        self._yaw += controls.yaw + controls.aside * keys
        self._pitch = min(max(self._pitch + controls.pitch + controls.ahead * keys / 2, FLATTEST), STEEPEST)
        self._zoom = min(max(self._zoom * 0.9**controls.zoom, 0.4), 3)
        camera.yaw, camera.pitch, camera.fov, camera.extent = self._yaw, self._pitch, FOV, None
        while True:  # it climbs over a hill that is behind the character
            camera.move(
                focus - camera.axes()[2] * (NEAREST + PER_ANGLE * camera.pitch / ANGLE) * self._zoom - camera.eye
            )
            under = self._drape(self.player.cell[0], np.array([[camera.eye[0], -camera.eye[2]]]))[0, 1]
            if camera.eye[1] > under + 0.5 or camera.pitch >= STEEPEST:
                return
            camera.pitch += 4 * ANGLE

    def click(self, pointer: Pointer) -> str | None:
        player, usable = self.player, self.player.district.usable
        hit = np.flatnonzero((usable["handle"] == pointer.handle) & (player.district.planes == player.cell[0]))
        if len(hit):
            name = self._world.name_of(int(usable["id"][hit[0]]))
            return None if player.use(int(hit[0]), down=pointer.shift) else f"{name} cannot be reached from here."
        # A bridge's deck is stored one plane up.
        ground, block = self.document.view.scene.height_field.map, self.document.block
        tile = ground.hit(pointer.origin, pointer.direction, min(player.cell[0] + 1, PLANES - 1), block)
        if not (tile and on_bridge(self._world, np.array([[0, *tile]], int))[0]):
            tile = pointer.ground
        if tile:
            player.walk_to(math.floor(tile[0]), math.floor(tile[1]))
        return None

    def options(self) -> None:
        for name, label, tip in (
            ("running", "Run", "Two tiles a tick instead of one"),
            ("open_doors", "Doors open", "Walk through doors, gates and stiles"),
            ("roofs", "Roofs", "Show them until the character is under or behind one"),
        ):
            setattr(self.choices, name, imgui.checkbox(label, getattr(self.choices, name))[1])
            imgui.set_item_tooltip(tip)
            imgui.same_line(spacing=theme.GAP)

    def overlay(self, canvas: Canvas) -> None:
        if self.player.route:
            cells = np.array([self.player.cell, *self.player.route])
            planes = np.minimum(cells[:, 0] + on_bridge(self._world, cells), PLANES - 1)
            canvas.dots(self._drape(planes[1:], cells[1:, 1:] + 0.5), theme.WHITE, 2.5)
            canvas.line(self._drape(planes[-1], cells[-1, 1:] + rectangle(0, 0, 1, 1)), theme.WARNING, 2)

    def _drape(self, planes: Array | int, tiles: Array) -> Array:
        x, y = tiles.T
        return drape(self.document, x, y, planes)

    def _survey_inputs(self) -> tuple[int, object, bool]:
        return region_at(*self.player.cell[1:]), self._world.history.last, self.choices.open_doors

    def _keep_surveyed(self) -> None:
        """The district that it has serves until the next is ready."""
        if (inputs := self._survey_inputs()) != self._surveyed:
            if inputs[1:] != self._surveyed[1:]:
                self.player.stop()
            self._surveyed, self._survey = inputs, survey(self._world, self.player.cell, open_doors=inputs[2])
        if self._survey:
            try:
                next(self._survey)
            except StopIteration as done:
                self.player.district, self._survey = done.value, None
