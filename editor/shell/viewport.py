"""The picture of the world, with the documents' tabs above it."""

from functools import partial

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor import file_actions, top_down, view_actions
from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.display import popover
from tilewright.editor.document import Document
from tilewright.editor.panels import timeline
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.cover import Cover
from tilewright.editor.shell.guard import guarded
from tilewright.editor.shell.layout import VIEWPORT
from tilewright.editor.shell.overlay import Overlay, plate, plate_size
from tilewright.editor.shell.resting import Rest, keep_in_parent
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.blocks.files import MAP_SUFFIX

LOADING = "Loading the world..."
STRIP_HEIGHT = 33
NARROW, ROOMY = 480, 640
FEW_LEVELS = 4  # these get a button each
WINDOW_FLAGS = imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse | imgui.WindowFlags_.no_move
ANY_BUTTON = (
    imgui.ButtonFlags_.mouse_button_left
    | imgui.ButtonFlags_.mouse_button_right
    | imgui.ButtonFlags_.mouse_button_middle
)
TAB_FLAGS = int(imgui.TabItemFlags_.no_assumed_closure | imgui.TabItemFlags_.no_tooltip)
UNSAVED, SELECTED = int(imgui.TabItemFlags_.unsaved_document), int(imgui.TabItemFlags_.set_selected)
NO_TAB = imgui.WindowClass()
NO_TAB.dock_node_flags_override_set = imgui.internal.DockNodeFlagsPrivate_.no_tab_bar


