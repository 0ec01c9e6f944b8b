import _thread
import threading

import numpy as np
import pytest

import masscloud


def interrupt_midway(share):
    if 0 < share < 1:
        _thread.interrupt_main()


def test_ctrl_c_leaves_a_run_that_goes_on_as_if_nothing_had_happened():
    sim, undisturbed = (masscloud.Simulation("plummer", count=2000, dt=0.125) for _ in range(2))
    with pytest.raises(KeyboardInterrupt):
        sim.run_until(1e6, progress=interrupt_midway)
    end = sim.time + 1
    sim.run_until(end)
    undisturbed.run_until(end)
    assert 1 < end < 1e6 and np.array_equal(sim.position, undisturbed.position)


def test_ctrl_c_undoes_a_step_that_would_take_hours():
    sim = masscloud.Simulation("spheres", dt=1e6)
    before = sim.position
    threading.Timer(0.2, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt):
        sim.step()
    assert sim.time == 0 and np.array_equal(sim.position, before)


def test_ctrl_c_stops_the_forces():
    position = np.random.default_rng(0).normal(size=(3_000_000, 3))
    with pytest.raises(KeyboardInterrupt):
        masscloud.forces(position, 1, tolerance=1e-6, progress=interrupt_midway)
    for thread in threading.enumerate():
        if thread.name == "masscloud":
            thread.join(10)
            assert not thread.is_alive()


def test_progress_rises_to_one_while_python_goes_on(capsys):
    shares = []
    masscloud.forces(np.random.default_rng(0).normal(size=(500_000, 3)), 1, tolerance=1e-5, progress=shares.append)
    assert shares[-1] == 1 and any(0 < share < 1 for share in shares)
    masscloud.Simulation("kepler").run_until(1, progress=True)
    assert capsys.readouterr().err.endswith("] 100%\n")


def test_threads_can_share_a_simulation():
    sim = masscloud.Simulation("plummer", count=500, dt=0.125)
    threads = [threading.Thread(target=lambda: [sim.step() for _ in range(8)]) for _ in range(4)]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    assert sim.time == 4


def test_a_forked_child_computes_too(python):
    program = """
import multiprocessing, warnings, numpy, masscloud
warnings.simplefilter("ignore", DeprecationWarning)
def deepest(seed):
    return masscloud.forces(numpy.random.default_rng(seed).normal(size=(20000, 3)), 1)[1].min()
first = deepest(0)
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(deepest, [0]) == [first])
"""
    assert python(program) == "True"
