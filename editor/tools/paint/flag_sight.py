"""Shows the flags while they are being painted, without changing what the user has chosen to see."""

from dataclasses import replace

import esper

from tilewright.editor.app import App
from tilewright.editor.toolbox import Toolbox
from tilewright.editor.tools.paint.held_floors import Use
from tilewright.editor.tools.paint.tool import Paint
from tilewright.engine.world.sight import Overlay


class FlagSight(esper.Processor):
    def __init__(self, app: App, tool: Paint) -> None:
        self.app, self.tool = app, tool

    def process(self, dt: float) -> None:
        app, shot = self.app, self.app.document.view.shot
        if self.tool.settings.use is Use.FLAGS and app.state(Toolbox).tool(app) is self.tool:
            shot.sight = replace(shot.sight, overlays=shot.sight.overlays | Overlay.FLAGS, plane=app.document.plane)
