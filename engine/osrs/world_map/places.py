"""Where the user wants to go: a well-known place, a region or a tile."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.grid import PLANES, REGION_TILES, REGIONS_A_SIDE, WORLD_TILES, region_at

TOWNS = {
    "Al Kharid": (3293, 3183),
    "Barbarian Village": (3082, 3420),
    "Brimhaven": (2770, 3178),
    "Burgh de Rott": (3495, 3218),
    "Burthorpe": (2899, 3545),
    "Camelot": (2757, 3478),
    "Canifis": (3494, 3488),
    "Catherby": (2808, 3440),
    "Draynor Village": (3082, 3250),
    "East Ardougne": (2662, 3305),
    "Edgeville": (3087, 3496),
    "Falador": (2965, 3380),
    "Jatizso": (2405, 3805),
    "Keldagrim": (2860, 10200),
    "Kourend Castle": (1636, 3673),
    "Lletya": (2340, 3171),
    "Lumbridge": (3222, 3218),
    "Lunar Isle": (2100, 3914),
    "Miscellania": (2530, 3860),
    "Mort'ton": (3488, 3288),
    "Nardah": (3428, 2915),
    "Neitiznot": (2330, 3804),
    "Pollnivneach": (3359, 2975),
    "Port Khazard": (2660, 3158),
    "Port Phasmatys": (3675, 3482),
    "Port Sarim": (3025, 3222),
    "Prifddinas": (3264, 6065),
    "Rellekka": (2658, 3675),
    "Rimmington": (2957, 3215),
    "Seers' Village": (2715, 3483),
    "Shilo Village": (2852, 2960),
    "Sophanem": (3300, 2785),
    "Tai Bwo Wannai": (2795, 3068),
    "Taverley": (2895, 3450),
    "Tree Gnome Stronghold": (2461, 3444),
    "Varrock": (3212, 3424),
    "West Ardougne": (2530, 3305),
    "Yanille": (2575, 3090),
    "Zanaris": (2412, 4440),
}
SIGHTS = {
    "Ape Atoll": (2755, 2785),
    "Arceuus": (1690, 3745),
    "Barrows": (3565, 3289),
    "Castle Wars": (2442, 3090),
    "Champions' Guild": (3191, 3360),
    "Crandor": (2835, 3270),
    "Digsite": (3360, 3415),
    "Draynor Manor": (3109, 3360),
    "Duel Arena": (3366, 3266),
    "Dwarven Mine": (3020, 9820),
    "Entrana": (2840, 3350),
    "Fishing Guild": (2605, 3405),
    "Fossil Island": (3725, 3810),
    "Goblin Village": (2956, 3503),
    "Hosidius": (1762, 3598),
    "Legends' Guild": (2729, 3370),
    "Lovakengj": (1505, 3800),
    "Mage Arena": (3105, 3934),
    "Mos Le'Harmless": (3680, 2975),
    "Mount Quidamortem": (1245, 3560),
    "Musa Point": (2915, 3160),
    "Pest Control": (2657, 2650),
    "Port Piscarilius": (1803, 3750),
    "Shantay Pass": (3304, 3122),
    "Shayzien": (1515, 3590),
    "Slayer Tower": (3428, 3545),
    "Taverley Dungeon": (2884, 9798),
    "Tree Gnome Village": (2530, 3168),
    "Trollheim": (2890, 3678),
    "Tutorial Island": (3094, 3107),
    "TzHaar City": (2450, 5160),
    "Varrock Sewers": (3237, 9866),
    "Warriors' Guild": (2860, 3545),
    "Wizards' Tower": (3109, 3162),
}
BEST_KNOWN = ("East Ardougne", "Falador", "Lumbridge", "Varrock")
BUILT_LATER = {"Grand Exchange": (3165, 3487)}  # in a region that early caches have too
FEWEST_TOWNS = 10  # a cache with fewer is a world of its own, where the game's names would mislead
SQUARE = re.compile(r"[ml]?(\d{1,3})_(\d{1,3})")


@dataclass(frozen=True)
class Place:
    name: str
    x: int
    y: int
    plane: int = 0

    @classmethod
    def of_region(cls, region: int) -> "Place":
        x, y = (at * REGION_TILES + REGION_TILES // 2 for at in divmod(region, REGIONS_A_SIDE))
        return cls(f"Region {region}", x, y)

    @property
    def region(self) -> int:
        return region_at(self.x, self.y)


def known_places(regions: Iterable[int]) -> list[Place]:
    """The game's places that lie in these regions: the best known, the other towns, and then the rest."""
    present = set(regions)
    known = TOWNS | SIGHTS | (BUILT_LATER if region_at(*TOWNS["Kourend Castle"]) in present else {})
    places = [Place(name, *at) for name, at in known.items() if region_at(*at) in present]
    places.sort(key=lambda place: place.name not in BEST_KNOWN)
    return places if sum(place.name in TOWNS for place in places) >= FEWEST_TOWNS else []


def matching(places: Iterable[Place], text: str) -> list[Place]:
    """Those with every word typed, whatever the case and the apostrophes. Names that begin so come first."""
    words = _plain(text).split()
    found = [place for place in places if all(word in _plain(place.name) for word in words)]
    return sorted(found, key=lambda place: not _plain(place.name).startswith(" ".join(words)))


def parse_place(text: str) -> Place | None:
    """A region's id or the name of its files, X,Y or X,Y,plane. None if it is none of these."""
    text = text.strip().strip("()[] ").lower()
    if square := SQUARE.fullmatch(text):
        x, y = map(int, square.groups())
        if max(x, y) >= REGIONS_A_SIDE:
            raise TilewrightError(f"Each half of a region's name is in 0 to {REGIONS_A_SIDE - 1}.")
        return Place.of_region(x * REGIONS_A_SIDE + y)
    words = re.split(r"[\s,;]+", text.strip(",;"))
    if len(words) > 3 or not all(word.isdecimal() and len(word) < 10 for word in words):
        return None
    x, *rest = map(int, words)
    if not rest:
        if x >= REGIONS_A_SIDE**2:
            raise TilewrightError(f"A region id is in 0 to {REGIONS_A_SIDE**2 - 1}.")
        return Place.of_region(x)
    y, plane = (*rest, 0)[:2]
    if max(x, y) >= WORLD_TILES or plane >= PLANES:
        raise TilewrightError(f"X and Y are each in 0 to {WORLD_TILES - 1}, and the plane in 0 to {PLANES - 1}.")
    return Place(f"Tile {x}, {y}", x, y, plane)


def _plain(text: str) -> str:
    return re.sub("['\u2019]", "", text.casefold())
