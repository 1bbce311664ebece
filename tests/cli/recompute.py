"""The observables of configurations phi[n, N, L0, ...], straight from their definitions."""
import numpy as np


def summaries(phi, mass2, coupling, source=0.0):
    """For each configuration, of the action (∇φ)²/2 + mass2 φ²/2 + coupling (φ²)²/4 − source φ_0."""
    sites = tuple(range(2, phi.ndim))
    volume = phi[0, 0].size
    square = np.einsum("na...,na...->n...", phi, phi).reshape(len(phi), -1)
    phi2, phi4 = square.mean(1), np.einsum("nx,nx->n", square, square) / volume
    gradient2 = 0.0
    for axis in sites:
        links = (np.roll(phi, -1, axis) - phi).reshape(len(phi), -1)
        gradient2 = gradient2 + np.einsum("nx,nx->n", links, links) / volume
    m = phi.mean(sites)
    virial = gradient2 + mass2 * phi2 + coupling * phi4 - source * m[:, 0]
    return {"action": gradient2 / 2 + mass2 * phi2 / 2 + coupling * phi4 / 4 - source * m[:, 0], "phi2": phi2,
            "gradient2": gradient2, "magnetization": m, "schwinger_dyson": virial / phi.shape[1]}


def slice_sums(phi, axis=0):
    return phi.sum(tuple(other for other in range(2, phi.ndim) if other != axis + 2))


def correlators(slices, volume):
    """C(t) of each configuration, from its sums over time slices [n, N, L0]."""
    shifts = range(slices.shape[2])
    return np.stack([(slices.conj() * np.roll(slices, -t, 2)).real.sum((1, 2)) for t in shifts], 1) / volume


def moving_slices(phi, axis):
    shape = [-1 if other == axis + 2 else 1 for other in range(phi.ndim)]
    extent = phi.shape[axis + 2]
    return slice_sums(phi * np.exp(2j * np.pi * np.arange(extent) / extent).reshape(shape))


def powers(phi, axis=0):
    """|φ(k)|²/V of each configuration, for the momenta along an axis."""
    return (abs(np.fft.fft(slice_sums(phi, axis))) ** 2).sum(1) / phi[0, 0].size


def scalars(action, phi2, m, lowest_mode, size):
    volume, m2 = np.prod(size), (m ** 2).sum(1)
    chi, abs_m, u4 = volume * m2.mean(), np.sqrt(m2).mean(), (m2 ** 2).mean() / m2.mean() ** 2
    return {"action": action.mean(), "phi2": phi2.mean(), "abs_m": abs_m, "susceptibility": chi,
            "susceptibility_connected": chi - volume * abs_m ** 2, "u4": u4, "binder": 1 - u4 / 3,
            "xi": np.sqrt(chi / lowest_mode.mean() - 1) / (2 * np.sin(np.pi / size[0]))}


def transfer_matrix(x, potential, kinetic=1):
    """The gap and the ground state of a long chain, whose field takes the evenly spaced values x."""
    links = kinetic * (x[:, None] - x) ** 2 / 2 + (potential[:, None] + potential) / 2
    levels, states = np.linalg.eigh(np.exp(-links))
    return np.log(levels[-1] / levels[-2]), states[:, -1]


def values(result):
    return {name: entry["value"] for name, entry in result["observables"].items()}


def pull(entry, truth, its_error=0.0):
    return abs(entry["value"] - truth) / np.hypot(entry["error"], its_error)
