import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from tilewright.engine.osrs.formats.models.model import Model, merge_models

ORIGIN, EAST, NORTH, NORTH_EAST, ABOVE = [0, 0, 0], [128, 0, 0], [0, 0, 128], [128, 0, 128], [0, -128, 0]


def test_a_plain_model_has_the_defaults():
    model = Model.plain([ORIGIN, EAST, NORTH], [[0, 1, 2], [2, 1, 0]], 960)
    assert model.colours.tolist() == [960, 960]
    assert model.mappings.tolist() == [[0, 1, 2], [2, 1, 0]]
    assert model.textures.tolist() == model.face_labels.tolist() == [-1, -1]
    assert model.vertex_labels.tolist() == [-1, -1, -1]
    assert not np.any([model.alphas, model.render_types, model.priorities, model.depth_biases])
    assert not model.has_alpha


def test_a_lone_part_is_not_welded():
    part = Model.plain([ORIGIN, ORIGIN, EAST, NORTH], [[3, 2, 1]], 1)
    assert merge_models([part]) is part


def test_merging_nothing_gives_an_empty_model():
    for parts in ([], [Model.plain([ORIGIN], [], [])] * 2):
        merged = merge_models(parts)
        assert merged.vertices.shape == merged.faces.shape == merged.mappings.shape == (0, 3)


def test_welds_equal_points_and_keeps_the_label_of_the_first_used():
    first = Model.plain([ORIGIN, EAST, NORTH, ABOVE, ORIGIN], [[2, 4, 1], [0, 1, 2]], [1, 2])
    first.vertex_labels[:] = [10, 11, 12, 13, 14]
    second = Model.plain([NORTH_EAST, EAST, NORTH], [[1, 0, 2]], 3)
    second.vertex_labels[:] = [20, 21, 22]
    merged = merge_models([first, second])
    assert merged.vertices.tolist() == [NORTH, ORIGIN, EAST, NORTH_EAST]
    assert merged.vertex_labels.tolist() == [12, 14, 11, 20]
    assert merged.faces.tolist() == [[0, 1, 2], [1, 2, 0], [2, 3, 0]]


def test_keeps_each_face_as_its_part_had_it():
    first = Model.plain([ORIGIN, EAST, NORTH], [[0, 1, 2]], 1)
    second = Model.plain([ORIGIN, EAST, NORTH], [[0, 1, 2]], 2)
    values = {"textures": 3, "alphas": 4, "render_types": 1, "priorities": 6, "depth_biases": 7}
    for name, value in values.items():
        getattr(second, name)[:] = value
    second.has_alpha = True
    merged = merge_models([first, second])
    assert merged.colours.tolist() == [1, 2]
    assert merged.has_alpha
    for name, value in values.items():
        assert getattr(merged, name).tolist() == [getattr(first, name)[0], value]


def test_a_part_without_labels_gets_label_0():
    bare, labelled = Model.plain([ORIGIN, EAST, NORTH], [[0, 1, 2]], 1), Model.plain([ABOVE], [[0, 0, 0]], 1)
    labelled.vertex_labels[:], labelled.face_labels[:] = 5, 8
    merged = merge_models([bare, labelled])
    assert (merged.vertex_labels.tolist(), merged.face_labels.tolist()) == ([0, 0, 0, 5], [0, 8])
    merged = merge_models([bare, bare])
    assert (merged.vertex_labels.tolist(), merged.face_labels.tolist()) == ([0, 0, 0], [-1, -1])


@st.composite
def parts(draw):
    points = draw(st.lists(st.tuples(*[st.integers(-1, 1)] * 3), min_size=1, max_size=8))
    triple = st.tuples(*[st.integers(0, len(points) - 1)] * 3)
    rows = draw(st.lists(st.tuples(triple, triple), max_size=5))
    part = Model.plain(points, [face for face, _ in rows], 0)
    part.mappings = np.array([mapping for _, mapping in rows], np.int32).reshape(-1, 3)
    return part


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(parts(), min_size=2, max_size=4))
def test_numbers_points_by_first_use_without_moving_any(models):
    merged = merge_models(models)
    used = [
        tuple(point)
        for part in models
        for triples in (part.faces, part.mappings)
        for point in part.vertices[triples.ravel()].tolist()
    ]
    assert [tuple(point) for point in merged.vertices.tolist()] == list(dict.fromkeys(used))
    for name in ("faces", "mappings"):
        expected = np.concatenate([part.vertices[getattr(part, name)] for part in models])
        assert np.array_equal(merged.vertices[getattr(merged, name)], expected)
        assert getattr(merged, name).dtype == np.int32
