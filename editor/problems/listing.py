"""A document's problems: keeping them current, going to one, and fixing it."""

from collections.abc import Sequence

import esper
from msgspec import Struct

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.markers.spaces import space_of
from tilewright.engine.world.box import Box
from tilewright.engine.world.checks.live import LiveProblems
from tilewright.engine.world.checks.problem import Problem
from tilewright.engine.world.checks.running import CheckFailedError, cell_of

LEAST_SECONDS, MOST_SECONDS = 0.004, 0.1
SURROUNDINGS = 4  # tiles each way that show when a problem is visited


def allowance(frame_seconds: float, *, continuing: bool) -> float:
    """How long background work may take in this frame. Where frames are slow it gets more, or it would never end."""
    return min(max(frame_seconds / 4 * continuing, LEAST_SECONDS), MOST_SECONDS)


class Listing(Struct):
    live: LiveProblems | None = None
    everything: bool = False  # whether the game's own problems are listed too
    chosen: Problem | None = None
    scroll_to_chosen: bool = False


class CheckSystem(esper.Processor):
    """It runs before the tools, so that one whose preview it drops puts that back within the frame."""

    def __init__(self, app: App) -> None:
        self.app = app

    def process(self, dt: float) -> None:
        app, document = self.app, self.app.document
        world, listing, stream = document.world, document.state(Listing), document.view.stream
        if (world.store.editing and not world.previewing) or world.preview_lasts:
            return
        if listing.live is None:
            if stream.absent and not world.history.edits:
                return  # the picture comes first
            world.checker.original(None)  # before a save can replace it
            listing.live = LiveProblems(world)
        continuing = listing.live.busy
        listing.live.follow(app.checks.values(), stream.shown - stream.far)
        if listing.everything:
            listing.live.cover(stream.shown - stream.far)
        if listing.live.busy:
            world.drop_preview()
            try:
                listing.live.work(allowance(dt, continuing=continuing))
            except CheckFailedError as error:
                app.report(error.__cause__ or error, error.check)
            app.animating |= listing.live.busy


def listed(document: Document) -> list[Problem]:
    listing = document.state(Listing)
    return listing.live.problems(edits_only=not listing.everything) if listing.live else []


def go_to(document: Document, problem: Problem) -> None:
    world, cell = document.world, cell_of(document.world, problem)
    document.state(Listing).chosen = problem
    document.selection.set(tile=cell)
    document.set_planes(cell[world.traits.up], show_above=False)  # or a roof might hide it
    a, b, c = (0 if axis == world.traits.up else SURROUNDINGS for axis in range(3))
    space_of(document).go_to(Box.of_cell(cell).grown((a, b, c)))


def go_to_next(document: Document) -> None:
    problems, listing = listed(document), document.state(Listing)
    place = problems.index(listing.chosen) + 1 if listing.chosen in problems else 0
    go_to(document, problems[place % len(problems)])
    listing.scroll_to_chosen = True


def fix(document: Document, problems: Sequence[Problem]) -> None:
    """As one undo step."""
    world, fixes = document.world, [problem.fix for problem in problems if problem.fix]
    with world.edit(fixes[0].label if len(fixes) == 1 else f"Fix {len(fixes):,} problems"):
        for each in fixes:
            each.apply(world)
