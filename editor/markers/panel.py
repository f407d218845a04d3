"""Lists and searches the markers, and edits the chosen one."""

from imgui_bundle import icons_fontawesome_6 as icons
from imgui_bundle import imgui
from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.commands import spelled
from tilewright.editor.document import Document
from tilewright.editor.markers import form
from tilewright.editor.markers.drawing import COLOURS
from tilewright.editor.markers.marking import Marking
from tilewright.editor.markers.spaces import space_of
from tilewright.editor.shell import widgets
from tilewright.engine.world.markers.marker import Colour, Marker

FEWEST_ROWS, FORM_LINES = 3, 6


class Listing(Struct):
    text: str = ""
    followed: str | None = None  # the marker that the list last scrolled to
    _asked: tuple[object, str] = ((), "")
    _found: list[Marker] = field(default_factory=list)

    def found(self, document: Document) -> list[Marker]:
        markers = document.world.markers.all
        if self._asked[0] is not markers or self._asked[1] != self.text:
            self._asked, words = (markers, self.text), self.text.casefold().split()
            self._found = [marker for marker in markers if _matches(marker, words)] if words else list(markers)
        return self._found


def draw(app: App) -> None:
    document = app.document
    listing, marking = document.state(Listing), document.state(Marking)
    if not document.world.markers:
        widgets.note(spelled(app, "Spawns, zones and triggers are listed here. Add one with the tool ({Markers})."))
        return
    imgui.set_next_item_width(-1)
    hint = f"{icons.ICON_FA_MAGNIFYING_GLASS}  Name, kind or property"
    listing.text = imgui.input_text_with_hint("##Find marker", hint, listing.text)[1]
    chosen, found = marking.chosen(document), listing.found(document)
    lines = FORM_LINES + 0.5 + (len(chosen.properties) if chosen else 0)
    spare = imgui.get_content_region_avail().y - lines * imgui.get_frame_height_with_spacing()
    imgui.begin_child("markers", (0, max(spare, FEWEST_ROWS * widgets.row_height()) if chosen else 0))
    if not found:
        widgets.note("Nothing matches.")
    if chosen and listing.followed != chosen.name:
        listing.followed = chosen.name
        widgets.scroll_to_row(next((place for place, marker in enumerate(found) if marker is chosen), 0))
    clicked = None
    for place in widgets.visible_rows(len(found)):
        marker = found[place]
        if widgets.row(place, marker.name, marker.kind, marker is chosen, COLOURS[marker.kind]):
            clicked = marker
    imgui.end_child()
    if chosen:
        imgui.separator()
        imgui.begin_child("marker")
        imgui.push_id(chosen.name)  # what is being typed never passes to another marker
        form.draw(app, chosen)
        imgui.pop_id()
        imgui.end_child()
    if clicked:
        marking.choose(clicked)
        if imgui.is_mouse_double_clicked(0):
            space_of(document).go_to(document.world.markers.cells_of(clicked))


def _matches(marker: Marker, words: list[str]) -> bool:
    values = (value.colour if isinstance(value, Colour) else value for value in marker.properties.values())
    parts = marker.name, marker.kind, "" if marker.npc is None else marker.npc, *marker.properties, *values
    text = " ".join(map(str, parts)).casefold()
    return all(word in text for word in words)
