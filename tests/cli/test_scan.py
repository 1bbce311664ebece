"""Each point of a scan is an ordinary run in its own folder."""
import json
import os
import signal

from program import assert_same_bits, committed, contents, descendants, finish, wait_until

SCAN = {
    "lattice.size": [[4, 4], [6, 6]],
    "action.mass2": {"from": -0.3, "to": -0.1, "step": 0.1},
    "run.replicas": 2,
    "run.warmup": 20,
}


def test_groups_of_ranks_make_the_same_runs_as_single_inputs(leapfield):
    scan = leapfield.run("scan", SCAN, ranks=3)
    names = {
        f"size={size}_mass2={mass2}_replica={replica}"
        for size in ("4x4", "6x6")
        for mass2 in (-0.3, -0.2, -0.1)
        for replica in (1, 2)
    }
    assert {path.name for path in scan.iterdir()} == names
    assert len({contents(scan / name)["history/dH"].tobytes() for name in names}) == 12
    single = {"lattice.size": [6, 6], "action.mass2": -0.2, "run.replica": 2, "run.warmup": 20}
    assert_same_bits(scan / "size=6x6_mass2=-0.2_replica=2", leapfield.run("single", single))
    status = leapfield.json("status", scan)
    assert (status["complete"], status["trajectories"], len(status["runs"])) == (True, 1200, 12)
    assert len(leapfield.json("verify", scan)["runs"]) == 12


def test_a_large_lattice_gets_all_ranks_and_small_ones_get_one_each(leapfield):
    keys = {"lattice.size": [[4, 4], [256, 256]], "run.warmup": 0, "run.trajectories": 2}
    errors = leapfield("run", leapfield.input(keys=keys), ranks=2).stderr
    assert "4x4 phi4 on 1×1" in errors and "256x256 phi4 on 2×1" in errors


def test_parts_share_a_scan_and_status_knows_what_is_missing(leapfield):
    source = leapfield.input("scan", {"action.lambda": [1, 2, 3], "run.warmup": 0})
    assert leapfield.json("run", source, "--part", 1, "--parts", 2)["outcome"] == "complete"
    status = leapfield.json("status", "scan")
    assert [run["state"] for run in status["runs"]] == ["complete", "not begun", "complete"]
    assert not status["complete"]
    assert leapfield.json("run", source)["made"] == 100


def test_a_signal_to_one_group_stops_the_others(leapfield):
    keys = {"lattice.size": [16, 16], "run.replicas": 4, "run.trajectories": 1e9, "run.save_every": 0}
    process = leapfield.start("run", leapfield.input("scan", keys), "--json", ranks=2)
    wait_until(lambda: all(committed(leapfield.folder / f"scan/replica={i}") == 0 for i in (1, 2)))
    os.kill(descendants(process.pid)[-1], signal.SIGUSR1)
    summary = json.loads(finish(process).stdout)
    assert summary["outcome"] == "paused"
    assert [run["state"] for run in summary["runs"]] == ["stopped"] * 2 + ["not begun"] * 2
    assert len(list((leapfield.folder / "scan").iterdir())) == 4


def test_a_run_is_not_made_again_when_more_is_scanned(leapfield):
    keys = {"run.warmup": 0}
    for change, made in ({}, 100), ({"action.lambda": [0.5, 1]}, 100), ({"run.replicas": 2}, 200):
        keys.update(change)
        assert leapfield.json("run", leapfield.input("scan", keys))["made"] == made
    status = leapfield.json("status", "scan")
    assert status["complete"] and len(status["runs"]) == 4
