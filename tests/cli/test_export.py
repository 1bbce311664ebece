"""leapfield export, read back by the tools that it is for."""
import csv
import gzip
import json
import resource
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from program import contents, snapshot


@pytest.fixture(scope="module")
def replicas(shared_leapfield):
    keys = {"action.components": 2, "run.trajectories": 2000, "run.replicas": 2}
    return sorted(shared_leapfield.run("pair", keys).glob("replica*"))


def export(leapfield, form, output, *arguments):
    leapfield("export", *arguments, "--format", form, "--output", output)
    return leapfield.folder / output


def test_csv_round_trips_every_column(leapfield, replicas):
    table = np.genfromtxt(export(leapfield, "csv", "new/a.csv", replicas[0]), delimiter=",", names=True)
    stored = {name.split("/")[1]: column for name, column in contents(replicas[0]).items()
              if name.startswith(("history/", "observables/"))}
    stored["magnetization_0"], stored["magnetization_1"] = stored.pop("magnetization").T
    assert set(table.dtype.names) == stored.keys()
    assert all(np.array_equal(table[name], column) for name, column in stored.items())


def test_csv_of_several_runs_keeps_their_names_as_text(leapfield, replicas):
    odd = '=1+1, "é"'
    leapfield.run().rename(leapfield.folder / odd)
    with open(export(leapfield, "csv", "a.csv", odd, replicas[0], "--stride", 10), encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 210
    assert [rows[1][name] for name in ("run", "size", "mass2", "trajectory", "magnetization_1")] == [
        "./" + odd, "8x6", "-0.5", "11", ""]
    assert float(rows[10]["magnetization_1"]) == contents(replicas[0])["observables/magnetization"][0, 1]


def test_pyerrors_holds_the_values_and_their_fluctuations(leapfield, replicas):
    with gzip.open(export(leapfield, "pyerrors", "a.json.gz", *replicas)) as file:
        entries = {entry["tag"][0]: entry for entry in json.load(file)["obsdata"]}
    analysed = leapfield.json("analyze", *replicas)["observables"]
    assert {name: entry["value"] for name, entry in entries.items()} == {
        name: [entry["value"]] for name, entry in analysed.items()}
    (ensemble,) = entries["phi2"]["data"]
    exported = sorted((np.array(replica["deltas"]) for replica in ensemble["replica"]), key=lambda x: x[0, 1])
    stored = sorted((contents(run)["observables/phi2"] for run in replicas), key=lambda x: x[0])
    for rows, series in zip(exported, stored, strict=True):
        assert list(rows[:, 0]) == list(range(1, 2001))
        assert rows[:, 1] + entries["phi2"]["value"][0] == pytest.approx(series, rel=1e-12)


def test_pyerrors_itself_finds_the_same_errors(leapfield):
    pyerrors = pytest.importorskip("pyerrors", reason="pyerrors is not installed")
    parent = leapfield.run(keys={"run.trajectories": 20000, "run.replicas": 2, "cluster.updates": 0})
    for source in (parent, next(parent.glob("replica*"))):
        analysed = leapfield.json("analyze", source)["observables"]
        loaded = pyerrors.input.json.load_json(str(export(leapfield, "pyerrors", "a.json.gz", source)))
        assert [observable.tag for observable in loaded] == list(analysed)
        for observable in loaded:
            observable.gamma_method()
            assert observable.dvalue == pytest.approx(analysed[observable.tag]["error"], rel=0.02)


def test_hdf5_holds_all_configurations_in_one_array(leapfield, replicas):
    with h5py.File(export(leapfield, "hdf5", "both.h5", *replicas)) as file:
        assert np.array_equal(file["phi"], np.concatenate([contents(run)["phi"] for run in replicas]))
        assert list(file["replica"]) == [1] * 200 + [2] * 200
        assert list(file["trajectory"]) == 2 * list(range(10, 2001, 10))
    alone = export(leapfield, "hdf5", "one.h5", replicas[0])
    assert leapfield.json("measure", alone)["mass"] == leapfield.json("measure", replicas[0])["mass"]
    with h5py.File(export(leapfield, "hdf5", "mixed.h5", replicas[0], leapfield.run())) as file:
        assert [file[name]["phi"].shape for name in file] == [(200, 2, 8, 6), (10, 1, 8, 6)]


@pytest.mark.parametrize("size", [[5], [4, 3], [2, 3, 4, 5]])
def test_xdmf_points_at_each_component_of_each_step(leapfield, size):
    run = leapfield.run(keys={"lattice.size": size, "action.components": 2})
    steps = ElementTree.parse(export(leapfield, "xdmf", "a & b.xdmf", run)).findall("Domain/Grid/Grid")
    phi = contents(run)["phi"]
    expected = np.concatenate(np.moveaxis(phi, 2, 1)) if len(size) == 4 else phi
    times = [float(step.find("Time").get("Value")) for step in steps]
    assert times[0] == 10 and times == sorted(set(times))
    for step, components in zip(steps, expected, strict=True):
        for item, component in zip(step.findall("Attribute/DataItem"), components, strict=True):
            name, dataset = item.text.split(":")
            with h5py.File(leapfield.folder / name) as file:
                cells = file[dataset][:]
            assert np.array_equal(cells.ravel(), component.ravel())
            assert step.find("Topology").get("Dimensions").split() == [str(n + 1) for n in cells.shape]


@pytest.mark.parametrize("form", ["csv", "pyerrors", "hdf5", "xdmf"])
def test_an_export_harms_neither_a_run_nor_an_earlier_export(leapfield, replicas, form):
    run = replicas[0]
    (leapfield.folder / "link").symlink_to(run / "checkpoint.h5")
    export(leapfield, form, "earlier", run, "--last", 10)
    before = snapshot(run), snapshot(leapfield.folder)
    for output in (run / "history.h5", next((run / "configurations").iterdir()), "link", run):
        assert "--output" in leapfield("export", run, "--format", form, "--output", output, status=2).stderr
    full = leapfield("export", run, "--format", form, "--output", "earlier", status=1,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50000, 50000)))
    assert "earlier" in full.stderr
    assert (snapshot(run), snapshot(leapfield.folder)) == before
