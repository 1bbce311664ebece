"""Builds against an installed copy, and runs its programs."""
import json
import os
import subprocess

CMAKE = os.environ.get("LEAPFIELD_CMAKE", "cmake")
MPIEXEC = os.environ.get("LEAPFIELD_MPIEXEC", "mpirun")


def call(*command, ranks=1, status=0, env=None, **options):
    launcher = [MPIEXEC, "-n", ranks] if ranks > 1 else []
    done = subprocess.run([str(word) for word in (*launcher, *command)], stdin=subprocess.DEVNULL,
                          capture_output=True, encoding="utf-8", timeout=400,
                          env={**os.environ, **(env or {})}, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done


def observables(*command, **options):
    return json.loads(call(*command, "--json", **options).stdout)["observables"]


def build_project(source, folder, prefix):
    call(CMAKE, "-S", source, "-B", folder, f"-DCMAKE_PREFIX_PATH={prefix}",
         "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    call(CMAKE, "--build", folder)


def assert_agrees(estimate, exact, precision):
    """Within four standard errors, which must be below this fraction of the value."""
    assert 0 < estimate["error"] < precision * abs(exact)
    assert abs(estimate["value"] - exact) < 4 * estimate["error"]
