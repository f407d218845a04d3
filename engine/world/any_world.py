"""For type checkers only: a world whose kind is known to the caller and not to the code."""

from typing import Any

from tilewright.engine.world.world import World


class AnyWorld(World, Any):  # type: ignore[misc]
    """To a type checker it is a `World` that also passes for either kind."""
