"""The application without its window, for pictures and measurements."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from tilewright.editor.app import App
from tilewright.editor.plugins.windowless import blaming_plugins, plugins_loaded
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
        with plugins_loaded(app, plugins), blaming_plugins(app):
            yield app
            app.close_all()  # which plugins hear
    finally:
        app.close_all()
        window.close()
