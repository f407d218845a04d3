"""Advances the clock from which the GPU chooses poses, and keeps an entity for each animated object that shows."""

import numpy as np

from tilewright.systems.view import View, ViewSystem


class AnimationSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        if view.playing:
            view.seconds = (view.seconds or 0) + dt
        world = view.world
        for left, arrived in view.stream.animated_changes:
            if len(left) or len(arrived):
                world.entities.release(np.setdiff1d(left, arrived))
                world.entities.hold(world.rows_of(np.unique(arrived)))
        view.stream.animated_changes.clear()
