"""What a box, a ray or a moving sphere meets in a block map."""

from tilewright.engine.blocks.collision.queries import Collision
from tilewright.engine.blocks.collision.results import Hit, Overlap
from tilewright.engine.blocks.collision.triangles import ray_triangles

__all__ = ["Collision", "Hit", "Overlap", "ray_triangles"]
