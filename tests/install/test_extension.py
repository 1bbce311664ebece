"""A user's potentials and observables, built outside the tree against the installed package."""
import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from installed import assert_agrees, build_project, call, observables


@pytest.fixture(scope="module")
def example(prefix, tmp_path_factory):
    """A built copy of the installed example."""
    folder = shutil.copytree(prefix / "share/leapfield/extension", tmp_path_factory.mktemp("user") / "mine")
    build_project(folder, folder / "build", prefix)
    return folder


@pytest.fixture(scope="module")
def program(example):
    return example / "build/my_leapfield"


@pytest.fixture(scope="module")
def probe(prefix, tmp_path_factory):
    folder = tmp_path_factory.mktemp("probe")
    build_project(Path(__file__).parent / "probe", folder, prefix)
    (folder / "chain.toml").write_text(
        "lattice.size = [16]\naction = {model = 'liouville', a = 0.7}\n"
        "run = {trajectories = 8000, save_every = 2, seed = 1}\n")
    call(folder / "probe", "run", "chain.toml", cwd=folder)
    return folder


def chain_means(potential, length, phi):
    """By the transfer matrix on the grid `phi`: the weights of a site's and of a link's values."""
    half = np.exp(-potential(phi) / 2)
    transfer = half[:, None] * np.exp(-np.subtract.outer(phi, phi) ** 2 / 2) * half
    link = transfer * np.linalg.matrix_power(transfer, length - 1)
    link /= link.sum()
    return link.sum(axis=0), link


def sinh_gordon(phi, mass2=0.05, g=1.5):
    return mass2 * (np.cosh(g * phi) - 1) / g**2


def test_the_formula_is_optimised_unasked_and_none_of_our_warnings_is_forced(example):
    [compiled] = json.loads((example / "build/compile_commands.json").read_text())
    assert "-O3" in compiled["command"].split()
    assert "-Wshadow" not in compiled["command"].split()


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_chain_agrees_with_its_transfer_matrix(example, program, tmp_path, ranks):
    call(program, "run", example / "sinh-gordon.toml", "--set", "lattice.size=[24]",
         "--set", "run.trajectories=20000", "--set", "run.save_every=2", ranks=ranks, cwd=tmp_path)
    measured = observables(program, "measure", "sinh-gordon", ranks=ranks, cwd=tmp_path)
    phi = np.linspace(-8, 8, 321)
    site, link = chain_means(sinh_gordon, 24, phi)
    assert_agrees(measured["phi2"], site @ phi**2, precision=0.01)
    assert_agrees(measured["vertex"], site @ np.exp(phi), precision=0.01)
    assert_agrees(measured["hopping"], phi @ link @ phi, precision=0.01)


def test_a_lopsided_chain_agrees_with_its_transfer_matrix(probe):
    measured = observables(probe / "probe", "measure", "chain", cwd=probe)
    phi = np.linspace(-14, 5, 381)
    site, _ = chain_means(lambda x: np.exp(x) - 0.7 * x, 16, phi)
    assert_agrees(measured["mean"], site @ phi, precision=0.02)
    assert_agrees(measured["phi2"], site @ phi**2, precision=0.02)


@pytest.mark.parametrize("ranks", [1, 2])
def test_numpy_finds_the_same_in_the_saved_fields(example, program, tmp_path, ranks):
    call(program, "run", example / "sinh-gordon.toml", "--set", "run.trajectories=1000",
         ranks=ranks, cwd=tmp_path)
    [path] = (tmp_path / "sinh-gordon/configurations").glob("*.h5")
    with h5py.File(path) as file:
        phi = file["phi"][:, 0]
        assert file.attrs["action"].decode() == "(∇φ)²/2 + 0.05 (cosh(1.5 φ) − 1)/1.5²"
        assert 'mass_matrix = "fourier"' in file.attrs["recipe"].decode()
    ahead = np.stack([np.roll(phi, -1, axis) for axis in (1, 2)])
    expected = {"vertex": np.exp(phi), "hopping": phi * ahead,
                "action": ((ahead - phi) ** 2).sum(axis=0) / 2 + sinh_gordon(phi)}

    measured = observables(program, "measure", "sinh-gordon", "--split", ranks=ranks, cwd=tmp_path)
    for name, density in expected.items():
        assert measured[name]["value"] == pytest.approx(density.mean(), rel=1e-12)
    assert_agrees(measured["schwinger_dyson"], 1, precision=0.01)


def test_every_command_knows_the_model(example, program, tmp_path):
    def output(*arguments):
        return call(program, *arguments, cwd=tmp_path).stdout

    scan = [example / "sinh-gordon.toml", "--set", "lattice.size=[8,8]", "--set", "run.trajectories=500",
            "--set", "action.g=[1,2]"]
    assert "cosh(2 φ)" in output("check", *scan)
    assert str(program) in output("submit", *scan, "--scheduler", "slurm", "--dry-run")
    output("run", *scan)
    output("verify", "sinh-gordon")
    assert "g=2" in output("analyze", "sinh-gordon")
    one_run = next((tmp_path / "sinh-gordon").rglob("history.h5")).parent
    assert json.loads(output("tune", one_run, "--json"))["recommended_step_size"] > 0
    output("report", "sinh-gordon", "--output", "report.html")
    assert "vertex" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "`g`: the coupling" in output("keys")
    assert output("--complete", "my_leapfield run --set action.model=sinh") == "words\n_gordon\n"


def test_a_potential_that_cannot_be_normalised_is_refused(probe):
    refusal = call(probe / "probe", "check", "chain.toml", "--set", "action.a=-1", cwd=probe, status=2)
    assert "cannot be normalised" in refusal.stderr


def test_a_model_cannot_take_a_built_in_name(probe):
    refusal = call(probe / "probe", "keys", env={"MODEL": "phi4"}, ranks=2, status=2)
    assert refusal.stderr.count('"phi4" exists already') == 1


def test_an_observable_cannot_take_the_name_of_anything_that_is_measured(probe):
    names = set(observables(probe / "probe", "measure", "chain", "--save", "saved.h5", cwd=probe))
    with h5py.File(probe / "saved.h5") as file:
        names |= set(file)
    assert {"mean", "phi2", "correlator"} < names
    for name in names - {"mean"}:
        assert "exists already" in call(probe / "probe", "keys", env={"OBSERVABLE": name}, status=2).stderr
    assert "needs a name" in call(probe / "probe", "keys", env={"OBSERVABLE": "a/b"}, status=2).stderr
