"""ImGui for commands that have no window. It is slow to import, so it is set up only if somebody's code does that."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

BUNDLE = "imgui_bundle"


@contextmanager
def catching_imgui() -> Iterator[None]:
    """From the moment it is imported, its calls go to a frame that is never shown, instead of ending the process."""
    with ExitStack() as stack:
        if BUNDLE in sys.modules:
            _open_frame(stack)
        else:
            sys.meta_path.insert(0, finder := _Finder(stack))
            stack.callback(sys.meta_path.remove, finder)
        yield


class _Finder:
    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name) if name == BUNDLE else None
        if spec and spec.origin:
            spec.loader = _Loader(name, spec.origin, self._stack)
        return spec


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, stack: ExitStack) -> None:
        super().__init__(name, path)
        self._stack = stack

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _open_frame(self._stack)


def _open_frame(stack: ExitStack) -> None:
    from tilewright.editor.shell.blank import blank_interface

    if sys.modules[BUNDLE].imgui.get_current_context() is None:
        stack.enter_context(blank_interface())
