"""The cost model that chooses the process grid says what the program really sends."""
import os
import sys
from pathlib import Path

import pytest
from program import BINARY, ROOT

sys.path.append(str(ROOT / "tests/benchmarks"))
from traffic import Build  # noqa: E402


@pytest.mark.parametrize(
    "recipe, size, ranks, grid",
    [
        ("fourier", (50, 12), 3, [3, 1]),
        ("fourier", (2, 3, 50), 4, [2, 2]),
        ("fourier", (2, 5, 40), 5, [1, 5]),
        ("fourier", (3, 40), 5, [1, 5]),  # fewer slices than ranks
        ("fourier", (500,), 5, [5, 1]),
        ("cluster", (40, 40), 2, [2, 1]),
        ("unit", (64, 64, 16), 4, [4, 1]),
    ],
)
def test_a_trajectory_sends_what_the_model_says(recipe, size, ranks, grid):
    result = Build(Path(BINARY).parent).compare(recipe, size, ranks)
    assert result.grid == grid
    assert result.counted["messages"] == result.messages
    assert result.counted["bytes"] == result.bytes
    assert result.counted["collective_bytes"] < 1000


def test_modes_that_have_decayed_travel_no_further():
    two, six = (Build(Path(BINARY).parent).compare("fourier", (128 * ranks, 2048), ranks) for ranks in (2, 6))
    assert six.counted["bytes"] <= six.bytes < 1.15 * two.counted["bytes"]


def test_an_explicit_unit_mass_gets_the_grid_of_least_surface(leapfield):
    keys = {"lattice.size": [4096, 4096], "run.save_every": 0}
    source = leapfield.input("unit", {**keys, "hmc.mass_matrix": "identity"})
    report = leapfield.json("check", source, "--ranks", 1024)
    assert report["grid"] == [32, 32]


@pytest.mark.skipif("ASAN_OPTIONS" in os.environ, reason="the address sanitizer takes memory of its own")
def test_memory_of_thin_blocks_is_foreseen(leapfield):
    """With two slices on a rank, halos and the solver's tables for each mode outweigh the fields."""
    size = (6, 512, 1024)
    peak = Build(Path(BINARY).parent).compare("fourier", size, 3)
    keys = {"lattice.size": size, "hmc.mass_matrix": "fourier", "hmc.integrator": "leapfrog",
            "cluster.updates": 0}
    report = leapfield.json("check", leapfield.input("thin", keys), "--ranks", 3)
    assert report["grid"] == peak.grid
    assert report["memory_per_rank"] == pytest.approx(peak.counted["memory"], rel=0.2)
