"""A system that takes the scene through a day each minute, and a panel with its clock.

tilewright --plugin examples/day_and_night.py
"""

import esper
import numpy as np

from tilewright.engine import current_world

SECONDS_A_DAY = 60
HOURS = [0, 5, 7, 10, 16, 19, 21, 24]
NIGHT, GLOW, DAY = (80, 95, 160), (255, 185, 140), (255, 255, 255)
DARK_SKY, LOW_SKY, BLUE_SKY = (6, 8, 24), (230, 130, 90), (120, 175, 235)
TINTS = [NIGHT, NIGHT, GLOW, DAY, DAY, GLOW, NIGHT, NIGHT]
SKIES = [DARK_SKY, DARK_SKY, LOW_SKY, BLUE_SKY, BLUE_SKY, LOW_SKY, DARK_SKY, DARK_SKY]


def colour_at(hour, colours):
    red, green, blue = (round(np.interp(hour, HOURS, channel)) for channel in zip(*colours, strict=True))
    return red << 24 | green << 16 | blue << 8 | 255


class Clock:
    hour = 12.0
    running = True


def clock_of(world):
    """Each world has its own, on an entity with no model."""
    for _, (clock,) in world.query(Clock):
        return clock
    return world.spawn(None, (0, 0, 0), Clock()).get(Clock)


class DayAndNight(esper.Processor):
    def process(self, dt):
        world = current_world()
        clock = clock_of(world)
        clock.hour = (clock.hour + clock.running * dt * 24 / SECONDS_A_DAY) % 24
        world.set_ambience(tint=colour_at(clock.hour, TINTS), sky=colour_at(clock.hour, SKIES))


def draw_panel(app):
    from imgui_bundle import imgui  # here, so that `tilewright render` does not load it

    clock = clock_of(app.world)
    _, clock.hour = imgui.slider_float("Hour", clock.hour, 0, 24, "%.1f")
    _, clock.running = imgui.checkbox("Running", clock.running)


def register(app):
    app.add_system(DayAndNight(), stage="lighting")
    app.add_panel("Time of day", draw_panel)
