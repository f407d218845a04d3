"""Picks the reader for a model file, and holds every reader to the same promises."""

import pkgutil
import struct
from collections.abc import Callable
from pathlib import Path

import msgspec
import numpy as np

from tilewright.engine.errors import TilewrightError
from tilewright.engine.models.mesh import Mesh
from tilewright.engine.models.sources import Sources
from tilewright.engine.paths import read_file

# A reader raises ValueError with the reason for a damaged file, and TilewrightError when it has its own remedy.
# Each is imported when first needed.
_READERS = {
    ".glb": "gltf:read_gltf",
    ".gltf": "gltf:read_gltf",
    ".obj": "obj:read_obj",
    ".fbx": "fbx:read_fbx",
    ".g3db": "g3d:read_g3db",
    ".g3dj": "g3d:read_g3dj",
    ".vox": "vox:read_vox",
}
MODEL_SUFFIXES = tuple(_READERS)
_EXPORT_AGAIN = "Export or download it again."


def load_model(path: str | Path) -> Mesh:
    """A model file as one mesh: Y up, with its node transforms applied. Missing textures only give `warnings`."""
    path = Path(path)
    if path.suffix.lower() not in _READERS:
        raise TilewrightError(f"{path} is not a known kind of model. Export it as one of {', '.join(MODEL_SUFFIXES)}.")
    data, sources = read_file(path), Sources(path)
    if data.startswith(b"version https://git-lfs"):
        raise TilewrightError(f"{path} is only a Git LFS pointer. Run `git lfs pull` to get the model.")
    reader: Callable[[bytes, Sources], Mesh] = pkgutil.resolve_name(f"{__package__}.{_READERS[path.suffix.lower()]}")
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
