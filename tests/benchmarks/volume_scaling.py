#!/usr/bin/python3
"""The step size and the cost of an independent sample against the volume. Draws docs/figures/volume.svg."""
import numpy as np
from chains import ROOT, Curves, Keys, exponent, few, phi4, plot, sample

MASS2, COUPLING = 0.3, 0.5
PLAIN: Keys = {"hmc.mass_matrix": "identity", "hmc.integrator": "leapfrog", "cluster.updates": 0}
METHODS: dict[str, Keys] = {
    "one-step HMC": {**PLAIN, "hmc.steps": 1, "hmc.jitter": 0, "hmc.target_acceptance": 0.574},
    "plain HMC": {**PLAIN, "hmc.length": 2, "hmc.target_acceptance": 0.651},
    "NUTS": {**PLAIN, "hmc.steps": "nuts"},
    "default": {},
}


def random_walk_cost(extent: int, chains: int = 48) -> float:
    """Action evaluations per independent sample of Metropolis steps that move every site at once."""
    random = np.random.default_rng(1)
    steps = 250 * extent**2

    def action(phi: np.ndarray) -> np.ndarray:
        links = (np.roll(phi, 1, 1) - phi) ** 2 + (np.roll(phi, 1, 2) - phi) ** 2
        phi2 = phi * phi
        return (links / 2 + phi2 * (MASS2 / 2 + COUPLING / 4 * phi2)).sum((1, 2))

    phi = 0.5 * random.standard_normal((chains, extent, extent))
    energy = action(phi)
    width = 2.38 / np.sqrt(extent**2 * (4.5 + MASS2))  # accepts about a quarter, which is the cheapest
    series = []
    for _ in range(steps):
        proposal = phi + width * random.standard_normal(phi.shape)
        proposed = action(proposal)
        accepted = random.exponential(size=chains) > proposed - energy
        phi[accepted], energy[accepted] = proposal[accepted], proposed[accepted]
        series.append([phi.mean((1, 2)) ** 2, (phi * phi).mean((1, 2)), energy.copy()])
    kept = np.array(series[steps // 5:])
    return float(np.max(len(kept) * kept.mean(0).var(-1, ddof=1) / kept.var((0, 2))))


def main() -> None:
    costs: Curves = {"random walk": [(L * L, L * L * random_walk_cost(L)) for L in few((2, 4, 6, 8, 10))]}
    steps: Curves = {"plain HMC": []}
    for name, method in METHODS.items():
        for extent in few((8, 16, 32, 64, 128)):
            chain = sample({**phi4([extent, extent], MASS2, COUPLING), **method}, 1000, 300, 32000)
            costs.setdefault(name, []).append((extent**2, extent**2 * 2 * chain.tau * chain.forces))
            if name in steps:
                steps[name].append((extent**2, chain.step_size))
    for name, points in costs.items():
        print(f"{name:13} exponent {exponent(points):.2f}  evaluations per sample",
              *(f"{cost / volume:.3g}" for volume, cost in points))
    print(f"step size at acceptance 0.651: exponent {exponent(steps['plain HMC']):.3f}")
    plot(ROOT / "docs/figures/volume.svg", [("sites", "step size at acceptance 0.651", steps),
                                            ("sites", "site evaluations per independent sample", costs)])


if __name__ == "__main__":
    main()
