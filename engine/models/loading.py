"""Picks the reader for a model file, and holds every reader to the same promises."""

import struct
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.gltf import read_gltf
from tilewright.engine.models.mesh import Mesh
from tilewright.engine.models.obj import read_obj
from tilewright.engine.models.sources import Sources
from tilewright.engine.paths import read_file

# A reader raises ValueError with the reason for a damaged file, and TilewrightError when it has its own remedy.
_READERS: dict[str, Callable[[bytes, Sources], Mesh]] = {
    ".glb": read_gltf,
    ".gltf": read_gltf,
    ".obj": read_obj,
}
MODEL_SUFFIXES = tuple(_READERS)
_EXPORT_AGAIN = "Export or download it again."


def load_model(path: Path) -> Mesh:
    reader = _READERS.get(path.suffix.lower())
    if not reader:
        raise TilewrightError(f"{path} is not a known kind of model. Export it as one of {', '.join(MODEL_SUFFIXES)}.")
    data, sources = read_file(path), Sources(path)
    if data.startswith(b"version https://git-lfs"):
        raise TilewrightError(f"{path} is only a Git LFS pointer. Run `git lfs pull` to get the model.")
    try:
        with np.errstate(all="ignore"):
            mesh = reader(data, sources)
    except TilewrightError as error:
        raise TilewrightError(f"Cannot load {path}. {error}") from error
    except struct.error as error:
        raise TilewrightError(f"{path} is damaged: it is cut short. {_EXPORT_AGAIN}") from error
    except (ValueError, IndexError, OverflowError, msgspec.ValidationError) as error:
        raise TilewrightError(f"{path} is damaged: {str(error).rstrip('.')}. {_EXPORT_AGAIN}") from error
    if not len(mesh.triangles):
        raise TilewrightError(f"{path} has no faces. Export it again with a visible mesh selected.")
    if not np.isfinite(mesh.positions).all():
        raise TilewrightError(f"{path} is damaged: a position is missing or not a number. {_EXPORT_AGAIN}")
    mesh.files, mesh.warnings = list(dict.fromkeys(sources.files)), list(dict.fromkeys(sources.warnings))
    return mesh
