"""Makes entities that are only shown, and takes away what a plugin has left."""

from collections.abc import Callable, Sequence
from copy import copy
from typing import TYPE_CHECKING, Any

import esper
import numpy as np

from tilewright.engine.arrays import Array
from tilewright.engine.ecs.columns import Columns
from tilewright.engine.ecs.display import Ambience
from tilewright.engine.ecs.entity import key_of, require_instance
from tilewright.engine.ecs.look_table import SPAWNED, Roster
from tilewright.engine.ecs.looks import Label, Line, Look, Spawned, checked
from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.batch import CLUSTER_TRIANGLES

if TYPE_CHECKING:
    from tilewright.engine.world.world import World

MOST_SPAWNED, MOST_TRIANGLES = 1_000_000, 64_000_000


def spawn(
    world: "World", model: Any, positions: Array, components: Sequence[object], animation: Any, look: dict[str, Any]
) -> Columns:
    """A crowd gets a copy each of the components."""
    display, count = world.display, len(positions)
    with world.entities.current():
        if len(display.table.keys) + count > MOST_SPAWNED:
            raise TilewrightError(f"A world can show {MOST_SPAWNED:,} spawned entities. Despawn some first.")
        for component in components:
            require_instance(component)
        for name in look.keys() - {"rotation", "scale", "tint", "visible", "plane"}:
            raise TilewrightError(f'A look has no "{name}". Use rotation, scale, tint, visible or plane.')
        values = {name: checked(name, given, (count,)) for name, given in look.items()} | {"position": positions}
        figure, mark = display.figure(model, animation), Spawned(model)
        template = display.figures[figure].template
        if template and count * sum(map(len, template.clusters)) * CLUSTER_TRIANGLES > MOST_TRIANGLES:
            raise TilewrightError(f"These come to over {MOST_TRIANGLES:,} triangles. Spawn fewer, or a simpler model.")
        numbers = [esper.create_entity(mark, *(map(copy, components) if count > 1 else components)) for _ in positions]
        for number in numbers:
            esper.add_component(number, Look(display, SPAWNED | number))
    rows = display.table.add(keys := np.array(numbers, np.int64) | SPAWNED)
    display.table.cast(rows, figure)
    for name, column in values.items():
        display.table.write(name, rows, column)
    return Columns(world, (Look, *map(type, components)), Roster(keys, numbers))


def drop_made_by(world: "World", its: Callable[[str], bool]) -> None:
    """`its` tells a plugin's modules by name. Its entities, looks, lines and labels go, and its classes' components."""
    display, table = world.display, world.display.table
    makers = [number for name, number in table.makers.items() if its(name)]
    gone = table.keys[np.isin(table.columns["maker"][table.rows], makers)]
    table.remove(gone)
    if its(display.ambience_maker):
        display.ambience = Ambience()
    with world.entities.current():
        for number in (gone[gone >= SPAWNED] - SPAWNED).tolist():
            if esper.entity_exists(number) and key_of(number) >= SPAWNED:
                esper.delete_entity(number, immediate=True)
        for number in list(esper.get_entities()):
            part: object
            for part in esper.components_for_entity(number):
                if its(part._maker if isinstance(part, Label | Line) else type(part).__module__):
                    esper.remove_component(number, type(part))
    world.entities.answers.clear()
