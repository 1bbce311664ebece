"""An installed copy is whole, and needs neither the source tree nor a module."""
import os
import re
from pathlib import Path

from installed import assert_agrees, call, observables

ROOT = Path(__file__).resolve().parents[2]


def test_the_example_runs_on_two_ranks_and_is_measured(prefix, tmp_path):
    program = prefix / "bin/leapfield"
    example = prefix / "share/leapfield/input/quickstart.toml"
    call(program, "run", example, "--set", "run.trajectories=2000", ranks=2, cwd=tmp_path)
    measured = observables(program, "measure", "runs/quickstart", cwd=tmp_path)
    assert_agrees(measured["schwinger_dyson"], 1, precision=0.01)
    call(program, "report", "runs/quickstart", "--output", "report.html", cwd=tmp_path)
    assert "<svg" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_the_program_finds_the_same_libraries_with_no_environment(prefix):
    def libraries(*launcher):
        listing = call(*launcher, "ldd", prefix / "bin/leapfield").stdout
        found = re.findall(r"(\S+) => (.*?)(?: \(.*)?$", listing, re.M)
        return {name: os.path.realpath(path) for name, path in found}

    bare = libraries("env", "-i")
    assert any(name.startswith("libmpi") for name in bare)
    assert [name for name, path in bare.items() if not os.path.exists(path)] == []
    assert bare == libraries()


def test_an_installed_template_is_the_one_that_is_built_in(prefix, tmp_path):
    shared = prefix / "share/leapfield"
    for scheduler in ["slurm", "pbs"]:
        submit = [prefix / "bin/leapfield", "submit", shared / "input/quickstart.toml", "--dry-run",
                  "--scheduler", scheduler]
        script = call(*submit, "--template", shared / f"jobs/{scheduler}.template", cwd=tmp_path).stdout
        assert script == call(*submit, cwd=tmp_path).stdout
        assert str(prefix / "bin/leapfield") in script


def test_the_links_of_the_installed_manual_lead_somewhere(prefix):
    shared = prefix / "share/leapfield"
    links = [page.parent / target
             for page in [shared / "README.md", *shared.glob("docs/*.md")]
             for target in re.findall(r"\]\(([\w./-]+)[)#]", page.read_text(encoding="utf-8"))]
    assert shared / "docs/actions.md" in links
    assert [link for link in links if not link.exists()] == []


def test_the_cmake_package_names_neither_the_source_tree_nor_its_own_place(prefix):
    files = list(prefix.glob("lib*/**/cmake/leapfield/*.cmake"))
    assert "leapfieldConfig.cmake" in [file.name for file in files]
    for place in [f"{ROOT}/src", f"{prefix}/include/leapfield"]:
        assert [file for file in files if place in file.read_text()] == []
