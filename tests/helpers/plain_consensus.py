"""`pairs` and `consensus` as the docs define them, one word at a time in float64."""

import numpy as np

import wordturn as wt
from wordturn.methods.consensus.network import fitted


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


def plain_consensus(matrix, *inputs):
    """Every row in order, and the probabilities of the shortlist."""
    units = matrix.astype(float) / np.linalg.norm(matrix.astype(float), axis=1, keepdims=True)
    (a, b, c), centre = units[list(inputs)], units.mean(axis=0)
    order = np.argsort(-units @ (c + 0.75 * b - 0.65 * a)).tolist()
    around = [[r for r in np.argsort(-units @ units[x])[:64] if r != x] for x in inputs]
    units = (units - centre) / np.linalg.norm(units - centre, axis=1, keepdims=True)
    a, b, c = units[list(inputs)]
    sides = ([row for row in rows if row not in inputs[:2]] for rows in around[:2])
    pairs, source, step = plain_pairs(units, *inputs[:2], *sides)
    near = [units[rows].mean(axis=0) for rows in around]
    words = np.array([
        [w @ a, w @ b, w @ c, np.log((1.002 + w @ b) * (1.002 + w @ c) / (1.002 + w @ a)),
         w @ source, w @ step, cosine(w - c, step), *(w @ mean for mean in near), (w - c) @ centre]
        for w in units[order[:32]]
    ])  # fmt: skip
    means = words[[row not in inputs for row in order[:32]]].mean(axis=0)
    question = [
        a @ b, a @ c, b @ c, np.linalg.norm(step), c @ step, np.linalg.norm([p[0] for p in pairs]),
        a @ near[0], b @ near[1], c @ near[2], (b - a) @ centre, (c - a) @ centre, *means,
    ]  # fmt: skip
    net, words = fitted(), words - means
    first = np.maximum(words @ net.from_word + question @ net.from_question + net.first_bias, 0)
    odds = np.exp(
        np.maximum(first @ net.middle + net.second_bias, 0) @ net.output + words @ net.linear
    )
    return [order[place] for place in np.argsort(-odds)] + order[32:], -np.sort(-odds / odds.sum())
