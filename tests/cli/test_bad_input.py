"""Bad input gets one message that names the key and the fix, exit status 2, and nothing written."""
import h5py
import numpy as np
import pytest
from program import snapshot


def refusal(leapfield, *arguments, **options):
    before = snapshot(leapfield.folder), sorted(leapfield.folder.rglob("*"))
    result = leapfield(*arguments, status=2, env={"OMPI_MCA_odls_base_sigkill_timeout": "0"}, **options)
    assert (snapshot(leapfield.folder), sorted(leapfield.folder.rglob("*"))) == before
    assert result.stdout == "" and result.stderr.count("leapfield: ") == 1
    return result.stderr


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"hmc.stepsize": 0.1}, "run.toml:8: unknown key hmc.stepsize. The nearest is hmc.step_size"),
        ({"action.lambda": "big"}, 'run.toml:5: action.lambda must be a number, not "big"'),
        ({"action.lambda": -1}, "action.lambda"),
        ({"action.lambda": 0, "action.mass2": 0}, "normalised"),
        ({"action.convention": None}, "action.convention is missing"),
        ({"action.kappa": 0.2}, "action.kappa is not a key"),
        ({"run.trajectories": None}, "run.trajectories is missing"),
        ({"hmc.steps": 10, "hmc.step_size": 0.1, "hmc.length": 2}, "hmc.steps"),
        ({"lattice.size": [4096] * 4}, "of memory"),
        ({"lattice.size": [[8, 8], [4096] * 3]}, "of memory"),
        ({"action.lambda": [0.5, -1]}, "at lambda=-1"),
        ({"run.start": "nowhere"}, "run.start: there is no nowhere"),
        ({"run.output": "run.toml"}, "run.output: run.toml is a file"),
        ({"run.output": "~/runs"}, "Only a shell expands"),
        ({"run.output": "$SCRATCH/runs"}, "Only a shell expands"),
        ({"action.model": "ｐｈｉ4"}, "outside ASCII"),
    ],
)
def test_an_unfit_input_is_refused(leapfield, keys, words):
    assert words in refusal(leapfield, "run", leapfield.input(keys=keys))


@pytest.mark.parametrize(
    "keys, words",
    [
        ({"lattice.size": [2]}, "Use 2 ranks"),
        ({"run.sed": 1}, "run.seed"),
        ({"run.start": "nowhere"}, "run.start"),
    ],
)
def test_several_ranks_say_it_once(leapfield, keys, words):
    assert words in refusal(leapfield, "run", leapfield.input(keys=keys), ranks=3)


@pytest.mark.parametrize(
    "arguments, words",
    [
        ([], "a command is needed"),
        (["run"], "INPUT is required"),
        (["run", "absent.toml"], "No such file"),
        (["run", "."], "Is a directory"),
        (["run", "/dev/zero"], "at most 100000 bytes"),
        (["run", "run.toml", "--fast"], "--fast"),
        (["run", "run.toml", "--set", "hmc.steps"], "KEY=VALUE"),
        (["run", "run.toml", "--output", ""], "--output"),
        (["check", "run.toml", "--ranks", "0"], "--ranks"),
        (["check", "run.toml", "--ranks", "two"], "whole number"),
        (["status", "."], "no run"),
        (["verify", "absent"], "no such file"),
        (["submit", "run.toml", "--scheduler", "lsf"], "slurm or pbs"),
        (["submit", "run.toml", "--scheduler", "pbs", "--set", "action.lambda=-1"], "action.lambda"),
        (["submit", "run.toml", "--scheduler", "pbs", "--ranks", "49"], "ranks"),
        (["submit", "run.toml", "--scheduler", "pbs", "--time", "90"], "with a unit"),
        (["submit", "run.toml", "--scheduler", "pbs", "--account", "a\nb"], "--account"),
    ],
)
def test_bad_usage_is_refused(leapfield, arguments, words):
    leapfield.input()
    assert words in refusal(leapfield, *arguments)


@pytest.mark.parametrize(
    "key, value",
    [
        ("action.mass2", -0.4),
        ("lattice.size", [6, 8]),
        ("run.seed", 2),
        ("hmc.steps", 3),
        ("run.warmup", 10),
        ("run.start", "hot"),
    ],
)
def test_a_resume_refuses_another_chain(leapfield, key, value):
    leapfield.run()
    message = refusal(leapfield, "run", leapfield.input(keys={key: value, "run.trajectories": 200}))
    assert f"{key} is " in message and "another run.output" in message


def test_an_input_and_its_run_are_not_mistaken_for_each_other(leapfield):
    leapfield.run(keys={"run.output": "runs/first"})
    for command in "measure", "analyze", "status", "verify":
        assert "Give its run's folder, runs/first." in refusal(leapfield, command, "run.toml")
    for command in "run", "check":
        assert "runs/first is a run" in refusal(leapfield, command, "runs/first")
    assert "configurations/*.h5" in refusal(leapfield, "measure", "runs/first/configurations")


def test_data_without_a_checkpoint_is_not_overwritten(leapfield):
    for checkpoint in leapfield.run(keys={"run.save_every": 0}).glob("checkpoint*"):
        checkpoint.unlink()
    assert "no checkpoint" in refusal(leapfield, "run", "run.toml")


@pytest.mark.parametrize(
    "field, words", [(np.zeros((1, 1, 6, 8)), "[n, 1, 8, 6]"), (np.full((1, 1, 8, 6), np.nan), "not finite")]
)
def test_an_unfit_start_is_refused(leapfield, field, words):
    with h5py.File(leapfield.folder / "start.h5", "w") as file:
        file["phi"] = field
    assert words in refusal(leapfield, "run", leapfield.input(keys={"run.start": "start.h5"}))
