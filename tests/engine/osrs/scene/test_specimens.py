"""What the model viewer lists, and how it builds an NPC."""

import numpy as np
import pytest

from support.tiny_cache import RED, TinyCache, box_model
from support.tiny_world import opened  # noqa: F401
from tilewright.engine import TilewrightError
from tilewright.engine.osrs.catalogue import CatalogueJob, list_all_objects, list_models, list_npcs, list_sequences
from tilewright.engine.osrs.formats.sequences import Sequence, encode_sequence
from tilewright.engine.osrs.scene.colours import palette
from tilewright.engine.osrs.scene.specimens import npc_figure, stage
from tilewright.engine.world.batch import Known


@pytest.fixture
def world(opened):  # noqa: F811
    tiny = TinyCache()
    tiny.region()
    model = box_model()
    model.render_types[:] = 1
    tiny.model(model)
    tiny.sequence([(0, 0, 0), (100, 0, 0)], [3, 4])
    tiny.sequence([(0, 0, 0)], [1])
    tiny.sequences.append(encode_sequence(Sequence(((0, 1),), (9,))))
    tiny.box_object()
    tiny.object(states=(-1, tiny.box_object(name="Crop"), -1), varp=3)
    # Imp: idle 0, half as wide, twice as high, ambient 10, contrast 10. The second has it as its only state.
    npcs = ["01 01 0000 02 496d7000 0d 0000 61 0040 62 0100 64 0a 65 02 00", "6a ffff 0001 00 0000 00", "00"]
    tiny.other_groups = {(2, 9): list(map(bytes.fromhex, npcs)), (24, 6): [b"brick_wall"], (24, 7): [None, b"wave"]}
    return opened(tiny)


def listed(world, *listing):
    catalogue = CatalogueJob(world.path, *listing)({})
    return {int(id_): catalogue.names[n] for id_, n in zip(catalogue.ids, catalogue.name_numbers, strict=True)}


def test_lists_take_names_from_states_symbols_and_users(world):
    assert listed(world) == {0: "brick_wall", 1: "Crop"}
    assert listed(world, list_all_objects) == {0: "brick_wall", 1: "Crop", 2: "Crop"}
    assert listed(world, list_npcs) == {0: "Imp", 1: "Imp"}
    assert listed(world, list_models) == {0: "Imp", 1: "", 2: "Crop"}
    assert listed(world, list_sequences) == {0: "Imp, idle", 1: "wave", 2: ""}


def test_sequences_fit_what_shares_their_base(world):
    catalogue = CatalogueJob(world.path, list_sequences)({})
    assert catalogue.fitting([2], []).tolist() == catalogue.fitting([], [0]).tolist() == [True, False, True]
    assert catalogue.fitting([], [1]) is None and catalogue.fitting([99], []) is None


@pytest.mark.parametrize(("sequence", "east_sides"), [(0, [24, 74]), (-1, [24]), (99, [24])])
def test_an_npc_is_lit_then_posed_then_scaled(world, sequence, east_sides):
    specimen = stage(world, npc_figure(world.definitions.npcs[0]), sequence, 10, 0)
    assert specimen.triangles == 12 and (specimen.durations is None) == (sequence != 0)
    packs = world.scenery.preview(specimen.row, Known(), grounded=False).packs
    assert packs["points"].data.reshape(-1, 8, 4).max(1)[:, :2].tolist() == [[east, 256] for east in east_sides]
    softness = 65 * 860 >> 8
    lights = [74 + int(facing * 256 / (softness + softness // 2)) for facing in (50, 30, -30, -50)]
    expected = palette()[[RED - 64 + (64 * light >> 7) for light in lights]]
    assert np.unique(packs["colours"].data, axis=0).tolist() == sorted(expected.tolist())


def test_a_specimen_cannot_be_placed(world):
    specimen = stage(world, npc_figure(world.definitions.npcs[0]), -1, 10, 0)
    with pytest.raises(TilewrightError), world.edit("Place"):
        world.place(int(specimen.row["id"][0]), 3210, 3210)
