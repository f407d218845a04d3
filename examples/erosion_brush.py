"""A brush under which steep ground crumbles and slides downhill. Each drag is one undo step.

tilewright CACHE --plugin examples/erosion_brush.py
"""

import numpy as np
from imgui_bundle import imgui

from tilewright.editor import Tool

UNIT = 8  # heights are stored in these steps, so earth moves in them too
STEPS_A_SECOND = 20


def eroded(heights, reach, steepest):
    """Moves one unit down each slope that is too steep and within reach. No earth is made or lost."""
    heights = heights.copy()
    for ground, inside in ((heights, reach), (heights.T, reach.T)):
        drop = ground[:-1] - ground[1:]
        slide = UNIT * np.sign(drop) * ((abs(drop) > steepest) & inside[:-1] & inside[1:])
        ground[:-1] -= slide
        ground[1:] += slide
    return heights


class Erode(Tool):
    name, kinds, hint = "Erode", ("osrs",), "Hold the button over a cliff to wear it down."
    radius, steepest, owed = 5, 32, 0.0

    def options(self, app):
        imgui.set_next_item_width(130)
        _, self.radius = imgui.slider_int("##radius", self.radius, 2, 16, "Radius %d")
        imgui.same_line()
        imgui.set_next_item_width(130)
        _, self.steepest = imgui.slider_int("##steepest", self.steepest, 2 * UNIT, 128, "Steepest %d")

    def press(self, app, pointer):
        self.owed = 1.0
        self.drag(app, pointer)

    def drag(self, app, pointer):  # an edit is already open
        steps, self.owed = divmod(self.owed + min(pointer.seconds, 0.25) * STEPS_A_SECOND, 1)
        if pointer.ground is None:
            return
        radius, (x, y) = self.radius, map(round, pointer.ground)
        corners = {(x + dx) >> 6 << 8 | (y + dy) >> 6 for dx in (-radius, radius) for dy in (-radius, radius)}
        if corners <= set(app.world.regions):
            where = 0, slice(x - radius, x + radius + 1), slice(y - radius, y + radius + 1)
            reach = np.hypot(*np.ogrid[-radius : radius + 1, -radius : radius + 1]) <= radius
            for _ in range(int(steps)):
                app.world.heights[where] = eroded(app.world.heights[where], reach, self.steepest)


def register(app):
    app.add_tool(Erode())
