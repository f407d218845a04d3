"""A Python prompt under the viewport."""

from functools import partial
from itertools import takewhile

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.commands import keys_of
from tilewright.editor.scripting.session import Session, is_unfinished
from tilewright.editor.scripting.transcript import History, Kind
from tilewright.editor.shell import code, keys, theme, widgets

TITLE = "Console"
COLOURS = {"entry": theme.ACCENT_BRIGHT, "output": theme.TEXT, "error": theme.ERROR}
WELCOME = (
    "Python, with world, selection, app and np. Each entry is one undo step.\n"
    "Tab completes, Up recalls, Shift+Enter adds a line and Esc stops a loop."
)
FLAGS = (
    imgui.InputTextFlags_.callback_always
    | imgui.InputTextFlags_.callback_completion
    | imgui.InputTextFlags_.no_undo_redo
)
INDENT = "    "
TALLEST = 6  # lines


class Prompt:
    """The field takes every key itself, Enter too, so that it never loses the focus and no typing is dropped."""

    def __init__(self) -> None:
        self.text = ""
        self.wants_focus = False
        self._history = History()
        self._before, self._after = "", ""  # the cursor, in the last frame

    def draw(self, app: App, width: float) -> None:
        if self.wants_focus:
            self.wants_focus = False
            imgui.set_keyboard_focus_here()
        size = width, self.height()
        self.text = imgui.input_text_multiline("##Prompt", self.text, size, FLAGS, partial(self._take_keys, app))[1]
        if imgui.is_item_active() and not self.text:
            for action in (app.actions["Undo"], app.actions["Redo"]):
                chords = [keys.chord(text) for text in keys_of(app, action) if "Ctrl" in text]
                if any(chord and imgui.is_key_chord_pressed(chord) for chord in chords) and action.enabled(app):
                    keys.perform(app, action)

    def height(self) -> float:
        return imgui.get_frame_height() + min(self.text.count("\n"), TALLEST - 1) * imgui.get_text_line_height()

    def _take_keys(self, app: App, field: imgui.InputTextCallbackData) -> int:
        raw, pressed = str(field.buf).encode(), imgui.is_key_pressed
        now = before, after = raw[: field.cursor_pos].decode(), raw[field.cursor_pos :].decode()
        if field.event_flag == imgui.InputTextFlags_.callback_completion:
            before = _completed(app, before)
        elif (pressed(imgui.Key.enter) or pressed(imgui.Key.keypad_enter)) and before.endswith("\n"):
            before, after = self._enter(app, before[:-1], after)
        elif pressed(imgui.Key.up_arrow) and "\n" not in self._before:
            before, after = self._history.step(-1, before + after), ""
        elif pressed(imgui.Key.down_arrow) and "\n" not in self._after:
            before, after = self._history.step(1, before + after), ""
        if (before, after) != now:
            field.delete_chars(0, len(raw))
            field.insert_chars(0, before + after)
            field.cursor_pos = field.selection_start = field.selection_end = len(before.encode())
        self._before, self._after = before, after
        return 0

    def _enter(self, app: App, before: str, after: str) -> tuple[str, str]:
        if imgui.get_io().key_shift or is_unfinished(before + after):
            line = before.rpartition("\n")[2]
            return f"{before}\n{line[: len(line) - len(line.lstrip())]}{INDENT * line.rstrip().endswith(':')}", after
        if source := (before + after).rstrip():
            self._history.add(source)
            app.later(partial(app.state(Session).run, app, source))
        return "", ""


def _completed(app: App, text: str) -> str:
    if not text.rpartition("\n")[2].strip():
        return text + INDENT
    session = app.state(Session)
    word, found = session.completions(app, text)
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*found, strict=False))
    common = "".join(letters[0] for letters in shared) or word
    if len(found) > 1 and common == word:
        choices = "  ".join(each.rpartition(".")[2].rstrip("() :") for each in found)
        if not session.transcript.lines or session.transcript.lines[-1][0] != choices:
            session.transcript.add(choices, "output")
    return text.removesuffix(word) + common


class Wrapped:
    """The transcript in rows of one height, so that only those in view are drawn."""

    def __init__(self) -> None:
        self.rows: list[tuple[str, Kind]] = []
        self.source = 0, 0


def _transcript(app: App) -> None:
    transcript, wrapped = app.state(Session).transcript, app.state(Wrapped)
    if not transcript.lines:
        widgets.note(WELCOME)
        return
    columns = max(int(imgui.get_content_region_avail().x / imgui.calc_text_size("m").x), 8)
    changed = wrapped.source != (transcript.version, columns)
    if changed:
        wrapped.source = transcript.version, columns
        wrapped.rows = [(row, kind) for line, kind in transcript.lines for row in _rows(line, columns)]
    imgui.push_style_var(imgui.StyleVar_.item_spacing, (0, 2))
    for place in widgets.visible_rows(len(wrapped.rows)):
        row, kind = wrapped.rows[place]
        imgui.text_colored(COLOURS[kind], row)
    if changed:
        imgui.set_scroll_y(len(wrapped.rows) * widgets.row_height())
    imgui.pop_style_var()


def _rows(line: str, columns: int) -> list[str]:
    line, rows = widgets.printable(line).expandtabs(4).replace("\0", " "), []
    while len(line) > columns:
        end = line.rfind(" ", columns // 2, columns) + 1 or columns
        rows.append(line[:end])
        line = line[end:]
    return [*rows, line]


def draw(app: App) -> None:
    prompt, transcript = app.state(Prompt), app.state(Session).transcript
    gap = imgui.get_style().item_spacing
    imgui.set_next_window_scroll((0, 0))  # focusing the prompt would scroll the first line half out of view
    imgui.begin_child("console", window_flags=imgui.WindowFlags_.no_scrollbar | imgui.WindowFlags_.no_scroll_with_mouse)
    with code.font():
        imgui.begin_child("transcript", (0, -prompt.height() - gap.y))
        _transcript(app)
        imgui.end_child()
        widgets.bar_text(">>>", theme.DIM)
        imgui.same_line()
        prompt.draw(app, -2 * (imgui.get_frame_height() + gap.x))
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_COPY, "Copy the output"):
        imgui.set_clipboard_text(widgets.printable("\n".join(line for line, _ in transcript.lines)))
    imgui.same_line()
    if widgets.icon_button(icons.ICON_FA_BROOM, "Clear the output"):
        transcript.clear()
    imgui.end_child()


def _show(app: App) -> None:
    app.state(Prompt).wants_focus = True
    app.panels[TITLE].show()


def register(app: App) -> None:
    app.add_panel(TITLE, draw, dock="bottom", open=False)
    app.add_action("Python console", _show, keys="Ctrl+J", group=1)
