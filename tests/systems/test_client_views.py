"""Our pictures against those of the game's own renderer."""

import pytest
from PIL import Image

from support.real_data import facts, real
from support.rendering import aim, difference, picture
from tilewright.engine.gpu.culling import LOST_PIXELS
from tilewright.engine.world.box import Box
from tilewright.systems.planning import show_block


def small(image):
    return image.convert("RGB").resize((96, 64), Image.Resampling.BOX)


@pytest.mark.parametrize("name", ["lumbridge", "falador", "hills", "interior"])
def test_a_view_looks_like_the_clients(show, name):
    views = facts("rev1", "views/views.json")
    shot = views["views"][name]
    (west, south), (east, north) = shot["south_west_region"], shot["north_east_region"]
    document = show(real("rev1"), [west << 8 | south], size=(views["width"], views["height"]))
    show_block(document.view, Box((0, west * 64, south * 64), (4, east * 64 + 64, north * 64 + 64)))
    aim(document, shot["eye"], shot["look_at"], shot["vertical_fov_degrees"])
    document.view.shot.plane_limit, document.view.shot.lost_pixels = shot["plane_limit"], LOST_PIXELS
    ours = Image.fromarray(picture(document).astype("uint8"))
    with Image.open(real(f"rev1/views/{shot['file']}")) as theirs:
        assert difference(small(ours), small(theirs)) < 4
    assert document.view.renderer.draw_calls <= 16
