"""The esper processors that turn a world into a picture. Importing one needs GL libraries. `Viewer` is public."""

from tilewright.engine.camera import Camera
from tilewright.systems.viewer import Viewer

__all__ = ["Camera", "Viewer"]
