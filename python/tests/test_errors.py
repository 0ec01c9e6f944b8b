import numpy as np
import pytest

import masscloud

PAIR = [[0.0, 0, 0], [1, 0, 0]]


@pytest.mark.parametrize("call", [masscloud.forces, masscloud.from_arrays, masscloud.render, masscloud.show])
@pytest.mark.parametrize(
    ("position", "mass", "settings", "message"),
    [
        (np.zeros((3, 5)), 1, {}, "transpose"),
        ([1, 2, 3], 1, {}, r"shape \(3,\)"),
        ([[1, 2, 3], [1, 2]], 1, {}, "differ in length"),
        (np.zeros((2, 3), complex), 1, {}, "real numbers"),
        (np.broadcast_to(0.0, (10**12, 3)), 1, {}, "the limit"),
        (np.ma.masked_equal(PAIR, 1), 1, {}, "masked"),
        (PAIR, [1, 2, 3], {}, "position has 2 rows and mass has 3"),
        (PAIR, [[1], [2]], {}, r"shape \(2, 1\)"),
        ([[0, 0, 0], [0, np.nan, 0]], 1, {}, "NaN, which is not a finite number.*its index is 1"),
        (PAIR, [np.inf, 1], {}, "not a finite number.*its index is 0"),
        (PAIR, [1, -2], {}, "negative mass -2"),
        (PAIR, 1, {"G": -1}, "G must be"),
        (PAIR, 1, {"softening": np.nan}, "softening"),
        (PAIR, 1, {"eps": 1}, 'did you mean "softening"'),
        (PAIR, 1, {"sofening": 1}, 'unknown key "sofening"; did you mean "softening"'),
    ],
)
def test_bad_arrays_and_settings_are_named(call, position, mass, settings, message):
    with pytest.raises(ValueError, match=message):
        call(position, mass=mass, **settings)


def test_the_messages_are_those_of_the_command(command):
    np.savez("negative.npz", pos=PAIR, mass=[1.0, -2.0])
    for line, call in [
        ("run galxy", lambda: masscloud.Simulation("galxy")),
        ("run --set cont=5", lambda: masscloud.Simulation(cont=5)),
        ("run --set count=0", lambda: masscloud.Simulation(count=100).set(count=0)),
        ("run plummer --set tolerance=7", lambda: masscloud.forces(PAIR, 1, tolerance=7)),
        ("run negative.npz", lambda: masscloud.forces(PAIR, [1, -2])),
    ]:
        with pytest.raises(ValueError) as raised:
            call()
        done = command(f"{line} --steps 1")
        assert done.returncode == 2 and done.stderr.strip().endswith(
            str(raised.value).removesuffix(" (its index is 1)")
        )


@pytest.mark.parametrize(
    "call",
    [
        lambda sim: sim.render(size=(0, 10)),
        lambda sim: sim.render(size=(-1, 100)),
        lambda sim: sim.render(size=640),
        lambda sim: sim.render(size=(60_000, 60_000)),
        lambda sim: sim.record("a.avi"),
        lambda sim: sim.record("a.mp4", np.nan),
        lambda sim: sim.record("a.mp4", fps=0),
        lambda sim: sim.save("a.txt.gz"),
        lambda sim: sim.run_until(np.inf),
        lambda sim: sim.set(count=10**12),
        lambda sim: sim.act("explode"),
        lambda sim: masscloud.render(sim, G=2),
        lambda sim: masscloud.show(sim, mass=1),
        lambda sim: masscloud.from_arrays(np.zeros((0, 3))),
        lambda sim: masscloud.from_arrays(PAIR, columns={"id": [1]}),
        lambda sim: masscloud.from_arrays(PAIR, columns={"x": [1, 2]}),
    ],
)
def test_a_bad_call_writes_nothing_and_leaves_the_simulation_whole(call, tmp_path):
    sim = masscloud.Simulation(count=100)
    before = sim.position
    with pytest.raises(ValueError):
        call(sim)
    assert np.array_equal(sim.position, before) and not list(tmp_path.glob("*a.*"))


def test_a_failed_step_leaves_the_last_good_state():
    sim = masscloud.Simulation(count=100, dt=1e60)
    before = sim.position
    with pytest.raises(RuntimeError):
        sim.step()
    assert np.array_equal(sim.position, before)
