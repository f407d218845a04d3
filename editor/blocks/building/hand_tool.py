"""What the tools that put down the piece in hand have in common."""

from collections.abc import Mapping
from enum import Enum
from typing import TypeVar

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.blocks.building.aim import Aim, aim_at
from tilewright.editor.blocks.building.forms import Form, form_of
from tilewright.editor.blocks.building.plan import PlanningTool
from tilewright.editor.blocks.building.snapping import snap_for
from tilewright.editor.blocks.hand import Hand, Snap, block_world
from tilewright.editor.commands import spelled
from tilewright.editor.naming import shortened
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Pointer, Tool

E = TypeVar("E", bound=Enum)


class LastBuilder(Struct):
    """The tool that the eyedropper hands its find to."""

    tool: Tool | None = None


class HandTool(PlanningTool):
    def activate(self, app: App) -> None:
        app.state(LastBuilder).tool = self
        if not held_name(app):
            app.panels["Tiles"].show()

    def aim(self, app: App, pointer: Pointer | None) -> Aim | None:
        """None, with nothing shown, unless there is a piece in hand and somewhere to put it."""
        document = app.document
        aim = aim_at(document, pointer) if pointer and document.state(Hand).held(block_world(document)) else None
        if aim is None:
            self.withdraw(app)
        return aim

    def edit_name(self, app: App, pointer: Pointer) -> str:
        return f"{self.name} {held_name(app)}"

    def turn(self, app: App, steps: int) -> None:
        hand = app.document.state(Hand)
        if holds_wall(app):
            hand.reversed = not hand.reversed
        else:
            hand.rotation = (hand.rotation + steps) % 4

    def options(self, app: App) -> None:
        if not (name := held_name(app)):
            widgets.bar_text("Choose a tile in the Tiles panel.", theme.DIM)
            return
        self.modes(app)
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(shortened(name))
        self.looks(app)

    def looks(self, app: App) -> None:
        hand = app.document.state(Hand)
        imgui.same_line(spacing=theme.GAP)
        level_button(app)
        imgui.same_line()
        hand.tint = widgets.colour_edit("##Tint of new pieces", hand.tint, imgui.ColorEditFlags_.no_inputs)[1]
        imgui.set_item_tooltip("Tint of new pieces")
        imgui.same_line()
        if widgets.icon_button(icons.ICON_FA_ROTATE_RIGHT, spelled(app, "Turn ({Turn})")):
            self.turn(app, 1)
        imgui.same_line()
        widgets.bar_text("reversed" * hand.reversed if holds_wall(app) else f"{hand.rotation * 90}°", theme.DIM)

    def modes(self, app: App) -> None:
        """Draws its own part of the tool bar."""


def held_name(app: App) -> str:
    return app.document.world.name_of(app.document.state(Hand).number)


def holds_wall(app: App) -> bool:
    world, hand = block_world(app.document), app.document.state(Hand)
    if not hand.held(world):
        return False
    return form_of(world.pieces[hand.number]) is Form.WALL and snap_for(world, hand, None) is Snap.EDGE


def mode_buttons(chosen: E, tips: Mapping[E, str]) -> E:
    picked = chosen
    for place, (mode, tip) in enumerate(tips.items()):
        if place:
            imgui.same_line(spacing=2)
        if widgets.button(f"{mode.value}##mode", lit=mode is chosen):
            picked = mode
        imgui.set_item_tooltip(tip)
    return picked


def level_button(app: App) -> None:
    tip = spelled(app, "Keep to the working level ({Keep to the working level})")
    if widgets.icon_button(icons.ICON_FA_LOCK, tip, lit=app.document.state(Hand).on_level):
        toggle_level(app)


def toggle_level(app: App) -> None:
    hand = app.document.state(Hand)
    hand.on_level = not hand.on_level
