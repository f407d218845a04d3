"""What the user has chosen to see. Hiding belongs to a document; the rest is shared, and remembered between runs."""

import math
from functools import lru_cache

import esper
import msgspec
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.settings import Display, Settings
from tilewright.engine.world.sight import PLAIN, Category, Overlay, Sight

OVERLAYS = {
    Overlay.GRID: "Tile grid",
    Overlay.CHUNKS: "Chunk borders",
    Overlay.REGIONS: "Region borders",
    Overlay.HEIGHTS: "Heights",
    Overlay.FLAGS: "Tile flags",
    Overlay.COLLISION: "Collision",
}
MARKERS = "Invisible objects"
CATEGORIES = {category: category.name.replace("_", " ").capitalize() for category in Category}


class Hidden(Struct):
    planes: frozenset[int] = frozenset()
    categories: frozenset[Category] = frozenset()

    @property
    def names(self) -> list[str]:
        return [
            *(f"Plane {plane}" for plane in sorted(self.planes)),
            *map(CATEGORIES.__getitem__, sorted(self.categories)),
        ]


def chosen(app: App) -> Display:
    return app.state(Settings).display


def choose(app: App, **changes: object) -> None:
    app.state(Settings).display = msgspec.structs.replace(chosen(app), **changes)


def toggle(app: App, name: str) -> None:
    choose(app, **{name: not getattr(chosen(app), name)})


def toggle_overlay(app: App, overlay: Overlay) -> None:
    choose(app, overlays=chosen(app).overlays ^ overlay.value)


def toggle_plane(app: App, plane: int) -> None:
    app.document.state(Hidden).planes ^= {plane}


def toggle_category(app: App, category: Category) -> None:
    app.document.state(Hidden).categories ^= {category}


def show_everything(app: App) -> None:
    hidden = app.document.state(Hidden)
    hidden.planes, hidden.categories = frozenset(), frozenset()


@lru_cache(maxsize=4)
def _sight(display: Display, planes: frozenset[int], categories: frozenset[Category], plane: int | None) -> Sight:
    """`plane` is None in a world without a height field, which has no overlays or markers."""
    overlays = Overlay(0 if plane is None else display.overlays)
    red, green, blue = (part / 255 for part in display.fog_colour.to_bytes(3))
    sight = Sight(
        hidden_planes=planes,
        hidden_categories=categories,
        draw_distance=display.draw_distance if display.limits_distance else math.inf,
        fog_distance=display.fog_distance if display.fog else math.inf,
        fog_colour=(red, green, blue) if display.fog else PLAIN.fog_colour,
        brightness=display.brightness,
        anti_aliasing=display.anti_aliasing,
        markers=display.markers and plane is not None,
        overlays=overlays,
        plane=plane if overlays and plane else 0,
    )
    return PLAIN if sight == PLAIN else sight


class DisplaySystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        document = self.app.document
        hidden, plane = document.state(Hidden), document.plane if document.world.scenery.ground else None
        document.view.shot.sight = _sight(chosen(self.app), hidden.planes, hidden.categories, plane)
