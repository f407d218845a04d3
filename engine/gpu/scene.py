"""Everything that a world has on the GPU. Sections enter and leave singly."""

from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate, count

import numpy as np
from msgspec import Struct
from pyglet import gl

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.display import Ambience
from tilewright.engine.gpu.blend_order import BlendOrder
from tilewright.engine.gpu.buffers import Arena, TextureBuffer
from tilewright.engine.gpu.culling import LOST_ON_A_CARD, SectionTable
from tilewright.engine.gpu.far_ground import PATCH_VERTICES, FarGround, first_vertex
from tilewright.engine.gpu.height_field import HeightField
from tilewright.engine.gpu.light_volume import LightVolume
from tilewright.engine.gpu.look_buffer import LookBuffer
from tilewright.engine.gpu.names import in_software
from tilewright.engine.gpu.runs import SharedRuns
from tilewright.engine.gpu.textures import TextureArray
from tilewright.engine.world.batch import BLENDED, NO_KEY, Batch, Known

STREAM_FORMATS = {"corners": gl.GL_RGBA16UI, "points": gl.GL_RGBA16I, "colours": gl.GL_RGBA8, "timeline": gl.GL_RG32UI}
# What a region adds to each buffer, on average, in and around a town.
USUAL_RUNS = {"corners": 48_000, "points": 36_000, "colours": 200_000, "timeline": 1_500}
USUAL_INSTANCES, USUAL_CLUSTERS, USUAL_GROUND = 3_000, 30_000, 11_000
NO_TICKET = (1 << 31) - 1  # later than any


class Upload(Struct):
    """What is left of a batch once it is on the GPU. Edges are where each section begins, and then the end."""

    bounds: Array
    edges: list[list[int]]  # in the arenas of instances, clusters and ground
    runs: Array  # for each stream, the slot of every instance's run
    animated: Array  # handles
    animated_edges: list[int]


class Section(Struct):
    slot: int
    upload: Upload
    number: int  # within that
    markers: Array | None

    @property
    def bounds(self) -> Array:
        return self.upload.bounds[self.number]


