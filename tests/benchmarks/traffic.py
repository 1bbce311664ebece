#!/usr/bin/python3
"""Counts what each rank of the real program sends, and sets it beside the cost model.

    traffic.py BUILD counts       messages and bytes in a trajectory, on up to 32 ranks
    traffic.py BUILD growth       the same with a fixed block on each rank, and the memory
    traffic.py BUILD projection   the model alone, on up to 4096 ranks

The counts do not depend on the machine, so the ranks may outnumber the cores. Tables are Markdown.
"""
import json
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
from chains import few

Size = tuple[int, ...]

# Steps so small that every trajectory is accepted, at a point where clusters are large.
COMMON: dict[str, object] = {
    "action.model": "phi4", "action.convention": "hopping", "action.lambda": 0.9, "run.seed": 1,
    "run.warmup": 0, "run.save_every": 0, "hmc.integrator": "leapfrog", "hmc.steps": 10,
    "hmc.step_size": 1e-4, "hmc.jitter": 0, "cluster.updates": 0,
}
KAPPA = {1: 0.8, 2: 0.34, 3: 0.1923, 4: 0.147}
RECIPES: dict[str, dict[str, object]] = {
    "fourier": {"hmc.mass_matrix": "fourier", "hmc.zero_mode": "harmonic", "hmc.fourier_mass2": 1e-4},
    "unit": {"hmc.mass_matrix": "identity"},
    "cluster": {"hmc.mass_matrix": "identity", "cluster.updates": 1, "cluster.local_sweeps": 1},
}
TRAJECTORIES = 4


@dataclass(frozen=True)
class Comparison:
    """A trajectory on the rank that sends most, and the model's word on it."""
    grid: list[int]
    counted: dict[str, float]
    messages: float
    bytes: float


@dataclass(frozen=True)
class Build:
    folder: Path
    launcher: str = os.environ.get("LEAPFIELD_MPIEXEC", "mpirun")

    def model(self, size: Size, ranks: int) -> Any:
        program = self.folder / "tests/benchmarks/traffic/traffic_model"
        return json.loads(subprocess.check_output([str(word) for word in (program, ranks, *size)]))

    def count(self, keys: dict[str, object], ranks: int) -> tuple[list[dict[str, int]], int]:
        """Each rank's counts over a whole run, and the run's force evaluations."""
        with tempfile.TemporaryDirectory() as folder:
            source = Path(folder, "run.toml")
            source.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()))
            counter = self.folder / "tests/benchmarks/traffic/libtraffic_counter.so"
            result = subprocess.run(
                [self.launcher, "--oversubscribe", "-n", str(ranks), "-x", f"LD_PRELOAD={counter}",
                 "-x", f"LEAPFIELD_TRAFFIC={folder}", str(self.folder / "leapfield"), "run", str(source)],
                cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300,
                env={"OMPI_MCA_mpi_yield_when_idle": "1", **os.environ, "OMP_NUM_THREADS": "1",
                     "OMPI_MCA_orte_top_session_dir": f"{folder}/mpi"})
            if result.returncode != 0:
                raise RuntimeError(result.stderr)
            with h5py.File(f"{folder}/run/history.h5") as history:
                forces = int(history["history/forces"][:].sum())
            return [json.loads(Path(folder, f"{rank}.json").read_text()) for rank in range(ranks)], forces

    def compare(self, recipe: str, size: Size, ranks: int) -> Comparison:
        """The difference of two runs leaves out the start, the first trajectory's tests and the files."""
        keys = {**COMMON, **RECIPES[recipe], "lattice.size": size, "action.kappa": KAPPA[len(size)]}
        short, short_forces = self.count({**keys, "run.trajectories": 1}, ranks)
        long, long_forces = self.count({**keys, "run.trajectories": 1 + TRAJECTORIES}, ranks)
        counted = {name: max(b[name] - a[name] for a, b in zip(short, long)) / TRAJECTORIES
                   for name in long[0]}
        counted |= {name: max(rank[name] for rank in long) for name in ("largest", "memory")}

        model = self.model(size, ranks)[keys["hmc.mass_matrix"]]
        forces = (long_forces - short_forces) / TRAJECTORIES
        colours = 3 if any(extent % 2 for extent in size) else 2
        # For the action; and for the kinetic energy, or each colour, the bonds and the action again.
        halos = {"fourier": 2, "unit": 1, "cluster": 3 + colours}[recipe]
        messages, sent = (forces * force + halos * halo + draw
                          for force, halo, draw in zip(model["force"], model["halo"], model["draw"]))
        return Comparison(model["grid"], counted, messages, sent)


def name_of(size: Size | list[int]) -> str:
    return "×".join(map(str, size))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def head(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def counts(build: Build) -> None:
    head("recipe", "lattice", "ranks", "grid", "messages", "model", "kB", "model", "collectives",
         "label messages", "label kB")
    cases: list[tuple[str, Size, int]] = [(recipe, (32, 32, 32), ranks)
                                          for recipe in RECIPES for ranks in (2, 8, 32)]
    cases += [("fourier", (16, 16, 16, 16), 16), ("fourier", (15, 21, 10), 6), ("fourier", (128, 128), 8)]
    for recipe, size, ranks in few(cases, 1):
        result = build.compare(recipe, size, ranks)
        seen = result.counted
        row(recipe, name_of(size), ranks, name_of(result.grid), f"{seen['messages']:g}",
            f"{result.messages:g}", f"{seen['bytes'] / 1e3:.1f}", f"{result.bytes / 1e3:.1f}",
            f"{seen['collectives']:.1f}", f"{seen['label_messages']:.1f}", f"{seen['label_bytes'] / 1e3:.1f}")


def growth(build: Build) -> None:
    head("lattice", "ranks", "grid", "messages", "kB", "largest message, kB", "peak memory, MB")
    for ranks in few((2, 4, 8, 16, 32), 1):
        size = (32 * ranks, 64, 64)
        result = build.compare("fourier", size, ranks)
        seen = result.counted
        row(name_of(size), ranks, name_of(result.grid), f"{seen['messages']:g}", f"{seen['bytes'] / 1e3:.0f}",
            f"{seen['largest'] / 1e3:.0f}", f"{seen['memory'] / 1e6:.0f}")


def projection(build: Build) -> None:
    head("lattice", "ranks", "method", "grid", "messages", "MB", "ms", "efficiency")
    for size in ((512,) * 3, (128,) * 4):
        alone = build.model(size, 1)
        for ranks in (8, 64, 512, 4096):
            for method, model in build.model(size, ranks).items():
                messages, sent = model["force"]
                row(name_of(size), ranks, method, name_of(model["grid"]), f"{messages:g}",
                    f"{sent / 1e6:.3g}", f"{model['time'] / 1e6:.3g}",
                    f"{math.floor(100 * alone[method]['time'] / (ranks * model['time']))}%")


def main() -> None:
    tables = {table.__name__: table for table in (counts, growth, projection)}
    if len(sys.argv) != 3 or sys.argv[2] not in tables:
        sys.exit(__doc__)
    tables[sys.argv[2]](Build(Path(sys.argv[1]).resolve()))


if __name__ == "__main__":
    main()
