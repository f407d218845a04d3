"""The starter set's fence, built and erased with the mouse."""

import pytest

from support.building_site import Site
from tilewright.engine import create_world
from tilewright.engine.blocks.demo.starter import write_starter_tileset


@pytest.fixture
def yard(drive, tmp_path):
    world = create_world(tmp_path / "yard.map.json", write_starter_tileset(tmp_path), (12, 6, 12))
    return Site(drive(world, size=(1000, 800)))


def test_a_fence_joins_as_previewed_and_mends_when_erased(yard):
    world = yard.world
    yard.hold("fence")
    yard.sweep((3.5, 0, 5.5), (7.5, 0, 5.5))
    assert yard.cells("fence end") == [(3, 0, 5), (7, 0, 5)] and len(yard.cells("fence")) == 3
    yard.hover((5.5, 0, 6.7))
    ghost = yard.tool.plan.ghost[["x", "y", "z", "id", "rotation"]].tolist()
    yard.click()
    assert len(ghost) == 2 and yard.cells("fence tee") == [(5, 0, 5)]
    assert [(x, y, z, world.tiles[x, y, z], world.rotations[x, y, z]) for x, y, z, *_ in ghost] == ghost
    yard.keys("2")
    yard.hover((5.5, 0.9, 5.5))
    assert yard.ghost == [(4, 0, 5), (5, 0, 6), (6, 0, 5)]
    yard.click()
    assert yard.cells("fence post") == [(5, 0, 6)] and len(yard.cells("fence end")) == 4
    yard.keys("Ctrl+Z")
    assert yard.cells("fence tee") == [(5, 0, 5)] and not yard.cells("fence post")


def test_a_rule_is_set_in_the_tile_panel(yard):
    yard.hold("bars")
    yard.app.panels["Tile"].wants_focus = True
    yard.settle()
    yard.click("Joins")
    yard.fill("family", "cage")
    yard.menu("Left", "Right")
    bars = yard.world.tileset.definition("bars")
    assert (bars.joins, bars.join_sides) == ("cage", ("LEFT", "RIGHT")) and yard.shows(
        "no piece for: alone, end, corner"
    )
