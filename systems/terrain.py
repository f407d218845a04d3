"""Uploads the ground that has moved. Tiles, their light and the objects on them follow on the GPU."""

from functools import reduce

from tilewright.engine.world.box import Box
from tilewright.systems.view import View, ViewSystem

RIM = (4, 2, 2)  # the planes above ride along, and the edge of the world is carried outward
MOST_UPLOADS = 16


class TerrainSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        stream, scenery = view.stream, view.world.scenery
        if not stream.moved_ground:
            return
        moved, stream.moved_ground = stream.moved_ground, []
        if stream.block is None or scenery.ground is None:
            return
        held = stream.block.grown((0, scenery.ground.margin, scenery.ground.margin))
        boxes = [part for box in set(moved) if not (part := box.grown(RIM).overlap(held)).empty]
        for box in boxes if len(boxes) <= MOST_UPLOADS else [reduce(Box.union, boxes)]:
            view.scene.height_field.write_heights(box, scenery.ground.heights(box))
            view.scene.version += 1
