"""The menu bar, the tool bar and the status bar."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from imgui_bundle import imgui

from tilewright.editor import file_actions
from tilewright.editor.app import App, Panel
from tilewright.editor.commands import key_text, spelled
from tilewright.editor.naming import describe_pick
from tilewright.editor.problems.status import badge
from tilewright.editor.settings import Settings
from tilewright.editor.shell import hints, keys, theme, widgets
from tilewright.editor.shell.guard import guarded
from tilewright.editor.shell.resting import Rest
from tilewright.editor.toolbox import Toolbox

FIRST_MENUS, LAST_MENUS = ("File", "Edit", "View", "Tools", "Project", "Test", "Plugins"), ("Window", "Help")
ONE_LINE = 1280.0  # points, in which each of the editor's own tools fits with its options
LOW = 600.0  # points; in a lower window the menus close up, so that none has to scroll
BAR_FLAGS = (
    imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse | imgui.WindowFlags_.no_saved_settings
)


def menu_bar(app: App) -> None:
    app.state(Rest).offer("##MainMenuBar")
    if not imgui.begin_main_menu_bar():
        return
    paths = dict.fromkeys([action.menu for action in app.actions_for_world()])
    named = (path.partition("/")[0] for path in paths if path)
    for menu in dict.fromkeys([*FIRST_MENUS, *(menu for menu in named if menu not in LAST_MENUS), *LAST_MENUS]):
        if imgui.begin_menu(widgets.literal(menu)):
            imgui.push_style_var_y(imgui.StyleVar_.item_spacing, imgui.get_style().item_spacing.y - 2 * _is_low())
            with guarded(app):
                _menu(app, menu)
            imgui.pop_style_var()
            imgui.end_menu()
    imgui.end_main_menu_bar()


def _is_low() -> bool:
    return imgui.get_main_viewport().size.y < LOW


def _menu(app: App, menu: str) -> None:
    toolbox = app.state(Toolbox)
    if menu == "Tools":
        for tool in toolbox.tools(app):
            if imgui.menu_item_simple(widgets.literal(tool.name), key_text(app, tool), tool is toolbox.tool(app)):
                toolbox.choose(app, tool)
    if menu == "Window":
        _panels(app)
    inside = [each for each in app.actions_for_world() if f"{each.menu}/".startswith(f"{menu}/")]
    has_items = menu in ("Tools", "Window")  # or else it would begin with a line
    group, submenus = 0 if has_items else min((each.group for each in inside), default=0), set()
    for action in sorted(inside, key=lambda each: each.group):
        submenu = str(action.menu)[len(menu) + 1 :].partition("/")[0]
        if submenu in submenus:
            continue
        if action.group != group:
            if menu == "File" and not group:
                _recent(app)
            group = action.group
            imgui.separator()
        if submenu:
            submenus.add(submenu)
            if imgui.begin_menu(widgets.literal(submenu)):
                _menu(app, f"{menu}/{submenu}")
                imgui.end_menu()
            continue
        checked, available = bool(action.checked and action.checked(app)), keys.is_available(app, action)
        label = widgets.literal(action.label_for(app.document.world.kind))
        if imgui.menu_item_simple(label, key_text(app, action), checked, available):
            keys.perform(app, action)


def _panels(app: App) -> None:
    """The everyday ones, then those that start closed."""
    panels = sorted(app.panels_for_world(), key=lambda panel: panel.title.casefold())
    others = [panel for panel in panels if not panel.starts_open]
    _panel_items(panel for panel in panels if panel.starts_open)
    imgui.separator()
    if not _is_low():
        _panel_items(others)
    elif imgui.begin_menu("More panels"):
        _panel_items(others)
        imgui.end_menu()


def _panel_items(panels: Iterable[Panel]) -> None:
    for panel in panels:
        if imgui.menu_item_simple(widgets.literal(panel.title), None, panel.open):
            panel.open = panel.wants_focus = not panel.open


def _recent(app: App) -> None:
    recents = app.state(Settings).recent
    if imgui.begin_menu("Open recent", bool(recents)):
        for recent in recents:
            path = Path(recent.path)
            if imgui.menu_item_simple(f"{widgets.literal(path.name)}##{hash(path)}", widgets.literal(str(path.parent))):
                file_actions.open_path(app, path, Path(recent.keys) if recent.keys else None)
        imgui.end_menu()


@contextmanager
def side_bar(name: str, side: imgui.Dir, height: float, padding: float) -> Iterator[bool]:
    """Gives False if it rests."""
    imgui.push_style_var(imgui.StyleVar_.window_padding, (10, padding))
    imgui.push_style_color(imgui.Col_.window_bg, theme.BAR if side == imgui.Dir.down else theme.PANEL)
    shown = imgui.internal.begin_viewport_side_bar(
        name, imgui.get_main_viewport(), side, height + 2 * padding, BAR_FLAGS
    )
    imgui.pop_style_color()
    imgui.pop_style_var()
    yield shown
    imgui.end()


class ToolBar:
    width = 0.0  # of the tools and their options on one line, when last drawn


def tool_bar(app: App) -> None:
    """In a narrow window the options get a line of their own, for every tool, so that the viewport never jumps."""
    toolbox, bar = app.state(Toolbox), app.state(ToolBar)
    wraps = max(bar.width, ONE_LINE) > imgui.get_main_viewport().size.x
    height = imgui.get_frame_height() + wraps * imgui.get_frame_height_with_spacing()
    if type(toolbox.tool(app)).__module__.startswith("tilewright."):  # a plugin's options are drawn in every frame
        app.state(Rest).offer("##tools")
    with side_bar("##tools", imgui.Dir.up, height, 7) as shown, guarded(app):
        if not shown:
            return
        for tool in toolbox.tools(app):
            tip = f"{tool.name} ({key})" if (key := key_text(app, tool)) else tool.name
            if widgets.icon_button(tool.icon or tool.name[:2], tip, lit=tool is toolbox.tool(app), width=29):
                toolbox.choose(app, tool)
            imgui.same_line(spacing=2)
        tool = toolbox.tool(app)
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(tool.name)
        tools_end = imgui.get_item_rect_max().x
        if not wraps:
            imgui.same_line(spacing=theme.GAP)
            imgui.internal.separator_ex(imgui.internal.SeparatorFlags_.vertical)
            imgui.same_line(spacing=theme.GAP)
        imgui.begin_group()
        with guarded(app, tool):
            tool.options(app)
        imgui.end_group()
        bar.width = tools_end + 2 * theme.GAP + imgui.get_item_rect_size().x + 4


def status_bar(app: App) -> None:
    document, stream = app.document, app.document.view.stream
    with side_bar("##status", imgui.Dir.down, imgui.get_text_line_height(), 6), guarded(app):
        name, details = describe_pick(document, document.view.hovered) or ("", "")
        text, bright = hints.mouse_hint(app)
        if len(stream.shown) + len(stream.errors) < len(stream.wanted):
            text, bright = f"Loading {len(stream.shown)} of {len(stream.wanted)}", True
        # Where the two do not fit, what the mouse does comes before what it is over.
        left = max(imgui.get_window_width() - imgui.calc_text_size(text).x - 10, 10)
        x, y = imgui.get_window_pos()
        imgui.push_clip_rect((x, y), (x + max(left - theme.GAP, 0), y + imgui.get_window_height()), True)
        badge(app)
        imgui.text_unformatted(name)
        imgui.same_line(spacing=10 if name else 0)
        resting = "" if app.state(Toolbox).tool(app).steers else spelled(app, hints.RESTING)
        imgui.text_colored(
            theme.DIM,
            details or resting * (imgui.get_cursor_pos_x() + imgui.calc_text_size(resting).x + theme.GAP < left),
        )
        imgui.pop_clip_rect()
        imgui.same_line(left)
        imgui.text_colored(theme.ACCENT_BRIGHT if bright else theme.DIM, text)
