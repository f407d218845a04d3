"""Puts a freshly opened world in the place of another."""

from copy import copy

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.engine.world.world import World


def take_over(app: App, world: World, old: Document, tab: int) -> None:
    """Between frames. The world gets that tab and the old document's view. The old one may be closed already."""
    new = app.adopt(world, None, None if old.follows_camera else 0)
    app.documents.insert(tab, app.documents.pop())
    new.view.shot.camera, new.radius = copy(old.camera), old.radius
    new.view.seconds, new.view.playing = old.view.seconds, old.view.playing
    new.set_planes(old.plane, show_above=old.shows_above)
    new.view.stream.outdated = True
    if world.scenery.ground and not old.follows_camera:
        new.show_box(old.block)


def replace_world(app: App, old: Document, world: World) -> None:
    take_over(app, world, old, app.documents.index(old))
    app.close(old)
