"""Counts the objects and triangles of a region, without building it."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from tilewright.engine.osrs.cache import Key
from tilewright.engine.osrs.definitions import NO_ADDITIONS, Additions
from tilewright.engine.osrs.grid import REGION_SHAPE
from tilewright.engine.osrs.regions.files import Region
from tilewright.engine.osrs.scene.ground import ground_triangles
from tilewright.engine.osrs.scene.jobs import Reader
from tilewright.engine.osrs.scene.placement import Models, place
from tilewright.engine.osrs.scene.window import Window
from tilewright.engine.workers import Workshop
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.scenery import Census


@dataclass
class CensusJob:
    folder: Path
    keys: dict[int, Key]
    key: Index
    additions: Additions = field(default=NO_ADDITIONS, kw_only=True)
    edited: Region | None = field(default=None, kw_only=True)

    def __call__(self, workshop: Workshop) -> Census:
        reader = Reader.of(workshop, self.folder, self.keys)
        reader.library.definitions.take(self.additions)
        region = self.edited or reader.region(self.key)
        if region.chunk is None:
            return Census(0, 0, region.problem)
        box, rows = Box.of_chunk(self.key, REGION_SHAPE), region.chunk.tables[OBJECTS]
        window = Window.flat(box, {self.key: region.chunk}.get)
        placements = place(rows, window, reader.library)
        faces = np.array([mesh.part.surface.drawn_faces for mesh in placements.meshes], int)
        triangles = faces[Models.of(placements).mesh].sum() + len(
            ground_triangles(window, reader.library.definitions, box)
        )
        return Census(len(rows), int(triangles), region.problem)
