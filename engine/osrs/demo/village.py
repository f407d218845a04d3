"""The plan of the village."""

from tilewright.engine.osrs.demo.landscape import shape_land
from tilewright.engine.osrs.demo.library import Library
from tilewright.engine.osrs.demo.nature import add_nature
from tilewright.engine.osrs.demo.site import Site
from tilewright.engine.osrs.demo.wilds import grow_wilds


def build_village() -> Site:
    library = Library()
    add_nature(library)
    site = Site(library)
    grow_wilds(site, shape_land(site))
    return site
