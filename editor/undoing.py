"""Undo and redo that say where they happened, if it cannot be seen."""

from itertools import product

import numpy as np

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.engine.world.box import Box

GO_THERE = "Go to the undone or redone edit"
FEWEST_PIXELS = 4  # across; anything smaller goes unnoticed


class LastUndone:
    box: Box | None = None


def travel(app: App, position: int) -> None:
    """Undoes or redoes until this many edits are in effect."""
    document = app.document
    world, history = document.world, document.world.history
    back, edit = position < history.position, None
    while history.position != position and (step := history.last if back else history.next):
        (world.undo if back else world.redo)()
        edit = step
    if edit is None:
        return
    box = document.state(LastUndone).box = world.box_of_edit(edit)
    if box and not _in_sight(document, box):
        place = ", ".join(map(str, _middle(document, box)))
        done = "Undid" if back else "Redid"
        advice = spelled(app, f"Press {{{GO_THERE}}} to go there.")
        app.notify(f'{done} "{edit.name}" out of sight, at {place}. {advice}')


def go_there(app: App) -> None:
    document = app.document
    if box := document.state(LastUndone).box:
        if document.world.scenery.ground:
            camera_moves.go_to(document, _middle(document, box))
        else:
            camera_moves.look_at_box(document, box)


def show_last_edit(app: App) -> None:
    document, edit = app.document, app.document.world.history.last
    box = document.state(LastUndone).box = document.world.box_of_edit(edit) if edit else None
    if box and document.world.scenery.ground and not _in_sight(document, box):
        go_there(app)


def _middle(document: Document, box: Box) -> list[int]:
    """As users write it: on the ground, without the plane."""
    cell = [(low + high) // 2 for low, high in zip(*box, strict=True)]
    return cell[1:] if document.world.scenery.ground else cell


def _in_sight(document: Document, box: Box) -> bool:
    world, camera, size = document.world, document.camera, document.view.size
    if world.scenery.ground and document.view.stream.wanted.isdisjoint(box.chunk_keys(world.store.shape)):
        return False
    (a, b, c), (d, e, f) = box
    corners = set(product((a, d - 1), (b, e - 1), (c, f - 1)))
    places, depths = camera.project(np.array([world.scenery.centre(Box.of_cell(cell)) for cell in corners]), size)
    places, depths = places[depths > 0], depths[depths > 0]
    return bool(
        len(places)
        and (places.max(0) >= 0).all()
        and (places.min(0) < size).all()
        and camera.magnification(depths.min(), size[1]) * max(box.shape) >= FEWEST_PIXELS
    )
