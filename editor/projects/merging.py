"""Merging into the open world, and onto files that have changed under it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.naming import counted
from tilewright.editor.projects import conflicts_panel
from tilewright.editor.projects.choosing import choose_world
from tilewright.editor.replacing import replace_world
from tilewright.editor.shell.dialogs import Question, ask
from tilewright.engine import TilewrightError, open_world
from tilewright.engine.merging import merge_onto_disk, require_alike
from tilewright.engine.world.merging.carrying import merge
from tilewright.engine.world.merging.conflicts import CONFLICTS
from tilewright.engine.world.merging.ledger import Outcome
from tilewright.engine.world.merging.report import moved_lines
from tilewright.engine.world.world import World

MOST_LINES = 8


def browse(app: App) -> None:
    world = app.document.world

    def run(theirs: Path, base: Path) -> None:
        with open_world(base, world.key_path) as common, open_world(theirs, world.key_path) as other:
            require_alike(world, common, other)
            with world.edit(f"Merge {theirs.name}"):
                outcome = merge(common.ledger, world.ledger, other.ledger)
        _tell(app, outcome, "Merged")
        _tell_of_conflicts(app, world, f"Merged {theirs.name} with no conflicts.")

    def ask_for_base(theirs: Path) -> None:
        choose_world(app, "Merge: choose the version that you both started from", "Merge", partial(run, theirs))

    choose_world(app, "Merge: choose their version", "Next", ask_for_base)


def onto_disk(app: App, document: Document, then: Callable[[], object] | None) -> None:
    """Between frames. The document stays as it is unless the merged world has been saved."""
    fresh = None
    try:
        fresh, outcome = merge_onto_disk(document.world)
        fresh.save()
    except TilewrightError as error:
        if fresh:
            fresh.close()
        ask(app, Question("Not merged", f"{error} Your edits are still here.", {}))
        return
    _tell(app, outcome, "Merged and saved")
    if then and not outcome.conflicts:  # it is about to be closed, or its files to be used
        fresh.close()
        document.world.history.mark_saved()
        then()
        return
    replace_world(app, document, fresh)
    app.notify(f"Merged your edits with the changes on disk, and saved. {fresh.after_saving}".strip())


def tell_of_opening(app: App, world: World) -> None:
    if project := getattr(world, "project", None):
        _tell(app, project.outcome, "Carried over")
        if project.updated:
            app.notify(f"The base has changed in {len(project.updated):,} of the regions that this project edits.")
    _tell_of_conflicts(app, world, "")


def _tell_of_conflicts(app: App, world: World, otherwise: str) -> None:
    if count := len(world.store.values[CONFLICTS]):
        app.notify(f"{world.path.name} has {counted(count, 'conflict')} to settle.", "warning")
        conflicts_panel.show(app)
    elif otherwise:
        app.notify(otherwise)


def _tell(app: App, outcome: Outcome, title: str) -> None:
    if lines := [*outcome.notes, *moved_lines(outcome)]:
        more = [f"And {len(lines) - MOST_LINES:,} more like these."] * (len(lines) > MOST_LINES)
        ask(app, Question(title, "\n".join([*lines[:MOST_LINES], *more]), {}))
