"""The part of a world that makes edits, and takes them back."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tilewright.engine.errors import TilewrightError
from tilewright.engine.world.storage.history import Edit, History
from tilewright.engine.world.storage.store import Store

if TYPE_CHECKING:
    from tilewright.engine.world.journal.values import ValueCodec


class Undoable:
    key_path: Path | None = None  # the key file that was named when it was opened

    def __init__(self, path: Path, store: Store) -> None:
        self.path = path
        self.store = store
        self.history = History()
        self.closed = False
        self.previewing = False
        self.preview_lasts = False  # set after `preview`, to keep work in the background from taking it back
        self._implied = self._one_step = False  # see `scripted`

    @contextmanager
    def edit(self, name: str) -> Iterator[None]:
        """Makes everything done inside one undo step. An exception rolls it all back."""
        self.begin_edit(name)
        try:
            yield
        except BaseException:
            self.cancel_edit()
            raise
        self.finish_edit()

    @contextmanager
    def scripted(self, name: str, *, one_step: bool) -> Iterator[None]:
        """For users' code. A change outside any edit opens one, which lasts until the code undoes, saves or ends.

        With `one_step`, the code's own edits become part of that one. Otherwise each of them ends it.
        """

        def imply() -> None:
            self.store.begin(name)
            self._implied = True

        self._require_idle("run a script")
        self.store.opener, self._one_step, end = imply, one_step, self.cancel_edit
        try:
            yield
            end = self.finish_edit
        finally:
            self.store.opener, self._implied, self._one_step = None, False, False
            self.drop_preview()
            while self.store.editing and not self.closed:
                end()

    def begin_edit(self, name: str) -> None:
        """Opens an edit that spans frames, such as a drag. It must be finished or cancelled."""
        self._require_open()
        self.drop_preview()
        if self._one_step:
            self.store.require_transaction()
        else:
            self._finish_implied()
        self.store.begin(name)

    def finish_edit(self) -> None:
        self.drop_preview()
        if edit := self.store.commit():
            self.history.record(edit)

    def cancel_edit(self) -> None:
        self.drop_preview()
        if self.store.editing:
            self.store.roll_back()

    def preview(self, work: Callable[[], object]) -> None:
        """Shows what `work` does by doing it. The next preview, edit, undo, redo or save first takes it back."""
        self.begin_edit("")
        try:
            work()
        except BaseException:
            self.cancel_edit()
            raise
        self.previewing = True

    def drop_preview(self) -> None:
        if self.previewing:
            self.previewing = self.preview_lasts = False
            self.store.roll_back()

    def undo(self) -> bool:
        """Takes the last edit back. False if there is none."""
        self._require_idle("undo")
        if edit := self.history.last:
            self._travel(edit.reversed(), -1)
        return edit is not None

    def redo(self) -> bool:
        """Makes the last undone edit again. False if there is none."""
        self._require_idle("redo")
        if edit := self.history.next:
            self._travel(edit, 1)
        return edit is not None

    @property
    def modified(self) -> bool:
        """Whether there are edits that are not saved."""
        return self.history.modified

    def _value_codecs(self) -> "dict[str, ValueCodec]":
        """For the journal: those of this kind's values that are more than plain data."""
        return {}

    @contextmanager
    def _amending(self) -> Iterator[None]:
        """For changes that come from files and not from the user. See `History.amendment`."""
        self.store.begin("")
        try:
            yield
        except BaseException:
            self.store.roll_back()
            raise
        if edit := self.store.commit():
            self.history.amendment = edit.following(self.history.amendment)

    def _travel(self, edit: Edit, steps: int) -> None:
        with self.store.announcing_later():
            amendment = self.history.amendment
            self.store.apply(edit.following(amendment.reversed() if amendment else None))
            self.history.amendment = None
            self.history.position += steps
            self.history.tell()
            self._amend_again()

    def _amend_again(self) -> None:
        """Brings a state that undo or redo has restored up to date with the files that were taken in since."""

    def _finish_implied(self) -> None:
        if self._implied and self.store.depth == 1:
            self._implied = False
            self.finish_edit()

    def _require_open(self) -> None:
        if self.closed:
            raise TilewrightError(f"{self.path} has been closed. Open it again.")

    def _require_editing(self) -> None:
        self._require_open()
        self.store.require_transaction()

    def _require_idle(self, action: str) -> None:
        self._require_open()
        self.drop_preview()
        self._finish_implied()
        if self.store.editing:
            raise TilewrightError(f"Cannot {action} inside an edit. End the `with world.edit(...)` block first.")
