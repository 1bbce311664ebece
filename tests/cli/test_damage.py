"""Damaged files are caught and named, and a damaged checkpoint falls back to the one before."""
import random
import shutil

import h5py
import numpy as np
import pytest
from program import assert_same_bits, checksum, contents, snapshot

SAVED = "configurations/0000000000010.h5"
PLACES = [
    ("history.h5", "history/dH"),
    ("history.h5", "warmup/steps"),
    (SAVED, "phi"),
    (SAVED, "trajectory"),
    ("checkpoint.h5", "phi"),
    ("checkpoint.previous.h5", "phi"),
]


@pytest.fixture(scope="module")
def intact(shared_leapfield):
    shared_leapfield.run(keys={"run.trajectories": 55})
    return shared_leapfield.run()


@pytest.fixture
def run(leapfield, intact):
    leapfield.input()
    return shutil.copytree(intact, leapfield.folder / "run")


def flip_bit(path, offset):
    data = bytearray(path.read_bytes())
    data[offset] ^= 1
    path.write_bytes(data)


def flip_value(path, dataset):
    """Changes the last bit of the second value, which no plausibility check would notice."""
    with h5py.File(path) as file:
        offset = file[dataset].id.get_chunk_info(0).byte_offset
    flip_bit(path, offset + 8)


def truncate(path, _=None):
    path.write_bytes(path.read_bytes()[:-100])


@pytest.mark.parametrize("name, dataset", PLACES)
@pytest.mark.parametrize("harm, cause", [(flip_value, "checksum"), (truncate, "truncated")])
def test_verify_names_the_damage(leapfield, run, name, dataset, harm, cause):
    harm(run / name, dataset)
    errors = leapfield("verify", "run", status=1).stderr
    assert errors.startswith(f"leapfield: run/{name}: ") and cause in errors and errors.count("\n") == 1


def test_no_flipped_bit_crashes_verify_or_passes_with_changed_data(leapfield, run, intact):
    chance = random.Random(1)
    caught = 0
    for name in ["history.h5", SAVED, "checkpoint.h5"] * 15:
        offset = chance.randrange((run / name).stat().st_size)
        flip_bit(run / name, offset)
        result = leapfield("verify", "run", status=None)
        if result.returncode == 0:
            assert_same_bits(run, intact)
        else:
            assert result.returncode == 1 and name in result.stderr
            caught += 1
        flip_bit(run / name, offset)
    assert caught >= 15


def test_verify_misses_a_lost_file(leapfield, run):
    (run / SAVED).unlink()
    assert "0 of the 10 configurations" in leapfield("verify", run, status=1).stderr


@pytest.mark.parametrize("seed, cause", [(2, "belongs to another run"), (1, "repeats trajectories")])
def test_a_stray_file_of_configurations_is_neither_measured_nor_built_on(leapfield, run, seed, cause):
    shutil.copy(leapfield.run("other", {"run.seed": seed}) / SAVED, run / "configurations/0000000000011.h5")
    for command in "measure", "verify":
        assert cause in leapfield(command, run, status=1).stderr
    if seed != 1:
        assert cause in leapfield("run", "run.toml", "--set", "run.trajectories=200", status=1).stderr


def test_verify_compares_the_action_where_checksums_agree(leapfield, run):
    with h5py.File(run / SAVED, "r+") as file:
        file["phi"][3] *= 1.0001
        file["checksum"][3] = checksum(file["phi"][3])
        file["checksum"].attrs["checksum"] = checksum(file["checksum"][:])
    assert "trajectory 40 has S/V" in leapfield("verify", run, status=1, ranks=2).stderr


@pytest.mark.parametrize("harm", [flip_value, truncate, lambda path, _: path.unlink()])
def test_a_damaged_checkpoint_falls_back(leapfield, run, intact, harm):
    harm(run / "checkpoint.h5", "phi")
    errors = leapfield("run", "run.toml").stderr
    assert "run/checkpoint.h5" in errors and "resuming after trajectory 55" in errors
    assert_same_bits(run, intact)
    leapfield("verify", run)


def test_what_lies_past_the_checkpoint_is_discarded_on_other_ranks_too(leapfield, run, intact):
    flip_value(run / "checkpoint.h5", "phi")
    leapfield.run(keys={"run.trajectories": 60}, ranks=2)
    assert contents(run)["trajectory"].tolist() == [10, 20, 30, 40, 50, 60]
    assert np.array_equal(contents(run)["phi"][:5], contents(intact)["phi"][:5])
    assert leapfield.json("verify", run)["runs"][0]["trajectories"] == 60


@pytest.mark.parametrize("places", [PLACES[:1], PLACES[2:3], PLACES[4:]])
def test_a_resume_builds_on_no_damage_and_changes_nothing(leapfield, run, places):
    for name, dataset in places:
        flip_value(run / name, dataset)
    before = snapshot(run)
    assert places[0][0] in leapfield("run", "run.toml", "--set", "run.trajectories=200", status=1).stderr
    assert snapshot(run) == before


def test_a_history_from_another_moment_is_refused(leapfield, run):
    shutil.copy(leapfield.run("short", {"run.trajectories": 70}) / "history.h5", run)
    for command in ["verify", "run"], ["run", "run.toml"]:
        assert "rows that the checkpoint follows" in leapfield(*command, status=1).stderr


@pytest.mark.parametrize(
    "name, value, words",
    [
        ("format_version", 2, "later version"),
        ("input", "[lattice]\nsize = [3]", "is missing"),
        ("input", 7, "not text"),
        ("random_key", [1, 2], "single value"),
        ("recipe", "[[", "not valid TOML"),
    ],
)
def test_odd_metadata_gets_a_message(leapfield, run, name, value, words):
    with h5py.File(run / SAVED, "r+") as file:
        file.attrs[name] = value
    assert words in leapfield("verify", run / SAVED, status=1).stderr
