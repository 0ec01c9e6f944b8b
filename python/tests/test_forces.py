import numpy as np
import pytest

import masscloud


def direct_sum(position, mass, G, softening):
    toward = position[None] - position[:, None]
    squared = np.sum(toward**2, axis=2) + softening**2
    np.fill_diagonal(squared, np.inf)
    depth = G * mass / np.sqrt(squared)
    return np.einsum("ij,ijk->ik", depth / squared, toward), -depth.sum(axis=1)


def median_error(found, exact):
    return np.median(np.linalg.norm(found - exact, axis=1) / np.linalg.norm(exact, axis=1))


def test_two_bodies_follow_newtons_law():
    acceleration, potential = masscloud.forces([[0, 0, 0], [2, 0, 0]], [1, 4], G=3)
    assert acceleration.tolist() == [[3, 0, 0], [-0.75, 0, 0]] and potential.tolist() == [-6, -1.5]


def test_units_give_g():
    # The Earth's surface gravity is GM / R².
    acceleration, _ = masscloud.forces([[0, 0, 0], [6371, 0, 0]], [5.9722e24, 0], units="km")
    assert acceleration[1, 0] == pytest.approx(-398600.4 / 6371**2, rel=1e-4)


@pytest.mark.parametrize("tolerance", [1e-2, 1e-3, 1e-5])
@pytest.mark.parametrize(("length", "weight", "G", "offset"), [(1, 1, 1, 0), (3e19, 2e40, 6.674e-11, 1e26)])
def test_the_tree_is_within_its_tolerance_in_any_units(cloud, tolerance, length, weight, G, offset):
    position, mass = cloud[0] * length + offset, cloud[2] * weight
    mass[::7] = 0
    acceleration, potential = masscloud.forces(position, mass, G, 0.01 * length, tolerance)
    exact = direct_sum(position, mass, G, 0.01 * length)
    assert median_error(acceleration, exact[0]) < tolerance
    assert np.median(abs(potential / exact[1] - 1)) < tolerance


def test_a_moon_keeps_its_digits_among_few_bodies():
    position, mass = np.array([[0, 0, 0], [30, 0, 0], [30 + 1e-7, 0, 0]]), np.array([1, 1e-9, 1e-12])
    np.testing.assert_allclose(masscloud.forces(position, mass)[0], direct_sum(position, mass, 1, 0)[0], rtol=1e-13)


@pytest.mark.parametrize("count", [0, 1, 5000])
def test_bodies_in_one_place_feel_no_force(count):
    acceleration, potential = masscloud.forces(np.ones((count, 3)), 1.0, softening=0.5)
    assert acceleration.shape == (count, 3) and not acceleration.any()
    np.testing.assert_allclose(potential, -2.0 * (count - 1), rtol=1e-4)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), offset=1).reshape(array.shape)


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        unaligned,
        np.ma.masked_invalid,
        lambda array: array[::-1].copy()[::-1],
        lambda array: np.repeat(array, 2, axis=-1)[..., ::2],
        *[lambda array, dtype=dtype: array.astype(dtype) for dtype in ["f2", "f4", ">f4", ">f8", "g", "O"]],
    ],
)
def test_any_type_order_or_stride_gives_the_same_result(cloud, convert):
    converted = [convert(array) for array in cloud]
    assert np.array_equal(masscloud.forces(*converted[::2])[0], masscloud.forces(*cloud[::2])[0])
    ours, plain = masscloud.from_arrays(*converted), masscloud.from_arrays(*cloud)
    assert all(np.array_equal(getattr(ours, name), getattr(plain, name)) for name in ["position", "velocity", "mass"])
