"""Keeps light in step with edits."""

from tilewright.systems.view import View, ViewSystem


class LightingSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        stream = view.stream
        if stream.relit and (volume := view.world.scenery.volume):
            stream.relit = False
            view.scene.light.refresh(volume, volume.take_changes())
            view.scene.version += 1
        # During a gesture only the GPU's part of the light follows the ground. The baked part catches up after it.
        if stream.unlit and (view.world.previewing or not view.world.store.editing):
            for box in set(stream.unlit):
                view.mark_stale(box)
            stream.unlit.clear()
