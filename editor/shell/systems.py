"""The window's part of each frame: input first, then the tool, and the interface last."""

import esper
from imgui_bundle import imgui

from tilewright.editor import top_down
from tilewright.editor.app import App
from tilewright.editor.shell import bars, keys
from tilewright.editor.shell.dialogs import Dialogs
from tilewright.editor.shell.guard import guarded
from tilewright.editor.shell.layout import Layout
from tilewright.editor.shell.navigation import LEFT, Navigation
from tilewright.editor.shell.resting import Rest, keep_in_parent
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.tool import Pointer
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.world.batch import picked_handle
from tilewright.systems.picking import PickingSystem, pick_now

ANY_POPUP = imgui.PopupFlags_.any_popup
PANEL_FLAGS = imgui.WindowFlags_.no_focus_on_appearing


class AppSystem(esper.Processor):
    def __init__(self, app: App) -> None:
        self.app = app


class InputSystem(AppSystem):
    def process(self, dt: float) -> None:
        app, io = self.app, imgui.get_io()
        viewport, navigation, document = app.state(Viewport), app.state(Navigation), app.document
        app.state(Layout).dock_space(app)
        viewport.lay_out(app)
        top_down.keep_fitted(document)
        if imgui.is_popup_open("", ANY_POPUP) or app.state(Dialogs).waiting:
            navigation.motion = None
            return
        keys.run_shortcuts(app)
        navigation.held = keys.camera_keys_down(app)
        if app.state(Toolbox).tool(app).steers:
            navigation.motion = None
            return
        navigation.fly(document, viewport.seconds, keys_taken=io.want_text_input or io.key_ctrl)
        if not navigation.motion:
            viewport.pressed = [button for button in viewport.pressed if not navigation.press(document, button)]
        navigation.drag(document)
        if viewport.hovered and io.mouse_wheel:
            navigation.zoom(document, io.mouse_wheel)


class ToolSystem(AppSystem):
    def process(self, dt: float) -> None:
        app = self.app
        toolbox, view = app.state(Toolbox), app.document.view
        tool, steering = toolbox.tool(app), app.state(Navigation).motion is not None
        pressed = LEFT in app.state(Viewport).pressed and not steering
        pointer = None if steering else self._pointer(pick_now(view) if pressed else view.hovered)
        view.highlight_hovered = tool.highlights and not steering
        with guarded(app):
            if pointer and pressed:
                toolbox.press(app, pointer)
            elif not toolbox.dragging:
                tool.hover(app, pointer)
            else:
                if pointer:
                    tool.drag(app, pointer)
                if not imgui.is_mouse_down(LEFT):
                    toolbox.finish(app)

    def _pointer(self, pick: int) -> Pointer | None:
        document, io = self.app.document, imgui.get_io()
        view = document.view
        if view.cursor is None:
            return None
        pixel = view.cursor[0] + 0.5, view.cursor[1] + 0.5  # its middle, which is what picking sees
        origin, direction = view.camera.ray_origin(pixel, view.size), view.camera.ray(pixel, view.size)
        ground = document.ground_under(origin, direction)
        seconds = self.app.state(Viewport).seconds
        tile, handle = document.world.scenery.tile_of(pick), picked_handle(pick)
        return Pointer(origin, direction, ground, tile, handle, io.key_ctrl, io.key_shift, seconds)


class InterfaceSystem(AppSystem):
    def process(self, dt: float) -> None:
        app, rest = self.app, self.app.state(Rest)
        app.document.view.showcase.size = None  # a panel that shows it asks again
        bars.menu_bar(app)
        bars.tool_bar(app)
        bars.status_bar(app)
        focused = False  # ImGui brings one tab a frame to the front
        # ImGui puts a tab that comes back at the end, so those that come and go with the kind of world start there.
        for panel in sorted(app.panels_for_world(), key=lambda panel: len(panel.kinds or ()) == 1):
            if not panel.open:
                continue
            if (window := imgui.internal.find_window_by_name(panel.title)) is None:
                app.state(Layout).place_newcomer(app, panel.title)
            if panel.wants_focus and not focused:
                panel.wants_focus, focused, app.wants_frames = False, True, True
                imgui.set_next_window_focus()
                rest.wake()
            # The standing panels do without a close button while docked, which leaves room for more tabs.
            closable = None if panel.starts_open and (window is None or window.dock_id) else True
            # A docked panel's scroll bar is part of the dock's picture, and would go missing.
            if rest.resting and window and not (window.scrollbar_x or window.scrollbar_y) and panel.may_rest(app):
                rest.offer(panel.title)
            shown, stays = imgui.begin(panel.title, closable, PANEL_FLAGS)
            keep_in_parent()
            panel.open = stays is not False
            if shown:
                with guarded(app, panel):
                    panel.draw(app)
            imgui.end()
        app.state(Viewport).paint(app)
        app.state(Dialogs).draw(app)
        if imgui.is_key_pressed(imgui.Key.escape, False):
            imgui.internal.close_popups_except_modals()


def register(app: App) -> None:
    app.add_system(InputSystem(app), "input")
    # Asking about the picture already on screen gets the answer into the frame in which the cursor moved.
    app.add_system(PickingSystem(), "input")
    app.add_system(ToolSystem(app), "tools")
    app.add_system(InterfaceSystem(app), "ui")
