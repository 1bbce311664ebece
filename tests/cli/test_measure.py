"""leapfield measure against numpy and exact masses, on runs and on other programs' arrays."""
import json
import shutil

import h5py
import numpy as np
import pytest
import recompute
from program import contents, snapshot
from recompute import pull, values

EXACT = {"rel": 1e-10, "abs": 1e-12}


def physics(size, components=1, source=0.0, mass2=0.2, coupling=0.5):
    return {"lattice.size": list(size), "action.components": components, "action.source": source,
            "action.mass2": mass2, "action.lambda": coupling}


def write(path, array, name="cfgs", **storage):
    with h5py.File(path, "w") as file:
        file.create_dataset(name, data=array, **storage)
    return path


def noise(*shape):
    """Smooth along time, so that every correlation length is real."""
    white = np.random.default_rng(1).normal(size=shape)
    return white + np.roll(white, 1, 2)


@pytest.fixture(scope="module")
def run(shared_leapfield):
    return shared_leapfield.run("run", {**physics([8, 6], 2), "run.trajectories": 3000, "run.save_every": 2})


@pytest.mark.parametrize("size, components, source, options", [
    ([13], 1, 0.0, []), ([8, 6], 1, 0.0, []), ([5, 11, 9], 3, 0.3, []), ([6, 2, 3, 17], 2, 0.0, []),
    ([7, 5, 4], 2, 0.2, ["--split"]), ([4, 40], 1, 0.0, ["--split"])])
