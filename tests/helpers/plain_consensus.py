"""A planted relation, and `pairs` as the docs define it, one word at a time in float64."""

import numpy as np

import wordturn as wt


def planted(seed, others=150, dimensions=40):
    """Twelve pairs s0 : t0, s1 : t1, ... that share a noisy step, among unrelated words."""
    random = np.random.default_rng(seed)
    sources = random.normal(size=(12, dimensions)) + 0.7 * random.normal(size=dimensions)
    targets = (
        sources + 0.6 * random.normal(size=dimensions) + 0.2 * random.normal(size=sources.shape)
    )
    words = [f"{side}{n}" for side in "st" for n in range(12)] + [f"w{n}" for n in range(others)]
    matrix = np.vstack([sources, targets, random.normal(size=(others, dimensions))])
    return wt.Vectors(words, matrix.astype(np.float32))


def cosine(x, y):
    return x @ y / np.sqrt((x @ x) * (y @ y)) if x.any() and y.any() else 0


def plain_pairs(units, a, b, sources, targets):
    """The (score, source, target) of each pair, the mean source and the mean step."""
    step = units[b] - units[a]
    for _ in range(2):
        scores = {
            (s, t): cosine(units[t] - units[s], step)
            * min(max(units[s] @ units[t] / max(units[a] @ units[b], 0.05), 0), 1)
            for s in sources
            for t in targets
        }
        best_target = {s: max(targets, key=lambda t: scores[s, t]) for s in sources}
        best_source = {t: max(sources, key=lambda s: scores[s, t]) for t in targets}
        mutual = [(scores[s, t], s, t) for s, t in best_target.items() if best_source[t] == s]
        pairs = sorted((pair for pair in mutual if pair[0] > 0), reverse=True)
        weights, starts, ends = zip(
            (0.3, a, b), *((q * q, s, t) for q, s, t in pairs[:10]), strict=True
        )
        source = np.average(units[list(starts)], axis=0, weights=weights)
        step = np.average(units[list(ends)], axis=0, weights=weights) - source
    return pairs, source, step
