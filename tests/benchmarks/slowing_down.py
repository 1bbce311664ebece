#!/usr/bin/python3
"""τ_int and the time per independent sample against L at criticality. Draws docs/figures/slowing-*.svg.

    slowing_down.py [2d|3d]
"""
import sys
from collections.abc import Callable

from chains import ROOT, Curves, Keys, exponent, few, hopping, phi4, plot, sample

STUDIES: dict[str, tuple[Callable[[int], Keys], tuple[int, ...]]] = {
    "2d": (lambda extent: phi4([extent] * 2, -0.72, 0.5), (8, 16, 32, 64)),
    "3d": (lambda extent: hopping([extent] * 3, 0.19225, 0.9), (6, 8, 12, 16)),
}
METHODS: dict[str, Keys] = {
    "plain HMC": {"hmc.mass_matrix": "identity", "hmc.length": 1, "cluster.updates": 0},
    "Fourier HMC": {"hmc.mass_matrix": "fourier", "cluster.updates": 0},
    "default": {},
}


def study(name: str) -> None:
    point, extents = STUDIES[name]
    taus: Curves = {method: [] for method in METHODS}
    times: Curves = {method: [] for method in METHODS}
    for method, keys in METHODS.items():
        for extent in few(extents if keys else (*extents, 2 * extents[-1])):
            chain = sample({**point(extent), **keys}, 20000 if extent <= extents[1] else 4000, 300, 250000)
            taus[method].append((extent, chain.tau))
            times[method].append((extent, chain.seconds_per_sample * 1e3))
        print(f"{name} {method:12} z {exponent(taus[method]):.2f}  time {exponent(times[method]):.2f}",
              *(f" L={extent}: {tau:.3g}, {time:.3g} ms"
                for (extent, tau), (_, time) in zip(taus[method], times[method])), flush=True)
    plot(ROOT / f"docs/figures/slowing-{name}.svg",
         [("L", "τ_{int} in trajectories", taus), ("L", "ms per independent sample", times)])


if __name__ == "__main__":
    for chosen in sys.argv[1:] or few(STUDIES, 1):
        study(chosen)
