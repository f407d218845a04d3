"""The list of a map's linked placements, and what can be done with the selected one."""

from functools import partial
from pathlib import Path

from imgui_bundle import imgui

from tilewright.editor import camera_moves, file_actions
from tilewright.editor.app import App
from tilewright.editor.blocks.building import selected
from tilewright.editor.blocks.hand import block_world
from tilewright.editor.prefabs.files import prefab_name
from tilewright.editor.shell import theme, widgets
from tilewright.editor.shell.dialogs import Question, ask
from tilewright.editor.toolbox import Toolbox
from tilewright.engine.blocks.cells.access import spelled
from tilewright.engine.blocks.prefabs.links import Link


def draw(app: App) -> None:
    document, toolbox = app.document, app.state(Toolbox)
    links, chosen = block_world(document).links, selected.link(document)
    # A click on part of a placement is enough to say which one is meant.
    box = selected.bounds(document)
    chosen = chosen or (block_world(document).link_at(box.low) if box and not document.selection.box else None)
    _buttons(app, chosen)
    imgui.begin_child("placements")
    for place in widgets.visible_rows(len(links)):
        link = links[place]
        detail = f"{spelled(link.at)}  ·  {link.turns * 90}°{'  ·  mirrored' * link.mirror}"
        if widgets.row(
            place, prefab_name(link.path), detail, link is chosen, theme.TEXT if link.stamp else theme.ERROR
        ):
            toolbox.put_down(app)
            document.selection.set(box=link.box)
            if imgui.is_mouse_double_clicked(imgui.MouseButton_.left):
                camera_moves.look_at_box(document, link.box)
    imgui.end_child()


def open_prefab(app: App, path: Path) -> None:
    """A prefab finds its tiles in the tile set's file, so that has to be up to date."""
    document, opened = app.document, partial(file_actions.open_path, app, path)
    if block_world(document).tileset.modified:
        text = "The prefab uses this map's tile set, which has unsaved changes. Save the map first?"
        ask(app, Question("Unsaved tiles", text, {"Save": partial(file_actions.save, app, document, opened)}))
    else:
        opened()


def _buttons(app: App, link: Link | None) -> None:
    commands = (
        ("Edit", "Open its prefab in a tab. Saving that changes every placement.", _edit),
        ("Write back", "Save what it holds now to its prefab, so that every placement follows", _write_back),
        ("Unlink", "Make its tiles and objects the map's own", _unlink),
        ("Remove", "Take it out of the map", _remove),
    )
    imgui.begin_disabled(link is None)
    for place, (label, tip, command) in enumerate(commands):
        if place:
            imgui.same_line(spacing=3)
        if imgui.button(f"{label}##placement") and link:
            app.later(partial(command, app, link))
        imgui.set_item_tooltip(tip)
    imgui.end_disabled()


def _edit(app: App, link: Link) -> None:
    open_prefab(app, link.path)


def _write_back(app: App, link: Link) -> None:
    text = f"This overwrites {link.path.name} and changes every placement of it, in all maps. Undo cannot take it back."
    ask(app, Question("Write back?", text, {"Overwrite": partial(block_world(app.document).write_back, link)}))


def _unlink(app: App, link: Link) -> None:
    world = block_world(app.document)
    with world.edit(f"Unlink {prefab_name(link.path)}"):
        world.unlink(link)


def _remove(app: App, link: Link) -> None:
    world = block_world(app.document)
    with world.edit(f"Remove {prefab_name(link.path)}"):
        world.remove_link(link)
    app.document.selection.clear()
