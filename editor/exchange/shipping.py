"""File > Ship to a server."""

from functools import partial
from pathlib import Path
from typing import Any

from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.exchange import forms
from tilewright.editor.exchange.destinations import destination_of, remember
from tilewright.editor.exchange.exporting import tell
from tilewright.editor.exchange.ship_words import counted_changes, shipped_words
from tilewright.editor.folders import folder_beside
from tilewright.editor.naming import counted
from tilewright.editor.palette import osrs_world
from tilewright.editor.problems import show_problems
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask, buttons
from tilewright.editor.shell.waiting import run_behind
from tilewright.engine import Problem
from tilewright.engine.exchange.running import Outcome
from tilewright.engine.osrs.shipping import OPTIONS, shipping
from tilewright.engine.osrs.shipping.shipment import ASSETS

MOST_LISTED = 3


class ShipDialog:
    title = "Ship to a server"
    width = 560.0

    def __init__(self, app: App) -> None:
        world = osrs_world(app.document)
        last, self._home = destination_of(world.path), folder_beside(world.path)
        self._folder = widgets.printable(last.folder if last else str(self._home / f"{world.path.name}-server"))
        self._options: dict[str, Any] = dict(last.options) if last else {}
        world.drop_preview()
        changed = shipping.changed_in(world)
        self._changed = counted_changes({name: len(getattr(changed, name)) for name in ("regions", *ASSETS)})

    def draw(self, app: App) -> bool:
        widgets.note(f"Changed: {self._changed or 'nothing yet'}.", theme.TEXT)
        imgui.spacing()
        self._folder, browse = forms.path_field("Folder", self._folder)
        folder = widgets.typed_path(self._folder, self._home)
        if browse:
            forms.browse_for(app, folder, self._set_folder, lambda _: False)
        forms.option_fields([option for option in OPTIONS if self._matters(option.name)], self._options)
        pressed = buttons(["Ship", "Cancel"])
        if pressed == "Ship":
            if not self._folder.strip():
                return False
            start(app, folder, self._options)
            remember(app.document.world.path, folder, self._options)  # now, in case the checks stop it
        return pressed is not None

    def _matters(self, name: str) -> bool:
        chosen = {option.name: option.default for option in OPTIONS} | self._options
        loose = chosen["content"] in ("loose", "both")
        needs = {
            "map_files": loose,
            "map_names": loose and chosen["map_files"] != "pack",
            "all_regions": chosen["collision"] or chosen["minimaps"],
        }
        return bool(needs.get(name, True))

    def _set_folder(self, path: Path) -> None:
        self._folder = widgets.printable(str(path))


def ship_again(app: App) -> None:
    """As last time. The first time, it asks how."""
    if last := destination_of(app.document.world.path):
        start(app, Path(last.folder), last.options)
    else:
        ask(app, ShipDialog(app))


def start(app: App, folder: Path, options: dict[str, Any]) -> None:
    world = osrs_world(app.document)

    def write(problems: list[Problem]) -> None:
        work = partial(shipping.ship, world, folder, options)
        run_behind(app, "Shipping", work, partial(shipped, problems), "Not shipped")

    def checked(problems: list[Problem]) -> None:
        if not (errors := [problem for problem in problems if problem.severity == "error"]):
            write(problems)
            return
        lines = [f"At {', '.join(map(str, each.at))}: {each.message}" for each in errors[:MOST_LISTED]]
        answers = {"Show them": partial(show_problems, app), "Ship anyway": partial(write, problems)}
        ask(app, Question(f"The checks found {counted(len(errors), 'error')}", "\n\n".join(lines), answers, 520))

    def shipped(problems: list[Problem], outcome: Outcome) -> None:
        tell(app, shipped_words(outcome, folder), outcome)
        if problems:
            app.notify(f"The checks found {counted(len(problems), 'problem')} in what was shipped.", "warning")

    run_behind(app, "Checking", partial(shipping.problems_to_ship, world, app.checks.values()), checked, "Not shipped")
