"""A small scene that is no part of a world, built for a thumbnail."""

import numpy as np
from msgspec import Struct

from tilewright.engine.arrays import Array
from tilewright.engine.camera import Camera
from tilewright.engine.world.batch import Batch


class Diorama(Struct):
    batch: Batch  # one section, with every mesh that it needs
    floor: Array  # RGBA bytes by tile east and north of the origin, level at height 0

    def paint_floor(self, picture: Array, camera: Camera) -> None:
        """Into a square picture of the batch, wherever that shows only what its first pixel does."""
        side = len(picture)
        down, across = np.nonzero((picture == picture[0, 0]).all(2))
        rays = np.c_[across + 0.5 - side / 2, side / 2 - down - 0.5, np.full(len(down), camera.focal_length(side))]
        rays = rays @ camera.axes()
        x, _, z = (camera.eye - rays * (camera.eye[1] / rays[:, 1:2])).T
        inside = (x >= 0) & (x < self.floor.shape[0]) & (z <= 0) & (-z < self.floor.shape[1])
        colours = self.floor[x[inside].astype(int), (-z[inside]).astype(int)]
        laid = colours[:, 3] > 0
        picture[down[inside][laid], across[inside][laid]] = colours[laid, :3]