class Scene:
    def __init__(self) -> None:
        self.streams = {name: SharedRuns(texel_format) for name, texel_format in STREAM_FORMATS.items()}
        self.instances = Arena(gl.GL_RGBA32UI, record_texels=4)
        self.clusters = Arena(gl.GL_RG32UI)
        self.ground = Arena(gl.GL_RG32UI, first=2)  # the two triangles of a cube's face start on an even record
        self.palette = TextureBuffer(gl.GL_RGBA8)
        self.textures = TextureArray()
        self.height_field = HeightField()
        self.far_ground = FarGround()
        self.light = LightVolume()
        self.looks = LookBuffer()
        self.ambience = Ambience()
        self.blend_order = BlendOrder(self.clusters)
        self.table = SectionTable(1 if in_software() else LOST_ON_A_CARD)
        self.sections: dict[Hashable, Section] = {}
        self.version = 0  # counts changes to what is drawn
        self._tickets = count(1)
        self._open_tickets: set[int] = set()
        self._collection_due = False

    @property
    def buffers(self) -> list[TextureBuffer]:
        """In the order of the renderer's samplers."""
        streams = [stream.arena for stream in self.streams.values()]
        light = self.light.pages, self.light.bricks
        return [*streams, self.instances, self.clusters, self.ground, self.palette, *light, self.looks]

    @property
    def nbytes(self) -> int:
        pictures = self.textures.nbytes + self.height_field.nbytes + self.far_ground.nbytes
        return pictures + sum(buffer.nbytes for buffer in self.buffers)

    @property
    def uploaded_bytes(self) -> int:
        return sum(buffer.uploaded_bytes for buffer in self.buffers) + self.height_field.uploaded_bytes

    def expect(self, regions: int) -> None:
        """Spares the buffers growing in steps, each of which copies them."""
        for name, stream in self.streams.items():
            stream.arena.expected = regions * USUAL_RUNS[name]
        self.instances.expected, self.clusters.expected = regions * USUAL_INSTANCES, regions * USUAL_CLUSTERS
        self.ground.expected = regions * USUAL_GROUND

    def promise(self) -> tuple[int, Known]:
        """What a build may leave out. All of it is kept until the ticket is settled."""
        ticket = next(self._tickets)
        self._open_tickets.add(ticket)
        keys = {name: stream.promise(ticket) for name, stream in self.streams.items()}
        return ticket, Known(keys, frozenset(self.textures.held))

    def settle(self, ticket: int) -> None:
        self._open_tickets.remove(ticket)
        self._collect_soon()

    def collect(self) -> None:
        """Frees the runs that nothing needs any more."""
        if self._collection_due:
            self._collection_due, oldest = False, min(self._open_tickets, default=NO_TICKET)
            for stream in self.streams.values():
                stream.collect(oldest)

    def animated_in(self, names: Iterable[Hashable]) -> Array:
        """The handles of the objects that move."""
        spans = _spans(self.sections[name] for name in names if name in self.sections)
        held = [each.animated[each.animated_edges[first] : each.animated_edges[end]] for each, first, end in spans]
        return np.concatenate([np.empty(0, np.uint32), *held])

    def preload(self, batch: Batch, ticket: int = 0) -> bool:
        """Takes one step toward `add`, so that the work can be spread over frames. False if none is left."""
        if batch.textures:
            self.textures.add(batch.textures)
            batch.textures = {}
        elif batch.packs:
            stream, pack = batch.packs.popitem()
            self.streams[stream].add(pack, ticket)
        elif missing := self.streams.keys() - batch.slots.keys():
            stream = missing.pop()
            batch.instances[stream], batch.slots[stream] = self.streams[stream].find(batch.keys[stream])
        else:
            return False
        return True

    def add(self, batch: Batch, instead_of: Iterable[Hashable] = ()) -> None:
        """Replaces the batch's sections, and any others that are named."""
        self._drop(instead_of)
        self._replace(batch.sections, batch)
        if batch.shadows:
            self.height_field.write_shadows(*batch.shadows)
        if batch.far_ground:
            self.far_ground.write(*batch.far_ground)
            slot = self.sections[batch.sections[0]].slot
            self.table.add_far_ground(slot, first_vertex(batch.far_ground[0]), PATCH_VERTICES)

    def add_loose(self, name: str, batch: Batch) -> None:
        """Holds a batch of one section apart from the world, to be drawn by name."""
        self._replace([name], batch)
        self.table.unlist([self.sections[name].slot])

    def remove(self, names: Iterable[Hashable]) -> None:
        self._drop(names)
        self._collect_soon()

    def loosen(self, names: Iterable[Hashable]) -> None:
        for name in names:
            if section := self.sections.get(name):
                self.table.loosen(section.slot)
        self.version += 1

    def delete(self) -> None:
        for buffer in self.buffers:
            buffer.delete()
        self.textures.delete()
        self.height_field.delete()
        self.far_ground.delete()

    def _replace(self, names: Sequence[Hashable], batch: Batch) -> None:
        self._drop(names)
        while self.preload(batch):
            pass
        used = np.array([batch.slots[stream] for stream in self.streams])
        for runs, run_slots in zip(self.streams.values(), used, strict=True):
            runs.use(run_slots)
        first_instance = self.instances.add(batch.instances)
        batch.clusters[:, 0] += first_instance
        instances = _edges(first_instance, batch.instance_counts)
        clusters = _edges(self.clusters.add(batch.clusters), batch.cluster_counts.sum((1, 2)))
        ground = _edges(self.ground.add(batch.ground), batch.ground_counts)
        slots = self.table.add(
            batch.bounds, np.array(clusters[:-1]), batch.cluster_counts, np.array(ground[:-1]), batch.ground_counts
        )
        if batch.plain:
            self.table.mark_plain(slots, batch.plain)
        moving = np.flatnonzero(batch.keys["timeline"] != NO_KEY)
        moving_edges = (moving + first_instance).searchsorted(instances).tolist()
        upload = Upload(
            batch.bounds, [instances, clusters, ground], used, batch.instances["handle"][moving], moving_edges
        )
        for number, (name, slot) in enumerate(zip(names, slots, strict=True)):
            self.sections[name] = Section(slot, upload, number, batch.markers.get(name))
        if batch.blended_centres is not None:
            self._order_blended(names, batch, batch.blended_centres, clusters)
        self.version += 1

    def _order_blended(self, names: Sequence[Hashable], batch: Batch, centres: Array, edges: list[int]) -> None:
        counts = batch.cluster_counts[:, BLENDED].sum(1).tolist()
        for name, end, blended in zip(names, edges[1:], counts, strict=True):
            if blended:
                clusters = batch.clusters[: end - edges[0]][-blended:]
                self.blend_order.add(name, end - blended, clusters, centres[:blended])
                centres = centres[blended:]

    def _drop(self, names: Iterable[Hashable]) -> None:
        dropped = {name: section for name in names if (section := self.sections.pop(name, None))}
        if not dropped:
            return
        self.table.remove([section.slot for section in dropped.values()])
        for name in dropped:
            self.blend_order.remove(name)
        for upload, first, end in _spans(dropped.values()):
            for arena, edges in zip((self.instances, self.clusters, self.ground), upload.edges, strict=True):
                arena.ranges.give_back(edges[first], edges[end] - edges[first])
            instances = upload.edges[0]
            used = upload.runs[:, instances[first] - instances[0] : instances[end] - instances[0]]
            for runs, slots in zip(self.streams.values(), used, strict=True):
                runs.release(slots)
        self.version += 1

    def _collect_soon(self) -> None:
        """While builds are arriving, it is left to whoever takes them, for a frame that has time."""
        self._collection_due = True
        if not self._open_tickets:
            self.collect()


def _edges(first: int, counts: Array) -> list[int]:
    return list(accumulate(counts.tolist(), initial=first))


def _spans(sections: Iterable[Section]) -> list[tuple[Upload, int, int]]:
    """Each upload with a range of its sections' numbers, where those that follow one another are joined."""
    spans: list[tuple[Upload, int, int]] = []
    for section in sections:
        first = section.number
        if spans and spans[-1][0] is section.upload and spans[-1][2] == first:
            first = spans.pop()[1]
        spans.append((section.upload, first, section.number + 1))
    return spans
