"""Jobs under a real Slurm, which is started on loopback from a private configuration."""
import getpass
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from program import assert_same_bits, committed, wait_until

CONFIGURATION = """\
ClusterName=leapfield
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={ports[0]}
SlurmdPort={ports[1]}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
TmpFS={folder}
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MailProg=/bin/true
NodeName={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=test Nodes={host} Default=YES State=UP
"""


def free_ports():
    with socket.create_server(("127.0.0.1", 0)) as one, socket.create_server(("127.0.0.1", 0)) as other:
        return one.getsockname()[1], other.getsockname()[1]


def unavailable(reason):
    (pytest.fail if os.environ.get("LEAPFIELD_NEEDS_SLURM") else pytest.skip)(f"Slurm cannot start: {reason}")


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        self.env = {"SLURM_CONF": str(folder / "slurm.conf"), "PATH": os.environ["PATH"] + ":/usr/sbin"}
        self.daemons = []

    def __call__(self, *command):
        return subprocess.run(command, env={**os.environ, **self.env}, capture_output=True, text=True).stdout

    def start_daemon(self, *command):
        with open(self.folder / "log", "a") as log:
            self.daemons.append(
                subprocess.Popen(command, env={**os.environ, **self.env}, stdout=log, stderr=log)
            )

    def start(self):
        folder = self.folder
        for name in "state", "spool":
            (folder / name).mkdir()
        (folder / "key").write_bytes(os.urandom(128))
        (folder / "key").chmod(0o600)
        (folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                host=socket.gethostname().split(".")[0],
                ports=free_ports(),
                user=getpass.getuser(),
                folder=folder,
            )
        )
        self.start_daemon(
            "munged",
            "--foreground",
            f"--socket={folder}/munge.socket",
            f"--key-file={folder}/key",
            f"--pid-file={folder}/munge.pid",
            f"--seed-file={folder}/munge.seed",
        )
        wait_until((folder / "munge.socket").exists, seconds=10)
        self.start_daemon("slurmctld", "-D")
        self.start_daemon("slurmd", "-D")
        wait_until(lambda: self("sinfo", "--noheader", "--format=%T").strip() == "idle", seconds=30)

    def wait_for_jobs(self):
        wait_until(lambda: not self("squeue", "--noheader"), seconds=120)

    def stop(self):
        for job in self("squeue", "--noheader", "--format=%A").split() if len(self.daemons) == 3 else []:
            self("scancel", job)
            self.wait_for_jobs()
        for daemon in reversed(self.daemons):
            daemon.terminate()
            daemon.wait(timeout=30)


@pytest.fixture(scope="module")
def slurm():
    # The path of a socket must be short, and open to all.
    with tempfile.TemporaryDirectory(prefix="slurm") as folder, pytest.MonkeyPatch.context() as patch:
        os.chmod(folder, 0o755)
        # Tests that are themselves a job must not speak to that job's scheduler.
        for name in [
            name for name in os.environ if name.startswith(("SLURM", "SBATCH", "SQUEUE", "SCANCEL"))
        ]:
            patch.delenv(name)
        cluster = Slurm(Path(folder))
        if not all(
            shutil.which(name, path=cluster.env["PATH"])
            for name in ("munged", "slurmctld", "slurmd", "sbatch")
        ):
            unavailable("install slurmctld, slurmd, slurm-client and munge")
        if os.geteuid() != 0:
            unavailable("slurmd needs root")
        try:
            try:
                cluster.start()
            except AssertionError:
                unavailable((cluster.folder / "log").read_text())
            yield cluster
        finally:
            cluster.stop()


def submit(leapfield, slurm, *arguments):
    return leapfield.json("submit", *arguments, "--scheduler", "slurm", env=slurm.env)["reply"].split()[-1]


def logs(run):
    return "".join(path.read_text() for path in (run / "job").glob("*.out"))


def test_a_signalled_job_requeues_and_ends_with_the_bits_of_an_uninterrupted_run(leapfield, slurm):
    keys = {"lattice.size": [32, 32], "run.trajectories": 30000, "run.save_every": 100}
    run = leapfield.folder / 'it\'s 100%j a "run"'
    job = submit(
        leapfield,
        slurm,
        leapfield.input(keys=keys),
        "--output",
        run,
        "--ranks",
        "2",
        "--launcher",
        "srun --mpi=pmix",
        "--partition",
        "test",
        "--time",
        "10m",
    )
    wait_until(lambda: committed(run) >= 0)
    slurm("scancel", "--batch", "--signal=USR1", job)
    whole = leapfield.run("whole", keys, ranks=2)
    slurm.wait_for_jobs()
    assert "paused, with exit status 0" in logs(run) and "complete, with exit status 0" in logs(run)
    assert "Submitted" not in logs(run)
    assert "Restarts=1" in slurm("scontrol", "show", "job", job) and logs(run).count("on 2×1 ranks") == 2
    assert_same_bits(run, whole)


def test_a_job_array_finishes_a_scan(leapfield, slurm):
    source = leapfield.input("scan", {"action.lambda": [1, 2], "run.replicas": 2})
    submit(leapfield, slurm, source, "--jobs", "2", "--ranks", "2")
    slurm.wait_for_jobs()
    status = leapfield.json("status", "scan")
    assert status["complete"] and len(status["runs"]) == 4, logs(leapfield.folder / "scan")
    assert logs(leapfield.folder / "scan").count("complete, with exit status 0") == 2
