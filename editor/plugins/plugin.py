"""One plugin: where its code is, and how that is imported and forgotten."""

import importlib
import importlib.util
import linecache
import os
import sys
import zlib
from collections.abc import Callable, Iterable
from contextlib import suppress
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from msgspec import Struct, field

from tilewright.engine.errors import TilewrightError

Origin = Literal["installed", "folder", "named"]


class Plugin(Struct, eq=False):
    name: str
    origin: Origin
    module: str
    file: Path | None = None  # if it is imported by path and not by name
    attribute: str = "register"
    about: str = ""
    enabled: bool = True  # what the user wants
    running: bool = False
    failure: str = ""  # the traceback that switched it off
    stamps: dict[Path, tuple[int, int]] = field(default_factory=dict)  # of its files, as they were imported
    _modules_seen: int = 0

    @classmethod
    def of_file(cls, path: Path, origin: Origin) -> "Plugin":
        path = path.resolve()
        name = path.parent.name if path.name == "__init__.py" else path.stem
        return cls(name, origin, f"tilewright_plugin_{zlib.crc32(os.fsencode(path)):08x}", path)

    @property
    def id(self) -> str:
        return f"{self.origin}:{self.file if self.origin == 'named' and self.file else self.name}"

    @property
    def source(self) -> Path | None:
        name = getattr(sys.modules.get(self.module), "__file__", None)
        return self.file or (Path(name).resolve() if name else None)

    def holds(self, module: str) -> bool:
        """Whether a module is part of it. One that is a file of a larger package has that package's other files too."""
        is_package = hasattr(sys.modules.get(self.module), "__path__")
        scope = self.module if is_package else self.module.rpartition(".")[0] or self.module
        return f"{module}.".startswith(f"{scope}.") and not f"{module}.".startswith("tilewright.")

    def modules(self) -> dict[str, ModuleType]:
        top = self.module.partition(".")[0]
        return {name: module for name, module in list(sys.modules.items()) if name.startswith(top) and self.holds(name)}

    def import_register(self) -> Callable[[Any], object]:
        module = _import_file(self.module, self.file) if self.file else importlib.import_module(self.module)
        self.about = (module.__doc__ or "").strip().partition("\n")[0]
        try:
            found = attrgetter(self.attribute)(module)
            return found if callable(found) else found.register
        except AttributeError:
            raise TilewrightError(f"It has no {self.attribute}(app) function.") from None

    def note_files(self, more: Iterable[Path] = ()) -> None:
        names = [getattr(module, "__file__", None) for module in self.modules().values()]
        for file in {*(Path(name) for name in (*names, self.file) if name), *more} - self.stamps.keys():
            if stamp := _stamp(file):
                self.stamps[file] = stamp

    def has_changed(self) -> bool:
        """A missing file is no change, since many text editors save by removing it first."""
        if self._modules_seen != len(sys.modules):  # it may import more of itself at any time
            self._modules_seen = len(sys.modules)
            self.note_files()
        return any(_stamp(file) not in (stamp, None) for file, stamp in self.stamps.items())

    def forget_code(self) -> None:
        for file in self.stamps:
            # Compiled files are dated to the second, so a quick edit of the same length would be missed.
            with suppress(OSError):
                Path(importlib.util.cache_from_source(str(file))).unlink()
        for name, module in self.modules().items():
            if (getattr(module, "__file__", None) or ".py").endswith(".py"):  # an extension can be loaded only once
                del sys.modules[name]
        self.stamps.clear()
        importlib.invalidate_caches()
        linecache.checkcache()


def _stamp(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size


def _import_file(name: str, path: Path) -> ModuleType:
    if not path.is_file():
        raise TilewrightError(f"There is no file {path}.")
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if spec is None or spec.loader is None:
            raise TilewrightError(f"{path} is not a Python file.")
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
