"""leapfield analyze: histories, replicas, reweighting and scans."""
import re
import shutil

import h5py
import numpy as np
import pytest
import recompute
from program import contents
from recompute import pull, values

HOPPING = {"action.convention": "hopping", "action.mass2": None, "action.kappa": 0.25, "action.lambda": 0.3}
LONG = {"run.trajectories": 20000, "run.save_every": 0}


def test_observables_equal_their_definitions(leapfield):
    run = leapfield.run(keys={"action.components": 2, "run.trajectories": 3000, "run.save_every": 1})
    stored = contents(run)
    columns = [stored[f"observables/{name}"] for name in ("action", "phi2", "magnetization", "lowest_mode")]
    selection = ["--first", 11, "--last", 2000, "--stride", 3]
    for options, rows in ([], slice(None)), (selection, slice(10, 2000, 3)):
        result = leapfield.json("analyze", run, *options)
        assert result["samples"] == len(columns[0][rows])
        expected = recompute.scalars(*(column[rows] for column in columns), [8, 6])
        assert values(result) == pytest.approx(expected, rel=1e-10)
        measured = leapfield.json("measure", run, *options)["observables"]
        for name, entry in result["observables"].items():
            assert measured[name] == pytest.approx(entry, rel=1e-8), name
    table = leapfield("analyze", run, ranks=2).stdout
    assert len(re.findall(r"^  phi2 +\d\.\d+\(\d\d\) ", table, re.MULTILINE)) == 1


def test_errors_match_the_scatter_of_replicas_and_shrink_when_they_combine(leapfield):
    parent = leapfield.run(keys={"run.replicas": 40, "run.trajectories": 1500, "run.save_every": 0})
    together = leapfield.json("analyze", parent)
    assert together["samples"] == 60000 and len(together["sources"]) == 40
    each = [leapfield.json("analyze", source)["observables"] for source in together["sources"]]
    for name, entry in together["observables"].items():
        chi2 = sum(pull(alone[name], entry["value"]) ** 2 for alone in each)
        assert 18 < chi2 < 72, name  # 39 degrees of freedom, 0.1% in each tail
        typical = np.mean([alone[name]["error"] for alone in each])
        assert entry["error"] * 40 ** 0.5 == pytest.approx(typical, rel=0.15)
        assert entry["replica_q"] > 1e-3


def test_chains_that_share_a_random_stream_are_refused(leapfield):
    run = leapfield.run()
    twin = leapfield.run("twin", {"hmc.integrator": "leapfrog"})
    for other in (run, shutil.copytree(run, leapfield.folder / "copy"), twin):
        for command in ("analyze", "measure"):
            assert "share a random stream" in leapfield(command, run, other, status=2).stderr


def test_different_physics_become_a_table(leapfield):
    runs = [leapfield.run("one"), leapfield.run("two", {"action.components": 2})]
    for command in ("analyze", "measure"):
        ensembles = leapfield.json(command, *runs)["ensembles"]
        assert [entry["observables"] for entry in ensembles] == [
            leapfield.json(command, run)["observables"] for run in runs]
        assert "8x6 components=2" in leapfield(command, *runs).stdout


def test_short_drifting_and_stuck_runs_are_flagged(leapfield):
    slow = {"cluster.updates": 0, "run.warmup": 0, "hmc.steps": 1, "hmc.mass_matrix": "identity",
            "hmc.splitting": "none", "hmc.integrator": "leapfrog", "action.mass2": 1}
    for name, keys, flag in [
            ("short", {"hmc.step_size": 0.01}, "short"),
            ("drifting", {"hmc.step_size": 0.1, "lattice.size": [32, 32], "run.trajectories": 8000},
             "drifting"),
            ("stuck", {"hmc.step_size": 9}, "constant")]:
        run = leapfield.run(name, {**slow, **keys})
        action = leapfield.json("analyze", run)["observables"]["action"]
        assert action["flag"] == flag
        assert (action["error"] is None) == (flag != "drifting")
        assert "warning: action" in leapfield("analyze", run).stderr


@pytest.mark.parametrize("keys, key, start, target", [
    ({}, "mass2", -0.5, -0.58), ({}, "lambda", 0.5, 0.55), (HOPPING, "kappa", 0.25, 0.26),
    (HOPPING, "lambda", 0.3, 0.36), ({"action.components": 2}, "source", 0.05, 0.07)])
