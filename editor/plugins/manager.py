"""Switches plugins on and off while worlds stay open."""

import importlib
import inspect
import site
import sysconfig
import time
import traceback
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import product
from types import FrameType

from tilewright.editor.app import App
from tilewright.editor.plugins import finding
from tilewright.editor.plugins.faults import describe, files_in, their_traceback
from tilewright.editor.plugins.plugin import Plugin
from tilewright.editor.plugins.unloading import Arrangement, unload
from tilewright.engine.errors import TilewrightError

INTERVAL = 0.5  # seconds between looks at their files


class Plugins:
    def __init__(self) -> None:
        self.known: list[Plugin] = []
        self.loads = 0
        self.just_failed: Plugin | None = None  # until its traceback has been shown
        self._arrangement = Arrangement()
        self._looked = time.monotonic()

    def start(self, app: App, named: Sequence[str]) -> None:
        """One that was named must load. One that was only found costs a warning, so that it locks nobody out."""
        app.ledger.caller = self._caller
        self._take(app, [*finding.installed(), *finding.in_folder()], unless=named)
        for name in named:
            self.add_named(app, name)

    def add_named(self, app: App, name: str) -> None:
        plugin = finding.by_name(name, self.known)
        plugin = self._twin_of(plugin) or plugin
        if plugin not in self.known:
            self.known.append(plugin)
        plugin.enabled = True
        if not plugin.running:
            self._load(app, plugin)

    def look_again(self, app: App) -> int:
        """Takes in those that have been installed since the start, and says how many."""
        site.addsitedir(sysconfig.get_path("purelib"))  # `pip install -e` leaves a .pth file there
        importlib.invalidate_caches()
        return self._take(app, [*finding.installed(), *finding.in_folder()])

    def set_enabled(self, app: App, plugin: Plugin, enabled: bool) -> None:
        plugin.enabled, plugin.failure = enabled, ""
        if enabled:
            self.reload(app, plugin)
        else:
            self._stop(app, plugin)
        if plugin.origin != "named":
            finding.remember(plugin)

    def reload(self, app: App, plugin: Plugin) -> bool:
        self._stop(app, plugin)
        plugin.forget_code()
        return self._try(app, plugin)

    def reload_changed(self, app: App) -> None:
        """Called between frames. It waits for a gesture to end."""
        busy = any(document.world.store.editing and not document.world.previewing for document in app.documents)
        if busy or time.monotonic() - self._looked < INTERVAL:
            return
        self._looked = time.monotonic()
        for plugin in [plugin for plugin in self.known if plugin.enabled and plugin.has_changed()]:
            if self.reload(app, plugin):
                app.notify(f"Reloaded the plugin {plugin.name}.")
        self._take(app, finding.in_folder())

    def switch_off(self, app: App, plugin: Plugin, error: BaseException) -> None:
        """Until its file is saved, the user reloads it, or the editor starts again."""
        plugin.failure, self.just_failed = their_traceback(error), plugin
        plugin.note_files(files_in(error))
        self._stop(app, plugin)

    def blame(self, app: App, error: BaseException, suspect: object = None) -> Plugin | None:
        """The plugin whose code raised an error, or else the one that registered what was being called."""
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if plugin := self._among(reversed(frames)):
            return plugin
        suspects = [] if suspect is None else [suspect]
        if frames and isinstance(error, TypeError | NotImplementedError):
            # A function with the wrong parameters is never entered, so it shows only among its caller's variables.
            suspects += [getattr(each, "__self__", each) for each in frames[-1].f_locals.values()]
        return next((owner for owner in map(app.ledger.owner_of, suspects) if isinstance(owner, Plugin)), None)

    def _take(self, app: App, found: Sequence[Plugin], unless: Sequence[str] = ()) -> int:
        new = [plugin for plugin in found if not self._twin_of(plugin)]
        try:
            disabled = finding.disabled() if new else set()
        except TilewrightError as error:
            app.notify(str(error), "warning")
            disabled = set()
        for plugin in new:
            self.known.append(plugin)
            plugin.enabled = plugin.id not in disabled
            if plugin.enabled and plugin.name not in unless:
                self._try(app, plugin)
        return len(new)

    def _twin_of(self, plugin: Plugin) -> Plugin | None:
        for other in self.known:
            same_file = plugin.file is not None and plugin.file == other.source
            if (same_file or plugin.module == other.module) and plugin.attribute == other.attribute:
                return other
        return None

    def _try(self, app: App, plugin: Plugin) -> bool:
        try:
            self._load(app, plugin)
        except TilewrightError as error:
            app.notify(str(error), "warning")
        return plugin.running

    def _load(self, app: App, plugin: Plugin) -> None:
        self.loads += 1
        plugin.failure = ""
        try:
            with app.ledger.owned_by(plugin):
                plugin.import_register()(app)
        except (Exception, SystemExit) as error:
            self.switch_off(app, plugin, error)  # half a plugin is worse than none
            raise TilewrightError(f"The plugin {plugin.name} did not load. {describe(error)}") from error
        plugin.running = True
        plugin.note_files()
        self._arrangement.restore(app, plugin)
        for watch in list(app.watches):
            app.tell("opened", watch.world, app.ledger.held_by(plugin, app.handlers["opened"]))

    def _stop(self, app: App, plugin: Plugin) -> None:
        if plugin.running:
            self._arrangement.note(app, plugin)
            plugin.running = False
            for watch, handler in product(app.watches, app.ledger.held_by(plugin, app.handlers["closed"])):
                with suppress(Exception, SystemExit), watch.world.entities.current():  # it is going anyway
                    handler(app, watch.world)
        unload(app, plugin)

    def _among(self, frames: Iterable[FrameType]) -> Plugin | None:
        running = [plugin for plugin in self.known if plugin.running]
        for frame in frames if running else ():
            module = str(frame.f_globals.get("__name__"))
            if holders := [plugin for plugin in running if plugin.holds(module)]:
                return max(holders, key=lambda plugin: plugin.module == module)
        return None

    def _caller(self) -> Plugin | None:
        return self._among(frame for frame, _ in traceback.walk_stack(inspect.currentframe()))
