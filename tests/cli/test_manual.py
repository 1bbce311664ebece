"""Carries out the manual: every command and block of README.md, docs/ and the comments in input/.

Runs are cut short, and benchmarks see LEAPFIELD_QUICK. What builds or installs is left to CI's own scripts.
"""
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import pytest
from pages import Page, commands_in
from program import BINARY, MPIEXEC, ROOT, contents, finish, own_mpi_session

PAGES = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
CI_SCRIPTS = "".join(path.read_text(encoding="utf-8") for pattern in (".ci/*", "jobs/*.sh", "tests/run.sh")
                     for path in ROOT.glob(pattern) if path.is_file())
SOURCE_FOLDERS = ("actions", "cmake", "docs", "extension", "input", "jobs", "lattice", "src", "tests", ".ci")

# What a block may start here. Only these are also taken from the text between the blocks.
RUNNABLE = re.compile(r"(build/)?leapfield |mpirun |build/\S+_benchmark|tests/(benchmarks/\w+|cli/soak)\.py")
PLACEHOLDERS = {"INPUT": "input/quickstart.toml", "RUN": "runs/quickstart", "N": "2"}
STAND_INS = {
    "leapfield": '[[ $1 == run ]] && set -- "$@" --set run.trajectories=1000\nexec "$LEAPFIELD" "$@"',
    "mpirun": 'exec "$LEAPFIELD_MPIEXEC" "$@"',
    "sbatch": 'bash -n "$1" && echo Submitted batch job 1',
    "qsub": 'bash -n "$1" && echo 1.server',
}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path.name)


class Reader:
    """Follows the manual in a folder that looks like the checkout."""

    def __init__(self, leapfield):
        self.leapfield, self.folder, self.done = leapfield, leapfield.folder, set()
        for name in "input", "jobs", "tests":
            (self.folder / name).symlink_to(ROOT / name)
        (self.folder / "build").symlink_to(Path(BINARY).parent)
        (self.folder / "bin").mkdir()
        for name, script in STAND_INS.items():
            (self.folder / "bin" / name).write_text(f"#!/bin/bash\n{script}\n")
            (self.folder / "bin" / name).chmod(0o755)

    def execute(self, script):
        env = {**os.environ, **own_mpi_session(), "PATH": f"{self.folder}/bin:{os.environ['PATH']}",
               "LEAPFIELD": BINARY, "LEAPFIELD_MPIEXEC": shutil.which(MPIEXEC), "LEAPFIELD_QUICK": "1"}
        finish(subprocess.Popen(script, cwd=self.folder, env=env, text=True, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE))

    def command(self, text):
        if not RUNNABLE.match(text):
            assert re.search(rf"(?<!\S){re.escape(text)}(?!\S)", CI_SCRIPTS), f"nothing runs: {text}"
            return
        text = re.sub(r"(^|-n \d+ )build/leapfield ", r"\1leapfield ", text)
        if text.startswith("tests/"):
            assert os.access(ROOT / text.split()[0], os.X_OK), f"not executable: {text}"
            text = f"{shlex.quote(sys.executable)} {text}"
        if text not in self.done:
            self.execute(["bash", "-c", text])
            self.done.add(text)

    def input(self, text):
        """A first line such as `# phi4.toml` names the file."""
        named = re.match(r"# (\S+\.toml)\n", text)
        path = self.folder / (named[1] if named else "unnamed.toml")
        path.write_text(text, encoding="utf-8")
        self.leapfield("check", path)


@pytest.fixture(scope="module")
def reader(shared_leapfield):
    """Has been through the quick start and the tutorial, and has another program's configurations."""
    reader = Reader(shared_leapfield)
    for name in "quickstart", "critical-3d":
        reader.command(f"mpirun -n 2 leapfield run input/{name}.toml")
    (reader.folder / "physics.toml").symlink_to(ROOT / "input/quickstart.toml")
    with h5py.File(reader.folder / "theirs.h5", "w") as file:
        file["cfgs"] = contents(reader.folder / "runs/quickstart")["phi"][:, 0]
    return reader


def assert_is_an_excerpt(block):
    files = [path for folder in SOURCE_FOLDERS for path in (ROOT / folder).rglob("*")
             if path.suffix in (".cpp", ".hpp", ".cmake", ".txt")]
    sources = ["".join(path.read_text(encoding="utf-8").split()) for path in files]
    pieces = ["".join(piece.split()) for piece in re.split(r"// \.\.\..*", block)]
    assert any(all(piece in source for piece in pieces) for source in sources), f"in no source:\n{block}"


@each_page
def test_its_blocks_work(reader, page):
    python = ""
    for section, language, text in page.blocks:
        assert language in ("sh", "toml", "python", "cpp", "cmake", "text", ""), f"nothing runs:\n{text}"
        if language == "sh":
            is_left_to_ci = f'follow docs/{page.path.name} "{section}"' in CI_SCRIPTS
            for command in [] if is_left_to_ci else commands_in(text):
                reader.command(command)
        elif language == "toml":
            reader.input(text)
        elif language == "python":
            python += text
        elif language in ("cpp", "cmake"):
            assert_is_an_excerpt(text)
        else:
            assert not any(map(RUNNABLE.match, text.splitlines())), f"mark this block as sh:\n{text}"
    if python:
        reader.execute([sys.executable, "-c", python])


@each_page
def test_the_commands_in_its_text_work(reader, page):
    for span in filter(RUNNABLE.match, page.spans):
        words = [PLACEHOLDERS.get(word, word) for word in span.split()]
        is_only_named = len(words) == 2 and words[0] == "leapfield"
        reader.command(" ".join(words) + (" --help" if is_only_named else ""))


@pytest.mark.parametrize("path", sorted(ROOT.glob("input/*.toml")), ids=lambda path: path.name)
def test_the_commands_in_an_examples_comments_work(reader, path):
    lines = re.findall(r"^#   +(.*)", path.read_text(encoding="utf-8"), re.MULTILINE)
    commands = list(filter(RUNNABLE.match, lines))
    assert commands
    for command in commands:
        reader.command(command)


@each_page
def test_its_links_lead_somewhere(page):
    for link in page.links:
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.path.parent / name if name else page.path
            assert target.exists() and (not anchor or anchor in Page(target).anchors), link


@each_page
def test_the_files_and_keys_that_it_names_exist(leapfield, page):
    reference = leapfield("keys").stdout
    for span in page.spans:
        if re.fullmatch(rf"({'|'.join(SOURCE_FOLDERS)})/[\w./-]*", span):
            assert (ROOT / span).exists(), span
        if key := re.match(r"(lattice|action|hmc|cluster|run)\.(?!(?:[ch]pp|md|sh|toml)$)(\w+)", span):
            assert f"`{key[2]}`" in reference, span


def test_the_readme_links_every_page():
    assert {f"docs/{page.path.name}" for page in PAGES[1:]} <= set(PAGES[0].links)


def test_the_reference_page_is_current(leapfield):
    page = (ROOT / "docs/input.md").read_text(encoding="utf-8")
    assert page.endswith(leapfield("keys").stdout), "end docs/input.md with the output of `leapfield keys`"
