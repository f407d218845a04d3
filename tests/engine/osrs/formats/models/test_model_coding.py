import gzip
import random
import struct
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from support.real_data import digest, facts, real
from tilewright.engine.errors import TilewrightError
from tilewright.engine.osrs.cache import Cache
from tilewright.engine.osrs.formats.models.decoder import decode_models
from tilewright.engine.osrs.formats.models.encoder import encode_model
from tilewright.engine.osrs.formats.models.model import NO_WEIGHTS, Model, merge_models

MODEL_INDEX = 7
MARKER_B = b"\xff\xff"


def decode(file):
    (model,) = decode_models([file])
    return model


def assert_same(actual, expected):
    assert isinstance(actual, Model), actual
    for field in fields(Model):
        got, wanted = np.asarray(getattr(actual, field.name)), np.asarray(getattr(expected, field.name))
        assert got.dtype == wanted.dtype and np.array_equal(got, wanted), field.name


# Files laid out by hand from the format's description: four vertices, and four faces with the codes 1, 2, 3 and 4.

VERTICES = [[1, 0, 0], [1, -65, 0], [1, -65, 64], [-1, -62, 64]]
FACES = [[0, 1, 2], [0, 2, 3], [3, 2, 1], [2, 3, 0]]
LABELS_AND_WEIGHTS = "05060708" + "00" + "0109ff" + "0201800280" + "00"


def file_c(**changes):
    sections = {
        "masks": "01020403",
        "codes": "01020304",
        "priorities": "00010a0b",
        "face_labels": "010203ff",
        "info": "00010206",
        "vertex_labels": LABELS_AND_WEIGHTS,
        "alphas": "000080fe",
        "index_steps": "404141413e3f",
        "colours": "03c0ffff00280007",
        "mappings": "000100020003" + "000300000001",
        "steps": "413e" + "bfbf43" + "c040",
        "biases": "",
    } | changes
    footer = struct.pack(">2H7B5H", 4, 4, 2, 1, 255, 1, 1, 1, 1, 2, 3, 2, 6, 14)
    return bytes.fromhex("".join(sections.values())) + footer + b"\xff\xfe"


def file_d(render_type_flag=1, **changes):
    sections = {
        "mapping_types": "020001",
        "masks": "01020403",
        "render_types": "00010203",
        "codes": "01020304",
        "vertex_labels": LABELS_AND_WEIGHTS,
        "index_steps": "404141413e3f",
        "textures": "0001000000290008",
        "selectors": "000201",
        "colours": "000100020003ffff",
        "steps": "413e" + "bfbf43" + "c040",
        "mappings": "000300000001",
        "cube_and_cylinder": "01" * (17 + 2 + 17),
        "unused": "00",
        "biases": "",
    } | changes
    selector_size = len(sections["selectors"]) // 2
    footer = struct.pack(">2H8B6H", 4, 4, 3, render_type_flag, 5, 0, 0, 1, 1, 1, 2, 3, 2, 6, selector_size, 14)
    return bytes.fromhex("".join(sections.values())) + footer + b"\xff\xfd"


def model_with(vertices=VERTICES, faces=FACES, colours=0, **values):
    model = Model.plain(vertices, faces, colours)
    for name, value in values.items():
        getattr(model, name)[:] = value
    return replace(model, has_alpha="alphas" in values)


def weighted(model):
    return replace(model, bone_weights=np.array([(1, 9, 255), (2, 1, 128), (2, 2, 128)], np.int32))


def test_decodes_encoding_c():
    expected = model_with(
        colours=[960, 65535, 127, 127],
        textures=[-1, -1, 40, 7],
        alphas=[0, 0, 128, 254],
        render_types=[0, 1, 0, 0],
        priorities=[0, 1, 10, 11],
        mappings=[FACES[0], FACES[1], [1, 2, 3], [3, 0, 1]],
        vertex_labels=[5, 6, 7, 8],
        face_labels=[1, 2, 3, 255],
    )
    assert_same(decode(file_c()), weighted(expected))


