"""Culling may keep too much, but never drops what could be seen."""

import math

import numpy as np
import pytest

from tilewright.engine.camera import Camera
from tilewright.engine.gpu.culling import CLUSTER_CORNERS, EYE_STEP, GROUND, WORKING_DISTANCE, SectionTable
from tilewright.engine.world.batch import COARSEST_AREA, GRADES, OPAQUE, Plain

SIZE = (160, 90)
ONE_OF_EACH_GRADE = np.ones((2, GRADES), int)


def add(table, boxes, first_triangle=0):
    ones, triangles = np.ones(len(boxes), int), first_triangle + np.arange(len(boxes))
    return table.add(np.array(boxes), 0 * ones, np.array([ONE_OF_EACH_GRADE] * len(boxes)), triangles, ones)


def table_of(boxes, most_lost=1):
    """The nth box has triangle n as its ground."""
    table = SectionTable(most_lost)
    return table, add(table, boxes)


def kept(table, camera, draw_distance=math.inf):
    return (table.visible(camera, SIZE, draw_distance, 0).firsts[GROUND] // 3).tolist()


def north_of_the_eye(distance):
    return (-1, -1, -distance - 2), (1, 1, -distance)


@pytest.mark.parametrize("seed", range(20))
def test_a_box_with_a_point_in_the_picture_is_kept_and_not_cut_by_the_near_plane(seed):
    luck = np.random.default_rng(seed)
    eye = np.array([16000, 20, -16000]) + luck.uniform(-1, 1, 3)
    lows = eye + luck.uniform(-120, 100, (300, 3))
    sizes = luck.uniform(0.1, 16, (300, 3))
    table, _ = table_of(np.stack([lows, lows + sizes], 1))
    extent = tuple(luck.uniform(20, 60, 2)) if seed % 4 == 0 else None
    camera = Camera(tuple(eye), luck.uniform(0, 6.3), luck.uniform(-1.5, 1.5), luck.uniform(30, 100), extent)

    seen = (lows + sizes * luck.uniform(-0.3, 1.3, (60, 300, 3)).clip(0, 1) - eye) @ camera.axes().T
    half = (
        np.array(extent) if extent else seen[..., 2:] * math.tan(math.radians(camera.fov / 2)) * np.array([16 / 9, 1])
    )
    inside = (np.abs(seen[..., :2]) <= half).all(2)
    assert inside.any()
    assert set(np.flatnonzero(inside.any(0))) <= set(kept(table, camera))
    assert len(kept(table, camera)) < 150
    assert extent or table.visible(camera, SIZE, math.inf, 0).near <= seen[..., 2][inside].min()


@pytest.mark.parametrize("fov", [50, 100, 140, 170])
def test_the_near_plane_spares_what_lies_in_a_corner_of_a_wide_view(fov):
    spread = math.tan(math.radians(fov / 2))
    corner = np.array([16 / 9 * spread, spread, -1]) * 5
    table, _ = table_of([(corner - 0.01, corner + 0.01)])
    assert table.visible(Camera(fov=fov), SIZE, math.inf, 0).near < 5


def test_sections_come_nearest_first_up_to_the_draw_distance():
    table, _ = table_of([north_of_the_eye(distance) for distance in (30, 10, -20, 50, 20)])
    assert kept(table, Camera()) == [1, 4, 0, 3]
    assert kept(table, Camera(), draw_distance=35) == [1, 4, 0]


def test_a_removed_section_is_gone_and_its_slot_is_used_again():
    table, slots = table_of([north_of_the_eye(distance) for distance in (10, 20)])
    table.remove(slots[:1])
    assert kept(table, Camera()) == [1]
    assert add(table, [north_of_the_eye(30)], 2) == slots[:1]
    assert kept(table, Camera()) == [1, 2]


@pytest.mark.parametrize("distance", [1, 3, 11, 47, 300, 5000])
def test_a_grade_is_left_out_only_when_it_would_cover_fewer_than_the_lost_pixels(distance):
    table, _ = table_of([north_of_the_eye(0), north_of_the_eye(distance + EYE_STEP / 2)])
    focal_length = 45  # half the height, at 90 degrees
    pixels = [COARSEST_AREA / 2**grade * (focal_length / distance) ** 2 for grade in range(1, GRADES)]
    drawn = table.visible(Camera(fov=90), SIZE, math.inf, 4)
    assert drawn.counts[OPAQUE, 1] == CLUSTER_CORNERS * (
        1 + sum(area > 4 * min(distance / WORKING_DISTANCE, 1) ** 2 for area in pixels)
    )
    assert drawn.counts[GROUND, 1] == 3


def test_a_list_is_kept_until_the_eye_takes_a_step_or_a_section_changes():
    table, slots = table_of([north_of_the_eye(distance) for distance in (10, 20)])

    def seen_from(x, yaw=0):
        return table.visible(Camera((x, 0, 0), yaw), SIZE, math.inf, 0)

    first = seen_from(0)
    assert seen_from(0.4 * EYE_STEP) is first
    assert seen_from(0.6 * EYE_STEP) is not first
    assert seen_from(0, math.pi).counts.size == 0
    assert seen_from(0).counts.shape[1] == 2
    table.remove(slots[:1])
    assert seen_from(0).counts.shape[1] == 1


def test_a_kept_list_has_what_comes_into_view_within_the_step():
    reach = 0.49 * EYE_STEP
    edge = np.array([16 / 9 * 5 + reach, 0, -5])  # just in the picture, at 90 degrees, from that far to the east
    table, _ = table_of([(edge - 0.01, edge)])
    assert kept(table, Camera((reach, 0, 0), fov=90)) == [0]


@pytest.mark.parametrize("distance", [3, 47, 5000])
def test_the_plain_clusters_that_are_kept_join_on_to_the_others(distance):
    table, slots = table_of([north_of_the_eye(distance)])
    is_plain = np.arange(GRADES) % 2
    table.mark_plain(slots, Plain(is_plain[None], np.array([1])))
    layout = [*range(GRADES - 1, 0, -2), *range(0, GRADES, 2)]  # the grade of each cluster
    drawn = table.visible(Camera(fov=90), SIZE, math.inf, 4)
    first, count, plain = (each[OPAQUE, 0] // CLUSTER_CORNERS for each in (drawn.firsts, drawn.counts, drawn.plain))
    assert sorted(layout[first : first + count]) == list(range(count))
    assert [grade % 2 for grade in layout[first : first + count]] == [1] * plain + [0] * (count - plain)


def test_a_quarter_of_the_loss_keeps_two_more_grades():
    def grades(most_lost):
        table, _ = table_of([north_of_the_eye(0), north_of_the_eye(100)], most_lost)
        return table.visible(Camera(fov=90), SIZE, math.inf, 4).counts[OPAQUE, 1] // CLUSTER_CORNERS

    assert grades(1 / 4) == grades(1) + 2
