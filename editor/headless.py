"""The application without its window, for pictures and measurements."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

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
        with blaming_plugins(app):
            yield app
    finally:
        app.close_all()
        window.close()
