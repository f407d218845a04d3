"""The editor's own features. Each registers as a plugin would."""

from tilewright.editor import (
    edit_actions,
    file_actions,
    headless,
    last_view,
    markers,
    modelling,
    projects,
    recovery,
    top_down,
    view_actions,
    walking,
    world_map,
)
from tilewright.editor.app import App
from tilewright.editor.blocks import features as block_features
from tilewright.editor.blocks import new_map
from tilewright.editor.display import feature as display
from tilewright.editor.exchange import feature as exchange
from tilewright.editor.panels import (
    console,
    entity,
    find,
    history,
    inspector,
    model_viewer,
    objects,
    regions,
    states,
    timeline,
    timing,
)
from tilewright.editor.panels import plugins as plugin_manager
from tilewright.editor.prefabs import panel as prefabs
from tilewright.editor.problems import feature as problems
from tilewright.editor.shell import systems
from tilewright.editor.start_screen import feature as start_screen
from tilewright.editor.tools import building, eyedropper, paint, path, place, scatter, sculpt, select
from tilewright.editor.tools.paint import panel as floors
from tilewright.editor.tools.transform import feature as transform

FEATURES = (
    *(headless, systems, start_screen),
    *(new_map, file_actions, last_view, edit_actions, view_actions, top_down),
    *(select, sculpt, paint, place, path, scatter, building, eyedropper),
    *(objects, floors, model_viewer, inspector, find, world_map, regions, block_features, markers, history),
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
RESTING_PANELS = ("Objects", "Tiles", "Inspector", "History", "Regions", "Map")


def register(app: App) -> None:
    for feature in FEATURES:
        feature.register(app)
    for title in RESTING_PANELS:
        app.panels[title].may_rest = lambda _: True
