"""The inspector's part for saved components. Each change is one undo step."""

import dataclasses
from typing import Any

import msgspec
from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui

from tilewright.editor.app import App
from tilewright.editor.markers.form import value_field
from tilewright.editor.shell import widgets
from tilewright.engine import Animated, Colour, Entity, Look, Placement, Tile, TilewrightError
from tilewright.engine.ecs.attachments import Attachment
from tilewright.engine.ecs.saving import Declared, blank_component, component_from, is_saved

ADD = "Add a component"


def draw(app: App, entity: Entity) -> None:
    world, parts = app.document.world, entity.components
    others = [type(part) for part in parts if not isinstance(part, Tile | Placement | Animated | Look)]
    if names := [kind.__name__ for kind in others if not is_saved(kind)]:
        widgets.fact("Components", ", ".join(names))
    if not (Declared.classes or world.attachments.all) or (owner := entity._owner()) is None:
        return
    attached = world.attachments.of(owner)
    for each in attached:
        imgui.push_id(f"{owner}{each.component}")
        _section(app, entity, each)
        imgui.pop_id()
    if attached:
        imgui.separator()
    if lacking := sorted(Declared.classes.keys() - {each.component for each in attached}):
        imgui.spacing()
        imgui.set_next_item_width(-1)
        chosen = None
        if imgui.begin_combo(f"##{ADD}", ADD):
            chosen = next(iter([name for name in lacking if imgui.selectable(name, False)[0]]), None)
            imgui.end_combo()
        if chosen:
            with world.edit(f"Add {chosen}"):
                entity.add(blank_component(Declared.classes[chosen]))


def _section(app: App, entity: Entity, attachment: Attachment) -> None:
    world, name = app.document.world, attachment.component
    imgui.separator()
    widgets.bar_text(widgets.printable(name[:60]))
    imgui.same_line(imgui.get_cursor_start_pos().x + imgui.get_content_region_avail().x - imgui.get_frame_height())
    if widgets.icon_button(icons.ICON_FA_XMARK, "Remove the component"):
        with world.edit(f"Remove {name[:60]}"):
            world.attachments.put(attachment.owner, name, None)
    elif name not in Declared.classes or (part := entity.get(Declared.classes[name])) is None:
        cause = "It no longer fits its plugin" if name in Declared.classes else "Its plugin is not running"
        widgets.note(f"{cause}, so it is kept as it is: {widgets.printable(attachment.data[:300])}")
    else:
        for field in dataclasses.fields(part):
            try:
                _field(app, entity, part, field.name)
            except TilewrightError as error:
                app.notify(str(error), "error")


def _field(app: App, entity: Entity, part: Any, name: str) -> None:
    """What has no widget of its own is typed as JSON."""
    label, value = name.replace("_", " ").capitalize(), getattr(part, name)
    widgets.label(label, max(widgets.LABEL_WIDTH, imgui.calc_text_size(label).x + 6))
    if type(value) in (bool, int, float, str, Colour):
        if (new := value_field(f"##{name}", value)) is value or repr(new) == repr(value):
            return
        changed = dataclasses.replace(part, **{name: new})
    else:
        text = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
        if (typed := widgets.settled(f"##{name}", text, imgui.input_text)) == text:
            return
        data = msgspec.json.encode(msgspec.to_builtins(part) | {name: msgspec.Raw(typed or "null")}).decode()
        if (changed := component_from(type(part), data)) is None:
            raise TilewrightError(f"{label} cannot be {typed[:60]}. Write it as JSON, like {text[:60]}.")
    with app.document.world.edit(f"Change {type(part).__name__}"):
        entity.add(changed)
