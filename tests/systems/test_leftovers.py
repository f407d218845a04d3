"""GL leaves the contents of new buffers and textures undefined, so no picture may depend on them."""

from dataclasses import replace

import numpy as np
import pytest

from support import strict_gl
from support.dungeon import write_dungeon
from support.rendering import picks, picture
from support.tiny_cache import TinyCache
from tilewright.engine.gpu.culling import LOST_PIXELS
from tilewright.engine.world.sight import PLAIN, Overlay
from tilewright.systems import planning
from tilewright.systems.planning import show_block


@pytest.mark.parametrize("kind", ["one region", "far regions", "blocks"])
def test_a_picture_does_not_depend_on_what_new_memory_holds(app, show, tmp_path, monkeypatch, kind):
    monkeypatch.setattr(planning, "NEAR", 1)
    monkeypatch.setattr(planning, "STILL_NEAR", 1)
    if kind == "blocks":
        write_dungeon(tmp_path / "world")
    else:
        hills = TinyCache()
        for region in (12850, 12851, 13106):
            hills.region(region, None)
        hills.place(hills.box_object(), 3200, 3263)
        hills.write(tmp_path / "world")
    seen = []
    for leftovers in (0, 0xFF):
        monkeypatch.setattr(strict_gl, "LEFTOVERS", leftovers)
        document = show(tmp_path / "world", None if kind == "blocks" else [12850], int(kind == "far regions"))
        view = document.view
        if kind != "blocks":
            view.shot.lost_pixels = LOST_PIXELS
            view.camera.eye = 3232, 160, -3130
            view.camera.look_at(np.array([3250, 0, -3250]))
            show_block(view, document.block)
        pictures = [picture(document), picks(document)]
        assert bool(view.stream.far) == (kind == "far regions")
        view.shot.sight = replace(PLAIN, overlays=~Overlay(0), markers=True)
        seen.append([*pictures, picture(document)])
        app.close(document)
    assert seen[0][1].any()
    assert [np.count_nonzero(clean != dirty) for clean, dirty in zip(*seen, strict=True)] == [0, 0, 0]