class Viewport(Struct):
    corner: tuple[float, float] = (0, 0)
    size: tuple[float, float] = (1, 1)
    hovered: bool = False
    pressed: list[int] = field(default_factory=list)  # the buttons that went down on it this frame
    seconds: float = 0.0  # for motion: the time since the last frame, but not the time slept
    _tab: Document | None = None
    _controls_width: float = 200  # when last drawn
    _held_over: list[int] = field(default_factory=list)

    def lay_out(self, app: App) -> None:
        """Runs before the tools, so that they work with this frame's size and cursor."""
        imgui.set_next_window_class(NO_TAB)
        imgui.push_style_var(imgui.StyleVar_.window_padding, (0, 0))
        imgui.push_style_color(imgui.Col_.window_bg, theme.BAR)
        imgui.begin(VIEWPORT, None, WINDOW_FLAGS)
        imgui.pop_style_color()
        imgui.pop_style_var()
        self._strip(app)
        imgui.set_cursor_pos((0, STRIP_HEIGHT))
        corner, room = imgui.get_cursor_screen_pos(), imgui.get_content_region_avail()
        self.corner, self.size = (corner.x, corner.y), (max(room.x, 8), max(room.y, 8))
        if app.document.state(Cover).draw:
            imgui.dummy((0, 0))
            app.document.view.visible = False
        else:
            imgui.invisible_button("world", self.size, ANY_BUTTON)
        self.hovered = imgui.is_item_hovered(imgui.HoveredFlags_.allow_when_blocked_by_active_item) and (
            imgui.is_item_active() or imgui.get_io().want_text_input or not imgui.is_any_item_active()
        )
        self.pressed = [button for button in range(3) if self.hovered and imgui.is_mouse_clicked(button)]
        # A click ends typing in a field and still counts here, a frame later, once the field has handed in its value.
        if imgui.get_io().want_text_input and self.pressed and not self._held_over:
            self._held_over, self.pressed = self.pressed, []
        else:
            self._held_over, self.pressed = [], self._held_over + self.pressed
        held = imgui.is_item_active()
        imgui.end()

        view, mouse = app.document.view, imgui.get_mouse_pos()
        view.pixel_ratio = ratio = imgui.get_io().display_framebuffer_scale.x
        view.size = round(self.size[0] * ratio), round(self.size[1] * ratio)
        over = (self.hovered or held) and imgui.is_mouse_pos_valid()
        view.cursor = (int((mouse.x - corner.x) * ratio), int((mouse.y - corner.y) * ratio)) if over else None

    def paint(self, app: App) -> None:
        imgui.begin(VIEWPORT)
        painter, view = imgui.get_window_draw_list(), app.document.view
        if cover := app.document.state(Cover).draw:
            imgui.set_cursor_screen_pos(self.corner)
            with guarded(app):
                cover(app)
            Overlay(painter, view.camera, self.corner, self.size).notices(app)
            imgui.end()
            return
        far = self.corner[0] + self.size[0], self.corner[1] + self.size[1]
        if view.frames_drawn:
            painter.add_image(imgui.ImTextureRef(view.picture.colour), self.corner, far, (0, 1), (1, 0))
        painter.push_clip_rect(self.corner, far, True)
        overlay = Overlay(painter, view.camera, self.corner, self.size)
        for draw in (*app.overlays, app.state(Toolbox).tool(app).overlay):
            with guarded(app, draw):
                draw(app, overlay)
        overlay.messages(app)
        if view.stream.wanted and not view.stream.shown and not view.stream.errors:
            width, height = plate_size(LOADING, self.size[0])
            middle = (self.corner[0] + far[0] - width) // 2, (self.corner[1] + far[1] - height) // 2
            plate(painter, middle, LOADING, theme.DIM, self.size[0])
        painter.pop_clip_rect()
        imgui.end()

    def _strip(self, app: App) -> None:
        width = imgui.get_window_width()
        imgui.set_cursor_pos((4, STRIP_HEIGHT - imgui.get_frame_height()))
        imgui.begin_child("tabs", (max(width - self._controls_width - 20, 40), imgui.get_frame_height()))
        imgui.push_style_color(imgui.Col_.tab_selected, theme.CONTROL)
        imgui.push_style_color(imgui.Col_.tab_dimmed_selected, theme.CONTROL)
        self._tabs(app)
        imgui.pop_style_color(2)
        imgui.end_child()
        imgui.set_cursor_pos((width - self._controls_width - 6, 4))
        app.state(Rest).offer(f"{VIEWPORT}/controls")
        shown = imgui.begin_child("controls", (self._controls_width + 6, imgui.get_frame_height()), 0, WINDOW_FLAGS)
        keep_in_parent()
        if shown:
            imgui.begin_group()
            self._controls(app, width)
            imgui.end_group()
            self._controls_width = imgui.get_item_rect_size().x
        imgui.end_child()

    def _controls(self, app: App, strip_width: float) -> None:
        document = app.document
        levels, word = document.world.scenery.levels, "Level" if document.world.scenery.volume else "Plane"
        if strip_width > NARROW:
            widgets.bar_text(word, theme.DIM)
            imgui.same_line()
        if levels == FEW_LEVELS:
            imgui.begin_group()
            plane = widgets.segmented("plane", [str(plane) for plane in range(levels)], document.plane)
            imgui.end_group()
        else:
            imgui.set_next_item_width(108)
            plane = imgui.input_int("##level", document.plane)[1]
        imgui.set_item_tooltip(spelled(app, f"The {word.lower()} that tools work on ({{Plane up}}, {{Plane down}})"))
        if plane != document.plane:
            document.set_planes(plane, show_above=document.shows_above)
        imgui.same_line()
        tip = spelled(app, f"Show {word.lower()}s above ({{Show planes above}})")
        if widgets.icon_button(icons.ICON_FA_LAYER_GROUP, tip, lit=document.shows_above):
            view_actions.toggle_above(app)
        imgui.same_line(spacing=theme.GAP)
        popover.button(app, named=strip_width > ROOMY)
        imgui.same_line()
        tip = spelled(app, "Top-down view ({Top-down view})")
        if widgets.icon_button(icons.ICON_FA_BORDER_ALL, tip, lit=top_down.is_on(app)):
            top_down.toggle(app)
        imgui.same_line()
        icon = icons.ICON_FA_PAUSE if document.view.playing else icons.ICON_FA_PLAY
        if widgets.icon_button(icon, spelled(app, "Play or pause animations ({Play animations})")):
            view_actions.toggle_playing(app)
        imgui.same_line(spacing=2)
        tip = spelled(app, "Timeline ({Timeline})")
        if widgets.icon_button(icons.ICON_FA_STOPWATCH, tip, lit=app.state(timeline.Timeline).open):
            timeline.toggle(app)

    def _tabs(self, app: App) -> None:
        if not imgui.begin_tab_bar("documents", imgui.TabBarFlags_.fitting_policy_mixed):
            return
        switched, self._tab = self._tab is not app.active, app.active
        for document in app.documents:
            flags = TAB_FLAGS | UNSAVED * document.world.modified | SELECTED * (switched and document is app.active)
            title = file_actions.title(app, document).removesuffix(MAP_SUFFIX)  # there is little room
            name = f"{widgets.literal(title)} ###{document.world.entities.name}"
            imgui.push_style_color(imgui.Col_.text, theme.TEXT if document is app.active else theme.DIM)
            shown, stays = imgui.begin_tab_item(name, True if len(app.documents) > 1 else None, flags)
            imgui.pop_style_color()
            if imgui.is_item_hovered(imgui.HoveredFlags_.for_tooltip):
                facts = document.world.about().items()
                about = [f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in facts]
                imgui.set_tooltip("\n".join([widgets.printable(str(document.world.path)), *about]))
            if shown and not switched and document is not app.active:  # ImGui follows a switch a frame late
                app.later(partial(setattr, app, "active", document))
            if shown:
                imgui.end_tab_item()
            if stays is False:
                file_actions.close(app, document)
        imgui.end_tab_bar()
