"""Gives the tests an installed copy: the one in $LEAPFIELD_PREFIX, or else a new one of the build."""
import os
from pathlib import Path

import pytest

pytest.register_assert_rewrite("installed")
from installed import CMAKE, call  # noqa: E402


@pytest.fixture(scope="session", autouse=True)
def own_session_folder(tmp_path_factory):
    """Two mpiruns that start at once can fail over a shared one."""
    os.environ["OMPI_MCA_orte_top_session_dir"] = str(tmp_path_factory.mktemp("mpi") / "session")


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    if "LEAPFIELD_PREFIX" in os.environ:
        return Path(os.environ["LEAPFIELD_PREFIX"])
    folder = tmp_path_factory.mktemp("install")
    call(CMAKE, "--install", os.environ["LEAPFIELD_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")
