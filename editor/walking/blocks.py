"""Walking a block map in first or third person."""

import math

import numpy as np

from tilewright.editor.blocks.hand import block_world
from tilewright.editor.document import Document
from tilewright.editor.shell import widgets
from tilewright.editor.walking.walk import Choices, Controls, Walk
from tilewright.engine import TilewrightError
from tilewright.engine.blocks.walking.build import Build
from tilewright.engine.blocks.walking.floors import footing
from tilewright.engine.blocks.walking.walker import UP, Walker
from tilewright.engine.world.batch import HIGHEST_LEVEL
from tilewright.engine.world.box import Index

FOV, EYES, RUN = 70.0, 0.9, 1.7
SETTLING = 14.0  # how fast the camera follows up a step


class BlockWalk(Walk):
    hint = (
        "{Fly forward}{Fly left}{Fly back}{Fly right} walks, Shift runs, {Pan while dragging} jumps, a drag looks. "
        "{Cancel or deselect} returns."
    )
    looks_with_left = True

    def __init__(self, document: Document, choices: Choices, at: Index) -> None:
        self._world = world = block_world(document)
        if (feet := footing(world, at, build := Build.of(world))) is None:
            raise TilewrightError("There is nowhere to stand there. Point at a floor with room above it.")
        self.walker = Walker(world, feet + UP * 0.05, build)
        super().__init__(document, choices)
        document.camera.pitch = 0.0 if choices.first_person else math.radians(18)
        self._heading, self._distance, self._level = document.camera.yaw, 2.5 * build.height, float(feet[1])
        self._edit = world.history.last
        document.view.shot.nearest = build.radius / 4

    @property
    def place(self) -> Index:
        x, y, z = map(math.floor, (self.walker.feet + UP * 0.05).tolist())
        return x, y, z

    def advance(self, controls: Controls) -> None:
        walker, camera, build, first = self.walker, self.document.camera, self.walker.build, self.choices.first_person
        if self._edit is not self._world.history.last:
            self._edit, walker.ground = self._world.history.last, None  # the floor may have gone
        camera.fov, camera.extent, self.document.view.shot.plane_limit = FOV, None, HIGHEST_LEVEL
        camera.turn(controls.yaw, controls.pitch)
        wish = np.zeros(3)
        if moving := bool(controls.ahead or controls.aside):
            self._heading = camera.yaw + math.atan2(controls.aside, controls.ahead)
            wish[::2] = math.sin(self._heading), -math.cos(self._heading)
        walker.advance(controls.seconds, wish * (RUN if controls.faster else 1), jump=controls.jump)
        x, y, z = walker.feet.tolist()
        lag = min(max(self._level - y, -build.step), 0.1 * build.height) * math.exp(-SETTLING * controls.seconds)
        self._level = y + lag * (abs(lag) > 1e-3)
        self.busy = not walker.at_rest or self._level != y

        eye, back = np.array([x, self._level + EYES * build.height - 0.1 * build.scale, z]), -camera.axes()[2]
        self._distance = min(max(self._distance * 0.85**controls.zoom, build.height), 12 * build.height)
        distance = 0.0 if first else self._distance
        if hit := self._world.collision.sweep(eye, 0.6 * build.radius, back * distance):
            distance = hit.distance
        camera.move(eye + back * distance - camera.eye)
        visible = distance > 2 * build.radius
        self._pose(
            self._heading, controls.seconds, moving=moving, position=(x, y, z), scale=build.height, visible=visible
        )

    def end(self) -> None:
        self.document.view.shot.nearest = math.inf
        super().end()

    def options(self) -> None:
        names = "Third person", "First person"
        self.choices.first_person = bool(widgets.segmented("person", names, self.choices.first_person))
