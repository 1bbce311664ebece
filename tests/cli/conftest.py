"""Gives each test the program, at work in a folder of its own."""
import pytest

pytest.register_assert_rewrite("program")
from program import Program  # noqa: E402


@pytest.fixture
def leapfield(tmp_path):
    return Program(tmp_path)


@pytest.fixture(scope="module")
def shared_leapfield(tmp_path_factory):
    """For runs that several tests of one file read."""
    return Program(tmp_path_factory.mktemp("shared"))