def test_decodes_encoding_d_whose_selectors_count_unsupported_mappings():
    expected = model_with(
        colours=[1, 2, 3, 65535],
        textures=[0, -1, 40, 7],
        render_types=[0, 1, 2, 3],
        priorities=5,
        mappings=[FACES[0], FACES[1], [3, 0, 1], FACES[3]],
        vertex_labels=[5, 6, 7, 8],
    )
    assert_same(decode(file_d()), weighted(expected))


@pytest.mark.parametrize("weights", ["00 0109ff 0201800280 01", "00" * 10])
def test_damaged_bone_weights_cost_only_themselves(weights):
    assert_same(weighted(decode(file_c(vertex_labels="05060708" + weights))), decode(file_c()))
    assert not len(decode(file_c(vertex_labels="05060708" + weights)).bone_weights)


def test_a_welded_vertex_keeps_the_bone_weights_of_its_first_use():
    plain = Model.plain([VERTICES[1], [9, 9, 9], [8, 8, 8]], [[0, 1, 2]], 0)
    merged = merge_models([plain, decode(file_c())])
    assert merged.vertices[4].tolist() == VERTICES[2]
    assert merged.bone_weights.tolist() == [[4, 1, 128], [4, 2, 128]]


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        (file_c(biases="00"), [0, 0, 0, 0]),
        (file_c(biases="01090807ff"), [9, 8, 7, 255]),
        (file_d(biases="00"), [0, 0, 0, 0]),
        (file_d(biases="01090807ff"), [9, 8, 7, 255]),
        (file_d(unused="01" * 11), [0, 0, 0, 0]),
        (file_d(unused="01" * 11, biases="01090807ff"), [9, 8, 7, 255]),
    ],
    ids=["C off", "C on", "D off", "D on", "D unused block", "D unused block and on"],
)
def test_reads_depth_biases_where_the_block_is_present(file, expected):
    assert decode(file).depth_biases.tolist() == expected


@pytest.mark.parametrize(
    "file",
    [file_c(info="0001020a"), file_c(mappings="000100020003000400000001"), file_d(selectors="000204")],
    ids=["number in C", "vertex in C", "number in D"],
)
def test_a_mapping_that_points_at_nothing_gives_the_faces_own_corners(file):
    model, _ = decode_models([file, file_c()])
    assert model.mappings[3].tolist() == FACES[3]


def test_a_first_face_continues_from_zeros_and_not_from_the_previous_model():
    _, model = decode_models([file_c(), file_c(codes="04030204", index_steps="414141" + "3e4040")])
    assert model.faces.tolist() == [[0, 0, 1], [1, 0, 2], [1, 2, 3], [2, 1, 1]]


def test_decodes_empty_batches_and_models():
    assert decode_models([]) == []
    assert_same(decode(bytes(18)), Model.plain([], [], []))


DAMAGED = {
    "footer alone": b"",
    "past the footer": file_c()[1:],
    "vertex steps end early": file_c(steps="41ff" + "bfbf43" + "c040"),
    "face indexes end early": file_c(index_steps="404141413eff"),
    "vertex that does not exist": file_c(index_steps="404141423e3f"),
    "names a vertex": file_c(index_steps="404141413e3e"),
    "unknown code": file_c(codes="01020004"),
    "texture id": file_c(colours="03c0ffff80000007"),
    "selectors end early": file_d(selectors="0002"),
    "runs to byte": file_d(biases="0109"),
    "later RuneScape": file_d(render_type_flag=9),
}


@pytest.mark.parametrize("cause", DAMAGED)
def test_damage_is_named_and_stays_in_its_place(cause):
    before, error, after = decode_models([file_c(), DAMAGED[cause], file_d()])
    assert isinstance(error, TilewrightError)
    assert cause in str(error)
    assert str(decode(DAMAGED[cause])) == str(error)
    assert_same(before, decode(file_c()))
    assert_same(after, decode(file_d()))


def mutate(file, rng):
    data = bytearray(file)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(data))
        data[place : place + rng.choice([0, 1, 1, 1, 1, 4])] = [rng.choice([0, 1, 255, rng.randrange(256)])]
    return bytes(data)


