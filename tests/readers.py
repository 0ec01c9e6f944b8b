"""Other programs read what masscloud wrote, and masscloud reads what they write.

tests/product/data.rs calls this in a folder with converted.* and run.*, and gives it the program's path.
"""

import subprocess
import sys

import astropy.units as u
import h5py
import numpy as np
import pandas as pd
import plyfile
import pynbody
from astropy.coordinates import SkyCoord
from astropy.table import MaskedColumn, Table
from numpy.testing import assert_allclose, assert_array_equal

COLUMNS = ["x", "y", "z", "vx", "vy", "vz", "mass"]


def table(path):
    return np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(7), ndmin=2)


def converted(program, name):
    subprocess.run([program, "convert", name, "back.csv", "--quiet"], check=True, stdout=subprocess.DEVNULL)
    return "back.csv"


def by_x(rows):
    """HDF5 keeps bodies by type, so rows are compared in order of position."""
    return rows[np.lexsort(rows.T[::-1])]


def check_what_was_written(name):
    expected = table(f"{name}.csv")
    assert_allclose(pd.read_csv(f"{name}.csv")[COLUMNS], expected, rtol=1e-12)
    assert_array_equal(np.load(f"{name}.npy"), expected)
    vertices = plyfile.PlyData.read(f"{name}.ply")["vertex"]
    assert_array_equal(np.column_stack([vertices[column] for column in COLUMNS]), expected)
    with h5py.File(f"{name}.hdf5") as file:
        counts = file["Header"].attrs["NumPart_Total"]
        groups = [file[f"PartType{kind}"] for kind in np.flatnonzero(counts)]
        parts = [np.column_stack([group[key][:] for key in ("Coordinates", "Velocities", "Masses")]) for group in groups]
        assert [len(part) for part in parts] == list(counts[counts > 0])
        assert_array_equal(by_x(np.vstack(parts)), by_x(expected))
    snapshot = pynbody.load(f"{name}.hdf5")
    assert_array_equal(by_x(np.column_stack([np.asarray(snapshot[key]) for key in ("pos", "vel", "mass")])), by_x(expected))
    assert len(set(snapshot["iord"])) == len(expected)
    assert_allclose(snapshot["pos"].in_units("kpc"), np.asarray(snapshot["pos"]), rtol=1e-3)
    print(f"pandas, NumPy, plyfile, h5py and pynbody read {name}.* right")
    return snapshot


def check_what_they_write(program):
    rows = np.random.default_rng(1).normal(size=(5000, 7)).astype("f4").astype("f8")
    rows[:, 6] = np.abs(rows[:, 6])
    np.save("numpy.npy", np.asfortranarray(rows.astype(">f4")))
    records = np.rec.fromarrays(rows.T, names=COLUMNS)
    for name, form in [("text", dict(text=True)), ("big", dict(byte_order=">"))]:
        plyfile.PlyData([plyfile.PlyElement.describe(records, "vertex")], **form).write(f"{name}.ply")
    for version in ["earliest", "latest"]:
        with h5py.File(f"{version}.hdf5", "w", libver=version) as file:
            file.create_group("Header").attrs["NumPart_ThisFile"] = [0, len(rows), 0]
            group = file.create_group("PartType1")
            group.create_dataset("Coordinates", data=rows[:, :3], compression="gzip", shuffle=True, fletcher32=True)
            group.create_dataset("Velocities", data=rows[:, 3:6], dtype=">f4", chunks=(700, 1))
            group["Masses"] = rows[:, 6]
    snapshot = pynbody.new(dm=len(rows))
    snapshot["pos"], snapshot["vel"], snapshot["mass"] = rows[:, :3], rows[:, 3:6], rows[:, 6]
    snapshot["eps"], snapshot["phi"] = np.full(len(rows), 0.1), np.zeros(len(rows))
    snapshot.write(fmt=pynbody.snapshot.tipsy.TipsySnap, filename="pynbody.std")
    np.savez_compressed("numpy.npz", pos=rows[:, :3], vel=rows[:, 3:6], mass=rows[:, 6])
    for name in ["numpy.npy", "numpy.npz", "text.ply", "big.ply", "earliest.hdf5", "latest.hdf5", "pynbody.std"]:
        assert_array_equal(table(converted(program, name)), rows, err_msg=name)
    print("masscloud reads what they write right")


def check_catalogs(program):
    """Writes one cluster in each kind of astronomical table, and holds its motion in space to astropy's."""
    random, count = np.random.default_rng(2), 300
    means = dict(ra=56.7 * u.deg, dec=24.1 * u.deg, parallax=7.4 * u.mas, pmra=20 * u.mas / u.yr, pmdec=-45 * u.mas / u.yr)
    stars = Table({name: mean * random.normal(1, 0.02, count) for name, mean in means.items()})
    stars["source_id"] = random.integers(10**18, 6 * 10**18, count)
    speeds, is_missing = random.normal(5.7, 1, count), random.random(count) < 0.4
    stars["radial_velocity"] = MaskedColumn(speeds, mask=is_missing, unit=u.km / u.s)
    sky = SkyCoord(
        ra=stars["ra"],
        dec=stars["dec"],
        distance=stars["parallax"].quantity.to(u.pc, u.parallax()),
        pm_ra_cosdec=stars["pmra"].quantity,
        pm_dec=stars["pmdec"].quantity,
        radial_velocity=np.where(is_missing, np.median(speeds[~is_missing]), speeds) * u.km / u.s,
    )
    expected = np.column_stack([*sky.cartesian.xyz.value, *sky.velocity.d_xyz.value, np.ones(count)])
    names = ["stars.fits", "stars.fits.gz", "stars.ecsv", "stars.parquet"]
    for name in names:
        stars.write(name)
    for encoding in ["tabledata", "binary", "binary2"]:
        names.append(f"{encoding}.vot")
        stars.write(names[-1], format="votable", tabledata_format=encoding)
    for codec in ["snappy", "gzip", "zstd"]:
        names.append(f"{codec}.parquet")
        stars.to_pandas().to_parquet(names[-1], compression=codec, row_group_size=77)
    for name in names:
        back = pd.read_csv(converted(program, name))
        assert_allclose(back[COLUMNS], expected, rtol=0, atol=1e-7, err_msg=name)
        assert_array_equal(back["id"], stars["source_id"], err_msg=name)
    print("masscloud places and moves a cluster as astropy does")


stars = check_what_was_written("converted")
assert sorted(stars.star["iord"]) == [5, 7] and list(stars.dm["iord"]) == [3]
assert_allclose(stars.dm["mass"].in_units("Msol"), 2e9, rtol=1e-3)
assert_allclose(stars.dm["vel"].in_units("km s^-1"), [[0, 5, 0]], rtol=1e-6)
check_what_was_written("run")
check_what_they_write(sys.argv[1])
check_catalogs(sys.argv[1])
