"""Regions or a selection as a scene. Regions are built in workers, as they are for the window."""

import gc
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future, wait
from contextlib import closing
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tilewright.engine.arrays import Array, mix
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.export.gathering import Gatherer
from tilewright.engine.osrs.export.ground import floor_of
from tilewright.engine.osrs.export.parcels import Packer, Parcel
from tilewright.engine.osrs.grid import PLANES, REGION_SHAPE, TILE, all_planes, unpack_tile
from tilewright.engine.osrs.scene.builder import Layout
from tilewright.engine.osrs.scene.ground import ground_triangles
from tilewright.engine.osrs.scene.jobs import BuildJob
from tilewright.engine.osrs.scene.placement import relevant
from tilewright.engine.scenes.description import Node, Progress, Request, Scene, group, marker_node
from tilewright.engine.workers import Workers, Workshop
from tilewright.engine.world.batch import Known
from tilewright.engine.world.box import Box, Index

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

MOST_REGIONS = 144
PLANE_HEIGHT = 240 / TILE  # of a marker, for each plane that it spans
_JOBS_AHEAD = 6
_COLUMNS = "id", "plane", "x", "y", "shape", "rotation"


@dataclass
class _RegionJob:
    build: BuildJob
    request: Request
    in_worker: bool

    def __call__(self, workshop: Workshop) -> Parcel:
        if self.in_worker:  # it ends with the export, and nearly all that it makes is kept until then
            gc.disable()
        reader, window = self.build.prepared(workshop)
        box, library, request = self.build.box, reader.library, self.request
        layout = Layout.of(relevant(window.rows(), box, library), window, library, share_light=request.baked)
        rows = layout.placements.rows.take(layout.models.placement)
        cells = np.stack([rows["plane"], rows["x"], rows["y"]], 1)
        own, floors = box.holds_each(cells), {}
        if request.rows is not None:
            drawn, chosen = (mix(*(each[column] for column in _COLUMNS)) for each in (rows, request.rows))
            own &= np.isin(drawn, chosen)
        elif request.area:
            own &= request.area.holds_each(cells)
        if request.area:
            ground = ground_triangles(window, library.definitions, box)
            tiles = np.stack(unpack_tile(ground[:, 0].astype(np.intp)), 1)
            planes, shadows = np.where(request.area.holds_each(tiles), tiles[:, 0], -1), layout.shadows(box, window)
            for plane in range(PLANES):
                if len(triangles := ground.compress(planes == plane, 0)):
                    floors[plane] = floor_of(triangles, *shadows, window, baked=request.baked)
        packer = workshop.setdefault(Packer, Packer(request))
        parcel = packer.parcel(layout, np.flatnonzero(own), window, library, floors)
        parcel.problem = reader.region(self.build.key).problem if self.build.key in self.build.stored else None
        return parcel


def describe(world: "OsrsWorld", request: Request, job: Progress) -> Scene:
    """The south-west corner of the box is the origin."""
    keys = [key for key in all_planes(request.box).chunk_keys(REGION_SHAPE) if world.store.exists(key)]
    if len(keys) > MOST_REGIONS:
        raise TilewrightError(f"One scene can hold {MOST_REGIONS} regions, not {len(keys):,}. Export them in parts.")
    _, west, south = request.box.low
    nodes = _nodes(world, keys, request, np.array([west, 0, -south]), job)
    return Scene(world.path.name, nodes, request.baked, {"origin": [west, south], "metres": request.metres or 1})


def _nodes(
    world: "OsrsWorld", keys: list[Index], request: Request, origin: Array, job: Progress
) -> Generator[Node, None, None]:
    gatherer = Gatherer(request, origin)
    with closing(_parcels(world, keys, request, job)) as parcels:
        for key, parcel in zip(keys, parcels, strict=True):
            if parcel.problem:
                job.warn(parcel.problem)
            with job.aside():
                nodes = gatherer.region(key, parcel)
            yield from nodes
    yield from group("Markers", _markers(world, request, origin))


def _parcels(world: "OsrsWorld", keys: list[Index], request: Request, job: Progress) -> Generator[Parcel, None, None]:
    """In order, so that whatever a parcel leaves out has come in an earlier one."""
    futures: deque[Future[Parcel]] = deque()
    with closing(Workers(None if len(keys) > 1 else 0, urgent=True)) as workers:
        for done in range(len(keys)):
            for key in keys[done + len(futures) : done + _JOBS_AHEAD]:
                box = Box.of_chunk(key, REGION_SHAPE)
                own = replace(request, area=request.area and request.area.cut_to(box))
                region = _RegionJob(world.scenery.job(key, box, Known()), own, workers.count > 0)
                with job.aside():
                    futures.append(workers.submit(region))
            while True:
                job.progress(done / len(keys), "Building regions")
                with job.aside():
                    if wait([futures[0]], 0.05).done:
                        break
            yield futures.popleft().result()


def _markers(world: "OsrsWorld", request: Request, origin: Array) -> list[Node]:
    nodes, metres = [], request.metres or 1
    for marker in world.markers if request.area else ():
        box = world.markers.cells_of(marker)
        if request.area and request.area.cut_to(box):
            (plane, west, south), (planes, width, length) = box.low, box.shape
            x, y = west + width / 2, south + length / 2
            corners = world.scenery.ground.heights(
                Box.of_shape((1, 1 + width % 2, 1 + length % 2), (0, int(x), int(y)))
            )
            x, height, z = (((x, corners[plane].mean() / TILE, -y) - origin) * metres + 0.0).tolist()
            size = width * metres, planes * PLANE_HEIGHT * metres, length * metres
            nodes.append(marker_node(marker, (x, height, z), size))
    return nodes
