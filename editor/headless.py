"""The application without its window, for pictures and measurements."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from tilewright.editor.app import App
from tilewright.editor.plugins import blaming_plugins, load_plugins
from tilewright.engine.gpu.context import open_window


def register(app: App) -> None:
    """The systems that show a world. The editor is these and more."""
    from tilewright.systems.builtin import scene_systems

    for system, stage in scene_systems():
        app.add_system(system, stage)


@contextmanager
def headless_app(plugins: Sequence[str] = ()) -> Iterator[App]:
    window = open_window()
    app = App()
    try:
        register(app)
        load_plugins(app, plugins)
        with ExitStack() as stack, blaming_plugins(app):
            if app.plugin_systems and "imgui_bundle" in sys.modules:
                from tilewright.editor.shell.blank import blank_interface

                stack.enter_context(blank_interface())
            yield app
            app.close_all()  # which plugins hear
    finally:
        app.close_all()
        window.close()
