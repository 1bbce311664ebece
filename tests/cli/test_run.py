"""What `run` stores, and that resuming changes none of it."""
import os
import pty
import shutil
import tomllib

import h5py
import numpy as np
import pytest
from program import ROOT, assert_same_bits, checksum, contents, finish, snapshot

# Rounding is then the only difference between rank counts.
FIXED = {
    "hmc.precision": "double",
    "hmc.steps": 4,
    "hmc.step_size": 0.1,
    "hmc.fourier_mass2": 1,
    "cluster.updates": 0,
    "run.warmup": 0,
    "run.start": "hot",
}


@pytest.mark.parametrize(
    "size, components, ranks",
    [
        ([7], 1, 2),
        ([8, 6], 1, 1),
        ([5, 4, 3], 3, 3),
        ([2, 6, 3, 2], 2, 4),
        ([300, 250], 2, 1),
        ([2, 40001], 1, 4),
    ],
)
def test_h5py_recomputes_the_observables_and_checksums(leapfield, size, components, ranks):
    keys = {
        "lattice.size": size,
        "action.components": components,
        "action.source": 0.2,
        "run.warmup": 0,
        "run.start": "hot",
        "run.trajectories": 7,
        "run.save_every": 3,
    }
    run = leapfield.run(keys=keys, ranks=ranks)
    stored = contents(run)
    phi = stored["phi"]
    assert phi.shape == (2, components, *size)
    assert stored["trajectory"].tolist() == [3, 6]
    assert stored["history/trajectory"].tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert {array.dtype for array in stored.values()} == {np.dtype("f8"), np.dtype("i8")}

    axes = tuple(range(2, phi.ndim))
    square = (phi**2).sum(axis=1, keepdims=True)
    gradient = sum(((np.roll(phi, -1, axis) - phi) ** 2).sum(axis=1, keepdims=True) for axis in axes)
    density = gradient / 2 - 0.5 * square / 2 + 0.5 * square**2 / 4 - 0.2 * phi[:, :1]
    for name, field in {
        "action": density,
        "phi2": square,
        "gradient2": gradient,
        "magnetization": phi,
    }.items():
        recorded = stored[f"observables/{name}"][[2, 5]].reshape(2, -1)
        np.testing.assert_allclose(recorded, field.mean(axis=axes), rtol=1e-11, atol=1e-13)

    with h5py.File(next((run / "configurations").iterdir())) as file:
        assert file["checksum"][:].tolist() == [checksum(field) for field in phi]
    with h5py.File(run / "history.h5") as file:
        assert file["history/dH"].attrs["checksum"] == checksum(stored["history/dH"])


def test_the_history_records_what_each_trajectory_took(leapfield):
    stored = contents(leapfield.run(keys={**FIXED, "hmc.integrator": "omelyan4"}))
    steps, change = stored["history/steps"], stored["history/dH"]
    assert set(steps) == {3, 4, 5, 6} and np.all(stored["history/step_size"] <= 0.1)
    assert set(stored["history/forces"] - 5 * steps) <= {0, 1}
    assert stored["history/acceptance"] == pytest.approx(np.minimum(1, np.exp(-change)))


def test_each_file_stands_alone(leapfield):
    run = leapfield.run(keys={"run.warmup": 40})
    assert len(contents(run)["warmup/dH"]) == 40
    for path in run.rglob("*.h5"):
        shutil.copy(path, leapfield.folder / "copy.h5")
        with h5py.File(leapfield.folder / "copy.h5") as file:
            assert file.attrs["format_version"] == 1
            assert file.attrs["leapfield_version"].decode() in leapfield("--version").stdout
            assert tomllib.loads(file.attrs["input"].decode())["action"]["mass2"] == -0.5
        leapfield("verify", "copy.h5")


@pytest.mark.parametrize(
    "ranks, keys",
    [
        (1, {}),
        (2, {"action.components": 2}),
        (1, {"hmc.steps": "nuts"}),
        (1, {"run.start": "hot", "run.warmup": 0}),
    ],
)
def test_an_extended_run_equals_one_made_at_once(leapfield, ranks, keys):
    for trajectories in 0, 37, 100:
        run = leapfield.run("pieces", {**keys, "run.trajectories": trajectories}, ranks=ranks)
    assert_same_bits(run, leapfield.run("whole", keys, ranks=ranks))
    assert len(list((run / "configurations").iterdir())) == 1


def test_a_run_longer_than_the_buffers_is_extended_exactly(leapfield):
    keys = {"run.trajectories": 70000, "run.save_every": 1}
    leapfield.run("pieces", {**keys, "run.trajectories": 20001})
    leapfield.run("pieces", {**keys, "run.trajectories": 50000})
    run = leapfield.run("pieces", keys)
    assert_same_bits(run, leapfield.run("whole", keys))
    assert len(list((run / "configurations").iterdir())) == 2
    assert leapfield.json("verify", run)["runs"][0]["actions_compared"] == 70000


def test_a_run_resumes_on_any_number_of_ranks(leapfield):
    keys = {**FIXED, "lattice.size": [2, 7, 3], "run.save_every": 1}
    for trajectories, ranks in (2, 4), (3, 1), (5, 3):
        run = leapfield.run("moved", {**keys, "run.trajectories": trajectories}, ranks=ranks)
    whole = contents(leapfield.run("whole", {**keys, "run.trajectories": 5}))
    assert whole["history/accepted"].sum() >= 3
    np.testing.assert_allclose(contents(run)["phi"], whole["phi"], atol=1e-9)


