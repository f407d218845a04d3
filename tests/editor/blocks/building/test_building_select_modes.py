from support.building_site import listed

ROW = [(3, 0, 4), (3, 1, 4), (4, 0, 4)]


def test_connected_alike_and_a_box_on_the_screen_take_tiles(site):
    site.put("stone", *ROW, (8, 0, 8))
    site.put("wood", (5, 0, 4))
    for mode, expected in ("Connected", ROW), ("All like this", [*ROW, (8, 0, 8)]):
        site.click(mode)
        site.tap((4.5, 1, 4.5))
        assert listed(site.document.selection.area.cells()) == expected
    site.menu(site.find("Tile", "Inspector").point(), "floor")
    assert site.cells("floor") == [*ROW, (8, 0, 8)] and site.cells("wood") == [(5, 0, 4)]
    site.click("Box on screen")
    site.sweep((7.2, 0, 10), (10, 0, 6))
    assert listed(site.document.selection.area.cells()) == [(8, 0, 8)]


def test_deleting_an_area_spares_what_it_leaves_out(site):
    site.put("stone", (3, 0, 4), (6, 0, 7))
    site.put("wood", (5, 0, 5))
    with site.world.edit("Given"):
        site.world.place("pot", 4, 0, 6)
    site.click("All like this")
    site.tap((3.5, 1, 4.5))
    site.keys("Delete")
    assert not site.cells("stone") and site.cells("wood") == [(5, 0, 5)] and len(site.spots("pot")) == 1


def test_a_3d_box_has_the_set_height(site):
    site.click("3D box")
    site.fill("Box height", 3)
    site.sweep((2.5, 0, 2.5), (5.5, 0, 3.5))
    assert site.document.selection.box == ((2, 0, 2), (6, 3, 4))