def test_reweighting_agrees_with_a_direct_run(leapfield, keys, key, start, target):
    near, direct = (leapfield.run(f"at{value}", {**LONG, **keys, f"action.{key}": value})
                    for value in (start, target))
    result = leapfield.json("analyze", near, "--reweight", key, "--at", f"{target},{start}")
    moved, kept = (point["observables"] for point in result["scans"][0]["sizes"][0]["reweighted"])
    truth = leapfield.json("analyze", direct)["observables"]
    for name, entry in truth.items():
        assert pull(moved[name], entry["value"], entry["error"]) < 4, name
        assert kept[name]["value"] == pytest.approx(result["observables"][name]["value"], rel=1e-9)
    assert max(pull(kept[name], entry["value"], entry["error"]) for name, entry in truth.items()) > 6
    assert "outside the overlap" in leapfield("analyze", near, "--reweight", key, "--at", 3, status=2).stderr


NOT_PHI4 = {"action.convention": None, "action.lambda": None}
POLYNOMIAL = {**NOT_PHI4, "action.mass2": None, "action.model": "polynomial", "action.kinetic": 1.5,
              "action.coefficients": [0.1, 0.2]}
SINE_GORDON = {**NOT_PHI4, "action.model": "sine_gordon", "action.mass2": 0.3, "action.coupling": 0.5,
               "action.beta": 2}


def links(phi):
    return sum(phi * np.roll(phi, 1, axis) for axis in (1, 2))


@pytest.mark.parametrize("keys, key, start, slope", [
    ({}, "mass2", -0.5, lambda phi: phi**2 / 2),
    ({}, "lambda", 0.5, lambda phi: phi**4 / 4),
    ({"action.convention": "lambda/24"}, "lambda", 3, lambda phi: phi**4 / 24),
    ({}, "source", 0.2, lambda phi: -phi),
    (HOPPING, "kappa", 0.25, lambda phi: -2 * links(phi)),
    (HOPPING, "lambda", 0.3, lambda phi: (phi**2 - 1) ** 2 - 1),
    (POLYNOMIAL, "kinetic", 1.5, lambda phi: 2 * phi**2 - links(phi)),
    (SINE_GORDON, "coupling", 0.5, lambda phi: 1 - np.cos(2 * phi))])
def test_reweighting_takes_the_weights_that_the_configurations_give(leapfield, keys, key, start, slope):
    run = leapfield.run(keys={**keys, "action.source": 0.2, f"action.{key}": start, "run.trajectories": 2000,
                              "run.save_every": 1})
    stored, shift = contents(run), 0.01 * start
    change = shift * slope(stored["phi"][:, 0]).sum((1, 2))
    result = leapfield.json("analyze", run, "--reweight", key, "--at", start + shift)
    found = values(result["scans"][0]["sizes"][0]["reweighted"][0])
    expected = {"phi2": stored["observables/phi2"], "action": stored["observables/action"] + change / 48}
    for name, column in expected.items():
        assert found[name] == pytest.approx(np.average(column, weights=np.exp(-change)), rel=1e-9)


def test_a_scan_finds_the_critical_point_in_three_dimensions(leapfield):
    """Published: κ = 0.19225 at λ = 0.9 (Tan et al.), and u4 = 1.6036 (Hasenbusch)."""
    keys = {**HOPPING, **LONG, "action.lambda": 0.9, "action.kappa": [0.188, 0.192, 0.196],
            "lattice.size": [[6, 6, 6], [10, 10, 10]]}
    parent = leapfield.run(keys=keys)
    scan = leapfield.json("analyze", parent)["scans"][0]
    assert [crossing["observable"] for crossing in scan["crossings"]] == ["u4", "xi_over_L"]
    for crossing in scan["crossings"]:
        # Such small lattices cross a little off the critical point.
        assert pull(crossing["coupling"], 0.19225, 1e-4) < 3.5 and crossing["coupling"]["error"] < 5e-4
    assert pull(scan["critical"]["value"], 1.6036, 0.01) < 3.5
    for size in scan["sizes"]:
        (curve,) = size["curves"]
        heights = curve["susceptibility_connected"]["value"]
        assert max(heights) <= size["peak"]["height"]["value"] < 1.01 * max(heights)
        highest = curve["coupling"][np.argmax(heights)]
        assert size["peak"]["coupling"]["value"] == pytest.approx(highest, abs=4e-4)
    assert "Critical point" in leapfield("analyze", parent).stdout

    far = leapfield.run("far", {**keys, "action.kappa": 0.16, "run.trajectories": 2000})
    aside = leapfield("analyze", far)
    assert "no clear crossing" in aside.stderr and "Critical point" not in aside.stdout


def test_damaged_and_foreign_histories_are_named(leapfield):
    history = leapfield.run() / "history.h5"
    (leapfield.folder / "cut.h5").write_bytes(history.read_bytes()[:3000])
    h5py.File(leapfield.folder / "foreign.h5", "w").close()
    with h5py.File(history, "r+") as file:
        file["observables/phi2"][7] += 1e-9
    for path, cause in ("cut.h5", "truncated"), ("foreign.h5", "not part of"), ("run/history.h5", "checksum"):
        message = leapfield("analyze", path, status=1).stderr
        assert path in message and cause in message
