#!/usr/bin/python3
"""Time per independent sample of the automatic choice, beside the best of a grid search.

    tuner.py [POINT...]
"""
import itertools
import math
import statistics
import sys

from chains import SLOW_OBSERVABLES, Chain, Keys, few, hopping, phi4, sample

# None of these was used in fitting the tuner's rules.
POINTS = {
    "1d-wells": phi4([1500], -0.6, 0.25),
    "2d-weak": phi4([72, 56], -0.125, 0.07),
    "2d-strong": hopping([60, 60], 0.29, 3.0),
    "2d-o3": hopping([32, 40], 0.6, 1.0, 3),
    "3d-middling": hopping([14, 14, 14], 0.1865, 0.15),
    "3d-broken": phi4([15, 16, 14], -1.6, 1.0),
    "3d-o2": phi4([14, 12, 12], -0.92, 1.0, 2),
    "4d-symmetric": phi4([8, 8, 8, 8], -0.6, 2.0),
    "4d-strong": hopping([10, 6, 6, 8], 0.105, 2.5),
    "2d-sine-gordon": {"lattice.size": [48, 64], "action.model": "sine_gordon", "action.mass2": 0.05,
                       "action.coupling": 0.1, "action.beta": 2.0},
}


def coarse_grid(point: Keys) -> list[Keys]:
    kinetic = 2 * point["action.kappa"] if "action.kappa" in point else 1
    fourier = [{"hmc.mass_matrix": "fourier", "hmc.fourier_mass2": mass2 * kinetic, "hmc.length": length,
                "cluster.updates": updates, "cluster.local_sweeps": 0}
               for mass2, length, updates in itertools.product((0.01, 0.05, 0.25, 1.25), (1.5, 2.3), (0, 1))]
    identity = [{"hmc.mass_matrix": "identity", "hmc.length": length / math.sqrt(kinetic),
                 "cluster.updates": updates, "cluster.local_sweeps": sweeps}
                for length, (updates, sweeps) in itertools.product(
                    (0.2, 0.7, 1.5, 3.5), ((0, 0), (1, 0), (1, 1), (2, 3), (4, 1)))]
    return fourier + identity


def step_grid(best: Keys) -> list[Keys]:
    return [{**best, "hmc.integrator": integrator, "hmc.target_acceptance": acceptance}
            for integrator in ("leapfrog", "omelyan2", "omelyan4") for acceptance in (0.75, 0.92)]


def cost(chain: Chain, reference: Chain) -> float:
    """A chain that is stuck on one side of a barrier looks fast, but has the wrong means."""
    if math.isinf(chain.tau):
        return math.inf
    pairs = [(chain.observables[name], reference.observables[name]) for name in SLOW_OBSERVABLES]
    agrees = all(abs(a["value"] - b["value"]) < 5 * math.hypot(a["error"], b["error"]) for a, b in pairs)
    return chain.seconds_per_sample if agrees else math.inf


def compare(name: str, point: Keys) -> float:
    reference = sample(point, 4000)

    def ranked(grid: list[Keys]) -> list[Keys]:
        return sorted(few(grid), key=lambda keys: cost(sample({**point, **keys}, 2000), reference))

    coarse = ranked(coarse_grid(point))
    # The least of many noisy costs is too low, so the finalists are measured afresh, in turn.
    finalists: list[Keys] = [{}, *coarse[:2], ranked(step_grid(coarse[0]))[0]]
    rounds = [[sample({**point, **keys, "run.seed": seed}, 5000) for keys in finalists]
              for seed in few((2, 3, 4), 1)]
    automatic, *others = (statistics.mean(cost(chain, reference) for chain in runs) for runs in zip(*rounds))
    best = min(others)
    warmup = max(reference.warmup_trajectories, reference.warmup_forces / reference.forces)
    print(f"{name:15} automatic {automatic * 1e6:6.0f} us  grid {best * 1e6:6.0f} us  "
          f"ratio {automatic / best:4.2f}  warm-up {warmup / (2 * reference.tau):3.0f} samples  "
          f"{list(finalists[1 + others.index(best)].values())}", flush=True)
    return automatic / best


if __name__ == "__main__":
    ratios = [compare(name, POINTS[name]) for name in sys.argv[1:] or few(POINTS, 1)]
    print(f"geometric mean {statistics.geometric_mean(ratios):.2f}, worst {max(ratios):.2f}")
