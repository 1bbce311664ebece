"""`tune INPUT`: pilots, their fit, and a table that can be pasted."""
import h5py
import pytest

PHYSICS = {"lattice.size": [16, 16], "action.mass2": 0.3}
PLAIN = {**PHYSICS, "hmc.mass_matrix": "identity", "hmc.length": 1.5, "cluster.updates": 0}


@pytest.mark.parametrize("ranks", [1, 2])
def test_the_winner_can_be_pasted_and_keeps_its_acceptance(leapfield, ranks):
    study = leapfield.json("tune", leapfield.input("pilots", PLAIN), ranks=ranks)
    assert [path.name for path in leapfield.folder.iterdir()] == ["pilots.toml"]
    pilots = study["pilots"]
    assert {pilot["integrator"] for pilot in pilots} == {"leapfrog", "omelyan2", "omelyan4", "force_gradient"}
    winner = pilots[study["cheapest"]]
    assert winner["cost"] == min(pilot["cost"] for pilot in pilots)

    pasted = leapfield.input("pasted", {**PHYSICS, "run.trajectories": 3000})
    pasted.write_text(pasted.read_text() + study["toml"])
    leapfield("run", pasted)
    with h5py.File(leapfield.folder / "pasted/history.h5") as history:
        acceptance = history["history/acceptance"][:].mean()
    assert acceptance == pytest.approx(winner["acceptance"]["value"], abs=0.05)


def test_the_fit_finds_the_law_of_a_free_field(leapfield):
    # A mode of frequency w adds (w step)^4 sin^2(w T) / 32 to <dH>, and <w^4> = (4 + mass2)^2 + 4 in 2D.
    keys = {**PLAIN, "lattice.size": [64, 64], "action.mass2": 1, "action.lambda": 0, "hmc.length": 3,
            "hmc.integrator": "leapfrog"}
    (fit,) = leapfield.json("tune", leapfield.input("free", keys), "--trajectories", 400)["fits"]
    assert fit["fitted_power"] == pytest.approx(4, abs=0.3)
    assert fit["coefficient"] == pytest.approx(29 / 64, rel=0.2)


def test_the_table_ends_with_the_input_to_paste(leapfield):
    text = leapfield("tune", leapfield.input(), "--set", "hmc.steps=nuts", "--trajectories", 60).stdout
    assert "cheapest" in text and "tau_int" in text and 'steps = "nuts"' in text[text.index("[hmc]"):]


@pytest.mark.parametrize("option", [["--target", 0.8], ["--trajectories", 3]])
def test_options_that_do_not_fit_are_refused(leapfield, option):
    assert option[0] in leapfield("tune", leapfield.input(), *option, status=2).stderr