def test_mutated_files_leave_their_neighbours_exact():
    rng = random.Random(7)
    intact = [file_c(), file_d(), encode_model(decode(file_c())), encode_model(decode(file_d()))]
    expected = [decode(file) for file in intact]
    outcomes = set()
    for _ in range(250):
        results = decode_models([file for good in intact for file in (mutate(rng.choice(intact), rng), good)])
        for neighbour, wanted in zip(results[1::2], expected, strict=True):
            assert_same(neighbour, wanted)
        for result in results[::2]:
            outcomes.add(type(result))
            if isinstance(result, Model):
                assert np.isin([result.faces, result.mappings], np.arange(len(result.vertices))).all()
    assert outcomes == {Model, TilewrightError}


# Encoding


@st.composite
def models(draw):
    vertex_count, face_count = draw(st.integers(1, 6)), draw(st.integers(1, 10))

    def integers(shape, low, high):
        return draw(arrays(np.int32, shape, elements=st.integers(low, high)))

    model = Model.plain(
        integers((vertex_count, 3), -8192, 8191),
        integers((face_count, 3), 0, vertex_count - 1),
        integers(face_count, 0, 65535),
    )
    highest_render_type = draw(st.sampled_from([1, 3]))
    ranges = {"alphas": 255, "priorities": 11, "vertex_labels": 255, "face_labels": 255, "textures": 32767}
    for name, high in (ranges | {"render_types": highest_render_type}).items():
        if draw(st.booleans()):
            getattr(model, name)[:] = integers(len(getattr(model, name)), 0, high)
    model.textures[integers(face_count, 0, 1) == 1] = -1
    textured = model.textures >= 0
    mapped = textured & (integers(face_count, 0, 1) == 0)
    model.mappings[mapped] = integers((face_count, 3), 0, vertex_count - 1)[mapped]
    if draw(st.booleans()):
        model.colours[textured] = 127
    model.has_alpha = bool(model.alphas.any()) or draw(st.booleans())
    return model


@settings(derandomize=True, deadline=None, max_examples=80)
@given(st.lists(models(), min_size=1, max_size=3))
def test_models_survive_a_round_trip(originals):
    for decoded, original in zip(decode_models([encode_model(model) for model in originals]), originals, strict=True):
        assert_same(decoded, original)


def test_writes_a_plain_model_in_encoding_a():
    body = "01020403" + "01020304" + "404141413e3f" + "03c0" * 4 + "413e" + "bfbf43" + "c040"
    footer = "0004" + "0004" + "00" * 6 + "0002" + "0003" + "0002" + "0006"
    assert encode_model(model_with(colours=960)).hex() == body + footer
    assert encode_model(Model.plain([], [], [])) == bytes(18)


def test_writes_other_render_types_in_encoding_b():
    body = "01020403" + "02020202" + "01020304" + "404141413e3f" + "03c0" * 4 + "413e" + "bfbf43" + "c040" + "00"
    footer = "0004" + "0004" + "00010000000000" + "0002" + "0003" + "0002" + "0006" + "0000" + "ffff"
    assert encode_model(model_with(colours=960, render_types=2)).hex() == body + footer


def with_mappings(count):
    mappings = [[number, 0, 0] for number in range(count)]
    return model_with(np.zeros((count, 3)), [[0, 1, 2]] * count, 127, textures=1, mappings=mappings)


def with_index_bytes(size):
    """Repeating (0, 1, 2) takes three bytes a face, and each (1, 0, 2) or (0, 1, 2) that swaps the last takes one."""
    repeats = 21000
    swaps = [[1 - number % 2, number % 2, 2] for number in range(size - 3 * repeats)]
    return model_with(faces=[[0, 1, 2]] * repeats + swaps)


