"""The Problems panel. A click on one goes there."""

import numpy as np
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.markers.spaces import space_of
from tilewright.editor.naming import counted
from tilewright.editor.problems.listing import Listing, fix, go_to, listed
from tilewright.editor.problems.start import set_start
from tilewright.editor.problems.status import LOOKS, TITLE, count_errors
from tilewright.editor.shell import theme, widgets
from tilewright.editor.tool import Canvas
from tilewright.engine.world.checks.problem import Problem
from tilewright.engine.world.checks.starts import start_of

FIX_WIDTH, ICON_WIDTH = 44, 20
MOST_MARKED = 300


def draw(app: App) -> None:
    listing, problems = app.document.state(Listing), listed(app.document)
    _header(app, listing, problems)
    imgui.begin_child("problems")
    if not problems and listing.live and not listing.live.busy:
        caused = listing.live.compares and not listing.everything
        widgets.note("Your edits have caused no problems." if caused else "No problems found.")
    if listing.scroll_to_chosen and listing.chosen in problems:
        widgets.scroll_to_row(problems.index(listing.chosen))
    listing.scroll_to_chosen = False
    for place in widgets.visible_rows(len(problems)):
        _row(app, listing, problems, place)
    imgui.end_child()


def _header(app: App, listing: Listing, problems: list[Problem]) -> None:
    if listing.live and listing.live.compares:
        imgui.begin_group()
        listing.everything = bool(widgets.segmented("whose", ("My edits", "All"), listing.everything))
        imgui.end_group()
        imgui.set_item_tooltip("All adds the problems that the game's own maps have, in the regions you have looked at")
        imgui.same_line(spacing=theme.GAP)
    start = start_of(app.document.world.markers)
    if imgui.button("Move the start" if start else "Set a start"):
        set_start(app)
    imgui.set_item_tooltip("Puts the player's spawn in the middle of the view. What it cannot reach is listed.")
    imgui.same_line(spacing=theme.GAP)
    errors = count_errors(problems)
    counts = f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}"
    widgets.bar_text(counts + "  Checking..." * (not listing.live or listing.live.busy), theme.DIM)


def _row(app: App, listing: Listing, problems: list[Problem], place: int) -> None:
    problem, document = problems[place], app.document
    icon, colour = LOOKS[problem.severity]
    message, (left, top) = widgets.printable(problem.message), imgui.get_cursor_screen_pos()
    width, painter = imgui.get_content_region_avail().x, imgui.get_window_draw_list()
    imgui.push_id(place)
    if imgui.selectable("##problem", problem == listing.chosen, imgui.SelectableFlags_.allow_overlap)[0]:
        go_to(document, problem)
    where = ", ".join(map(str, problem.at))
    where_x = left + width - FIX_WIDTH - imgui.calc_text_size(where).x
    if left + ICON_WIDTH + imgui.calc_text_size(message).x > where_x - 12 and imgui.begin_item_tooltip():
        imgui.push_text_wrap_pos(420)
        imgui.text_unformatted(message)
        imgui.pop_text_wrap_pos()
        imgui.end_tooltip()
    painter.add_text((left + 2, top), theme.packed(colour), icon)
    painter.add_text((where_x, top), theme.packed(theme.DIM), where)
    painter.push_clip_rect((left, top), (where_x - 8, top + widgets.row_height()), True)
    painter.add_text((left + ICON_WIDTH + 4, top), theme.packed(theme.TEXT), message.replace("\n", " "))
    painter.pop_clip_rect()
    if problem.fix:
        imgui.same_line(width - FIX_WIDTH + 10)
        if imgui.small_button("Fix"):
            imgui.open_popup("fixes")
        if imgui.begin_popup("fixes"):
            _fixes(app, problem, problems)
            imgui.end_popup()
    imgui.pop_id()


def _fixes(app: App, problem: Problem, problems: list[Problem]) -> None:
    """A menu, so that the user reads what a fix does before it is done."""
    assert problem.fix
    alike = [
        each for each in problems if each.kind == problem.kind and each.fix and each.fix.label == problem.fix.label
    ]
    document = app.document
    if imgui.menu_item_simple(widgets.literal(problem.fix.label)):
        app.later(lambda: fix(document, [problem]))
    if len(alike) > 1 and imgui.menu_item_simple(f"Do that for all {len(alike):,} like this"):
        app.later(lambda: fix(document, alike))


def mark(app: App, canvas: Canvas) -> None:
    """A dot on each, while the panel is open."""
    document = app.document
    if not app.panels[TITLE].open or not (problems := listed(document)[:MOST_MARKED]):
        return
    space, errors = space_of(document), count_errors(problems)
    lows = np.array([problem.at for problem in problems], float)
    shown, severe = space.shown(lows, np.ones_like(lows)), np.arange(len(lows)) < errors
    lows[:, space.level] += 0.5
    for chosen, severity in ((shown & ~severe, "warning"), (shown & severe, "error")):
        points = space.to_view(lows[chosen]) + np.array([0, 0.5, 0])
        canvas.dots(points, theme.PLATE, 7)
        canvas.dots(points, LOOKS[severity][1], 5)
