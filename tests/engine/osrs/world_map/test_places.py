import pytest

from support.real_data import real
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.world_map.places import SIGHTS, TOWNS, Place, known_places, matching, parse_place

ALL = range(1 << 16)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, (3232, 3232, 0)) for text in ("12850", " M50_50 ", "l50_50", "50_50")),
        *((text, (3222, 3218, 0)) for text in ("3222,3218", " (3222, 3218) ", "3222 3218", "[3222; 3218,]")),
        ("3222, 3218, 2", (3222, 3218, 2)),
    ],
)
def test_regions_and_tiles_as_people_write_them(text, expected):
    place = parse_place(text)
    assert (place.x, place.y, place.plane) == expected


@pytest.mark.parametrize("text", ["", "Varrock", "1,2,3,4", "-5", "3222.5", "²", "9" * 5000])
def test_other_text_is_left_for_names(text):
    assert parse_place(text) is None


@pytest.mark.parametrize("text", ["65536", "256_1", "1,16384", "1,1,4"])
def test_numbers_outside_the_world_are_refused(text):
    with pytest.raises(TilewrightError, match="0 to"):
        parse_place(text)


@pytest.mark.parametrize(
    ("text", "names"),
    [("SEERS vill", ["Seers' Village"]), ("ardougne w", ["West Ardougne"]), ("wizards\u2019", ["Wizards' Tower"])],
)
def test_names_match_by_their_words(text, names):
    assert [place.name for place in matching(known_places(ALL), text)] == names


def test_names_that_begin_with_the_text_come_first():
    places = [Place("Old port", 0, 0), Place("Port", 0, 0)]
    assert matching(places, "port") == places[::-1]


def test_a_world_of_its_own_has_none_of_the_games_names():
    assert known_places([12850, 12851, 12853]) == []


def test_every_place_lies_in_the_real_world(opened):
    late, early = ({place.name for place in known_places(opened(real(name)).regions)} for name in ("mixed211", "rev1"))
    assert late == {*TOWNS, *SIGHTS, "Grand Exchange"}
    assert "Varrock" in early and not early & {"Prifddinas", "Grand Exchange", "Hosidius"}
