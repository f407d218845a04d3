"""Where the panels dock, and which are open."""

from collections.abc import Iterable

from imgui_bundle import imgui

from tilewright.editor.app import App, Panel
from tilewright.editor.settings import Settings

VIEWPORT = "Viewport"
DOCK_SPACE = 0x7171E
SIDE_WIDTH = 280
BOTTOM_SHARE = 0.24


class Layout:
    def __init__(self) -> None:
        self._stale = self._has_bottom = False

    def reset(self, app: App) -> None:
        app.complete()
        self._stale = True
        for panel in app.panels.values():
            panel.open = panel.starts_open

    def dock_space(self, app: App) -> None:
        if self._stale or imgui.internal.dock_builder_get_node(DOCK_SPACE) is None:
            self._stale = False
            _build(app)
        elif not self._has_bottom and imgui.internal.dock_builder_get_central_node(DOCK_SPACE):  # after one frame
            self._has_bottom = True
            _add_bottom(app)
        _follow_width()
        imgui.dock_space_over_viewport(DOCK_SPACE, flags=imgui.DockNodeFlags_.no_docking_over_central_node)

    def place_newcomer(self, app: App, title: str) -> None:
        """Docks a panel that the remembered layout has never seen beside the others of its place."""
        for other in app.panels.values():
            # A neighbour that belongs to another kind of world may have only its remembered place so far.
            shown = imgui.internal.find_window_by_name(other.title)
            window = shown or imgui.internal.find_window_settings_by_id(imgui.internal.im_hash_str(other.title))
            if other.dock == app.panels[title].dock and window and window.dock_id:
                imgui.set_next_window_dock_id(window.dock_id, imgui.Cond_.first_use_ever)
                return


def restore_panels(app: App, panels: Iterable[Panel]) -> None:
    """Opens or closes each as the user left it."""
    settings = app.state(Settings)
    for panel in panels:
        panel.open = panel.title in settings.opened_panels or (panel.open and panel.title not in settings.closed_panels)


def remember_panels(app: App) -> None:
    """What is known of those that were not registered in this run is kept."""
    settings, panels = app.state(Settings), app.panels.values()
    settings.layout = imgui.save_ini_settings_to_memory()
    settings.closed_panels = [title for title in settings.closed_panels if title not in app.panels]
    settings.closed_panels += [panel.title for panel in panels if not panel.open]
    settings.opened_panels = [title for title in settings.opened_panels if title not in app.panels]
    settings.opened_panels += [panel.title for panel in panels if panel.open and not panel.starts_open]


def _add_bottom(app: App) -> None:
    """A remembered layout may have no place under the viewport."""
    builder, titles = imgui.internal, [panel.title for panel in app.panels.values() if panel.dock == "bottom"]
    saved = (builder.find_window_settings_by_id(builder.im_hash_str(title)) for title in titles)
    if not any(saved):
        middle = builder.dock_builder_get_central_node(DOCK_SPACE).id_
        _, bottom, _ = builder.dock_builder_split_node_py(middle, imgui.Dir.down, BOTTOM_SHARE)
        for title in titles:
            builder.dock_builder_dock_window(title, bottom)
        builder.dock_builder_finish(DOCK_SPACE)


def _side_width(window_width: float) -> float:
    return min(SIDE_WIDTH, window_width // 4)


def _follow_width() -> None:
    """Side columns that the user has not resized give way in a narrow window, and grow back in a wide one."""
    root = imgui.internal.dock_builder_get_node(DOCK_SPACE)
    old, new = _side_width(root.size.x), _side_width(imgui.get_main_viewport().size.x)
    middle = imgui.internal.dock_builder_get_central_node(DOCK_SPACE)
    for window in imgui.get_current_context().windows if old != new else ():
        column = window.dock_node
        while column and column.parent_node and column.parent_node.split_axis == imgui.internal.Axis.y:
            column = column.parent_node
        if column and column is not middle and abs(column.size_ref.x - old) < 4:
            column.size_ref = imgui.ImVec2(new, column.size_ref.y)


def _build(app: App) -> None:
    builder, size = imgui.internal, imgui.get_main_viewport().size
    builder.dock_builder_remove_node(DOCK_SPACE)
    builder.dock_builder_add_node(DOCK_SPACE, builder.DockNodeFlagsPrivate_.dock_space)
    builder.dock_builder_set_node_size(DOCK_SPACE, size)
    side = _side_width(size.x)
    _, left, rest = builder.dock_builder_split_node_py(DOCK_SPACE, imgui.Dir.left, side / size.x)
    _, right, middle = builder.dock_builder_split_node_py(rest, imgui.Dir.right, side / (size.x - side))
    nodes = {}
    _, nodes["left_bottom"], nodes["left"] = builder.dock_builder_split_node_py(left, imgui.Dir.down, 0.42)
    _, nodes["right_bottom"], nodes["right"] = builder.dock_builder_split_node_py(right, imgui.Dir.down, 0.36)
    _, nodes["bottom"], middle = builder.dock_builder_split_node_py(middle, imgui.Dir.down, BOTTOM_SHARE)
    builder.dock_builder_dock_window(VIEWPORT, middle)
    for panel in app.panels.values():
        builder.dock_builder_dock_window(panel.title, nodes[panel.dock])
    builder.dock_builder_finish(DOCK_SPACE)
