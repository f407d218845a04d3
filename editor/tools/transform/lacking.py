"""Asks what to put in place of the things that a prefab names and the world lacks."""

from collections.abc import Callable
from itertools import islice

from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.naming import counted
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import buttons
from tilewright.editor.tools.transform.transformer import prefab_world, transformer_of
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.prefab_world import Lack

SKIP = "Skip"
MOST_CHOICES, ROWS_SHOWN = 60, 9


class LackingDialog(Struct, eq=False):
    prefab: Prefab
    lacks: list[Lack]
    then: Callable[[Prefab], object]
    keeping: str = ""  # the label of a button that goes on without skipping the rest
    title: str = "This world lacks some of it"
    width: float = 560
    chosen: dict[Lack, tuple[int | str, str]] = field(default_factory=dict)
    search: str = ""

    def draw(self, app: App) -> bool:
        widgets.note(f"It names {counted(len(self.lacks), 'thing')} not found here. Replace or skip each.", theme.TEXT)
        imgui.begin_child("lacks", (0, min(len(self.lacks), ROWS_SHOWN) * imgui.get_frame_height_with_spacing()))
        for number, lack in enumerate(self.lacks):
            widgets.bar_text(widgets.printable(f"{lack.kind.capitalize()}: {lack.name}"[:36]))
            imgui.same_line(self.width / 2)
            imgui.set_next_item_width(-1)
            shown = self.chosen[lack][1] if lack in self.chosen else SKIP
            if imgui.begin_combo(f"##In place of {number + 1}", widgets.literal(shown), imgui.ComboFlags_.height_large):
                self._choose(app, lack)
                imgui.end_combo()
        imgui.end_child()
        keeping = "Keep them" if transformer_of(app).has_placeholders else self.keeping
        pressed = buttons(["Go on", *[keeping] * bool(keeping), "Cancel"])
        if pressed in ("Go on", keeping):
            replace = {lack.key: value for lack, (value, _) in self.chosen.items()}
            self.then(prefab_world(app.document).fitted(self.prefab, replace, skip_missing=pressed == "Go on"))
        return pressed is not None

    def _choose(self, app: App, lack: Lack) -> None:
        if imgui.is_window_appearing():
            self.search = ""
            imgui.set_keyboard_focus_here()
        imgui.set_next_item_width(-1)
        self.search = imgui.input_text_with_hint("##Search for a replacement", "Search", self.search)[1]
        if imgui.selectable(SKIP, lack not in self.chosen)[0]:
            self.chosen.pop(lack, None)
        for number, choice in enumerate(
            islice(transformer_of(app).choices(app.document, lack, self.search), MOST_CHOICES)
        ):
            if imgui.selectable(f"{widgets.literal(choice[1])}##{number}", self.chosen.get(lack) == choice)[0]:
                self.chosen[lack] = choice
