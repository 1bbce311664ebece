#!/usr/bin/python3
"""Times `measure` against a vectorised h5py and numpy script, and `analyze` against the number of rows.

    tests/benchmarks/analysis.py build/leapfield SCRATCH [make | measure | analyze]

The runs (2.5 GB) are made in SCRATCH, and kept for the next time. Each figure is the best of three.
GNU time gives the memory.
"""
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
from chains import few

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))
import recompute  # noqa: E402

MASS2, COUPLING = -0.2, 0.5
ROWS = few((10 ** 5, 10 ** 6, 10 ** 7), 1)
RUNS = {**dict(few([("16x16", ([16, 16], 100_000, 1)), ("64x64x64", ([64, 64, 64], 500, 1))], 1)),
        **{f"rows{rows}": ([4, 4], rows, 0) for rows in ROWS}}
BATCH_VALUES = 1 << 17  # numpy is fastest with batches that stay in the cache


def make_run(program, folder, size, trajectories, save_every):
    settings = folder.with_suffix(".toml")
    settings.write_text(f"""
        lattice.size = {size}
        action = {{model = "phi4", convention = "lambda/4", mass2 = {MASS2}, lambda = {COUPLING}}}
        cluster.updates = 0
        run = {{trajectories = {trajectories}, save_every = {save_every}, seed = 1, warmup = 100}}
        """)
    subprocess.run([program, "run", settings, "--output", folder], check=True, capture_output=True)


def numpy_measure(run, size):
    """The means that `measure` makes its observables of, without their errors, the fits or the checksums."""
    volume, batches = np.prod(size), []
    for path in sorted((run / "configurations").glob("*.h5")):
        with h5py.File(path) as file:
            stored, rows = file["phi"], max(1, BATCH_VALUES // volume)
            for first in range(0, len(stored), rows):
                phi = stored[first:first + rows]
                batch = recompute.summaries(phi, MASS2, COUPLING)
                batch["power0"] = recompute.powers(phi)
                for axis in range(1, len(size)):
                    planes = phi.sum(tuple(other + 2 for other in range(1, len(size)) if other != axis))
                    angles = 2 * np.pi * np.arange(size[axis]) / size[axis]
                    moving = planes @ np.cos(angles) + 1j * (planes @ np.sin(angles))
                    batch[f"moving{axis}"] = (abs(np.fft.fft(moving)) ** 2).sum(1) / volume
                    batch[f"power{axis}"] = (abs(np.fft.rfft(planes.sum(2))) ** 2).sum(1) / volume
                batches.append(batch)
    each = {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}
    means = {name: column.mean(0) for name, column in each.items()}
    return recompute.scalars(each["action"], each["phi2"], each["magnetization"], means["power0"][1], size)


def best_of_three(work):
    seconds = []
    for _ in few(range(3), 1):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def command(program, *arguments, threads=1):
    """Its result, and its peak memory in MB."""
    done = subprocess.run(["time", "--format=%M", program, *map(str, arguments), "--json"], check=True,
                          env={**os.environ, "OMP_NUM_THREADS": str(threads)}, capture_output=True)
    return json.loads(done.stdout), int(done.stderr.split()[-1]) / 1024


def time_measure(program, scratch):
    """The script is timed as a process, like `measure`; its loop alone leaves out Python's start."""
    print("lattice   configurations  numpy loop s  script s  measure s  ratio  2 threads s  peak MB")
    for name, (size, count, save_every) in RUNS.items():
        if save_every:
            loop, expected = best_of_three(lambda: numpy_measure(scratch / name, size))
            script = [sys.executable, __file__, program, scratch, name]
            theirs, _ = best_of_three(lambda: subprocess.run(script, check=True))
            ours, (result, memory) = best_of_three(lambda: command(program, "measure", scratch / name))
            threaded, _ = best_of_three(lambda: command(program, "measure", scratch / name, threads=2))
            found = recompute.values(result)
            assert all(np.isclose(found[key], value, rtol=1e-9) for key, value in expected.items())
            print(f"{name:9} {count:14} {loop:13.2f} {theirs:9.2f} {ours:10.3f} {theirs / ours:6.1f}",
                  f"{threaded:12.3f} {memory:8.0f}")


def time_analyze(program, scratch):
    print("rows       analyze s  peak MB")
    for rows in ROWS:
        seconds, (_, memory) = best_of_three(lambda: command(program, "analyze", scratch / f"rows{rows}"))
        print(f"{rows:<10} {seconds:9.2f} {memory:8.0f}")


def main(program, scratch, part=None):
    scratch = Path(scratch)
    scratch.mkdir(parents=True, exist_ok=True)
    if part in RUNS:
        numpy_measure(scratch / part, RUNS[part][0])
    if part in (None, "make"):
        for name, settings in RUNS.items():
            make_run(program, scratch / name, *settings)
    if part in (None, "measure"):
        time_measure(program, scratch)
    if part in (None, "analyze"):
        time_analyze(program, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
