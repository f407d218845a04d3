"""A recent world opens where its camera was left."""

from tilewright.editor.app import App
from tilewright.editor.document import Document
from tilewright.editor.settings import Recent, Settings, Viewpoint, save_settings
from tilewright.engine.world.world import World

FARTHEST = 1e6  # tiles; a viewpoint beyond this is not one to come back to


def register(app: App) -> None:
    app.on("saved", _keep)  # so that it outlasts a crash
    app.on("closed", _keep)


def resume(app: App, document: Document) -> None:
    recent, camera = _recent(app, document.world), document.camera
    if recent and (left := recent.view) and max(map(abs, left.eye)) < FARTHEST:
        camera.eye, camera.yaw, camera.pitch = left.eye, left.yaw, left.pitch
        camera.extent = (left.extent, left.extent) if left.extent else None
        document.set_planes(left.plane, show_above=True)
        document.view.stream.outdated = True


def _keep(app: App, world: World) -> None:
    if recent := _recent(app, world):
        document = app.document_of(world)
        camera, (x, y, z) = document.camera, map(float, document.camera.eye)
        extent = float(camera.extent[1]) if camera.extent else 0.0
        recent.view = Viewpoint((x, y, z), float(camera.yaw), float(camera.pitch), extent, int(document.plane))
        save_settings(app.state(Settings))


def _recent(app: App, world: World) -> Recent | None:
    return next((recent for recent in app.state(Settings).recent if recent.path == str(world.path)), None)
