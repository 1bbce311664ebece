"""What the benchmarks of the sampler share: making a chain with the program, and plotting."""
import json
import math
import os
import resource
import subprocess
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BINARY = os.environ.get("LEAPFIELD", str(ROOT / "build/leapfield"))
SLOW_OBSERVABLES = ("susceptibility", "phi2", "action")

# The manual's test sets this, to see that a benchmark works. Its figures then mean nothing.
QUICK = "LEAPFIELD_QUICK" in os.environ

Keys = dict[str, Any]
T = TypeVar("T")


def few(every: Iterable[T], count: int = 2) -> list[T]:
    """All of them, or in the short form only the first."""
    return list(every)[:count if QUICK else None]


def phi4(size: list[int], mass2: float, coupling: float, components: int = 1) -> Keys:
    return {"lattice.size": size, "action.model": "phi4", "action.convention": "lambda/4",
            "action.mass2": mass2, "action.lambda": coupling, "action.components": components}


def hopping(size: list[int], kappa: float, coupling: float, components: int = 1) -> Keys:
    return {"lattice.size": size, "action.model": "phi4", "action.convention": "hopping",
            "action.kappa": kappa, "action.lambda": coupling, "action.components": components}


@dataclass
class Chain:
    observables: dict[str, dict[str, Any]]
    seconds: float  # this and the next four are means over the trajectories
    forces: float
    acceptance: float
    step_size: float
    trajectories: int
    warmup_trajectories: int
    warmup_forces: int

    @property
    def tau(self) -> float:
        """Of the slowest of m², φ² and S; infinite if the chain is too short to tell."""
        slow = [self.observables[name] for name in SLOW_OBSERVABLES]
        return max(0.5, *(math.inf if one["error"] is None else float(one["tau_int"]) for one in slow))

    @property
    def seconds_per_sample(self) -> float:
        return 2 * self.tau * self.seconds


def leapfield(*arguments: object) -> tuple[str, float]:
    """Runs a command on one thread. Returns its output and its processor time."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run([BINARY, *map(str, arguments)], check=True, capture_output=True, text=True,
                            env={**os.environ, "OMP_NUM_THREADS": "1"}).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def sample(keys: Keys, trajectories: int, samples: int = 0, most: int = 0) -> Chain:
    """Makes a chain, and doubles it until it holds that many independent samples or `most` trajectories.

    The time is that of production alone: an extension of the run, less an extension by one trajectory.
    """
    with tempfile.TemporaryDirectory() as folder:
        source, run = Path(folder, "input.toml"), Path(folder, "run")
        settings = {"run.seed": 1, "run.save_every": 0, "run.output": str(run), **keys}
        source.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))

        def extend_to(total: int) -> float:
            return leapfield("run", source, "--set", f"run.trajectories={total}")[1]

        extend_to(1)
        start_up, made = extend_to(2), 2
        while True:
            seconds = (extend_to(trajectories) - start_up) / (trajectories - made)
            with h5py.File(run / "history.h5") as file:
                history = {name: float(np.mean(file["history"][name]))
                           for name in ("forces", "acceptance", "step_size")}
                warmup = file["warmup/forces"][:]
            chain = Chain(json.loads(leapfield("analyze", run, "--json")[0])["observables"], seconds,
                          history["forces"], history["acceptance"], history["step_size"], trajectories,
                          len(warmup), int(warmup.sum()))
            if trajectories >= most or trajectories >= 2 * chain.tau * samples:
                return chain
            made, trajectories = trajectories, 2 * trajectories


Curves = dict[str, list[tuple[float, float]]]


def exponent(points: list[tuple[float, float]], last: int = 4) -> float:
    """The slope of the last points on logarithmic axes."""
    x, y = np.log([point for point in points if math.isfinite(point[1])][-last:]).T
    return float(np.polyfit(x, y, 1)[0])


def plot(path: Path, panels: list[tuple[str, str, Curves]], columns: int = 2) -> None:
    """Draws (x label, y label, curves) panels on logarithmic axes, with each curve's exponent in the key."""
    rows = math.ceil(len(panels) / columns)
    script = [f"set terminal svg size {480 * columns},{380 * rows} background 'white' font 'sans,12'",
              f"set multiplot layout {rows},{columns}", "set logscale xy", "set format y '%h'",
              "set key top left Left reverse", "set offsets 0, 0, graph 0.3, 0"]
    for x_label, y_label, curves in panels:
        script += [f"set xlabel '{x_label}'", f"set ylabel '{y_label}'", "plot " + ", ".join(
            f"'-' with linespoints pt 7 ps 0.6 lw 2 title '{name} ({exponent(points):.2f})'"
            for name, points in curves.items())]
        for points in curves.values():
            script += [f"{x} {y}" for x, y in points if math.isfinite(y)] + ["e"]
    drawing = subprocess.run(["gnuplot"], input="\n".join([*script, "unset multiplot", ""]), check=True,
                             capture_output=True, text=True).stdout
    if not QUICK:
        path.write_text(drawing)
