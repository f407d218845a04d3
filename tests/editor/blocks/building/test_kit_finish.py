"""What someone who builds from a kit sees first."""

import numpy as np
from imgui_bundle import imgui

from support.building_site import Site, new_site
from tilewright.editor.shell.overlay import hairpins
from tilewright.editor.toolbox import Toolbox


def test_floors_meet_without_seams_and_the_bars_are_in_order(drive, tmp_path):
    site = Site(drive(new_site(tmp_path / "site"), size=(1280, 720)))
    with site.world.edit("Floor"):
        site.world.tiles[:, 1, :] = "floor"
    site.look(eye=(6.2, 1.4, 11), at=(5, 1, 6))
    (left, top), (right, bottom) = np.array([site.project((4, 1.05, 4)), site.project((6, 1.05, 9.6))], int)
    floor = site.screenshot()[top:bottom, min(left, right) - 100 : max(left, right)].astype(int)
    assert floor.size > 10_000 and np.ptp(floor, axis=(0, 1)).max() <= 2

    assert "".join(tool.key for tool in site.app.state(Toolbox).tools(site.app)[:10]) == "1234567890"
    site.keys("0")
    tabs = imgui.internal.find_window_by_name("Markers").dock_node.tab_bar
    assert tabs.width_all_tabs_ideal <= tabs.bar_rect.get_width()


def test_an_outline_is_broken_only_where_it_doubles_back():
    path = np.array([(0, 0), (9, 0), (9, 9), (9, 0), (9, 0), (0, 4)], float)
    assert hairpins(path).tolist() == [False, False, True, False, False, False]
