"""Pictures of a world, made without a window."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from PIL import Image

from tilewright.editor import camera_moves
from tilewright.editor.app import App
from tilewright.editor.headless import headless_app
from tilewright.editor.picture_pen import PicturePen
from tilewright.editor.plugins.windowless import try_plugins
from tilewright.engine.camera import Point
from tilewright.engine.errors import TilewrightError
from tilewright.engine.files import replace_file
from tilewright.engine.opening import open_world
from tilewright.engine.world.world import World

if TYPE_CHECKING:
    from tilewright.editor.document import Document

TOP_SIDE = 1024


class Framing(Struct):
    at: Sequence[int] | None = None
    radius: int = 1
    view: str = "perspective"
    plane: int | None = None
    size: tuple[int, int] | None = None
    seconds: float | None = None
    eye: Point | None = None  # in world tiles: east, north, up
    look: Point | None = None
    fov: float = 50.0


def render_picture(
    path: Path, keys: Path | None, plugins: Sequence[str], framing: Framing
) -> tuple[Image.Image, list[str]]:
    """The picture, and warnings about what is missing from it."""
    with open_world(path, keys) as world:
        at = framing.at or _place_seen(world, framing)
        block = world.block(at, framing.radius)
        if (framing.plane or 0) >= world.scenery.levels:
            raise TilewrightError(f"{world.path} has no plane {framing.plane}. Use 0 to {world.scenery.levels - 1}.")
        if framing.view == "minimap":
            warnings = try_plugins(plugins)
            picture = Image.fromarray(world.scenery.minimap(block, framing.plane))
            picture = picture.resize(framing.size or picture.size, Image.Resampling.BOX)
            return picture, warnings + world.warnings_in(block)
        with headless_app(plugins) as app:
            picture = _draw(app, world, at, framing)
            return picture, [notice.text for notice in app.notices] + world.warnings_in(block)


def _place_seen(world: World, framing: Framing) -> Sequence[int] | None:
    """Where the camera looks or, if that is outside the world, where it stands."""
    if not (framing.eye and framing.look):
        return None
    try:
        world.block(place := (int(framing.look[0]), int(framing.look[1])), 0)
    except TilewrightError:
        return int(framing.eye[0]), int(framing.eye[1])
    return place


def _draw(app: App, world: World, at: Sequence[int] | None, framing: Framing) -> Image.Image:
    document = app.adopt(world, at, framing.radius)
    _aim(document, framing)
    document.catch_up()
    document.frame(framing.seconds or 0)
    document.catch_up(draw=True)  # a plugin's system may have edited the world
    from tilewright.systems.marks import draw_marks  # GL is imported only once there is a context

    picture = Image.fromarray(document.view.target.read_colours())
    draw_marks(document.view, PicturePen(picture, document.camera))
    return picture


def _aim(document: "Document", framing: Framing) -> None:
    view, scenery = document.view, document.world.scenery
    view.size = framing.size or (_plan_size(document) if framing.view == "top" else (1280, 720))
    view.seconds, view.camera.fov = framing.seconds, framing.fov
    view.shot.lost_pixels = 0  # one picture is worth its full detail
    if framing.plane is not None:
        view.shot.plane_limit = framing.plane
    if framing.view == "top":
        camera_moves.look_down(document)
    elif framing.eye and framing.look:
        view.camera.eye = scenery.to_view(framing.eye)
        view.camera.look_at(scenery.to_view(framing.look))
    else:
        camera_moves.look_first(document, view.size[0] / view.size[1])


def _plan_size(document: "Document") -> tuple[int, int]:
    (west, _, north), (east, _, south) = document.world.scenery.corners(document.block)
    scale = TOP_SIDE / max(east - west, south - north)
    return max(round((east - west) * scale), 1), max(round((south - north) * scale), 1)


def save_picture(picture: Image.Image, path: Path) -> None:
    picture.save(data := BytesIO(), "PNG")
    try:
        replace_file(path, data.getvalue())
    except OSError as error:
        raise TilewrightError(f"Cannot write {path}: {error.strerror}. Choose a file in a writable folder.") from error
