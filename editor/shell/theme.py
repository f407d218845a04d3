"""Colours, sizes and fonts. Sizes are in points; the framebuffer scale keeps them sharp on dense screens."""

from functools import lru_cache
from importlib.resources import files

from imgui_bundle import imgui

from tilewright.editor.tool import Colour


def _rgb(value: int, alpha: float = 1.0) -> Colour:
    return (value >> 16) / 255, (value >> 8 & 255) / 255, (value & 255) / 255, alpha


CLEAR, WHITE = _rgb(0, 0), _rgb(0xFFFFFF)
BACKDROP, BAR, PANEL, RAISED = _rgb(0x111317), _rgb(0x17191E), _rgb(0x1D2026), _rgb(0x252930)
CONTROL, CONTROL_HOVER, CONTROL_DOWN = _rgb(0x2B2F38), _rgb(0x363B46), _rgb(0x414755)
TEXT, DIM, FAINT = _rgb(0xE4E7EC), _rgb(0x9AA2B1), _rgb(0x717989)
ACCENT, ACCENT_BRIGHT, ACCENT_MUTED = _rgb(0x3A74DB), _rgb(0x7DB0FF), _rgb(0x2D4A7D)
WARNING, ERROR = _rgb(0xF2B84B), _rgb(0xFF6B62)
SKY, STAGE, PLATE = _rgb(0x161A22), _rgb(0x30353F), _rgb(0x111317, 0.9)

FONT_SIZE, HEADING_SIZE = 15.0, 18.0
GAP = 16.0

COLOURS = {
    TEXT: ("text", "input_text_cursor", "unsaved_marker"),
    FAINT: ("text_disabled",),
    PANEL: ("window_bg", "tab_selected", "tab_dimmed_selected"),
    RAISED: ("popup_bg",),
    BAR: ("menu_bar_bg", "title_bg", "title_bg_active", "title_bg_collapsed", "tab", "tab_dimmed"),
    BACKDROP: ("border", "docking_empty_bg"),
    CONTROL: ("frame_bg", "button", "tab_hovered"),
    CONTROL_HOVER: ("frame_bg_hovered", "button_hovered", "header_hovered", "scrollbar_grab", "separator"),
    CONTROL_DOWN: ("frame_bg_active", "button_active", "scrollbar_grab_hovered", "scrollbar_grab_active"),
    ACCENT: ("separator_hovered", "resize_grip_hovered", "plot_histogram", "checkbox_selected_bg"),
    ACCENT_BRIGHT: ("separator_active", "resize_grip_active", "nav_cursor", "text_link"),
    ACCENT_MUTED: ("header", "header_active", "text_selected_bg", "slider_grab", "slider_grab_active"),
    WHITE: ("check_mark",),
    CLEAR: ("child_bg", "scrollbar_bg", "resize_grip", "tab_selected_overline", "tab_dimmed_selected_overline"),
    _rgb(0x3A74DB, 0.5): ("docking_preview",),
    _rgb(0, 0.55): ("modal_window_dim_bg",),
}


@lru_cache(1024)
def packed(colour: Colour) -> int:
    return imgui.color_convert_float4_to_u32(colour)


def apply() -> None:
    style = imgui.get_style()
    for colour, names in COLOURS.items():
        for name in names:
            style.set_color_(getattr(imgui.Col_, name), colour)
    style.window_padding, style.frame_padding = imgui.ImVec2(10, 10), imgui.ImVec2(8, 5)
    style.item_spacing, style.item_inner_spacing = imgui.ImVec2(6, 6), imgui.ImVec2(4, 4)
    style.window_rounding = style.popup_rounding = 6
    style.frame_rounding = style.grab_rounding = style.tab_rounding = style.child_rounding = 4
    style.scrollbar_size = style.grab_min_size = 10
    style.tab_bar_border_size, style.docking_separator_size = 0, 2
    style.window_menu_button_position = imgui.Dir.none
    style.docking_node_has_close_button = False
    style.tab_close_button_min_width_selected = 0  # only under the cursor
    style.tab_close_button_min_width_unselected = imgui.FLT_MAX  # or a click meant to choose a tab may close it
    style.tab_min_width_shrink = 40
    style.font_size_base = FONT_SIZE

    fonts, atlas = files("imgui_bundle") / "assets" / "fonts", imgui.get_io().fonts
    atlas.add_font_from_file_ttf(str(fonts / "Roboto" / "Roboto-Regular.ttf"), FONT_SIZE)
    merged = imgui.ImFontConfig()
    merged.merge_mode = True
    atlas.add_font_from_file_ttf(str(fonts / "Font_Awesome_6_Free-Solid-900.otf"), FONT_SIZE - 2, merged)
