"""The editor's own features. Each registers as a plugin would."""

from functools import partial

from tilewright.editor import (
    edit_actions,
    file_actions,
    headless,
    last_view,
    modelling,
    projects,
    recovery,
    top_down,
    view_actions,
    walking,
    world_map,
)
from tilewright.editor.app import App
from tilewright.editor.blocks import new_map
from tilewright.editor.display import feature as display
from tilewright.editor.exchange import feature as exchange
from tilewright.editor.markers import feature as markers
from tilewright.editor.panels import console, entity, history, regions, timeline, timing
from tilewright.editor.panels import plugins as plugin_manager
from tilewright.editor.panels.find import panel as find
from tilewright.editor.panels.inspector import panel as inspector
from tilewright.editor.panels.inspector import states
from tilewright.editor.panels.model_viewer import panel as model_viewer
from tilewright.editor.panels.objects import panel as objects
from tilewright.editor.prefabs import panel as prefabs
from tilewright.editor.problems import feature as problems
from tilewright.editor.shell import systems
from tilewright.editor.shell.layout import restore_panels
from tilewright.editor.start_screen import feature as start_screen
from tilewright.editor.tools import building, eyedropper, paint, path, place, scatter, sculpt, select
from tilewright.editor.tools.paint import panel as floors
from tilewright.editor.tools.transform import feature as transform

EARLIER = (
    *(headless, systems, start_screen),
    *(new_map, file_actions, last_view, edit_actions, view_actions, top_down),
    *(select, sculpt, paint, place, path, scatter, building, eyedropper),
    *(objects, floors, model_viewer, inspector, find, world_map, regions),
)
LATER = (
    *(markers, history),
    *(transform, prefabs, display, timing, states, timeline),
    *(console, entity, plugin_manager),
    recovery,
    modelling,
    exchange,
    projects,
    problems,
    walking,
)
# These follow neither the camera nor the clock, and own no texture.
RESTING_PANELS = ("Objects", "Inspector", "History", "Regions")
RESTING_BLOCK_PANELS = ("Tiles", "Map")


def register(app: App) -> None:
    """The order is that of the menus and the tool bar."""
    for feature in EARLIER:
        feature.register(app)
    app.defer("blocks", partial(_register_for_blocks, app))
    for feature in LATER:
        feature.register(app)
    _let_rest(app, RESTING_PANELS)


def _register_for_blocks(app: App) -> None:
    from tilewright.editor.blocks import features

    before = dict(app.panels)
    features.register(app)
    _let_rest(app, RESTING_BLOCK_PANELS)
    restore_panels(app, [panel for title, panel in app.panels.items() if panel is not before.get(title)])


def _let_rest(app: App, titles: tuple[str, ...]) -> None:
    for title in titles:
        app.panels[title].may_rest = lambda _: True
