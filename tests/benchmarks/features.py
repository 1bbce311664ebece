#!/usr/bin/python3
"""Times every feature through the program, beside FFTW's real round trip and a copy of the field.

    tests/benchmarks/features.py [GROUP...]

Needs a build with -DLEAPFIELD_TESTS=ON. Prints Markdown tables; all groups together take a few minutes.
LEAPFIELD names another program.
"""
import argparse
import functools
import json
import math
import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import h5py
from chains import BINARY, QUICK, Keys, few, hopping, phi4

LIMITS = Path(BINARY).parent / "tests/benchmarks/limits_benchmark"
MPIEXEC = os.environ.get("LEAPFIELD_MPIEXEC", "mpirun")
ROUNDS = 1 if QUICK else 6
SITE_FORCES = 3e7  # in a round: less than a tenth of a second

# Trajectories of 20 steps, so short that all are accepted.
STEPS: Keys = {"hmc.integrator": "leapfrog", "hmc.steps": 20, "hmc.step_size": 0.001, "hmc.jitter": 0,
               "cluster.updates": 0, "run.warmup": 0}
PLAIN: Keys = {**STEPS, "hmc.mass_matrix": "identity"}
FOURIER: Keys = {**STEPS, "hmc.mass_matrix": "fourier", "hmc.fourier_mass2": 0.1}
CUBE = [32, 32, 32]


def weak(size: list[int], components: int = 1) -> Keys:
    return phi4(size, 0.1, 0.5, components)


def name_of(size: list[int]) -> str:
    return f"{size[0]}^{len(size)}" if len(size) > 1 and len(set(size)) == 1 else "×".join(map(str, size))


@dataclass
class Usage:
    output: str
    seconds: float
    peak_bytes: int


def execute(*arguments: object, ranks: int = 1, threads: int = 1) -> Usage:
    command = [*([MPIEXEC, "-n", str(ranks)] if ranks > 1 else []), BINARY, *map(str, arguments)]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=errors,
                                   env={**os.environ, "OMP_NUM_THREADS": str(threads)})
        _, status, resources = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            raise SystemExit(f"{' '.join(command)} failed:\n{errors.read()}")
        return Usage(output.read(), seconds, 1024 * resources.ru_maxrss)


@dataclass
class Run:
    source: Path
    folder: Path
    values: int  # sites × components
    made: int = 0

    def extend(self, trajectories: int, ranks: int = 1, threads: int = 1) -> Usage:
        self.made += min(trajectories, 20) if QUICK else trajectories
        return execute("run", self.source, "--output", self.folder, "--set", f"run.trajectories={self.made}",
                       "--json", ranks=ranks, threads=threads)

    def nanoseconds(self, trajectories: int, ranks: int = 1, threads: int = 1) -> float:
        """For each value and trajectory of an extension, history included, by the program's own clock."""
        rate = json.loads(self.extend(trajectories, ranks, threads).output)["trajectories_per_second"]
        return 1e9 / float(rate) / self.values

    def forces(self) -> float:
        with h5py.File(self.folder / "history.h5") as file:
            return float(file["history/forces"][-100:].mean())


@contextmanager
def new_run(keys: Keys) -> Iterator[Run]:
    if QUICK:
        keys = keys | {"lattice.size": [4] * len(keys["lattice.size"])}
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "input.toml")
        settings = {"run.seed": 1, "run.save_every": 0, **keys}
        source.write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
        yield Run(source, Path(folder, "run"),
                  math.prod(keys["lattice.size"]) * keys.get("action.components", 1))


def trajectory_times(cases: list[Keys], site_forces: float = SITE_FORCES) -> list[tuple[float, float]]:
    """For each case, nanoseconds for a value and trajectory, and the forces in one.

    The cases take turns, so that a spell of noise on the machine favours none of them.
    """
    with ExitStack() as stack:
        runs = [stack.enter_context(new_run(keys)) for keys in cases]
        for run in runs:
            run.extend(1)  # The first trajectory also tests reversibility.
        counts = [site_forces / (run.forces() * run.values) for run in runs]
        rounds = [[run.nanoseconds(math.ceil(count)) for run, count in zip(runs, counts)]
                  for _ in range(ROUNDS if max(counts) > 0.5 else 2)]
        results = [(min(times), run.forces()) for run, times in zip(runs, zip(*rounds))]
    return results