@pytest.mark.parametrize(
    ("build", "size", "is_b"),
    [
        (with_mappings, 64, False),
        (with_mappings, 65, True),
        (with_mappings, 255, True),
        (with_index_bytes, 65532, False),
        (with_index_bytes, 65533, True),
        (with_index_bytes, 65535, True),
    ],
)
def test_uses_b_only_past_the_limits_of_a(build, size, is_b):
    model = build(size)
    file = encode_model(model)
    assert file.endswith(MARKER_B) == is_b
    assert_same(decode(file), model)


UNSTORABLE = {
    "65536 vertices.*65535": lambda: model_with(np.zeros((65536, 3))),
    "65536 faces.*65535": lambda: model_with(faces=np.zeros((65536, 3))),
    "65536 bytes of index steps": lambda: with_index_bytes(65536),
    "79998 bytes of x steps": lambda: model_with([[0, 0, 0], [100, 0, 0]] * 20000),
    "256 distinct texture mappings.*255": lambda: with_mappings(256),
    "step in y of 16384.*16383": lambda: model_with([[0, 16384, 0]], []),
    "step in index of 20000": lambda: model_with(np.zeros((20001, 3)), [[0, 0, 20000]]),
    "face corner of 4.*0..3": lambda: model_with(faces=[[0, 1, 4]]),
    "mapping vertex of -1": lambda: model_with(textures=0, mappings=-1),
    "texture id of -2": lambda: model_with(textures=-2),
    "priority of 12.*0..11": lambda: model_with(priorities=12),
    "render type of 4": lambda: model_with(render_types=4),
    "face label of 256": lambda: model_with(face_labels=256),
    "vertex label of -1": lambda: model_with(vertex_labels=[0, 0, 0, -1]),
    "4 faces with a depth bias": lambda: model_with(depth_biases=1),
}


@pytest.mark.parametrize("message", UNSTORABLE)
def test_refuses_what_cannot_be_stored(message):
    model = UNSTORABLE[message]()
    with pytest.raises(TilewrightError, match=message):
        encode_model(model)


# Real models


def assert_matches_facts(model, expected):
    faces = np.column_stack([model.faces, model.colours, model.textures, model.alphas]).tolist()
    assert (len(model.vertices), len(faces)) == (expected["vertices"], expected["faces"])
    assert digest(model.vertices.tolist()) == expected["vertices_digest"]
    assert digest(faces) == expected["faces_digest"]


def sample_file(name):
    data = real(f"samples/models/{name}").read_bytes()
    return gzip.decompress(data) if name.endswith(".gz") else data


@pytest.mark.parametrize("name", ["rev1", "mixed211"])
def test_real_models_match_an_independent_reader_and_survive_a_round_trip(name):
    cache, expected = Cache(real(name)), facts(name)["models"]
    decoded = decode_models([cache.read(MODEL_INDEX, int(model_id)) for model_id in expected])
    for model, model_facts in zip(decoded, expected.values(), strict=True):
        assert_matches_facts(model, model_facts)
        assert_same(decode(encode_model(model)), replace(model, bone_weights=NO_WEIGHTS))


def test_sample_models_match_an_independent_reader_and_survive_a_round_trip():
    for name, expected in facts("samples")["models"].items():
        model = decode(sample_file(name))
        assert_matches_facts(model, expected)
        assert_same(decode(encode_model(model)), replace(model, bone_weights=NO_WEIGHTS))


def test_refuses_a_real_model_from_later_runescape():
    error = decode(sample_file("47735.gz"))
    assert isinstance(error, TilewrightError)
    assert "later RuneScape" in str(error)


@pytest.mark.parametrize("name", ["rev1", "mixed211"])
def test_every_real_model_decodes(name):
    cache = Cache(real(name))
    ids = list(cache.group_ids(MODEL_INDEX))
    totals = {"models": 0, "vertices": 0, "faces": 0}
    for start in range(0, len(ids), 400):
        for model in decode_models([cache.read(MODEL_INDEX, model_id) for model_id in ids[start : start + 400]]):
            assert isinstance(model, Model), model
            totals["models"] += 1
            totals["vertices"] += len(model.vertices)
            totals["faces"] += len(model.faces)
    assert totals == {key: facts(name)["totals"][key] for key in totals}
