"""After a kill or a failed write, the same command ends with the bits of an uninterrupted run."""
import os
import shutil

import h5py
import pytest
from program import FAULTS, assert_same_bits, committed, contents, snapshot
from soak import survive

KEYS = {"run.warmup": 0, "run.start": "hot", "run.trajectories": 50}


@pytest.mark.parametrize("ranks, kills", [(1, 8), (2, 4)])
def test_kills_at_random_moments_lose_nothing(leapfield, ranks, kills):
    made, trajectories = survive(leapfield, kills, ranks, seed=1)
    assert made >= kills and trajectories > 100


class Trial:
    """Takes a run from `before` trajectories (None: from nothing) to its end, with one call going wrong."""

    def __init__(self, leapfield, before, ranks=1, rank=0):
        self.leapfield, self.before, self.ranks = leapfield, before, ranks
        self.run = leapfield.folder / "run"
        self.whole = leapfield.run("whole", KEYS, ranks=ranks)
        if before is not None:
            leapfield.run("before", {**KEYS, "run.trajectories": before}, ranks=ranks)
        self.env = {
            "LD_PRELOAD": FAULTS,
            "FAULT_FOLDER": str(self.run),
            "FAULT_RANK": str(rank),
            "OMPI_MCA_odls_base_sigkill_timeout": "0",
        }
        lines = self.attempt({}, status=0).stderr.splitlines()
        assert_same_bits(self.run, self.whole)
        self.calls = [tuple(line.split(" ", 2)[1:]) for line in lines if line.startswith("call ")]

    def attempt(self, fault, status):
        shutil.rmtree(self.run, ignore_errors=True)
        if self.before is not None:
            shutil.copytree(self.leapfield.folder / "before", self.run)
        return self.leapfield(
            "run",
            self.leapfield.input(keys=KEYS),
            "--output",
            self.run,
            ranks=self.ranks,
            env={**self.env, **fault},
            status=status,
        )

    def is_unchanged(self):
        """If so, the next command does just what the faultless one did."""
        return list(snapshot(self.run).values()) == list(snapshot(self.leapfield.folder / "before").values())

    def turning_points(self):
        """The numbers of all calls but the later ones of several writes in a row to one file."""
        return [i + 1 for i, call in enumerate(self.calls) if i == 0 or call != self.calls[i - 1]]

    def strike(self, number, kind):
        errors = self.attempt(
            {"FAULT_AT": str(number), "FAULT_KIND": kind}, -9 if kind == "kill" else 1
        ).stderr
        if kind != "kill":
            messages = [line for line in errors.splitlines() if line.startswith("leapfield: ")]
            assert len(messages) == 1 and str(self.run) in messages[0], errors
        if self.before is not None:
            if self.is_unchanged():
                return errors
            assert committed(self.run) in (self.before, 50)
            assert len(contents(self.run)["history/dH"]) >= committed(self.run)
        assert_same_bits(self.leapfield.run("run", KEYS, ranks=self.ranks), self.whole)
        return errors


def test_each_file_is_on_the_disk_before_any_is_renamed_and_each_rename_before_the_next(leapfield):
    """Only a loss of power would show otherwise."""
    trial = Trial(leapfield, 20)
    steps = [(call, os.path.relpath(path, trial.run)) for call, path in trial.calls if call != "write"]
    assert steps == [
        ("sync", ".drafts/configurations.h5"), ("sync", ".drafts/history.h5"),
        ("sync", ".drafts/checkpoint.h5"),
        ("rename", "configurations/0000000000010.h5"), ("sync", "configurations"),
        ("rename", "history.h5"), ("sync", "."),
        ("rename", "checkpoint.previous.h5"), ("rename", "checkpoint.h5"), ("sync", ".")]


def test_a_failure_of_each_write_sync_and_rename_is_reported_and_harmless(leapfield):
    trial = Trial(leapfield, before=25)
    assert [call for call, _ in trial.calls].count("rename") == 4 and len(trial.calls) > 30
    for number in range(1, len(trial.calls) + 1):
        assert "Input/output error" in trial.strike(number, "error")


@pytest.mark.parametrize("before", [None, 25])
def test_a_kill_at_each_step_of_a_checkpoint_is_harmless(leapfield, before):
    trial = Trial(leapfield, before)
    for number in trial.turning_points():
        trial.strike(number, "kill")


def test_a_full_disk_is_named(leapfield):
    assert "No space left on device" in Trial(leapfield, before=25).strike(3, "full")


@pytest.mark.parametrize("rank", [0, 1])
def test_a_failure_on_one_rank_stops_all(leapfield, rank):
    trial = Trial(leapfield, before=25, ranks=2, rank=rank)
    first_sync = [name for name, _ in trial.calls].index("sync") + 1
    # The writes just before a sync are those of HDF5's headers, inside a collective call.
    for number in [1, first_sync - 1, first_sync] if rank == 1 else [first_sync - 1, len(trial.calls) - 1]:
        assert "Input/output error" in trial.strike(number, "error")


def test_a_reader_keeps_its_files_and_disturbs_nothing(leapfield):
    run = leapfield.run(keys={"run.trajectories": 50})
    files = [
        h5py.File(path) for path in (run / "history.h5", *run.glob("configurations/*"), run / "checkpoint.h5")
    ]
    leapfield.run()
    assert [len(files[0]["history/dH"][:]), len(files[1]["phi"][:]), files[2]["trajectory"][0]] == [50, 5, 50]
    for file in files:
        file.close()
    assert_same_bits(run, leapfield.run("whole"))
