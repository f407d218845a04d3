"""The Display button above the viewport, and the options that drop from it."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.commands import key_text
from tilewright.editor.display import choices
from tilewright.editor.display.choices import Hidden, choose, chosen
from tilewright.editor.settings import BRIGHTNESSES, DISTANCES, Display, Settings
from tilewright.editor.shell import theme, widgets

NAME = "Display options"
COLUMN, LABELS, SLIDER = 176.0, 126.0, 150.0
WIDTH = LABELS + SLIDER + 2 * theme.GAP + 44


class _Popover(Struct):
    pending: bool = False


def ask(app: App) -> None:
    app.state(_Popover).pending = True


def button(app: App, *, named: bool) -> None:
    request, is_open = app.state(_Popover), imgui.is_popup_open(NAME)
    if named:
        request.pending |= widgets.button(f"{icons.ICON_FA_EYE}  Display", lit=is_open)
    else:
        request.pending |= widgets.icon_button(icons.ICON_FA_EYE, "Display", lit=is_open)
    if request.pending:
        request.pending = False
        imgui.open_popup(NAME)
    elif not is_open:
        return
    right, bottom = imgui.get_item_rect_max()
    room = imgui.get_main_viewport().size
    imgui.set_next_window_pos((max(right, WIDTH + 24), bottom + 8), pivot=(1, 0))
    imgui.set_next_window_size_constraints((0, 0), (room.x, room.y - bottom - 16))
    imgui.push_style_color(imgui.Col_.popup_bg, theme.PANEL)
    is_open = imgui.begin_popup(NAME)
    imgui.pop_style_color()
    if is_open:
        if app.document.world.scenery.ground:
            _overlays(app)
            imgui.same_line(COLUMN + theme.GAP)
            _shown(app)
            imgui.separator()
        _picture(app)
        imgui.end_popup()


def _tick(name: str, is_on: bool, *, in_line: bool = False) -> bool:
    """True when clicked."""
    if in_line:
        imgui.set_cursor_pos_y(imgui.get_cursor_pos_y() + 3)
    imgui.push_style_var(imgui.StyleVar_.frame_padding, (2, 2))
    imgui.push_style_var(imgui.StyleVar_.item_inner_spacing, (7, 4))
    clicked = imgui.checkbox(name, is_on)[0]
    imgui.pop_style_var(2)
    return clicked


def _action(app: App, name: str) -> None:
    action = app.actions[name]
    if _tick(name, bool(action.checked and action.checked(app))):
        action.run(app)
    if key := key_text(app, action):
        imgui.same_line(spacing=8)
        imgui.text_colored(theme.FAINT, key)


def _overlays(app: App) -> None:
    imgui.begin_group()
    imgui.text_colored(theme.DIM, "Overlays")
    for name in (*choices.OVERLAYS.values(), choices.MARKERS):
        _action(app, name)
    imgui.spacing()
    imgui.text_colored(theme.DIM, "Planes shown")
    hidden = app.document.state(Hidden).planes
    for plane in range(app.document.world.scenery.levels):
        if plane:
            imgui.same_line(spacing=2)
        if widgets.icon_button(str(plane), f"Show plane {plane}", lit=plane not in hidden, width=34):
            choices.toggle_plane(app, plane)
    imgui.end_group()


def _shown(app: App) -> None:
    imgui.begin_group()
    imgui.text_colored(theme.DIM, "Show")
    for name in choices.CATEGORIES.values():
        _action(app, name)
    imgui.end_group()


def _distance(app: App, name: str, switch: str, field: str) -> None:
    """Dragging the slider switches it on."""
    display, top = chosen(app), imgui.get_cursor_pos_y()
    is_on, tiles = getattr(display, switch), getattr(display, field)
    if _tick(name, is_on, in_line=True):
        choices.toggle(app, switch)
    imgui.set_cursor_pos((LABELS + theme.GAP, top))
    imgui.set_next_item_width(SLIDER)
    imgui.push_style_var(imgui.StyleVar_.alpha, 1 if is_on else 0.45)
    # The slider runs along the root of the distance, which leaves room for the short ones.
    low, high = (end**0.5 for end in DISTANCES)
    root = widgets.slider(f"##{field}", tiles**0.5, low, high, f"{tiles} tiles", typed=False)
    imgui.pop_style_var()
    if imgui.is_item_active():
        choose(app, **{switch: True, field: round(root**2)})


def _picture(app: App) -> None:
    imgui.text_colored(theme.DIM, "Picture")
    _distance(app, "Fog", "fog", "fog_distance")
    imgui.same_line()
    flags = imgui.ColorEditFlags_.no_inputs | imgui.ColorEditFlags_.no_alpha
    changed, colour = widgets.colour_edit("##Fog colour", chosen(app).fog_colour << 8, flags)
    if changed:
        choose(app, fog=True, fog_colour=colour >> 8)
    _distance(app, "Draw distance", "limits_distance", "draw_distance")
    widgets.bar_text("Brightness")
    imgui.same_line(LABELS + theme.GAP)
    imgui.set_next_item_width(SLIDER)
    darkest, brightest = BRIGHTNESSES
    percent = widgets.slider("##Brightness", 100 * chosen(app).brightness, 100 * darkest, 100 * brightest, "%.0f%%")
    if imgui.is_item_edited():
        choose(app, brightness=round(percent) / 100)
    top = imgui.get_cursor_pos_y()
    if _tick("Anti-aliasing", chosen(app).anti_aliasing, in_line=True):
        choices.toggle(app, "anti_aliasing")
    imgui.set_cursor_pos((LABELS + theme.GAP, top))
    imgui.begin_disabled(chosen(app) == Display() and not app.document.state(Hidden).names)
    if widgets.button("Reset all", (SLIDER, 0)):
        app.state(Settings).display = Display()
        choices.show_everything(app)
    imgui.end_disabled()
