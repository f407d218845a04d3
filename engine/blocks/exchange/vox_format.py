"""MagicaVoxel scenes as a format of block maps."""

from pathlib import Path
from typing import Any

from tilewright.engine.exchange.format import Format
from tilewright.engine.exchange.jobs import Import
from tilewright.engine.world.prefab import Prefab


def _read(job: Import) -> Prefab:
    from tilewright.engine.blocks.exchange.voxels import prefab_of, read_voxels

    job.progress(None, "Reading voxels")
    with job.aside():
        voxels = read_voxels(job.path)
    if voxels.scene.animated:
        job.warn(f"{job.path.name} is animated, and only its first frame was read.")
    job.progress(0.5, "Making cells")
    size, stamp = job.world.size, prefab_of(voxels, job.world, job.path)
    if job.world.size != size:
        job.warn("The map was enlarged to {} x {} x {}, so that the scene fits.".format(*job.world.size))
    return stamp


def _create(file: Path, path: Path) -> dict[str, Any]:
    from tilewright.engine.blocks.exchange.voxels import create_map

    return create_map(file, path)


VOX = Format("vox", "MagicaVoxel scene, as cells", (".vox",), kinds=("blocks",), read=_read, create=_create)