def test_nothing_made_is_ever_cut(leapfield):
    run = leapfield.run()
    before = snapshot(run)
    for trajectories in 100, 20:
        leapfield.run(keys={"run.trajectories": trajectories})
        assert snapshot(run) == before


def test_a_drawn_seed_is_recorded_and_kept(leapfield):
    for trajectories in 50, 100:
        run = leapfield.run("drawn", {"run.seed": None, "run.trajectories": trajectories})
    seed = leapfield.json("status", run)["seed"]
    assert_same_bits(run, leapfield.run("given", {"run.seed": seed}))
    assert leapfield.json("run", leapfield.input("again", {"run.seed": None}))["seed"] != seed


def random_key(run):
    with h5py.File(run / "history.h5") as file:
        return file.attrs["random_key"]


def test_chains_that_differ_in_anything_share_no_random_numbers(leapfield):
    changes = [
        {},
        {"run.seed": 2},
        {"run.replica": 2},
        {"lattice.size": [6, 8]},
        {"action.mass2": -0.5000001},
        {"action.source": 0.1},
        {"action.components": 2},
        {"action.convention": "lambda/24"},
        {"run.start": "hot"},
        {"run.start": "0"},
        {"run.start": "1"},
    ]
    keys = [
        random_key(leapfield.run(str(i), {"run.warmup": 20, **change})) for i, change in enumerate(changes)
    ]
    assert len(set(keys)) == len(changes)


def test_a_new_chain_starts_from_a_saved_field_and_says_so(leapfield):
    parent = leapfield.run("parent")
    shutil.copy(next((parent / "configurations").iterdir()), leapfield.folder / "saved.h5")
    last = contents(parent)["phi"][-1:]
    with h5py.File(leapfield.folder / "foreign.h5", "w") as file:
        file["phi"] = last
    keys = {"run.warmup": 0, "run.trajectories": 0}
    children = [
        leapfield.run(f"child{i}", {**keys, "run.start": start})
        for i, start in enumerate(["parent", "saved.h5", "foreign.h5"])
    ]
    for child, origin in zip(children, ["trajectory 100 of", "trajectory 100 of", "row 0 of"]):
        with h5py.File(child / "checkpoint.h5") as file:
            assert np.array_equal(file["phi"], last)
            assert file.attrs["origin"].decode().startswith(origin)
    assert len({random_key(child) for child in children} - {random_key(parent)}) == 1

    shutil.rmtree(parent)
    child = leapfield.run("child0", {"run.warmup": 0, "run.start": "parent"})
    assert contents(child)["history/trajectory"].tolist() == list(range(1, 101))


def test_the_printed_recipe_is_stored_and_can_be_pasted(leapfield):
    printed = leapfield("run", leapfield.input()).stdout
    with h5py.File(leapfield.folder / "run/history.h5") as file:
        recipe = file.attrs["recipe"].decode()
    assert recipe in printed
    pasted = leapfield.input("pasted")
    pasted.write_text(pasted.read_text() + recipe)
    assert leapfield.json("run", pasted)["recipe"] == recipe


def test_a_terminal_gets_a_bar_and_a_log_does_not(leapfield):
    source = leapfield.input(keys={"run.trajectories": 1e9, "run.save_every": 0, "lattice.size": [32, 32]})
    screen, terminal = pty.openpty()
    process = leapfield.start("run", source, stderr=terminal)
    shown = b""
    while b" left" not in shown:
        shown += os.read(screen, 1000)
    process.terminate()
    finish(process)
    assert b"\r[   " in shown
    assert "\x1b" not in leapfield("run", source, "--set", "run.walltime=0.6s").stderr


def test_check_describes_a_run_too_large_for_this_machine_and_writes_nothing(leapfield):
    report = leapfield.json("check", ROOT / "input/cluster.toml", "--ranks", 128)
    assert np.prod(report["grid"]) == 128 and report["action"].count("0.19225") == 1
    # Blocks of four slices: halos and the solver's planes take twice as much as the fields.
    assert 24 * 512**3 / 128 < report["memory_per_rank"] - 60e6 < 130 * 512**3 / 128
    assert report["disk"] == pytest.approx(200 * 8 * 512**3, rel=0.05)
    leapfield("check", leapfield.input(keys={"lattice.size": [4096] * 3}))
    assert [path.name for path in leapfield.folder.iterdir()] == ["run.toml"]


def test_check_suggests_a_better_count_of_ranks(leapfield):
    source = leapfield.input(keys={"lattice.size": [64, 64, 64]})
    assert "badly" not in leapfield("check", source, "--ranks", 32).stderr
    assert "By the cost model, 32 (" in leapfield("check", source, "--ranks", 31).stderr


def test_a_misspelt_command_gets_the_nearest(leapfield):
    assert "The nearest is `analyze`" in leapfield("analyse", "run", status=2).stderr


def test_every_command_has_help_with_an_example(leapfield):
    listing = leapfield("--help").stdout.lower().split("subcommands:\n")[1].split("\n\n")[0]
    commands = [line.split()[0] for line in listing.splitlines() if line[2] != " "]
    assert "run" in commands
    for command in commands:
        example = leapfield(command, "--help").stdout.split("Example:\n")[1]
        assert example and all(f"leapfield {command}" in line for line in example.splitlines())


def test_commands_that_start_at_once_do_not_disturb_each_other(leapfield, monkeypatch):
    # With nowhere to make it, the session folder that they would fight over shows itself at once.
    monkeypatch.setenv("OMPI_MCA_orte_tmpdir_base", str(leapfield.input()))
    for process in [leapfield.start("check", "run.toml") for _ in range(4)]:
        assert "valid" in finish(process).stdout
