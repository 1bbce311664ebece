"""Signals, the stop file and run.walltime end a run cleanly, and the same command carries on."""
import json
import os
import signal

import pytest
from program import assert_same_bits, committed, contents, descendants, finish, wait_until

ENDLESS = {
    "lattice.size": [24, 24],
    "run.trajectories": 1e9,
    "run.save_every": 100,
    "run.warmup": 30,
    "run.checkpoint_interval": "0.05s",
}


def assert_carries_on(leapfield, ranks=1):
    made = committed(leapfield.folder / "run")
    assert len(contents(leapfield.folder / "run")["history/dH"]) == made
    keys = {**ENDLESS, "run.trajectories": made + 150}
    assert_same_bits(leapfield.run("run", keys, ranks=ranks), leapfield.run("whole", keys, ranks=ranks))


@pytest.mark.parametrize(
    "number, ranks, outcome",
    [(signal.SIGUSR1, 1, "paused"), (signal.SIGTERM, 1, "stopped"), (signal.SIGINT, 2, "stopped")],
)
def test_a_signal_to_the_last_rank_stops_all(leapfield, number, ranks, outcome):
    process = leapfield.start("run", leapfield.input(keys=ENDLESS), "--json", ranks=ranks)
    wait_until(lambda: committed(leapfield.folder / "run") > 0)
    os.kill([process.pid, *descendants(process.pid)][-1], number)
    summary = json.loads(finish(process).stdout)
    assert (summary["outcome"], summary["complete"]) == (outcome, False)
    assert summary["made"] == 30 + committed(leapfield.folder / "run")
    assert_carries_on(leapfield, ranks)


def test_a_stop_file_stops_a_run_and_holds_it(leapfield):
    run = leapfield.folder / "run"
    process = leapfield.start("run", leapfield.input(keys=ENDLESS))
    wait_until(lambda: committed(run) > 0)
    (run / "STOP").touch()
    assert "once that file is removed" in finish(process).stdout
    assert leapfield.json("run", "run.toml")["made"] == 0
    (run / "STOP").unlink()
    assert_carries_on(leapfield)


def test_walltime_stops_a_run(leapfield):
    summary = leapfield.json("run", leapfield.input(keys={**ENDLESS, "run.walltime": "1.5s"}))
    assert (summary["outcome"], summary["stopped_by"]) == ("paused", "run.walltime")
    assert_carries_on(leapfield)


def test_a_stop_in_the_warm_up_changes_nothing(leapfield):
    keys = {**ENDLESS, "run.warmup": 20000, "run.trajectories": 100, "run.start": "hot"}
    process = leapfield.start("run", leapfield.input(keys=keys), "--json")
    wait_until(lambda: committed(leapfield.folder / "run") == 0)
    process.terminate()
    assert 0 < json.loads(finish(process).stdout)["warmup"] < 20000
    assert_same_bits(leapfield.run("run", keys), leapfield.run("whole", keys))


def test_status_and_verify_follow_a_run_that_is_going_and_a_second_job_is_refused(leapfield):
    run = leapfield.folder / "run"
    process = leapfield.start("run", leapfield.input(keys={**ENDLESS, "lattice.size": [64, 64]}))
    try:
        wait_until(lambda: committed(run) > 0)
        second = leapfield.start("run", "run.toml")
        for _ in range(3):
            assert leapfield.json("verify", run)["ok"]
        status = leapfield.json("status", run)
        assert (status["state"], status["complete"], status["target"]) == ("running", False, 10**9)
        assert status["seconds_left"] == pytest.approx(1e9 / status["trajectories_per_second"], rel=0.01)
        assert "another job" in finish(second, status=1).stderr
    finally:
        process.terminate()
    finish(process)
    status = leapfield.json("status", run)
    accepted = contents(run)["history/accepted"]
    assert (status["state"], status["trajectories"]) == ("stopped", len(accepted))
    assert status["acceptance"] == pytest.approx(accepted.mean())
    assert leapfield.json("run", "run.toml", "--set", "run.trajectories=1")["complete"]


def test_status_shows_a_stuck_chain(leapfield):
    keys = {
        "hmc.step_size": 5,
        "hmc.steps": 10,
        "hmc.splitting": "none",
        "run.warmup": 0,
        "run.trajectories": 300,
    }
    lines = leapfield("status", leapfield.run("stuck", keys), leapfield.run("good")).stdout.splitlines()
    assert len(lines) == 3 and "stuck for 300" in lines[1] and "100/100" in lines[2]
