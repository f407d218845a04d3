"""Works out the events of a world by looking at it, so that no way of editing or saving has to announce itself."""

from typing import TYPE_CHECKING, Literal, get_args

if TYPE_CHECKING:
    from tilewright.engine.world.selection import Selection
    from tilewright.engine.world.world import World

Event = Literal["opened", "edited", "selection_changed", "saved", "closed"]
EVENTS: tuple[Event, ...] = get_args(Event)


class Watch:
    def __init__(self, world: "World", selection: "Selection") -> None:
        self.world, self.selection = world, selection
        self._last, self._version, self._saves = world.history.last, selection.version, world.history.saves

    def news(self) -> list[Event]:
        """What has happened since it was last asked. It holds them back while a gesture lasts."""
        world, history = self.world, self.world.history
        if world.store.editing and not world.previewing:
            return []
        happened: dict[Event, bool] = {
            "edited": history.last is not self._last,
            "selection_changed": self.selection.version != self._version,
            "saved": history.saves != self._saves,
        }
        self._last, self._version, self._saves = history.last, self.selection.version, history.saves
        return [event for event, did in happened.items() if did]
