"""Fixtures that draw worlds without a window, and ways to look at the result.

`show(world_or_path, ...)` gives a loaded `Document`; `picture(document)` and `picks(document)` draw and read it.
"""

import numpy as np
import pytest

from support.strict_gl import strict_gl
from tilewright.editor import headless
from tilewright.editor.app import App
from tilewright.engine import open_world
from tilewright.engine.camera import Camera
from tilewright.engine.gpu.context import open_window
from tilewright.engine.world.world import World

SIZE = (160, 120)


@pytest.fixture(scope="session")
def hidden_window():
    window = open_window()
    yield window
    window.close()


@pytest.fixture
def gl_context(hidden_window):
    """The session's one context, made current: a command run in this process leaves another behind."""
    hidden_window.switch_to()
    with strict_gl():
        yield hidden_window
        hidden_window.switch_to()


@pytest.fixture
def app(gl_context):
    """The systems that show a world, with every build done in this process."""
    app = App()
    app.workers = 0
    headless.register(app)
    yield app
    gl_context.switch_to()
    app.close_all()


@pytest.fixture
def show(app, tmp_path_factory):
    """Shows an open world, a path, or something with `write(folder)` such as a `TinyCache`, at full detail."""

    def show_one(source, at=None, radius=0, size=SIZE):
        if hasattr(source, "write"):
            source = source.write(tmp_path_factory.mktemp("shown") / "world")
        document = app.adopt(source if isinstance(source, World) else open_world(source), at, radius)
        document.view.size, document.view.shot.lost_pixels = size, 0
        document.catch_up()
        return document

    return show_one


def draw(document):
    """Brings the picture up to date. During a gesture, that is only what follows on the GPU."""
    document.catch_up()
    document.frame(0)


def picture(document):
    """RGB rows from the top down, as ints, with any highlight."""
    draw(document)
    return document.view.picture.read_colours().astype(int)


def picks(document):
    draw(document)
    return document.view.target.read_picks()


def aim(document, eye, look, fov=50):
    """Points are as on the command line: east, north, up in a cache; x, z, height in a block map."""
    to_view = document.world.scenery.to_view
    document.view.shot.camera = camera = Camera(to_view(eye), fov=fov)
    camera.look_at(to_view(look))


def look_down(document, box, scale=8):
    """Fills the picture with (west, south, east, north) of a cache, north up, at `scale` pixels a tile."""
    west, south, east, north = box
    eye, extent = ((west + east) / 2, 64, -(south + north) / 2), ((east - west) / 2, (north - south) / 2)
    document.view.shot.camera = Camera(eye, 0, np.pi / 2, extent=extent, depth=128)
    document.view.size = (east - west) * scale, (north - south) * scale


def difference(first, second):
    """The mean, out of 255."""
    return np.abs(np.asarray(first, float) - np.asarray(second, float)).mean()


def extent_of(mask):
    """(left, top, right, bottom) of the pixels that are set, upper bounds excluded."""
    rows, columns = np.nonzero(mask)
    return int(columns.min()), int(rows.min()), int(columns.max()) + 1, int(rows.max()) + 1
