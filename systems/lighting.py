"""Lets baked light catch up with the ground when a gesture ends. During it, only the GPU's part follows."""

from tilewright.systems.view import View, ViewSystem


class LightingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        if view.stream.unlit and not view.world.store.editing:
            for box in set(view.stream.unlit):
                view.mark_stale(box)
            view.stream.unlit.clear()
