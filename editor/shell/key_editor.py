"""Lets the user give any action, tool or camera movement another key."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import Command, all_commands, bind, keys_of, rivals, shown
from tilewright.editor.settings import Settings, save_settings
from tilewright.editor.shell import keys, theme, widgets
from tilewright.editor.shell.command_palette import closeness
from tilewright.editor.shell.dialogs import buttons

KEY_WIDTH, LIST_HEIGHT, FRAME_HEIGHT = 190, 420, 170


class KeyEditor:
    title = "Keys"
    width = 620.0

    def __init__(self) -> None:
        self._text = self._problem = ""
        self._asked: object = None
        self._found: list[Command] = []
        self._clashes: dict[str, Command | None] = {}  # by id: another that has its key
        self._listening: Command | None = None
        self._contested: tuple[Command, tuple[str, ...]] | None = None  # keys that others have, until the user decides

    def draw(self, app: App) -> bool:
        was_listening = self._listening
        if self._listening:
            self._listen(app, self._listening)
        imgui.begin_disabled(bool(was_listening or self._contested))
        imgui.set_next_item_width(-1)
        hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name or key"
        if imgui.is_window_appearing():
            imgui.set_keyboard_focus_here()
        self._text = imgui.input_text_with_hint("##Find key", hint, self._text)[1]
        imgui.begin_child("keys", (0, min(LIST_HEIGHT, imgui.get_main_viewport().work_size.y - FRAME_HEIGHT)))
        for command in self._listed(app):
            if imgui.is_rect_visible(line := (1, imgui.get_frame_height())):
                self._row(app, command)
            else:
                imgui.dummy(line)
        imgui.end_child()
        imgui.end_disabled()
        if was_listening:
            text = self._problem or f'Press the new key for "{was_listening.name}". Esc or a click leaves it as it is.'
            widgets.note(text, theme.WARNING if self._problem else theme.ACCENT_BRIGHT)
            imgui.dummy((0, imgui.get_frame_height_with_spacing()))
            return False
        if self._contested:
            self._settle(app, *self._contested)
            return False
        widgets.note("Click a key to change it.")
        pressed = buttons(["Close", "Reset all"], enter=False, escape="Close")
        if pressed == "Reset all":
            app.state(Settings).keys.clear()
            save_settings(app.state(Settings))
        return pressed == "Close"

    def _listed(self, app: App) -> list[Command]:
        """Those that match the search."""
        if (asked := (self._text, dict(app.state(Settings).keys))) != self._asked:
            self._asked, self._found, self._clashes = asked, [], {}
            for command in all_commands(app, app.document.world.kind):
                own = [shown(key).casefold() for key in keys_of(app, command)]
                is_named = closeness(self._text, command.name, command.group) is not None
                if is_named or self._text.strip().casefold() in own:
                    self._found.append(command)
        return self._found

    def _row(self, app: App, command: Command) -> None:
        own, side = keys_of(app, command), imgui.get_frame_height() + 3
        imgui.push_id(command.id)
        widgets.bar_text(widgets.printable(command.name.rstrip(".")))
        imgui.same_line()
        widgets.bar_text(command.group.replace("/", " > "), theme.FAINT)
        imgui.same_line(imgui.get_window_width() - KEY_WIDTH - 2 * side - 14)
        label = "Press a key..." if command == self._listening else ", ".join(map(shown, own)) or "None"
        if command.id not in self._clashes:
            self._clashes[command.id] = next((other for key in own for other in rivals(app, command, key)), None)
        clash = self._clashes[command.id]
        imgui.push_style_color(imgui.Col_.text, theme.WARNING if clash else theme.TEXT if own else theme.FAINT)
        if widgets.button(f"{widgets.literal(label)}###key", (KEY_WIDTH, 0), lit=command == self._listening):
            self._listening, self._problem = command, ""
        imgui.pop_style_color()
        imgui.set_item_tooltip(f'"{clash.name}" has this key too' if clash else f"Change the key of {command.name}")
        imgui.same_line(spacing=3)
        imgui.begin_disabled(not own)
        if widgets.icon_button(icons.ICON_FA_XMARK, "No key"):
            self._ask_for(app, command, ())
        imgui.end_disabled()
        if own != command.defaults:
            imgui.same_line(spacing=3)
            if widgets.icon_button(icons.ICON_FA_ROTATE_LEFT, "Reset"):
                self._ask_for(app, command, command.defaults)
        imgui.pop_id()

    def _listen(self, app: App, command: Command) -> None:
        key = keys.just_pressed()
        if key == "Escape" or imgui.is_mouse_clicked(0):
            self._listening = None
        elif key and command.source is None and "+" in key:
            self._problem = shown("The camera's keys are held down, so they go without Ctrl, Alt or Shift.")
        elif key:
            self._listening = None
            self._ask_for(app, command, (key,))

    def _ask_for(self, app: App, command: Command, wanted: tuple[str, ...]) -> None:
        if any(rivals(app, command, key) for key in wanted):
            self._contested = command, wanted
        else:
            self._give(app, command, wanted)

    def _settle(self, app: App, command: Command, wanted: tuple[str, ...]) -> None:
        taken = {
            f'{shown(key)} is the key of "{other.name}".': 0 for key in wanted for other in rivals(app, command, key)
        }
        widgets.note(" ".join(taken), theme.WARNING)
        if pressed := buttons(["Take it", "Cancel"]):
            self._contested = None
            if pressed == "Take it":
                self._give(app, command, wanted)

    def _give(self, app: App, command: Command, wanted: tuple[str, ...]) -> None:
        bind(app, command, wanted)
        save_settings(app.state(Settings))
