"""3D model files, each read into the same kind of mesh."""

from tilewright.engine.models.loading import MODEL_SUFFIXES, load_model
from tilewright.engine.models.mesh import Animation, Material, Mesh, join_meshes

__all__ = ["MODEL_SUFFIXES", "Animation", "Material", "Mesh", "join_meshes", "load_model"]
