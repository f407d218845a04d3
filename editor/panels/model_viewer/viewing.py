"""What the model viewer has been asked to show."""

from typing import Any

from msgspec import Struct, field

from tilewright.editor.document import Document
from tilewright.editor.palette import Palette, osrs_world
from tilewright.editor.panels.picker import Picker
from tilewright.engine.osrs.catalogue import list_all_objects, list_models, list_npcs, list_sequences
from tilewright.engine.osrs.definitions import Definitions
from tilewright.engine.osrs.scene.meshes.mesh import Figure
from tilewright.engine.osrs.scene.specimens import Specimen, npc_figure, object_figure, stage
from tilewright.engine.osrs.shapes import SCENERY, SHAPE_NAMES, shapes_of

OBJECT, NPC, MODEL = range(3)
KINDS = ("Object", "NPC", "Model")
REST = -1


class Subject(Struct):
    """One object, NPC or model, with all that can be chosen for it."""

    title: str
    detail: str
    figure: Figure
    sequences: dict[int, str] = field(default_factory=dict)  # its own; the first plays unless another is chosen
    definition: Any = None  # the one that has the states, if there are any
    state: int = 0


class Viewing:
    def __init__(self) -> None:
        self.kind = OBJECT
        self.ids: list[int | None] = [None] * len(KINDS)
        self.state: int | None = None  # this and the sequence are None until the user has chosen
        self.sequence: int | None = None
        self.wireframe = self.enlarged = False
        self.pickers = Picker("object", list_all_objects), Picker("NPC", list_npcs), Picker("model", list_models)
        self.sequence_picker = Picker("sequence", list_sequences)
        self.lent_at = -2  # the last frame in which a dialog had the turntable
        self._staged: tuple[object, Specimen] | None = None

    def show(self, document: Document, kind: int, id_: int | None) -> None:
        if (kind, id_) != (self.kind, self.ids[self.kind]):
            self.kind, self.ids[kind], self.state, self.sequence = kind, id_, None, None
            if kind == OBJECT and id_ is not None:
                document.state(Palette).choose(osrs_world(document), id_)

    def follow_palette(self, document: Document) -> None:
        """The viewer's object is the one in hand."""
        if (in_hand := document.state(Palette).object_id) != self.ids[OBJECT]:
            self.show(document, OBJECT, in_hand)

    def subject(self, definitions: Definitions) -> Subject | None:
        id_ = self.ids[self.kind]
        if id_ is None:
            return None
        if self.kind == MODEL:
            return Subject(f"Model {id_}", "", Figure(models=(id_,)))
        group: Any = definitions.objects if self.kind == OBJECT else definitions.npcs
        own = group[id_]
        state = self._state_of(definitions, own) if own and own.states else 0
        look = group[own.states[state]] if own and own.states else own
        if self.kind == NPC and look:
            figure, symbol = npc_figure(look), definitions.npc_symbols[id_]
            sequences = {"Idle": look.idle, "Walk": look.walk}
            detail = f"size {look.size}" + (f"  ·  level {look.combat_level}" if look.combat_level else "")
        elif look:
            figure, symbol = object_figure(look), definitions.object_symbols[id_]
            sequences = {"Its own": own.sequence, "Of this state": look.sequence}
            detail = f"{own.width} x {own.length}"
        else:
            figure, symbol, sequences, detail = Figure(), None, {}, ""
        title = next((each.name for each in (look, own) if each and each.name != "null"), symbol)
        shapes = shapes_of(figure) if self.kind == OBJECT else []
        title = title or (SHAPE_NAMES[shapes[0]] if shapes else KINDS[self.kind])
        named: dict[int, str] = {}
        for name, sequence in sequences.items():
            if sequence != REST:
                named.setdefault(sequence, name)
        return Subject(
            title, f"id {id_}  ·  {detail}".rstrip(" ·"), figure, named, own if own and own.states else None, state
        )

    def sequence_of(self, subject: Subject) -> int:
        return next(iter(subject.sequences), REST) if self.sequence is None else self.sequence

    def shape_of(self, document: Document, subject: Subject) -> int:
        shapes, in_hand = shapes_of(subject.figure), document.state(Palette).shape
        if self.kind != OBJECT or not shapes:
            return SCENERY
        return in_hand if in_hand in shapes else shapes[0]

    def specimen(self, document: Document, subject: Subject) -> Specimen:
        rotation = document.state(Palette).rotation if self.kind == OBJECT else 0
        choices = subject.figure, self.sequence_of(subject), self.shape_of(document, subject), rotation
        asked = choices, osrs_world(document).assets.additions.models
        if self._staged is None or self._staged[0] != asked:
            self._staged = asked, stage(osrs_world(document), *choices)
        return self._staged[1]

    def _state_of(self, definitions: Definitions, own: Any) -> int:
        """The chosen one, or else the one in the world, unless that shows nothing."""
        visible = (state for state in (definitions.state_of(own), *range(len(own.states))) if own.states[state] >= 0)
        return next(visible, 0) if self.state is None else self.state
