"""Advances the clock from which the GPU chooses poses, and keeps an entity for each animated object that shows."""

import numpy as np

from tilewright.systems.view import View, ViewSystem

ENTITIES_A_FRAME = 50  # about half a millisecond


class AnimationSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        if view.playing:
            view.seconds = (view.seconds or 0) + dt * view.speed
        world, changes = view.world, view.stream.animated_changes
        room = ENTITIES_A_FRAME
        while changes and room > 0:
            left, arrived = changes.pop(0)
            if len(left):
                left = left[~np.isin(left, arrived)]
            if len(left) + len(arrived) > room:
                changes.insert(0, (left[room:], arrived[room:]))
                left, arrived = left[:room], arrived[:room]
            if len(left) or len(arrived):
                room -= len(left) + len(arrived)
                world.entities.release(left)
                world.entities.hold(world.rows_of(arrived))
