"""Runs leapfield as a user would, and reads what it stored with h5py."""
import json
import os
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

import h5py
import numpy as np
from pages import Page

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("LEAPFIELD", str(ROOT / "build/leapfield"))
MPIEXEC = os.environ.get("LEAPFIELD_MPIEXEC", "mpirun")
FAULTS = os.environ.get("LEAPFIELD_FAULTS", str(ROOT / "build/tests/cli/libfaults.so"))

SMALL = {
    "lattice.size": [8, 6],
    "action.model": "phi4",
    "action.convention": "lambda/4",
    "action.mass2": -0.5,
    "action.lambda": 0.5,
    "run.trajectories": 100,
    "run.seed": 1,
}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(entry)}" for key, entry in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def own_mpi_session():
    """Two mpiruns that start at once can fail over a shared session folder."""
    return {"OMPI_MCA_orte_top_session_dir": f"{tempfile.gettempdir()}/ompi.test.{uuid.uuid4().hex}"}


class Program:
    def __init__(self, folder):
        self.folder = Path(folder)

    def input(self, name="run", keys=None):
        """Writes NAME.toml: SMALL with these keys changed, and those that are None left out."""
        merged = {**SMALL, **(keys or {})}
        path = self.folder / f"{name}.toml"
        lines = [f"{key} = {toml(value)}\n" for key, value in merged.items() if value is not None]
        path.write_text("".join(lines), encoding="utf-8")
        return path

    def start(self, *arguments, ranks=1, env=None, **options):
        launcher = [MPIEXEC, "-n", str(ranks)] if ranks > 1 else []
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        return subprocess.Popen(
            [*launcher, BINARY, *map(str, arguments)],
            cwd=self.folder,
            encoding="utf-8",
            errors="replace",
            stdin=subprocess.DEVNULL,
            env={**os.environ, **(own_mpi_session() if launcher else {}), **(env or {})},
            **options,
        )

    def __call__(self, *arguments, status=0, **options):
        """Runs a command to its end, and asserts its exit status unless that is None."""
        return finish(self.start(*arguments, **options), status)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def run(self, name="run", keys=None, **options):
        """Makes, resumes or extends the run NAME, and returns its folder."""
        self("run", self.input(name, keys), **options)
        return self.folder / name


def finish(process, status=0):
    try:
        output, errors = process.communicate(timeout=120)
    finally:
        process.terminate()
    assert status is None or process.returncode == status, errors
    return subprocess.CompletedProcess(process.args, process.returncode, output, errors)


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def descendants(pid):
    """The processes below one that a test started, by the order of their ids."""
    children = []
    for task in Path(f"/proc/{pid}/task").glob("*/children"):
        children += map(int, task.read_text().split())
    return sorted(children + [deeper for child in children for deeper in descendants(child)])


def committed(run):
    """Production trajectories in the run's checkpoint; -1 if it has none."""
    if not (run / "checkpoint.h5").exists():
        return -1
    with h5py.File(run / "checkpoint.h5") as file:
        return int(file.attrs["trajectories"])


def contents(run):
    """Every column of the history, and all saved configurations as `phi` and `trajectory`."""
    with h5py.File(run / "history.h5") as file:
        arrays = {f"{group}/{name}": file[group][name][:] for group in file for name in file[group]}
    parts = {"phi": [], "trajectory": []}
    for path in sorted((run / "configurations").glob("*.h5")):
        with h5py.File(path) as file:
            for name, pieces in parts.items():
                pieces.append(file[name][:])
    return {**arrays, **{name: np.concatenate(pieces or [[]]) for name, pieces in parts.items()}}


def assert_same_bits(run, reference):
    ours, theirs = contents(run), contents(reference)
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name].tobytes() != theirs[name].tobytes()] == []


def snapshot(folder):
    """The bytes of every file under a folder."""
    return {
        path: path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file() and path.name != ".lock"
    }


def checksum(array):
    """By the function that the manual gives."""
    names = {"np": np}
    block = next(one.text for one in Page(ROOT / "docs/format.md").blocks if one.section == "Checksums")
    exec(block.split("\n\n\n")[0], names)
    return names["checksum"](array)
