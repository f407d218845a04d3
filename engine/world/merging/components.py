"""Components that one side of a merge gave to an object, while the other side moved or deleted it."""

from collections import Counter

from tilewright.engine.ecs.attachments import COMPONENTS, Attachment, plain
from tilewright.engine.world.merging.ledger import Ledger, Outcome
from tilewright.engine.world.merging.objects import exchange, exchanged_near, held, spelled, successors
from tilewright.engine.world.object_table import OBJECTS
from tilewright.engine.world.storage.chunks import chunk_key


def rescue_components(
    base: Ledger, target: Ledger, before: frozenset[Attachment], followed: frozenset[Attachment], outcome: Outcome
) -> None:
    """They follow an object that has moved. One that was deleted is a conflict, and they wait for it to come back.

    `before` and `followed` are the world's own components, before and after its objects were merged.
    """
    store, lost = target.store, _lost(before, followed)
    come = sorted(each for each in store.values.get(COMPONENTS, frozenset()) - followed if each.object)
    there = set(map(plain, held(target, [each.object for each in come])))
    stranded = [*lost, *(each for each in come if each.object not in there)]
    removed, added = exchanged_near(base, target, {chunk_key(each.cell, base.store.shape) for each in stranded})
    gone, moved = {plain(row): row for row in removed}, successors(target, removed, added)
    stranded = [each for each in stranded if each.object in gone]
    if not stranded:
        return
    attachments = {each.slot: each for each in store.values[COMPONENTS].difference(stranded)}
    wanted_here = {}  # by deleted object: whether it is this world that gave it a component
    for each in stranded:
        if (row := gone[each.object]) in moved:
            each = each._replace(cell=target.cell_of(moved[row]), object=plain(moved[row]), twin=0)
        else:
            wanted_here[row] = each in before
        if (other := attachments.setdefault(each.slot, each)) != each:
            outcome.notes.append(
                f"The object at {', '.join(map(str, target.at(each.cell)))} keeps {other.component} {other.data}. "
                f"The other side gave it {each.data}."
            )
    for row, here in wanted_here.items():
        cell, kept, deleted = target.cell_of(row), spelled(target, [row]), spelled(target, [])
        outcome.clash(OBJECTS, target.at(cell), "", kept, *((kept, deleted) if here else (deleted, kept)))
        if here != outcome.edits_win and target.holds(cell):
            exchange(target, [], [row], {})
    store.set_value(COMPONENTS, frozenset(attachments.values()))


def _lost(before: frozenset[Attachment], followed: frozenset[Attachment]) -> list[Attachment]:
    """Those that have gone with their objects, and have not turned up on others."""
    turned_up = Counter((each.component, each.data) for each in followed - before)
    lost = []
    for each in sorted(before - followed):
        turned_up[each.component, each.data] -= 1
        if turned_up[each.component, each.data] < 0:
            lost.append(each)
    return lost
