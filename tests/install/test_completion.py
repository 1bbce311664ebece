"""The Tab key in a real bash and zsh, with the installed completion."""
import os
import pty
import re
import select
import shlex
import shutil
import subprocess

import pytest
from installed import call

# Each loads the completion, and makes Ctrl-T print the line that has been typed.
SETUP = {
    "bash": (["bash", "--norc", "--noprofile"],
             """source {share}/bash-completion/completions/leapfield
             bind -x '"\\C-t": printf "\\1%s\\2" "$READLINE_LINE"'"""),
    "zsh": (["zsh", "-f"],
            """fpath=({share}/zsh/site-functions $fpath); autoload compinit; compinit -u -D; bindkey -e
            show() {{ printf '\\1%s\\2' "$BUFFER" }}; zle -N show; bindkey '^T' show"""),
}


@pytest.fixture(scope="module", params=SETUP)
def after_tab(request, prefix, tmp_path_factory):
    """What a line has become once Tab is pressed at its end."""
    command, setup = SETUP[request.param]
    if shutil.which(command[0]) is None:
        pytest.skip(f"{command[0]} is not installed")
    folder = tmp_path_factory.mktemp("home")
    (folder / "my input.toml").touch()
    (folder / "bin").symlink_to(prefix / "bin")
    keyboard, terminal = pty.openpty()
    environment = {**os.environ, "HOME": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}",
                   "TERM": "vt100", "INPUTRC": os.devnull, "PS1": "ready> "}
    shell = subprocess.Popen(["setsid", "--ctty", *command], stdin=terminal, stdout=terminal, stderr=terminal,
                             cwd=folder, env=environment)

    def type_until(keys, pattern):
        os.write(keyboard, keys.encode())
        screen = b""
        while not (found := re.search(pattern, screen, re.S)):
            assert select.select([keyboard], [], [], 60)[0], screen
            screen += os.read(keyboard, 4096)
        return found

    type_until("", b"ready> ")
    for line in setup.format(share=shlex.quote(str(prefix / "share"))).splitlines():
        type_until(line + "\n", b"\n.*ready> ")
    yield lambda line: type_until(f"\x15{line}\t\x14", b"\1(.*)\2")[1].decode()
    shell.kill()
    shell.wait()


@pytest.mark.parametrize("typed, added", [
    ("leapfield mea", "sure "),
    ("leapfield --v", "ersion "),
    ("~/bin/leapfield mea", "sure "),
    ("leapfield measure x --fi", ""),
    ("leapfield measure x --fit", "-range "),
    ("leapfield run x --fit", ""),
    ("leapfield export x --format py", "errors "),
    ("leapfield export x --format=py", "errors "),
    ("leapfield run x --set hmc.int", "egrator="),
    ("leapfield run x --set hmc.integrator=f", "orce_gradient "),
    ("leapfield run x --set=hmc.steps=n", "uts "),
    ("leapfield run x --set 'hmc.steps=n", "uts' "),
    ("leapfield run x --set action.convention=lambda/2", "4 "),
    ("leapfield run x --set cluster.reflection=f", "alse "),
    ("leapfield run x --set run.start=h", "ot "),
    ("leapfield run x --set run.start=my", r"\ input.toml "),
    ("leapfield run my", r"\ input.toml "),
    ("leapfield run --json my", r"\ input.toml "),
    ("leapfield measure x --input my", r"\ input.toml "),
    ("leapfield check x --ranks my", ""),
    ("leapfield keys my", ""),
    ("leapfield nonsense my", ""),
])
def test_tab_adds(after_tab, typed, added):
    assert after_tab(typed) == typed + added


def test_all_that_the_help_and_the_reference_list_is_offered(prefix):
    def output(*arguments):
        return call(prefix / "bin/leapfield", *arguments).stdout

    def offered(line):
        return set(output("--complete", line).split()[1:])

    commands = re.findall(r"^  (\w+)  ", output("--help"), re.M)
    assert "run" in commands and offered("leapfield ") == set(commands)
    for command in commands:
        options = re.findall(r"^ {1,12}(?:-h, *)?--([\w-]+)", output(command, "--help"), re.M)
        assert offered(f"leapfield {command} --") == set(options)
    for table, rows in re.findall(r"### \[(\w+)\]([^#]*)", output("keys")):
        keys = {f"{key}=" for key in re.findall(r"^\| `(\w+)`", rows, re.M)}
        assert keys and keys <= offered(f"leapfield run --set {table}.")
