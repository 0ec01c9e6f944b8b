import gc
import json
import pathlib

import numpy as np
import pytest

import masscloud


def test_arrays_run_with_the_bits_of_the_command_on_a_file_of_them(cloud, command):
    np.savez("cloud.npz", pos=cloud[0], vel=cloud[1], mass=cloud[2])
    report = json.loads(command("run cloud.npz --set G=2 --set softening=0.1 --until 0.5 --out a.csv --json").stdout)
    sim = masscloud.Simulation.from_arrays(*cloud, G=2, softening=0.1)
    sim.run_until(0.5)
    table = np.genfromtxt("a.csv", delimiter=",", skip_header=0, comments="#", usecols=range(7))[-3000:]
    assert np.array_equal(np.column_stack([sim.position, sim.velocity, sim.mass]), table)
    assert (sim.time, sim.energy, len(sim)) == (0.5, report["energy"], 3000)


def test_a_planet_is_back_after_keplers_period():
    sim = masscloud.from_arrays([[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [0, 1.2, 0]], [1, 0])
    sim.run_until(2 * np.pi * (2 - 1.2**2) ** -1.5)
    np.testing.assert_allclose(sim.position[1], [1, 0, 0], atol=1e-10)


def test_a_saved_run_goes_on_the_same(cloud):
    sim = masscloud.from_arrays(*cloud, softening=0.1)
    sim.step()
    sim.set(G=np.float32(2), dt=None)
    sim.save(pathlib.Path("a.masscloud"))
    again = masscloud.Simulation(pathlib.Path("a.masscloud"))
    sim.run_until(1)
    again.run_until(1)
    assert np.array_equal(sim.position, again.position) and again.setting("G") == "2"


def test_arrays_are_copies_both_ways(cloud):
    sim = masscloud.from_arrays(*cloud, softening=0.1)
    position, kept = sim.position, sim.position.copy()
    cloud[0][:] = 0
    sim.position[:] = 0
    assert np.array_equal(sim.position, kept)
    sim.step()
    sim.set(count=200)
    del sim
    gc.collect()
    assert np.array_equal(position, kept)


def test_columns_go_in_and_come_out():
    columns = {"id": [2**60 + 1, 7], "name": ["Sun", "Erde, ♁"]}
    sim = masscloud.from_arrays([[0, 0, 0], [1, 0, 0]], [[0, 0, 0], [0, 1, 0]], [1, 0], columns=columns)
    assert {name: sim.columns[name].tolist() for name in columns} == columns
    galaxy = masscloud.Simulation("disk", count=2000, gas_fraction=0.2)
    assert {0, 1, 2} <= set(galaxy.columns["part_type"]) and len(set(galaxy.columns["id"])) == len(galaxy)


def test_settings_take_pythons_types():
    start = np.array([[0, 0, 0, 0, 0, 0, 1], [2, 0, 0, 0, 0.5, 0, 0]])
    sim = masscloud.Simulation("kepler", start=start, look={"clock": True}, **{"camera.zoom": 2.5})
    assert sim.position[1].tolist() == [2, 0, 0]
    assert [sim.setting(key) for key in ["look.clock", "camera.zoom", "other"]] == ["true", "2.5", None]
    assert len(masscloud.Simulation(count=1e3)) == 1000
    composed = masscloud.Simulation("custom", count=1000, objects=["spiral", "dwarf position=6,0,0"])
    composed.step()
    composed.set(objects=["cluster"])
    assert composed.time == 0 and not composed.columns["object"].any()


def test_what_was_assumed_or_left_out_is_told():
    pathlib.Path("gap.csv").write_text("x,y,z\n0,0,0\n1,,0\n2,0,0\n")
    with pytest.warns(UserWarning, match="left out"):
        sim = masscloud.Simulation("gap.csv")
    assert any("start at rest" in note for note in sim.notes)
