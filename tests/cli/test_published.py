"""The published ensembles that are quick to make, with default settings and with pure HMC."""
import sys

import pytest
from program import ROOT

sys.path.append(str(ROOT / "tests/benchmarks"))
from published import ENSEMBLES, compare  # noqa: E402


@pytest.mark.parametrize("settings", [{}, {"cluster.updates": 0}], ids=["default", "pure"])
@pytest.mark.parametrize("label", ["8x8", "16x16", "32x32", "16x16x16"])
def test_agrees_within_four_combined_errors(label, settings):
    for row in compare(ENSEMBLES[label], settings):
        assert abs(row.pull) < 4, row
        assert row.found[1] < 5 * row.published[1], row
