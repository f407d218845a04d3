"""Worlds, their files and their geometry. Needs no window. Its public names are those of `api.py`.

They are imported on first use, so that a worker process loads only the modules that its jobs need.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tilewright.engine.progress import progress as progress  # now, or its module would take the name

if TYPE_CHECKING:
    from tilewright.engine.api import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        if name.isidentifier() and not find_spec(f"{__name__}.{name}"):  # `from ... import` asks for modules too
            api = import_module(f"{__name__}.api")
            if name in ("__all__", *api.__all__):
                globals()[name] = value = getattr(api, name)
                return value
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__getattr__("__all__")})
