"""The part of a world through which plugins and scripts reach its entities."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from numpy.typing import ArrayLike

from tilewright.engine.arguments import whole_number
from tilewright.engine.ecs import queries, spawning
from tilewright.engine.ecs.columns import Columns
from tilewright.engine.ecs.entity import Entity
from tilewright.engine.ecs.look_table import WHITE
from tilewright.engine.ecs.looks import checked, checked_points
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.box import Box

if TYPE_CHECKING:
    from tilewright.engine.world.world import World


class EntityWorld:
    @property
    def _whole(self) -> "World":
        world = cast("World", self)
        world._require_open()
        return world

    def query(self, *components: type, box: Sequence[int] | None = None) -> list[tuple[Entity, tuple[Any, ...]]]:
        """The entities that have all of these components, as `(entity, components)`."""
        return queries.query(self._whole, components, None if box is None else self._whole.box_of(box))

    def columns(self, *components: type, box: Sequence[int] | None = None) -> Columns:
        """The same entities as `query` finds, as numpy arrays."""
        return queries.columns(self._whole, components, None if box is None else self._whole.box_of(box))

    def entity(self, which: int | Sequence[int]) -> Entity:
        """That of an object's handle or a tile's index, as a pointer or a selection gives them."""
        world = self._whole
        if isinstance(which, int | np.integer):
            if 0 < which < 1 << 32 and len(world.rows_of(np.array([which]))):
                return world.entities.of_object(int(which))
        elif np.shape(which) == (3,):
            a, b, c = (whole_number("A tile's index", each) for each in which)
            if world.bounds.holds((a, b, c)) and (
                not world.scenery.ground or world.chunk_keys_in(Box.of_cell((a, b, c)))
            ):
                return world.entities.of_tile((a, b, c))
        raise TilewrightError(f"There is no object or tile {which!r:.40}. Give an object's handle or a tile's index.")

    def spawn(
        self,
        model: Any,
        position: ArrayLike = (0, 0, 0),
        *components: object,
        animation: int | str | None = None,
        **look: float,
    ) -> Entity:
        """Shows a model that is no part of the map: a mesh, whatever `place` takes, an `Npc`, or None."""
        positions = checked("position", position)[None]
        return spawning.spawn(self._whole, model, positions, components, animation, look).entities[0]

    def spawn_many(
        self,
        model: Any,
        positions: ArrayLike,
        *components: object,
        animation: int | str | None = None,
        **look: ArrayLike,
    ) -> Columns:
        """Spawns one at each of (n, 3) positions. The columns are their `Look` and these components."""
        return spawning.spawn(self._whole, model, checked_points(positions, "A position"), components, animation, look)

    def set_ambience(self, tint: int = WHITE, sky: int | None = None, daylight: float | None = None) -> None:
        """Tints the whole scene, colours its sky, or dims a block map's sky light. With nothing, undoes that."""
        self._whole.display.set_ambience(tint, sky, daylight)
