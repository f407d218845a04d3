"""Taking the camera to a place, and saying where it is."""

import numpy as np

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.palette import osrs_world
from tilewright.editor.shell.cover import Cover
from tilewright.engine.osrs.grid import REGION_TILES, WORLD_TILES
from tilewright.engine.osrs.world_map.places import Place
from tilewright.systems.planning import focus_of


def holds_tile(document: Document, x: int, y: int) -> bool:
    return osrs_world(document).store.exists((0, x // REGION_TILES, y // REGION_TILES))


def go(app: App, place: Place) -> None:
    """Refuses a place where there is no region."""
    document = app.document
    document.world.block([place.x, place.y], 0)
    camera_moves.go_to(document, (place.x, place.y))
    document.set_planes(place.plane, show_above=document.shows_above)
    document.state(Cover).draw = None


def looked_at(document: Document) -> tuple[int, int]:
    """The tile in the middle of the view."""
    camera = document.camera
    place = document.ground_under(np.array(camera.eye), camera.axes()[2]) or focus_of(camera)
    x, y = (int(min(max(at, 0), WORLD_TILES - 1)) for at in place)
    return x, y