def test_observables_equal_their_definitions(leapfield, size, components, source, options):
    keys = {**physics(size, components, source), "run.trajectories": 300, "run.save_every": 3}
    run = leapfield.run(keys=keys)
    result = leapfield.json("measure", run, "--save", "each.h5", *options, ranks=6 if options else 1)
    phi, volume = contents(run)["phi"], np.prod(size)
    each, power = recompute.summaries(phi, 0.2, 0.5, source), recompute.powers(phi).mean(0)
    k2 = 4 * np.sin(np.pi * np.arange(3) / size[0]) ** 2
    with np.errstate(invalid="ignore"):
        expected = recompute.scalars(each["action"], each["phi2"], each["magnetization"], power[1], size)
        expected["xi_connected"] = np.sqrt((power[1] - power[2]) / (k2[2] * power[2] - k2[1] * power[1]))
    expected["schwinger_dyson"] = each["schwinger_dyson"].mean()
    if source:
        expected["magnetization"] = each["magnetization"][:, 0].mean()
    else:
        excess = 3 - 3 * expected["u4"] * components / (components + 2)
        expected["renormalized_coupling"] = excess * volume / expected["xi"] ** len(size)
    assert result["samples"] == 100
    assert values(result) == pytest.approx({k: v if v == v else None for k, v in expected.items()}, **EXACT)

    def correlator(slices):
        return recompute.correlators(slices, volume).mean(0)

    slices = recompute.slice_sums(phi)
    channels = {f"momentum_{axis}": correlator(recompute.moving_slices(phi, axis))
                for axis in range(1, len(size))}
    disconnected = volume * expected.get("magnetization", 0) ** 2 / size[0]
    channels["zero_momentum"] = correlator(slices) - disconnected
    if source:
        channels["radial"] = correlator(slices[:, :1]) - disconnected
        channels["goldstone"] = correlator(slices[:, 1:]) / (components - 1)
    assert result["correlator"]["value"] == pytest.approx(correlator(slices), **EXACT)
    assert result["channels"].keys() == channels.keys()
    for name, channel in channels.items():
        assert result["channels"][name]["correlator"]["value"] == pytest.approx(channel, **EXACT), name
    for axis, extent in enumerate(size):
        along = recompute.powers(phi, axis).mean(0)[:extent // 2 + 1]
        assert result["propagator"][axis]["value"] == pytest.approx(along, **EXACT)

    m = each["magnetization"]
    drawn = m[:, 0] if components == 1 or source else np.linalg.norm(m, axis=1)
    density, edges = np.histogram(drawn, len(result["histogram"]["value"]), density=True)
    assert result["histogram"]["value"] == pytest.approx(density, **EXACT)
    assert result["histogram"]["edges"] == pytest.approx(edges, **EXACT)
    with h5py.File(leapfield.folder / "each.h5") as saved:
        assert list(saved["trajectory"]) == list(range(3, 301, 3))
        for name, column in {**each, "correlator": recompute.correlators(slices, volume)}.items():
            assert saved[name][:] == pytest.approx(column, **EXACT), name


def test_the_propagator_at_all_momenta(shared_leapfield, run):
    found = shared_leapfield.json("measure", run, "--all-momenta")["all_momenta"]
    expected = (abs(np.fft.rfftn(contents(run)["phi"], axes=(2, 3))) ** 2).sum(1).mean(0) / 48
    assert np.reshape(found["value"], found["shape"]) == pytest.approx(expected, **EXACT)


def test_ranks_and_threads_change_no_bit(shared_leapfield, run):
    alone = shared_leapfield("measure", run, "--json").stdout
    assert shared_leapfield("measure", run, "--json", ranks=3).stdout == alone
    assert shared_leapfield("measure", run, "--json", env={"OMP_NUM_THREADS": "3"}).stdout == alone


def test_ranges_and_strides_count_in_trajectories(shared_leapfield, run):
    result = shared_leapfield.json("measure", run, "--first", 101, "--last", 2500, "--stride", 7)
    phi = contents(run)["phi"][50:1250:7]
    assert result["samples"] == len(phi)
    assert values(result)["phi2"] == pytest.approx((phi ** 2).sum(1).mean(), **EXACT)
    assert 7 <= result["observables"]["phi2"]["tau_int"] < 14


def test_the_files_of_one_run_make_one_chain(leapfield):
    for trajectories in (40, 80):
        run = leapfield.run(keys={"lattice.size": [512, 256], "run.trajectories": trajectories,
                                  "run.save_every": 1, "run.warmup": 0, "hmc.steps": 1,
                                  "hmc.step_size": 0.01})
    files = sorted((run / "configurations").glob("*.h5"), reverse=True)
    assert len(files) > 1
    whole = leapfield.json("measure", run, "--stride", 3)["observables"]
    assert leapfield.json("measure", *files, "--stride", 3)["observables"] == whole
    assert "random stream" in leapfield("measure", run, files[0], status=2).stderr


def test_the_mass_of_a_free_field(leapfield):
    keys = {**physics([32, 6], mass2=0.1, coupling=0), "run.trajectories": 20000, "run.save_every": 2}
    result = leapfield.json("measure", leapfield.run(keys=keys))
    assert pull(result["mass"], np.arccosh(1 + 0.1 / 2)) < 3.5
    assert result["mass"]["error"] < 0.03
    assert pull(result["channels"]["momentum_1"]["energy"], np.arccosh(1 + 1.1 / 2)) < 3.5
    for name, truth in {"xi": 0.1 ** -0.5, "xi_connected": 0.1 ** -0.5, "renormalized_coupling": 0}.items():
        assert pull(result["observables"][name], truth) < 3.5, name
    assert result["warnings"] == []

    chosen = leapfield.json("measure", "run", "--fit-range", "3:9")["mass"]
    assert (chosen["range"], chosen["dof"]) == ([3, 9], 5)
    assert pull(chosen, np.arccosh(1 + 0.1 / 2)) < 3.5 and chosen["error"] < 0.012


@pytest.mark.parametrize("mass2, coupling", [(0.04, 0.032), (-0.8, 0.4)])
def test_the_gap_of_an_anharmonic_oscillator(leapfield, mass2, coupling):
    keys = {**physics([96], mass2=mass2, coupling=coupling), "run.trajectories": 30000, "run.save_every": 2}
    x = np.linspace(-8, 8, 400)
    gap, _ = recompute.transfer_matrix(x, mass2 * x ** 2 / 2 + coupling * x ** 4 / 4)
    run = leapfield.run(keys=keys)
    # The automatic range may start late, which costs precision.
    for options, precision in ([], 0.15), (["--fit-range", "2:12"], 0.02):
        mass = leapfield.json("measure", run, *options)["mass"]
        assert pull(mass, gap) < 3.5
        assert mass["error"] < precision * mass["value"]


def test_ordered_fields_have_their_tree_level_masses(leapfield):
    """At so weak a coupling the loops shift them by under a percent."""
    keys = {**physics([16, 6, 6], mass2=-0.25, coupling=0.002), "run.trajectories": 6000, "run.save_every": 2}
    result = leapfield.json("measure", leapfield.run("ising", keys))
    assert result["ordered"]
    assert pull(result["mass"], np.arccosh(1.25), 0.005) < 3.5
    assert pull(result["observables"]["xi_connected"], 0.5 ** -0.5, 0.01) < 3.5

    # The source holds φ at 12: the Goldstone mass² is source/12, and the radial one 2 λ 12² more.
    result = leapfield.json("measure", leapfield.run("o3", {**keys, "action.components": 3,
                                                            "action.mass2": -0.188, "action.source": 1.2}))
    assert pull(result["mass"], np.arccosh(1 + 0.1 / 2), 0.003) < 3.5
    assert pull(result["channels"]["radial"]["energy"], np.arccosh(1 + 0.676 / 2), 0.007) < 3.5


@pytest.mark.parametrize("components, arrange, storage", [
    (1, lambda phi: phi[:, 0], {}),
    (1, lambda phi: np.moveaxis(phi, 1, -1), {"compression": "gzip", "shuffle": True}),
    (3, lambda phi: phi, {"dtype": ">f8", "chunks": (7, 2, 4, 3)}),
    (3, lambda phi: np.moveaxis(phi, 1, -1), {"dtype": "f4", "compression": "gzip"})])
def test_foreign_arrays(leapfield, components, arrange, storage):
    phi = noise(50, components, 6, 5).astype("f4").astype("f8")
    path = write(leapfield.folder / "theirs.h5", arrange(phi), "a/cfgs", **storage)
    before = path.read_bytes()
    theirs = ["measure", path, "--input", leapfield.input(keys=physics([6, 5], components))]
    expected = recompute.correlators(recompute.slice_sums(phi), 30).mean(0)
    for options, ranks in ([], 1), (["--dataset", "/a/cfgs", "--split"], 2):
        result = leapfield.json(*theirs, *options, ranks=ranks)
        assert values(result)["action"] == pytest.approx(recompute.summaries(phi, 0.2, 0.5)["action"].mean())
        assert result["correlator"]["value"] == pytest.approx(expected, **EXACT)
        assert any("Schwinger-Dyson" in warning for warning in result["warnings"])
    assert path.read_bytes() == before


def test_a_single_large_configuration_has_values_but_no_errors(leapfield):
    phi = noise(1, 2, 1100, 500)
    path = write(leapfield.folder / "one.h5", np.moveaxis(phi[0], 0, -1))
    result = leapfield.json("measure", path, "--input", leapfield.input(keys=physics([1100, 500], 2)))
    action = result["observables"]["action"]
    assert action["value"] == pytest.approx(recompute.summaries(phi, 0.2, 0.5)["action"][0], **EXACT)
    assert (action["error"], action["flag"]) == (None, "short")


def test_an_ambiguous_shape_needs_a_word(leapfield):
    phi = noise(20, 4, 4, 4)
    theirs = ["measure", write(leapfield.folder / "theirs.h5", np.moveaxis(phi, 1, -1)),
              "--input", leapfield.input(keys=physics([4, 4], 4))]
    assert "ambiguous" in leapfield(*theirs, status=2).stderr
    found = values(leapfield.json(*theirs, "--component-axis", "last"))["action"]
    assert found == pytest.approx(recompute.summaries(phi, 0.2, 0.5)["action"].mean(), **EXACT)


def test_unfit_foreign_files_are_named_with_the_cause(leapfield):
    folder, good = leapfield.folder, noise(20, 8, 6)
    spoilt = good.copy()
    spoilt[11, 2, 3] = np.nan
    write(folder / "good.h5", good)
    shutil.copy(folder / "good.h5", folder / "copy.h5")
    (folder / "cut.h5").write_bytes((folder / "good.h5").read_bytes()[:5000])
    (folder / "text.h5").write_text("1 2 3\n")
    write(folder / "shape.h5", good.transpose(1, 2, 0))
    write(folder / "complex.h5", good + 0j)
    write(folder / "nan.h5", spoilt)
    described = ["--input", leapfield.input(), "--dataset", "cfgs"]
    for arguments, status, cause in [
            (["good.h5"], 2, "--input"), (["good.h5", *described[:3], "phi"], 2, "cfgs [20, 8, 6]"),
            (["copy.h5", "good.h5", *described], 2, "not independent"),
            (["shape.h5", *described], 2, "[n, 8, 6]"), (["complex.h5", *described], 2, "real numbers"),
            (["cut.h5", *described], 1, "truncated"), (["text.h5", *described], 1, "not an HDF5 file"),
            (["nan.h5", *described], 1, "configuration 12")]:
        message = leapfield("measure", *arguments, status=status).stderr
        assert arguments[0] in message and cause in message, message


def test_damage_is_reported_once_whichever_rank_meets_it(leapfield, run):
    copy = shutil.copytree(run, leapfield.folder / "copy")
    damaged = sorted((copy / "configurations").glob("*.h5"))[-1]
    with h5py.File(damaged, "r+") as file:
        file["phi"][-1, 0, 0, 0] += 1e-9
    result = leapfield("measure", copy, "--json", status=1, ranks=2)
    assert result.stdout == "" and result.stderr.count("checksum") == 1 and damaged.name in result.stderr


def test_bad_options_and_outputs_are_refused(leapfield, run):
    before = snapshot(run)
    for options in (["--stride", 0], ["--first", 9000], ["--fit-range", "3"], ["--fit-range", "4:9"],
                    ["--dataset", "phi"], ["--save", run / "history.h5"], ["--save", run],
                    ["--save", run / "configurations/more.h5"], ["--split", "--all-momenta"]):
        assert options[0] in leapfield("measure", run, *options, status=2).stderr
    assert "save_every" in leapfield("measure", leapfield.run(keys={"run.save_every": 0}), status=2).stderr
    assert json.loads(leapfield("measure", run, "--json", "--last", 2).stdout)["samples"] == 1
    assert snapshot(run) == before
