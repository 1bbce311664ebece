"""Each study of input/, in short form, against what is known of its physics."""
import numpy as np
from program import ROOT, contents
from recompute import pull, transfer_matrix


def study(leapfield, name, *settings, output="run", ranks=1):
    overrides = [word for setting in settings for word in ("--set", setting)]
    leapfield("run", ROOT / f"input/{name}.toml", "--output", output, *overrides, ranks=ranks)
    return output


def test_every_example_has_its_test():
    for path in ROOT.glob("input/*.toml"):
        assert f"test_{path.stem.replace('-', '_')}" in globals()


def test_quickstart(leapfield):
    result = leapfield.json("measure", study(leapfield, "quickstart", "run.trajectories=5000"))
    identity = result["observables"]["schwinger_dyson"]
    assert pull(identity, 1) < 4 and identity["error"] < 0.003
    # Just on the symmetric side, where the correlation length is a good part of the lattice.
    assert 1.3 < result["observables"]["u4"]["value"] < 2.9 and result["observables"]["xi"]["value"] > 8


def test_oscillator(leapfield):
    result = leapfield.json("measure", study(leapfield, "oscillator", "run.trajectories=2e5"))
    x = np.linspace(-4, 4, 400)
    gap, ground = transfer_matrix(x, 0.1 * (x**2 / 2 + x**4), kinetic=10)
    assert abs(gap / 0.1 / (2.737892268 - 0.803770651) - 1) < 0.005  # the levels of the continuum
    assert pull(result["mass"], gap) < 4 and result["mass"]["error"] < 0.15 * gap
    assert pull(result["observables"]["phi2"], ground**2 @ x**2) < 4


def test_free_field(leapfield):
    def variant(name, *settings):
        return study(leapfield, "free-field", "run.trajectories=20000", *settings, output=name)

    momentum2 = 4 * np.sin(np.pi * np.arange(8) / 8) ** 2
    phi2 = np.mean(1 / (1 + momentum2 + momentum2[:, None]))
    exact = {"action": 0.5, "susceptibility": 1, "u4": 3, "phi2": phi2}
    for run in variant("plain"), variant("jittered", "hmc.step_size=0.157", "hmc.jitter=0.3"):
        found = leapfield.json("analyze", run)["observables"]
        assert all(pull(found[name], value) < 4 for name, value in exact.items()), found
        assert found["susceptibility"]["tau_int"] < 10

    stable = leapfield.json("tune", variant("stable", "hmc.step_size=0.66"))
    unstable = leapfield.json("tune", variant("unstable", "hmc.step_size=0.69"))
    assert abs(stable["stability_limit"] - 2 / 3) < 1e-4
    assert stable["divergences"] == 0 and unstable["divergences"] > 0.9 * 20000

    resonant = variant("resonant", "hmc.step_size=0.157")
    assert leapfield.json("status", resonant)["acceptance"] > 0.8
    frozen = leapfield.json("analyze", resonant)["observables"]["susceptibility"]
    assert frozen["tau_int"] > 200 and frozen["flag"] is not None


def test_continuum_2d(leapfield):
    run = study(leapfield, "continuum-2d", "run.trajectories=8000", "lattice.size=[[64, 64], [128, 128]]")
    critical = leapfield.json("analyze", run)["scans"][0]["critical"]["coupling"]
    # Schaich and Loinaz, arXiv:0902.0045, to two digits.
    assert pull(critical, -0.10, 0.001) < 4 and critical["error"] < 0.0005


def test_critical_3d(leapfield):
    run = study(leapfield, "critical-3d", "run.trajectories=6000", "lattice.size=[[8, 8, 8], [16, 16, 16]]")
    critical = leapfield.json("analyze", run)["scans"][0]["critical"]
    assert pull(critical["coupling"], 0.19225) < 4 and critical["coupling"]["error"] < 0.0002
    assert pull(critical["value"], 1.6036) < 4


def test_goldstone_4d(leapfield):
    settings = "run.trajectories=6000", "run.save_every=5", "action.source=[0.02, 0.08]"
    run = study(leapfield, "goldstone-4d", *settings)
    assert "magnetization" in leapfield("measure", run).stdout
    for result in leapfield.json("measure", run)["ensembles"]:
        source, volume = result["action"]["source"], np.prod(result["size"])
        m = contents(leapfield.folder / result["sources"][0])["observables/magnetization"]
        # The Ward identity: h times the susceptibility of a transverse component is ⟨m₀⟩.
        misses = (source * volume * (m[:, 1:] ** 2).mean(1) - m[:, 0]).reshape(30, -1).mean(1)
        error = misses.std(ddof=1) / np.sqrt(len(misses))
        assert abs(misses.mean()) < 4 * error and error < 0.1 * m[:, 0].mean()
        # It fixes the Goldstone mass, but for a factor Z that is within a few percent of 1.
        mass = np.arccosh(1 + source / m[:, 0].mean() / 2)
        assert pull(result["mass"], mass, 0.01 * mass) < 4 and result["mass"]["error"] < 0.25 * mass


def test_cluster(leapfield):
    run = study(leapfield, "cluster", "run.trajectories=3000", "lattice.size=[12, 12, 12]", ranks=2)
    u4 = leapfield.json("analyze", run)["observables"]["u4"]
    assert pull(u4, 1.6036) < 4 and u4["error"] < 0.04
    assert leapfield.json("verify", run)["runs"][0]["configurations"] == 6
