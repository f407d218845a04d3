"""What the vertex shaders give for the demo village, against the same sums done with numpy."""

import numpy as np
import pytest

from support.reference_vertices import object_vertices, tile_vertices
from support.rendering import difference, draw, picture
from tilewright.editor.bench.baseline import draw_baseline, record_vertices
from tilewright.editor.bench.runner import picture_error
from tilewright.engine.gpu.culling import GROUND, LOST_PIXELS
from tilewright.engine.osrs.grid import region_box, region_key
from tilewright.engine.world.batch import BLENDED, OPAQUE, Known


def in_order(runs):
    runs = sorted(filter(len, runs), key=lambda run: (len(run), *np.round(run["position"][0, ::2], 1)))
    return np.concatenate(runs)


@pytest.mark.parametrize("which", [OPAQUE, BLENDED, GROUND])
def test_every_vertex_equals_the_reference(show, village, which):
    draw(document := show(village, [12850]))
    scenery = document.world.scenery
    batch = scenery.job(region_key(12850), region_box(12850), Known())({}).batch
    runs = tile_vertices(batch, scenery.ground) if which == GROUND else object_vertices(batch, scenery.ground, which)
    expected, recorded = in_order(runs), in_order(list(record_vertices(document.view, which)))
    assert len(recorded) == len(expected) > 100
    assert np.abs(recorded["position"] - expected["position"]).max() < 1 / 128
    assert np.abs(recorded["colour"].astype(int) - expected["colour"]).max() <= 1
    assert (recorded["material"] == expected["material"]).all()


def test_culling_and_dropping_detail_leave_the_picture_of_one_plain_buffer(show, village):
    document = show(village, [12850], size=(320, 180))
    view, whole = document.view, picture(document)
    view.shot.lost_pixels, everything = LOST_PIXELS, view.renderer.drawn.counts.sum()
    simplified = picture(document)
    assert view.renderer.drawn.counts.sum() < everything
    draw_baseline(view)
    plain = view.target.read_colours()
    assert plain.std() > 20
    assert difference(whole, plain) < 0.2
    assert picture_error(simplified.astype(np.uint8), plain) < 2
