"""The commands that act on the selection. The clipboard serves every tab."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.tools.progress import with_progress
from tilewright.editor.tools.transform import stamp
from tilewright.editor.tools.transform.selection_history import Selected
from tilewright.editor.tools.transform.transformer import has_selection, prefab_world, selected_markers, transformer_of
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Index
from tilewright.engine.world.markers.carried import Carried
from tilewright.engine.world.prefab import Prefab

ROUND = ("away", "right", "nearer", "left")
COMPASS = np.array([(0, 0, -1), (1, 0, 0), (0, 0, 1), (-1, 0, 0)])
UP = np.array([0, 1, 0])


class Clipboard(Struct):
    prefab: Prefab | None = None
    name: str = ""
    carried: Carried = field(default_factory=Carried)


class LastMove(Struct):
    """A clone and the moves that then place it count as one."""

    by: Index | None = None
    clones: bool = False
    result: Selected | None = None


def copy(app: App) -> Prefab:
    clipboard, transformer = app.state(Clipboard), transformer_of(app)
    clipboard.prefab, clipboard.name = transformer.take(app.document), transformer.title(app.document)
    clipboard.carried = selected_markers(app.document)
    return clipboard.prefab


def cut(app: App) -> None:
    document, transformer, prefab = app.document, transformer_of(app), copy(app)

    def work() -> None:
        with document.world.edit(f"Cut {transformer.title(document)}"):
            transformer.lift(document, prefab)
            app.state(Clipboard).carried.remove(prefab_world(document))
        document.selection.clear()

    _on_selection(app, "Cut", work)


def paste(app: App) -> None:
    if (clipboard := app.state(Clipboard)).prefab:
        stamp.take_up(app, clipboard.name, clipboard.prefab, carried=clipboard.carried)


def delete(app: App) -> None:
    if has_selection(app):
        _on_selection(app, "Delete", partial(transformer_of(app).delete, app.document))


def turn(app: App, steps: int) -> None:
    if has_selection(app):
        _on_selection(app, "Turn", partial(transformer_of(app).turn, app.document, steps))


def mirror(app: App) -> None:
    """What is being stamped, or else the selection, from west to east."""
    if stamp.is_stamping(app):
        stamp.mirror(app)
    elif has_selection(app) and (not app.document.world.store.editing or app.document.world.previewing):
        app.document.world.drop_preview()
        prefab = prefab_world(app.document).paired(transformer_of(app).take(app.document))
        _on_selection(app, "Mirror", partial(transformer_of(app).mirror, app.document))
        stamp.tell_of_unmirrored(app, prefab)


def move(app: App, by: Index) -> None:
    document, last = app.document, app.document.state(LastMove)
    placing = last.by if last.clones and last.result and last.result.is_selected(document) else None

    def work() -> None:
        transformer_of(app).move(document, by)
        _pass_on_remark(app)
        a, b, c = np.add(by, placing or 0).tolist()
        last.by, last.clones, last.result = (a, b, c), placing is not None, Selected.of(document)

    _on_selection(app, "Move", work)


def nudge(way: str, app: App) -> None:
    move(app, transformer_of(app).step(_as_seen(app, way)))


def clone(app: App, by: Index | None = None) -> None:
    """Beside the original, on the right as it is seen."""
    document, transformer, last = app.document, transformer_of(app), app.document.state(LastMove)
    if box := transformer.bounds(document):
        a, b, c = by or np.multiply(transformer.step(_as_seen(app, "right")), box.shape).tolist()

        def work() -> None:
            transformer.clone(document, (a, b, c))
            _pass_on_remark(app)
            last.by, last.clones, last.result = (a, b, c), True, Selected.of(document)

        _on_selection(app, "Clone", work)


def repeat(app: App) -> None:
    if (last := app.document.state(LastMove)).by:
        (clone if last.clones else move)(app, last.by)


def _on_selection(app: App, title: str, work: Callable[[], object]) -> None:
    with_progress(app, title, app.document.selection.box, work)


def _pass_on_remark(app: App) -> None:
    if remark := transformer_of(app).remark:
        app.notify(remark, "warning")


def _as_seen(app: App, way: str) -> Array:
    """Along whichever of the map's axes is nearest."""
    if way not in ROUND:
        return UP if way == "up" else -UP
    return COMPASS[(ROUND.index(way) + round(app.document.camera.yaw / (np.pi / 2))) % 4]
