"""What the shared commands need from a kind of world."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, TypeAlias

from msgspec import Struct, field

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.markers.marking import Marking
from tilewright.editor.tool import Pointer
from tilewright.engine.arrays import Array
from tilewright.engine.world.box import Box, Index
from tilewright.engine.world.markers.carried import Carried
from tilewright.engine.world.prefab import Prefab
from tilewright.engine.world.prefab_world import Lack, PrefabWorld

Travel: TypeAlias = Callable[[Pointer], Array | None]  # how far a drag has gone east, up and south


class Transformer(ABC):
    """Each method that changes the world makes one named edit, and takes the selection along."""

    storey: ClassVar[float] = 1.0  # the height of one step up, in view space
    has_placeholders: ClassVar[bool] = False  # whether what the world lacks can be pasted all the same
    remark = ""  # what the user should know about the last move

    @abstractmethod
    def bounds(self, document: Document) -> Box | None:
        """None if nothing is selected."""

    @abstractmethod
    def title(self, document: Document) -> str: ...

    @abstractmethod
    def take(self, document: Document) -> Prefab: ...

    @abstractmethod
    def lift(self, document: Document, stamp: Any) -> None:
        """Takes out of the world what `take` gave, inside an edit."""

    @abstractmethod
    def delete(self, document: Document) -> None: ...

    @abstractmethod
    def move(self, document: Document, by: Index) -> None: ...

    @abstractmethod
    def clone(self, document: Document, by: Index) -> None: ...

    @abstractmethod
    def turn(self, document: Document, steps: int) -> None: ...

    @abstractmethod
    def mirror(self, document: Document) -> None: ...

    @abstractmethod
    def step(self, view: Array) -> Index:
        """Whole steps east, up and south, as a step between cells."""

    @abstractmethod
    def travel(self, document: Document, start: Pointer) -> Travel:
        """For a drag that begins on the selection."""

    @abstractmethod
    def anchor(self, document: Document, box: Box) -> Array:
        """Where in view space the gizmo of a selected box stands."""

    @abstractmethod
    def choices(self, document: Document, lack: Lack, text: str) -> Iterable[tuple[int | str, str]]:
        """What could take the place of something that is lacking, with its name, best first."""

    def rises(self, document: Document) -> bool:
        """Whether the selection can move up and down."""
        return True


class Transformers(Struct):
    by_kind: dict[str, Transformer] = field(default_factory=dict)


def transformer_of(app: App) -> Transformer:
    return app.state(Transformers).by_kind[app.document.world.kind]


def has_selection(app: App) -> bool:
    return transformer_of(app).bounds(app.document) is not None


def prefab_world(document: Document) -> PrefabWorld[Any]:
    assert isinstance(document.world, PrefabWorld)
    return document.world


def selected_markers(document: Document) -> Carried:
    """Those on the selected area, unless markers are hidden."""
    area = document.selection.area
    return Carried.on(prefab_world(document), area) if area and document.state(Marking).visible else Carried()


@contextmanager
def carrying_markers(document: Document, turns: int, *, mirror: bool, keep: bool) -> Iterator[None]:
    """Around a change that leaves the selected area where it has gone. With `keep`, copies of the markers go."""
    world, carried = prefab_world(document), selected_markers(document)
    yield
    if carried.markers and (area := document.selection.area):
        if not keep:
            carried.remove(world)
        carried.put(world, world.area_of(area).box.low, turns, mirror)
