"""Draws the scene and its highlights, each only when something that it shows has changed."""

from functools import partial

from tilewright.engine.gpu.shot import Shot
from tilewright.engine.gpu.target import Target
from tilewright.systems.finishing import Finish
from tilewright.systems.view import GHOST, SPECIMEN, View, ViewSystem

GHOST_TINT = (1.1, 1.25, 1.35, 0.8)


def _inputs(view: View, shot: Shot, size: tuple[int, int]) -> tuple[object, ...]:
    return view.scene.version, size, *vars(shot.camera).values(), *vars(shot).values()


class ShowcaseSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        case = view.showcase
        if case.size and SPECIMEN in view.scene.sections and self.changed(view, _inputs(view, case.shot, case.size)):
            case.target.resize(case.size)
            view.renderer.draw_alone(case.target, case.shot, SPECIMEN)


def _draw_scene(view: View, target: Target, shot: Shot) -> None:
    view.renderer.draw_world(target, shot)
    if GHOST in view.scene.sections:
        view.renderer.draw_ghost(GHOST, GHOST_TINT)


class RenderSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        shot = view.shot
        if view.visible and self.changed(view, _inputs(view, shot, view.size)):
            view.target.resize(view.size)
            if shot.sight.anti_aliasing or shot.sight.overlays:
                view.finish = view.finish or Finish(view)
                view.finish.draw(partial(_draw_scene, view))
                view.finished = view.finish.target
            else:
                _draw_scene(view, view.target, shot)
                if view.finish:
                    view.finish.delete()
                view.finish, view.finished = None, view.target
            view.frames_drawn += 1


class SelectionSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        if self.changed(view, view.selection.version):
            view.highlighter.select(view.selection.handles)


class HighlightSystem(ViewSystem):
    def update(self, view: View, dt: float) -> None:
        hovered, selection = view.hovered if view.highlight_hovered else 0, view.selection
        wanted = (hovered or selection or view.highlighter.marks) and view.frames_drawn
        view.picture = view.highlighter.target if wanted else view.finished
        inputs = view.frames_drawn, hovered, selection.version, view.highlighter.markings
        if view.picture is not view.finished and self.changed(view, inputs):
            tile = 0 if selection.tile is None else view.world.scenery.pick_of(selection.tile)
            view.highlighter.draw(view.finished, view.target, hovered, tile, max(round(view.pixel_ratio), 1))
            heights = view.scene.height_field.heights if view.world.scenery.ground else None
            if (area := selection.area) and (heights or not area.is_box):  # a box of blocks is drawn with its sizes
                view.highlighter.outline.draw(area, view.camera, view.finished.size, view.pixel_ratio, heights)
