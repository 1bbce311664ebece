"""Job scripts, run by a stand-in for qsub that only keeps a queue."""
import os
import shutil
import subprocess

import pytest
from program import Program, assert_same_bits, committed

QSUB = '#!/bin/bash\nprintf "%s\\n" "$*" >>"$QUEUE"; env >"$QUEUE.env"; echo 17.standin\n'


class Pbs:
    def __init__(self, folder):
        self.queue = folder / "queue"
        (folder / "qsub").write_text(QSUB)
        (folder / "qsub").chmod(0o755)
        self.env = {"PATH": f"{folder}:{os.environ['PATH']}", "QUEUE": str(self.queue)}

    def submit(self, leapfield, *arguments):
        assert "17.standin" in leapfield("submit", *arguments, "--scheduler", "PBS", env=self.env).stdout

    def execute(self, run, **env):
        return subprocess.run(
            ["bash", run / "job/pbs.sh"],
            env={**os.environ, **self.env, **env},
            cwd="/",
            capture_output=True,
            timeout=60,
        ).returncode

    def submissions(self):
        return self.queue.read_text().splitlines()


@pytest.fixture
def pbs(tmp_path_factory):
    return Pbs(tmp_path_factory.mktemp("pbs"))


def test_users_text_stays_text_and_later_edits_do_not_count(leapfield, pbs):
    odd = 'it\'s "a" $(touch made) `touch made` {{name}} é\\'
    (leapfield.folder / odd).mkdir()
    inside = Program(leapfield.folder / odd)
    source = inside.input(odd)
    source.write_bytes(
        b"\xef\xbb\xbf" + f"#PBS -q {odd}\n{source.read_text()}".replace("\n", "\r\n").encode()
    )
    pbs.submit(inside, source, "--output", odd + "\nline", "--set", "lattice.size = [4, 4]")
    inside.input(odd, {"action.mass2": 3})
    run = inside.folder / (odd + "\nline")
    assert b"\n#PBS -q" not in (run / "job/pbs.sh").read_bytes()
    assert pbs.execute(run) == 0 and len(pbs.submissions()) == 1
    assert_same_bits(run, leapfield.run("plain", {"lattice.size": [4, 4]}))
    assert not list(leapfield.folder.rglob("made"))


def test_a_job_queues_itself_again_while_it_makes_progress(leapfield, pbs):
    keys = {
        "lattice.size": [32, 32],
        "run.trajectories": 1e9,
        "run.save_every": 0,
        "run.warmup": 0,
        "run.replicas": 3,
    }
    pbs.submit(leapfield, leapfield.input(keys=keys), "--time", "2s")
    run = leapfield.folder / "run"
    assert "#PBS -J 1-3\n" in (run / "job/pbs.sh").read_text()
    assert pbs.execute(run, PBS_ARRAY_INDEX="2") == 0
    assert pbs.submissions()[1] == f"-J 2-3:2 {run}/job/pbs.sh"
    assert [committed(run / f"replica={i}") > 0 for i in (1, 2, 3)] == [False, True, False]


@pytest.mark.parametrize(
    "options, status",
    [
        (["--launcher", "false"], 1),
        (["--setup", "false"], 1),
        (["--setup", "SECONDS=99999"], 1),
        (["--setup", "touch run/STOP"], 0),
    ],
)
def test_a_job_that_fails_or_makes_no_progress_does_not_loop(leapfield, pbs, options, status):
    pbs.submit(leapfield, leapfield.input(), *options)
    assert leapfield.json("status", "run")["state"] == "not begun"
    assert "not begun yet" in leapfield("analyze", "run", status=2).stderr
    assert pbs.execute(leapfield.folder / "run") == status
    assert len(pbs.submissions()) == 1 and committed(leapfield.folder / "run") == -1


def test_the_job_inherits_nothing_that_mpi_set_for_submit(leapfield, pbs, monkeypatch):
    monkeypatch.delenv("OMPI_MCA_btl", raising=False)
    pbs.submit(leapfield, leapfield.input())
    inherited = pbs.queue.with_suffix(".env").read_text().splitlines()
    assert {line.split("=")[0] for line in inherited if line.startswith(("OMPI_", "PMIX_"))} <= set(
        os.environ
    )


def test_a_refusal_by_the_scheduler_is_a_failure(leapfield, pbs):
    (pbs.queue.parent / "qsub").write_text("#!/bin/bash\necho 'no such queue' >&2; exit 3\n")
    errors = leapfield("submit", leapfield.input(), "--scheduler", "pbs", env=pbs.env, status=1).stderr
    assert "no such queue" in errors and "did not take the job" in errors


@pytest.mark.parametrize(
    "scheduler, lines",
    [
        (
            "slurm",
            [
                "--nodes=2",
                "--ntasks=8",
                "--cpus-per-task=3",
                "--time=36:00:00",
                "--partition=long",
                "--account=qft",
            ],
        ),
        ("pbs", ["select=2:ncpus=12:mpiprocs=4:ompthreads=3", "walltime=36:00:00", "-q long", "-A qft"]),
    ],
)
def test_a_dry_run_prints_the_script_and_writes_nothing(leapfield, scheduler, lines):
    script = leapfield(
        "submit",
        leapfield.input(),
        "--scheduler",
        scheduler,
        "--dry-run",
        "--nodes",
        2,
        "--ranks",
        8,
        "--threads",
        3,
        "--time",
        "1-12",
        "--partition",
        "long",
        "--account",
        "qft",
        "--setup",
        "module load mpi",
    ).stdout
    assert all(f"{line}\n" in script for line in [*lines, "module load mpi", "OMP_NUM_THREADS=3"])
    assert not (leapfield.folder / "run").exists()
    checker = ["shellcheck", "-"] if shutil.which("shellcheck") else ["bash", "-n"]
    subprocess.run(checker, input=script.encode(), check=True)


def test_a_site_replaces_the_template(leapfield):
    (leapfield.folder / "slurm.template").write_text(
        "#!/bin/bash\n#SBATCH --qos=site -N {{nodes}}\n{{body}}\n"
    )
    arguments = ["submit", leapfield.input(), "--scheduler", "slurm", "--dry-run"]
    script = leapfield(*arguments, "--template", "slurm.template").stdout
    assert "--qos=site -N 1\n" in script and "--part" in script
    assert leapfield(*arguments, env={"LEAPFIELD_TEMPLATES": "."}).stdout == script