@functools.cache
def limits(*size: int) -> tuple[float, ...]:
    output = subprocess.run([LIMITS, *map(str, size)], check=True, capture_output=True, text=True).stdout
    return tuple(map(float, output.split()))


def table(title: str, *columns: str) -> None:
    print(f"\n{title}\n\n| {' | '.join([*columns, 'FFTW', 'copy'])} |\n{'|---' * (len(columns) + 2)}|")


def row(name: str, size: list[int], *figures: float) -> None:
    bounds = limits(*([4] if QUICK else size))
    print(f"| {name} | {' | '.join(f'{figure:.2f}' for figure in [*figures, *bounds])} |", flush=True)


def force_table(title: str, heading: str, cases: dict[str, Keys]) -> None:
    table(title, heading, "identity", "fourier")
    cases = dict(few(cases.items(), 1))
    times = trajectory_times([mass | keys for keys in cases.values() for mass in (PLAIN, FOURIER)])
    for (name, keys), plain, fourier in zip(cases.items(), times[::2], times[1::2]):
        row(name, keys["lattice.size"], plain[0] / plain[1], fourier[0] / fourier[1])


def forces_by_size(*sizes: list[int]) -> None:
    force_table("ns a site and force", "lattice", {name_of(size): weak(size) for size in sizes})


def actions() -> None:
    cases: dict[str, Keys] = {f"phi4, N = {n}": weak(CUBE, n) for n in (1, 2, 4, 10)}
    cases["polynomial, φ⁶"] = {"lattice.size": CUBE, "action.model": "polynomial", "action.kinetic": 1,
                               "action.coefficients": [0.05, 0.1, 0.01]}
    cases["sine_gordon"] = {"lattice.size": CUBE, "action.model": "sine_gordon", "action.mass2": 0.1,
                            "action.coupling": 0.5, "action.beta": 1}
    force_table(f"ns a site, component and force at {name_of(CUBE)}", "action", cases)


def integrators() -> None:
    cases: dict[str, Keys] = {name: {"hmc.integrator": name}
                              for name in ("leapfrog", "omelyan2", "omelyan4", "force_gradient")}
    cases["no splitting"] = {"hmc.splitting": "none"}
    cases["double precision"] = {"hmc.precision": "double"}
    cases["no-U-turn"] = {"hmc.steps": "nuts", "hmc.step_size": 0.1}
    force_table(f"ns a site and force at {name_of(CUBE)}", "setting",
                {name: weak(CUBE) | keys for name, keys in cases.items()})


def critical(size: list[int], updates: int, sweeps: int) -> Keys:
    """Near the critical point at strong coupling, with trajectories of one step."""
    kappa, coupling = {2: (0.3403, 1.0), 3: (0.1923, 0.9), 4: (0.143, 1.0)}[len(size)]
    return hopping(size, kappa, coupling) | PLAIN | {
        "hmc.steps": 1, "run.warmup": 20, "cluster.updates": updates, "cluster.local_sweeps": sweeps}


def updates() -> None:
    table("ns a site near the critical point", "lattice", "a sweep and a cluster update", "a further sweep")
    sizes = few([[128, 128], CUBE, [27, 27, 27], [16, 16, 16, 16]], 1)
    times = [spent for spent, _ in trajectory_times(
        [critical(size, *counts) for size in sizes for counts in ((0, 0), (8, 1), (8, 4))], 1.5e6)]
    for size, neither, once, four_times in zip(sizes, times[::3], times[1::3], times[2::3]):
        row(name_of(size), size, (once - neither) / 8, (four_times - once) / 24)


def defaults() -> None:
    table("Default settings at weak coupling", "lattice", "forces", "ns a site and trajectory")
    cases = [phi4([128, 128], -0.1, 0.05), phi4(CUBE, -0.34, 0.5), phi4([24, 24, 24], -0.34, 0.5)]
    for keys, (nanoseconds, forces) in zip(cases, trajectory_times(cases)):
        row(name_of(keys["lattice.size"]), keys["lattice.size"], forces, nanoseconds)


