#!/usr/bin/python3
"""Kills runs at random moments, and checks that they end with the bits of uninterrupted ones.

    tests/cli/soak.py [KILLS]      200 if left out, half on one rank and half on two
"""
import os
import random
import shutil
import signal
import sys
import tempfile
import time

from program import Program, assert_same_bits, committed, contents, descendants, wait_until

KEYS = {"lattice.size": [16, 12], "run.trajectories": 10**9, "run.save_every": 7, "run.start": "hot"}
# Checkpoints follow each other so closely that about half of the kills fall into one.
INTERVALS = ["0s", "0.005s", "0.02s"]


def kill_once(leapfield, ranks, chance):
    """Kills one rank at any moment from the taking of the lock onward. mpirun then ends the others."""
    lock = leapfield.folder / "killed/.lock"

    def last_locked():
        return lock.stat().st_mtime_ns if lock.exists() and lock.stat().st_size else None

    before = last_locked()
    process = leapfield.start(
        "run",
        "killed.toml",
        "--set",
        f"run.checkpoint_interval={chance.choice(INTERVALS)}",
        ranks=ranks,
        env={"OMPI_MCA_odls_base_sigkill_timeout": "0"},
    )
    try:
        wait_until(lambda: last_locked() != before or process.poll() is not None)
        time.sleep(chance.uniform(0, 0.15))
        assert process.poll() is None, process.stderr.read()
        os.kill(chance.choice(descendants(process.pid) or [process.pid]), signal.SIGKILL)
        process.communicate(timeout=60)
    finally:
        process.terminate()


def survive(leapfield, kills, ranks, seed):
    """Returns the kills made and the trajectories compared. Kills go on until the warm-up has been passed."""
    chance = random.Random(seed)
    run = leapfield.folder / "killed"
    # Two ranks on a busy machine would take very many kills to get through a whole warm-up.
    keys = {**KEYS, "run.warmup": "auto" if ranks == 1 else 3}
    leapfield.input("killed", keys)
    safe, made = -1, 0
    while made < kills or safe < 1:
        made += 1
        assert made < kills + 100, "the run gets nowhere"
        kill_once(leapfield, ranks, chance)
        assert committed(run) >= safe
        safe = committed(run)
        if safe >= 0:
            assert len(contents(run)["history/trajectory"]) >= safe
            leapfield("verify", run)
    keys["run.trajectories"] = safe + 100
    assert_same_bits(leapfield.run("killed", keys, ranks=ranks), leapfield.run("whole", keys, ranks=ranks))
    leapfield("verify", run)
    return made, safe + 100


def main():
    kills = int(sys.argv[1]) if len(sys.argv) > 1 else 2 if "LEAPFIELD_QUICK" in os.environ else 200
    os.environ.update(
        OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1", OMPI_MCA_rmaps_base_oversubscribe="1"
    )
    done, ranks = 0, 1
    while done < kills:
        # Ten kills to a run, since a long history is checkpointed less often.
        folder = tempfile.mkdtemp(prefix="soak")
        made, trajectories = survive(Program(folder), min(10, kills - done), ranks, seed=done)
        shutil.rmtree(folder)
        done += made
        print(f"{done} kills: {trajectories} trajectories on {ranks} ranks have the same bits", flush=True)
        ranks = 3 - ranks
    print("Nothing was lost.")


if __name__ == "__main__":
    main()
