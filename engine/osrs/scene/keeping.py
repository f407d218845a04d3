"""Built regions, kept between runs under a name made of all that they were built from."""

import os
import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from io import FileIO
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from tilewright.engine.kept_files import KeptFiles, name_for
from tilewright.engine.osrs.cache import Cache, Layout
from tilewright.engine.osrs.definitions import BASES, CONFIGS, FRAMES, MODELS, SKELETAL_CLIPS, SPRITES, TEXTURES
from tilewright.engine.osrs.grid import region_id
from tilewright.engine.osrs.kept_worlds import KeptWorlds
from tilewright.engine.osrs.layouts import STORE_STEM
from tilewright.engine.osrs.regions.files import Region, RegionFiles
from tilewright.engine.osrs.scene.jobs import BuildJob, Outcome
from tilewright.engine.paths import cache_folder
from tilewright.engine.stamps import digest_of, stamp_of
from tilewright.engine.workers import Job, Workshop
from tilewright.engine.world.batch import Batch
from tilewright.engine.world.batch_file import decode, encode
from tilewright.engine.world.storage.chunks import Chunk
from tilewright.engine.world.texture import Texture

if TYPE_CHECKING:
    from tilewright.engine.osrs.world import OsrsWorld

ENGINE = Path(__file__).parents[2]
MOST_BYTES = 512 << 20
MOST_BYTES_EACH = 64 << 20
BUILT_FROM = (FRAMES, BASES, CONFIGS, MODELS, SPRITES, TEXTURES, SKELETAL_CLIPS)


class KeptRegion(Struct):
    batch: Batch
    textures: list[int]  # each is a file of its own, since most regions use the same ones


class Shelf(Struct, frozen=True):
    """The files for one version of the builder, and one state of all in a cache but its maps."""

    files: KeptFiles
    sources: str

    def recall(self, job: BuildJob, maps: RegionFiles) -> Outcome | None:
        """What the job would give. The world's own data is read from its cache, never from here."""
        kept = decode(self.files.read(self._region_name(job, maps), MOST_BYTES_EACH), KeptRegion)
        if kept is None:
            return None
        for id_ in set(kept.textures) - job.known.textures:
            if (texture := self._texture(id_)) is None:
                return None
            kept.batch.textures[id_] = texture
        region = maps.read(region_id(job.key)) if job.wants_region else None
        if region and _is_damaged(region):
            return None
        return Outcome(_detached(kept.batch), region, None if job.key in job.edited else job.key)

    def keep(self, job: BuildJob, maps: RegionFiles, batch: Batch) -> None:
        for id_, texture in batch.textures.items():
            if self._texture(id_) is None:
                self.files.write(name_for(self.sources, id_), encode(texture))
        kept = KeptRegion(replace(batch, textures={}), list(batch.textures))
        self.files.write(self._region_name(job, maps), encode(kept))
        self.files.trim(MOST_BYTES)

    def _texture(self, id_: int) -> Texture | None:
        return decode(self.files.read(name_for(self.sources, id_), MOST_BYTES_EACH), Texture)

    def _region_name(self, job: BuildJob, maps: RegionFiles) -> str:
        stored = [(id_, maps.fingerprint(id_), job.keys.get(id_)) for id_ in map(region_id, job.stored)]
        edited = [(key, _chunk_digest(chunk)) for key, chunk in job.edited.items()]
        floors, objects, models = job.additions
        added = [[(id_, data and digest_of(data)) for id_, data in files] for files in (objects, models)]
        return name_for(self.sources, job.key, job.far, stored, edited, floors, added, sorted(job.varps.items()))


class KeepJob(Struct):
    """Builds a region again, this time with nothing left out for being on the GPU already."""

    build: BuildJob
    shelf: Shelf
    note: Callable[[], None]  # that this world has had a region kept

    def __call__(self, workshop: Workshop) -> None:
        batch, reader = self.build(workshop).batch, self.build.reader(workshop)
        # Mending a cache changes no checksum in its tables, so what is built around damage must not outlast it.
        sound = not reader.cache.has_failed and not any(_is_damaged(reader.region(key)) for key in self.build.stored)
        if sound and _sources_of(reader.cache) == self.shelf.sources:  # this process may have opened other files
            self.shelf.keep(self.build, reader.files, batch)
            self.note()


class OsrsKeeper:
    def __init__(self, world: "OsrsWorld") -> None:
        self.maps = world.files
        cache_, folder = world.files.cache, cache_folder() / "regions"
        self._shelf = Shelf(KeptFiles(folder, ".built"), _sources_of(cache_))
        self._note = partial(KeptWorlds().add, world.path)
        self._may_write = not any(folder.resolve().is_relative_to(own.resolve()) for own in (cache_.folder, world.path))

    def recall(self, job: BuildJob) -> Outcome | None:
        return self._shelf.recall(job, self.maps)

    def keep_job(self, job: BuildJob) -> Job | None:
        return KeepJob(replace(job, wants_region=False), self._shelf, self._note) if self._may_write else None


@cache
def builder_version() -> str:
    """A digest of the engine's own source, so that nobody has to remember to raise a number."""
    sources = []
    for folder, inner, names in os.walk(ENGINE):  # pathlib is much slower
        inner[:] = (name for name in inner if name != "__pycache__")
        for name in names:
            if name.endswith(".py"):
                with FileIO(f"{folder}/{name}") as file:
                    sources.append(zlib.crc32(file.readall()))
    return name_for(np.__version__, sorted(sources))


def _sources_of(cache_: Cache) -> str:
    # Nothing holds a 317 store to its checksums, and many tools replace a model without mending them.
    stamp = stamp_of(cache_.folder / f"{STORE_STEM}.dat") if cache_.layout is Layout.LEGACY else None
    return name_for(builder_version(), stamp, [cache_.index_checksum(index) for index in BUILT_FROM])


def _detached(batch: Batch) -> Batch:
    """With copies of the arrays that the renderer changes or holds on to, so that the file can be let go."""
    copies = {name: getattr(batch, name).copy() for name in ("bounds", "instances", "clusters")}
    return replace(batch, markers={key: rows.copy() for key, rows in batch.markers.items()}, **copies)


def _is_damaged(region: Region) -> bool:
    return bool(region.problem) and not region.lacks_key


def _chunk_digest(chunk: Chunk) -> str:
    """A table goes by its columns, since the padding in its rows may hold anything."""
    columns = [rows[name] for rows in chunk.tables.values() for name in rows.dtype.names or ()]
    return digest_of(b"".join(array.tobytes() for array in (*chunk.layers.values(), *columns)))