def gains(run: Run, twin: Run) -> tuple[float, ...]:
    """The time on one core, and the gain of two ranks, two threads and two separate runs."""
    count = 50
    before = run.nanoseconds(count)
    on_ranks, on_threads = run.nanoseconds(count, ranks=2), run.nanoseconds(count, threads=2)
    with ThreadPoolExecutor() as pool:
        side_by_side = max(pool.map(Run.nanoseconds, (run, twin), (count, count))) / 2
    alone = (before + run.nanoseconds(count)) / 2
    return alone, alone / on_ranks, alone / on_threads, alone / side_by_side


def parallel() -> None:
    size = [64, 64, 64]
    table(f"Two cores at {name_of(size)}, medians of five rounds", "chain", "ns a site and trajectory",
          "gain of 2 ranks", "of 2 threads", "of 2 separate runs")
    for name, keys in few({"identity": weak(size) | PLAIN, "fourier": weak(size) | FOURIER,
                           "8 sweeps and cluster updates": critical(size, 8, 1)}.items(), 1):
        with new_run(keys) as run, new_run(keys) as twin:
            run.extend(1)
            twin.extend(1)
            rounds = [gains(run, twin) for _ in few(range(5), 1)]
        row(name, size, *(statistics.median(column) for column in zip(*rounds)))


def commands() -> None:
    table("Commands, start-up included", "command", "ms", "ns a stored value")
    for size, count in few([([16, 16], 20_000), ([64, 64, 64], 50)], 1):
        keys = weak(size) | FOURIER | {"hmc.steps": 2, "hmc.step_size": 0.5}
        with new_run(keys) as bare, new_run(keys | {"run.save_every": 1}) as run:
            seconds = {"run, saving nothing": bare.extend(count).seconds,
                       "run, saving every field": run.extend(count).seconds}
            for command in "measure", "analyze", "report", "verify":
                options = ["--output", str(run.folder.with_name("page.html"))] if command == "report" else []
                seconds[command] = min(execute(command, run.folder, *options).seconds for _ in range(ROUNDS))
            for name, spent in seconds.items():
                row(f"{name}: {count} of {name_of(size)}", size, 1e3 * spent,
                    1e9 * spent / count / run.values)
    with new_run(weak([8, 8]) | {"run.trajectories": 1}) as run:
        quickest = min(execute("check", run.source).seconds for _ in few(range(10)))
    print(f"\nStart-up (`check` at 8^2): {1e3 * quickest:.0f} ms")


def memory() -> None:
    """With all that a warm-up can choose at once, as well as with its first estimate."""
    size = [256, 256, 256]
    print(f"\nPeak memory at {name_of(size)}\n\n| settings | MB | bytes a site |\n|---|---|---|")
    short: Keys = {"run.warmup": 0, "hmc.steps": 1, "hmc.step_size": 0.01}
    most = FOURIER | {"hmc.integrator": "force_gradient", "cluster.updates": 1, "cluster.local_sweeps": 1}
    for name, keys in {"default": short, "fourier, force_gradient and clusters": most | short}.items():
        with new_run(weak(size) | keys | {"run.save_every": 1}) as run:
            peak = run.extend(2).peak_bytes
        print(f"| {name} | {peak / 1e6:.0f} | {peak / run.values:.1f} |", flush=True)


GROUPS: dict[str, Callable[[], None]] = {
    "sizes": lambda: forces_by_size([8, 8], [128, 128], [256, 256], CUBE, [64, 64, 64], [16] * 4, [32] * 4),
    "shapes": lambda: forces_by_size([100_000], [4096, 4], [96, 40], [127, 127], [1000, 1000], [24] * 3,
                                     [27] * 3, [31] * 3, [48] * 3, [96] * 3, [12] * 4, [24] * 4),
    "large": lambda: forces_by_size([256] * 3, [64] * 4),
    **{group.__name__: group
       for group in (actions, integrators, updates, defaults, parallel, commands, memory)},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=f"any of {', '.join(GROUPS)}; all if none")
    chosen = parser.parse_args().groups or list(GROUPS)
    if unknown := [name for name in chosen if name not in GROUPS]:
        parser.error(f"no group {unknown[0]}; there are {', '.join(GROUPS)}")
    for name in chosen:
        GROUPS[name]()


if __name__ == "__main__":
    main()
