#!/usr/bin/python3
"""Default runs beside published values, as a table. docs/validation.md cites the sources.

    published.py [ENSEMBLE...]
"""
import math
import sys
from dataclasses import dataclass

from chains import Keys, few, hopping, phi4, sample


@dataclass
class Ensemble:
    keys: Keys
    trajectories: int
    values: dict[str, tuple[float, float]]  # each with its error


def tan(keys: Keys, trajectories: int, *values: tuple[float, float]) -> Ensemble:
    names = ("abs_m", "susceptibility_connected", "binder", "phi2", "action")
    return Ensemble(keys, trajectories, dict(zip(names, values)))


ENSEMBLES = {
    "8x8": Ensemble({"lattice.size": [8, 8], "action.model": "polynomial", "action.kinetic": 2,
                     "action.coefficients": [-4, 8]}, 40000, {"susceptibility": (0.75, 0.01)}),
    "16x16": tan(hopping([16] * 2, 0.2705, 0.022), 60000,
                 (0.8149, 0.0026), (22.99, 0.30), (0.5524, 0.0018), (1.5215, 0.0029), (0.38758, 0.00049)),
    "32x32": Ensemble(phi4([32] * 2, -0.7, 0.5), 20000,
                      {"abs_m": (0.4346, 0.0064), "action": (0.35903, 0.00098)}),
    "128x128": tan(hopping([128] * 2, 0.2705, 0.022), 30000, (0.4446, 0.0023),
                   (771.6, 6.9), (0.4815, 0.0027), (1.41936, 0.00061), (0.398604, 0.000090)),
    "16x16x16": tan(hopping([16] * 3, 0.1923, 0.9), 10000, (0.2119, 0.0024),
                    (43.38, 0.92), (0.4681, 0.0065), (0.62329, 0.00034), (-0.12466, 0.00049)),
    "64x64x64": tan(hopping([64] * 3, 0.1923, 0.9), 4000, (0.1125, 0.0012),
                    (641, 15), (0.5032, 0.0048), (0.617963, 0.000058), (-0.116385, 0.000081)),
}


@dataclass
class Comparison:
    observable: str
    published: tuple[float, float]
    found: tuple[float, float]

    @property
    def pull(self) -> float:
        return (self.found[0] - self.published[0]) / math.hypot(self.found[1], self.published[1])


def compare(ensemble: Ensemble, settings: Keys) -> list[Comparison]:
    found = sample({**ensemble.keys, **settings}, ensemble.trajectories).observables
    return [Comparison(name, published, (found[name]["value"], found[name]["error"]))
            for name, published in ensemble.values.items()]


def with_error(value: float, error: float) -> str:
    places = max(0, 1 - math.floor(math.log10(error)))
    digits = f"{error:.1f}" if 1 <= error < 10 else f"{error * 10**places:.0f}"
    return f"{value:.{places}f}({digits})"


if __name__ == "__main__":
    for label in sys.argv[1:] or few(ENSEMBLES, 1):
        for row in compare(ENSEMBLES[label], {}):
            print(f"| {label} | `{row.observable}` | {with_error(*row.published)} | {with_error(*row.found)} "
                  f"| {row.pull:+.1f} |", flush=True)
