"""leapfield tune RUN: its statistics, and whether its predictions come true."""
import numpy as np
import pytest
from program import contents
from recompute import pull

BASE = {"lattice.size": [16, 16], "cluster.updates": 0, "run.trajectories": 1000, "run.save_every": 0,
        "run.warmup": 300}
PLAIN = {"hmc.mass_matrix": "identity", "hmc.splitting": "none", "hmc.length": 1.5}
FOURIER = {"hmc.mass_matrix": "fourier", "hmc.splitting": "harmonic", "hmc.fourier_mass2": 0.3,
           "hmc.length": 1.5}


def acceptance(run):
    return contents(run)["history/acceptance"].mean()


def test_statistics_are_those_of_the_history(leapfield):
    run = leapfield.run(keys={**BASE, **PLAIN, "hmc.integrator": "leapfrog", "run.trajectories": 4000,
                              "hmc.target_acceptance": 0.75})
    advice, stored = leapfield.json("tune", run), contents(run)
    change = stored["history/dH"]
    expected = {"acceptance": stored["history/accepted"].mean(), "mean_dH": change.mean(),
                "var_dH": change.var(), "exp_minus_dH": np.exp(-change).mean()}
    assert {name: advice[name]["value"] for name in expected} == pytest.approx(expected, rel=1e-10)
    assert pull(advice["exp_minus_dH"], 1) < 4
    assert pull(advice["acceptance"], advice["erfc_acceptance"], 0.01) < 4
    assert (advice["divergences"], advice["warnings"], advice["target_acceptance"]) == (0, [], 0.75)
    curvature = -0.5 + 3 * 0.5 * stored["observables/phi2"].mean()
    assert advice["stability_limit"] == pytest.approx(2 / np.sqrt(8 + curvature), rel=1e-4)
    assert advice["recommended_step_size"] == pytest.approx(advice["step_size"], rel=0.15)
    assert "Recommended" in leapfield("tune", run, ranks=2).stdout


@pytest.mark.parametrize("keys, step_size, had", [
    ({**PLAIN, "hmc.integrator": "leapfrog"}, 0.01, (0.99, 1)),
    ({**PLAIN, "hmc.integrator": "leapfrog", "hmc.jitter": 0}, 0.3, (0.1, 0.6)),
    ({**PLAIN, "hmc.integrator": "omelyan2", "hmc.length": 6}, 1.5, (0, 0)),
    ({**FOURIER, "hmc.integrator": "omelyan2"}, 0.05, (0.99, 1)),
    ({**FOURIER, "hmc.integrator": "force_gradient", "action.components": 3}, 0.1, (0.99, 1)),
    ({**PLAIN, "hmc.integrator": "leapfrog", "hmc.length": None, "hmc.steps": "nuts"}, 0.35, (0.05, 0.7))])
def test_the_predicted_acceptance_is_met(leapfield, keys, step_size, had):
    advice = leapfield.json("tune", leapfield.run("poor", {**BASE, **keys, "hmc.step_size": step_size}))
    assert had[0] <= advice["acceptance"]["value"] <= had[1]
    is_unstable = any("stability" in text for text in advice["warnings"])
    assert (advice["divergences"] > 0) == (had[1] == 0) == is_unstable
    better = leapfield.run("better", {**BASE, **keys, "hmc.step_size": advice["recommended_step_size"]})
    assert acceptance(better) == pytest.approx(advice["predicted_acceptance"], abs=0.05)
    assert advice["predicted_acceptance"] == pytest.approx(0.8, abs=0.06)


def test_the_printed_tables_can_be_pasted_into_an_input_that_left_all_to_the_warm_up(leapfield):
    keys = {"lattice.size": [32, 32], "run.trajectories": 2000, "run.save_every": 0}
    run = leapfield.run(keys=keys)
    advice = leapfield.json("tune", run, "--target", 0.6)
    assert leapfield("tune", run, "--target", 0.6).stdout.endswith(advice["toml"])
    source = leapfield.input("pasted", keys)
    source.write_text(source.read_text() + advice["toml"])
    leapfield("run", source)
    assert acceptance(leapfield.folder / "pasted") == pytest.approx(0.6, abs=0.08)


def test_advice_for_another_volume_and_target(leapfield):
    keys = {**BASE, **FOURIER, "hmc.integrator": "omelyan2", "action.mass2": 0}
    advice = leapfield.json("tune", leapfield.run("small", keys), "--size", "256x256", "--target", 0.7)
    assert "scaled to the volume" in advice["remarks"][0]
    large = leapfield.run("large", {**keys, "lattice.size": [256, 256], "run.trajectories": 600,
                                    "run.warmup": 100, "hmc.step_size": advice["recommended_step_size"]})
    assert acceptance(large) == pytest.approx(advice["predicted_acceptance"], abs=0.05)
    assert advice["predicted_acceptance"] == pytest.approx(0.7, abs=0.06)


def test_a_free_field_is_told_that_one_step_is_enough(leapfield):
    keys = {**BASE, **FOURIER, "action.lambda": 0, "action.mass2": 0.3, "hmc.step_size": 0.1}
    advice = leapfield.json("tune", leapfield.run(keys=keys))
    assert advice["predicted_acceptance"] > 0.999 and advice["predicted_steps"] < 1.05
    assert advice["warnings"] == []


def test_unfit_requests_are_refused(leapfield):
    run = leapfield.run()
    for options in (["--target", 1], ["--target", 80], ["--size", "8"], ["--size", "8x1"], ["--size", "8xa"],
                    ["--size", "1e14,1e14"]):
        assert options[0] in leapfield("tune", run, *options, status=2).stderr
    assert "several runs" in leapfield("tune", leapfield.run("pair", {"run.replicas": 2}), status=2).stderr
