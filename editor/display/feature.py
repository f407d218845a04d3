"""Puts the display choices in the View menu, and takes screenshots."""

from datetime import datetime
from functools import partial

from tilewright.editor.app import App
from tilewright.editor.display import choices, legend, popover
from tilewright.editor.display.choices import Hidden, chosen
from tilewright.editor.folders import pictures_folder
from tilewright.engine import TilewrightError
from tilewright.engine.files import unused_name
from tilewright.engine.gpu.culling import LOST_PIXELS
from tilewright.engine.world.height_map import PLANES
from tilewright.engine.world.sight import Category, Overlay
from tilewright.systems.marks import draw_marks

OVERLAY_KEYS = {Overlay.GRID: "G", Overlay.COLLISION: "C"}
KINDS = ("osrs",)
GROUP = 3


def take_screenshot(app: App) -> None:
    """The picture with its overlays, but without highlights, tools or panels."""
    from PIL import Image

    from tilewright.editor.pictures import save_picture

    folder = pictures_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise TilewrightError(f"Cannot make {folder} for screenshots: {error.strerror}. Make it writable.") from error
    path = unused_name(folder / f"Tilewright {datetime.now().astimezone():%Y-%m-%d %H.%M.%S}.png")
    save_picture(Image.fromarray(app.document.view.finished.read_colours()), path)
    app.notify(f"Saved a screenshot as {path}")


def _shows_overlay(overlay: Overlay, app: App) -> bool:
    return bool(chosen(app).overlays & overlay)


def _shows_plane(plane: int, app: App) -> bool:
    return plane not in app.document.state(Hidden).planes


def _shows_category(category: Category, app: App) -> bool:
    return category not in app.document.state(Hidden).categories


def _is_on(field: str, app: App) -> bool:
    return getattr(chosen(app), field)


def _toggle_detail(app: App) -> None:
    shot = app.document.view.shot
    shot.lost_pixels = 0 if shot.lost_pixels else LOST_PIXELS


def register(app: App) -> None:
    app.add_overlay(lambda app, canvas: draw_marks(app.document.view, canvas))
    app.add_system(choices.DisplaySystem(app), "tools")
    app.add_overlay(legend.draw)
    add = partial(app.add_action, group=GROUP, during_gesture=True)
    add_overlay, add_shown = (partial(add, menu=menu, kinds=KINDS) for menu in ("View/Overlays", "View/Show"))
    for overlay, name in choices.OVERLAYS.items():
        run = partial(choices.toggle_overlay, overlay=overlay)
        add_overlay(name, run, keys=OVERLAY_KEYS.get(overlay, ()), checked=partial(_shows_overlay, overlay))
    add_overlay(choices.MARKERS, partial(choices.toggle, name="markers"), keys="V", checked=partial(_is_on, "markers"))
    for plane in range(PLANES):
        add_shown(f"Plane {plane}", partial(choices.toggle_plane, plane=plane), checked=partial(_shows_plane, plane))
    for category, name in choices.CATEGORIES.items():
        run, keys = partial(choices.toggle_category, category=category), "Shift+H" if category == Category.ROOFS else ()
        add_shown(name, run, keys=keys, checked=partial(_shows_category, category), group=GROUP + 1)
    add_shown("Everything", choices.show_everything, keys="Alt+H", group=GROUP + 2)
    for name, field in (("Fog", "fog"), ("Draw distance", "limits_distance"), ("Anti-aliasing", "anti_aliasing")):
        add(name, partial(choices.toggle, name=field), menu="View/Picture", checked=partial(_is_on, field))
    add(
        "Full detail at a distance",
        _toggle_detail,
        menu="View/Picture",
        checked=lambda app: not app.document.view.shot.lost_pixels,
    )
    add("Display options...", popover.ask, menu="View")
    add(
        "Take a screenshot",
        take_screenshot,
        keys="F12",
        menu="View",
        group=GROUP + 1,
        enabled=lambda app: app.document.view.frames_drawn > 0,
    )
