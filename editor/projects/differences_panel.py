"""Lists a comparison, with the switch between before and after."""

from typing import NamedTuple

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.projects import comparing
from tilewright.editor.projects.choosing import go_to
from tilewright.editor.projects.comparison import Comparison
from tilewright.editor.projects.outlines import outline_cells
from tilewright.editor.shell import overlay as plates
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.viewport import Viewport
from tilewright.editor.tool import Canvas, Colour
from tilewright.engine.gpu.highlighter import MARK_COLOURS
from tilewright.engine.world.box import Box
from tilewright.engine.world.merging.report import ADDED, CHANGED, REMOVED, WAYS, counted, key_words

COLOURS: dict[str, Colour] = {
    way: ((rgb >> 16) / 255, (rgb >> 8 & 255) / 255, (rgb & 255) / 255, 1.0)
    for way, rgb in zip(WAYS, MARK_COLOURS, strict=True)
}
ICONS = {ADDED: icons.ICON_FA_PLUS, REMOVED: icons.ICON_FA_MINUS, CHANGED: icons.ICON_FA_PEN}


class Line(NamedTuple):
    text: str
    detail: str
    colour: Colour
    box: Box | None = None


class Listed(Struct):
    source: object = None
    lines: list[Line] = field(default_factory=list)
    totals: dict[str, int] = field(default_factory=dict)
    chosen: int = -1


def draw(app: App) -> None:
    document, comparison = app.document, app.document.state(comparing.Comparing).comparison
    if comparison is None:
        widgets.note("See what was added, removed and changed, in colour.")
        for name in ("Show my edits", "Compare with..."):
            if widgets.button(name):
                app.actions[name].run(app)
            imgui.same_line()
        return
    listed = _listed(document, comparison)
    imgui.begin_group()
    before = widgets.segmented("side", ["Before", "After"], int(not comparison.shows_before)) == 0
    imgui.end_group()
    imgui.set_item_tooltip(spelled(app, "Switch with {Before or after}"))
    if before != comparison.shows_before:
        comparison.show(before=before)
    imgui.same_line()
    if widgets.button("Stop"):
        comparing.stop(app)
    for way in WAYS:
        imgui.same_line(spacing=theme.GAP)
        widgets.bar_text(f"{listed.totals[way]:,} {way}", COLOURS[way])
    imgui.begin_child("differences")
    if not listed.lines:
        widgets.note(f"Nothing differs from {comparison.title}.")
    for place in widgets.visible_rows(len(listed.lines)):
        line = listed.lines[place]
        if widgets.row(place, line.text, line.detail, place == listed.chosen, line.colour) and line.box:
            listed.chosen = place
            go_to(document, line.box)
            comparison.show(before=comparison.shows_before)
    imgui.end_child()


def overlay(app: App, canvas: Canvas) -> None:
    document, state = app.document, app.document.state(comparing.Comparing)
    state.follow(document)
    if not (comparison := state.comparison):
        return
    if len(state.unseen):
        ats = state.unseen[:, list(document.world.ledger.at(range(3)))]
        outline_cells(document, canvas, ats, COLOURS[ADDED if comparison.shows_before else REMOVED])
    name, viewport = widgets.printable(comparison.title), app.state(Viewport)
    text = f"Before: as in {name}" if comparison.shows_before else f"After: compared with {name}"
    corner = viewport.corner[0] + 8, viewport.corner[1] + 8
    plates.plate(
        imgui.get_window_draw_list(), corner, text, theme.WARNING if comparison.shows_before else theme.TEXT, 300
    )


def _listed(document: Document, comparison: Comparison) -> Listed:
    listed, ledger = document.state(Listed), document.world.ledger
    if listed.source == (source := (comparison, comparison.version)):
        return listed
    listed.source, listed.lines, listed.totals = source, [], dict.fromkeys(WAYS, 0)
    for key, (way, box, counts) in sorted(comparison.places.items()):
        region = ledger.chunk_id(key)
        name = f"At {', '.join(map(str, ledger.at(box.low)))}" if region is None else f"Region {region}"
        details = (f"{kind}: {text}" for kind, each in counts.items() if (text := counted(each)))
        listed.lines.append(Line(f"{ICONS[way]}  {name}", "   ".join(details), COLOURS[way], box))
        listed.totals = {way: listed.totals[way] + sum(each[way] for each in counts.values()) for way in WAYS}
    for way, table, name in comparison.entries:
        listed.lines.append(
            Line(f"{ICONS[way]}  {table.capitalize().removesuffix('s')} {key_words(name)}", way, COLOURS[way])
        )
        listed.totals[way] += 1
    listed.lines += [Line(widgets.printable(note), "not compared", theme.DIM) for note in comparison.unread]
    return listed
