"""A world in a plain pyglet window, with no editor. Drag to look around, and fly with WASD.

python examples/viewer.py PATH
"""

import sys

import pyglet
from pyglet.window import key

from tilewright.engine import open_world
from tilewright.systems import Viewer

SPEED = 20  # tiles a second


class ViewerWindow(pyglet.window.Window):
    def __init__(self, world, size=(1280, 720)):
        super().__init__(*size, caption=world.path.name, resizable=True)
        self.viewer = Viewer(world)
        self.held = key.KeyStateHandler()
        self.push_handlers(self.held)

    def on_refresh(self, dt):
        camera, held = self.viewer.camera, self.held
        right, _, ahead = camera.axes()
        camera.move((right * (held[key.D] - held[key.A]) + ahead * (held[key.W] - held[key.S])) * SPEED * dt)
        self.viewer.draw(dt, self.get_framebuffer_size())

    def on_mouse_drag(self, x, y, dx, dy, buttons, modifiers):
        self.viewer.camera.turn(dx / 300, -dy / 300)

    def on_close(self):
        self.viewer.close()
        super().on_close()


if __name__ == "__main__":
    with open_world(sys.argv[1]) as opened:
        ViewerWindow(opened)
        pyglet.app.run()
