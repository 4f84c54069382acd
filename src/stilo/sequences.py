"""Array operations on things that follow one another in time."""

import numpy as np

from stilo.piece import Array


def best_path(fit: Array, change_cost: float | Array) -> Array:
    """The state of each step (row) that gives the most fit in all, where every change of state has a cost."""
    steps = len(fit)
    costs = np.broadcast_to(change_cost, steps).tolist()
    totals = np.empty_like(fit)
    totals[0] = previous = fit[0]
    leaders = [0] * steps
    for step in range(1, steps):
        leaders[step] = leader = int(previous.argmax())
        totals[step] = previous = np.maximum(previous, previous[leader] - costs[step]) + fit[step]
    path = [int(previous.argmax())] * steps
    for step in range(steps - 1, 0, -1):
        state, leader = path[step], leaders[step]
        stays = totals[step - 1, state] >= totals[step - 1, leader] - costs[step]
        path[step - 1] = state if stays else leader
    return np.array(path)


def cheapest_path(fit: Array, move_costs: Array) -> Array:
    """Like `best_path`, with a cost for each move: `move_costs[to, from]`, or such a table for each later step."""
    total, origins, states = fit[0], [], np.arange(fit.shape[1])
    for row, costs in zip(fit[1:], np.broadcast_to(move_costs, (len(fit) - 1, *move_costs.shape[-2:])), strict=True):
        options = total - costs
        origins.append(options.argmax(axis=1))
        total = options[states, origins[-1]] + row
    path = [int(total.argmax())]
    for origin in reversed(origins):
        path.append(int(origin[path[-1]]))
    return np.array(path[::-1])


def run_starts(values: Array) -> Array:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.concatenate(([True], values[1:] != values[:-1]))[: len(values)])


def true_runs(flags: Array) -> tuple[Array, Array]:
    """The start and the end (exclusive) of each run of true values."""
    edges = np.flatnonzero(np.diff(np.concatenate(([False], flags, [False]))))
    return edges[::2], edges[1::2]


def longest_run(flags: Array) -> int:
    starts, stops = true_runs(flags)
    return int((stops - starts).max(initial=0))


def counted_off(sizes: Array) -> tuple[Array, Array]:
    """For each member of groups of these sizes, its group and its place there."""
    group = np.repeat(np.arange(len(sizes)), sizes)
    return group, np.arange(len(group)) - (np.cumsum(sizes) - sizes)[group]


def running_total(values: Array) -> Array:
    """Sums along the first axis, led by 0, so that `total[b] - total[a]` sums rows a to b."""
    total = np.zeros((len(values) + 1, *values.shape[1:]))
    np.cumsum(values, axis=0, out=total[1:])
    return total


def moving_mean(values: Array, reach: int) -> Array:
    """The mean of each value and up to `reach` neighbours on either side."""
    total, index = running_total(values), np.arange(len(values))
    low, high = np.maximum(index - reach, 0), np.minimum(index + reach + 1, len(values))
    return ((total[high] - total[low]).T / (high - low)).T


def shifted(values: Array, steps: Array) -> Array:
    """For each of the `steps`, the values that lie so much later along the last axis. The ends stand for all beyond."""
    return values.take(np.arange(values.shape[-1]) + steps[:, None], axis=-1, mode="clip")


def peaks(values: Array, least: float, reach: int) -> Array:
    """Where the values reach `least` and are the highest within `reach`; of equal ones, the last."""
    highest = np.flatnonzero((values >= least) & (values == shifted(values, np.arange(-reach, reach + 1)).max(axis=0)))
    return highest[np.diff(highest, append=len(values) + reach) > reach]


def logistic(odds: Array) -> Array:
    """Log-odds as probabilities."""
    return (1 + np.tanh(odds / 2)) / 2


def log_shares(odds: Array) -> Array:
    """Log-odds along the last axis as the logarithms of probabilities."""
    odds = odds - odds.max(axis=-1, keepdims=True)
    return odds - np.log(np.exp(odds).sum(axis=-1, keepdims=True))


def ngram_hashes(symbols: Array, size: int) -> Array:
    """One number for each stretch of `size` symbols, equal where the stretches are."""
    count = max(len(symbols) - size + 1, 0)
    prints = np.zeros(count, dtype=np.uint64)
    for offset in range(size):
        prints = prints * np.uint64(0x9E3779B97F4A7C15) + symbols[offset : offset + count].astype(np.uint64)
    return prints


def earlier_match(symbols: Array) -> Array:
    """For each symbol, the index of its latest earlier occurrence, or -1."""
    order = np.argsort(symbols, kind="stable")
    earlier = np.full(len(symbols), -1)
    same = symbols[order[1:]] == symbols[order[:-1]]
    earlier[order[1:][same]] = order[:-1][same]
    return earlier


def autocorrelation(signal: Array, lags: int) -> Array:
    """Correlation with itself at each shift from 0 up to `lags`, along the first axis, summed over any others."""
    centred = (signal - signal.mean(axis=0)).reshape(len(signal), -1)
    size = 1 << int(len(signal) + lags).bit_length()
    spectrum = np.fft.rfft(centred, size, axis=0)
    products = np.fft.irfft((spectrum.real**2 + spectrum.imag**2).sum(axis=1), size)[: lags + 1]
    return products / products[0] if products[0] > 1e-9 else np.zeros(lags + 1)
