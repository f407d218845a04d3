import math

import numpy as np
import pytest

from tilewright.engine.camera import FAR, Camera

SIZE = (300, 200)


def tilted():
    return Camera((3200.0, 20.0, -3200.0), yaw=0.7, pitch=0.5, fov=60)


@pytest.mark.parametrize(
    ("degrees", "right", "forward"),
    [(0, (1, 0, 0), (0, 0, -1)), (90, (0, 0, 1), (1, 0, 0)), (180, (-1, 0, 0), (0, 0, 1))],
)
def test_yaw_is_clockwise_from_north(degrees, right, forward):
    assert Camera(yaw=math.radians(degrees)).axes() == pytest.approx(np.array([right, (0, 1, 0), forward]))


def test_the_angle_of_view_is_vertical_and_pixels_are_square():
    pixels, depths = Camera(fov=90).project(np.array([(0, 10, -10), (5, 0, -10), (0, 0, 4)]), SIZE)
    assert pixels[:2] == pytest.approx(np.array([(150, 0), (200, 100)]))
    assert depths.tolist() == [10, 10, -4]


@pytest.mark.parametrize("offset", [(5, -3, 9), (-40, 12, -1), (0, -7, 0)])
def test_what_it_looks_at_is_in_the_middle(offset):
    camera = tilted()
    camera.look_at(target := tuple(np.add(camera.eye, offset)))
    pixels, depths = camera.project(np.array([target]), SIZE)
    assert (*pixels[0], depths[0]) == pytest.approx((150, 100, math.hypot(*offset)))


@pytest.mark.parametrize("pixel", [(0, 0), (37.5, 181), (300, 200)])
def test_rays_projection_and_the_matrix_agree(pixel):
    camera = tilted()
    from_eye = camera.ray(pixel, SIZE) * 25
    assert camera.project(np.array([from_eye + camera.eye]), SIZE)[0][0] == pytest.approx(pixel, abs=1e-6)
    x, y, _, w = np.append(camera.axes() @ from_eye, 1) @ camera.projection(1.5, 1)
    assert ((x / w + 1) * 150, (1 - y / w) * 100) == pytest.approx(pixel, abs=1e-6)


def test_depth_runs_from_the_near_plane_to_the_far_one():
    clip = np.array([(0, 0, 2, 1), (0, 0, FAR, 1)]) @ Camera().projection(1, 2)
    assert clip[:, 2] / clip[:, 3] == pytest.approx([-1, 1])
    flat = np.array([(4, 2, 0, 1), (-4, -2, 50, 1)]) @ Camera(extent=(4, 2), depth=50).projection(1, 2)
    assert flat == pytest.approx(np.array([(1, 1, -1, 1), (-1, -1, 1, 1)]))


def test_an_orbit_keeps_its_pivot_in_place_and_never_tips_over():
    camera = tilted()
    pivot = camera.eye + camera.ray((60, 150), SIZE) * 30
    camera.orbit(pivot, 2, 5)
    assert camera.project(pivot[None], SIZE)[0][0] == pytest.approx((60, 150))
    assert math.dist(camera.eye, pivot) == pytest.approx(30)
    assert camera.yaw == pytest.approx(2.7)
    assert camera.pitch < math.pi / 2


def test_framing_backs_away_until_a_sphere_just_fits():
    camera = Camera(fov=60)
    camera.frame(np.array([10, 2, -30]), 4)
    assert camera.eye == pytest.approx((10, 2, -22))
