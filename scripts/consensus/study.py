"""What each part of `consensus` is worth on the benchmarks: python -m scripts.consensus.study

It refits without each set of vectors and without each ingredient, and compares rotations with
offsets. The figures are for reporting. Choose settings by `validate`, never by these.
"""

import numpy as np

import wordturn as wt
from scripts.consensus import sources
from scripts.consensus.examples import draw_examples
from scripts.consensus.shortlists import MACHINE, shortlists_of
from scripts.consensus.training import train
from scripts.consensus.validate import ABLATIONS
from wordturn.datasets import load_datasets
from wordturn.methods.consensus.surroundings import surroundings
from wordturn.methods.similar_pairs import BEST_PAIRS, EXAMPLE_WEIGHT, match_pairs
from wordturn.scoring.analogy.lookup import look_up
from wordturn.scoring.analogy.verdicts import answer_rows
from wordturn.support.arrays import lengths

QUESTIONS_A_CELL = 5000


def draw_cells():
    """For each set of vectors and benchmark, a seeded sample of the questions that it covers."""
    cells, averaged = {}, {}
    for name in sources.VECTORS:
        vectors = sources.load_vectors(name)
        for dataset in load_datasets(sources.BENCHMARKS):
            print(f"Asking {dataset.name} of {name}", flush=True)
            lookup = look_up(vectors, dataset, wt.Protocol())
            chosen = np.random.default_rng(0).permutation(len(lookup.rows))[:QUESTIONS_A_CELL]
            inputs = lookup.rows[np.sort(chosen), :3]
            cell = shortlists_of(vectors, inputs, answer_rows(lookup).take(np.sort(chosen)))
            cells[name, dataset.name] = cell
            averaged[name, dataset.name] = _averaged(vectors, inputs, cell.rows)
    return cells, averaged


def _averaged(vectors, inputs, shortlists):
    """Scores of each shortlist by predictions from the found pairs alone, with no network."""
    around, scores = surroundings(vectors, inputs, MACHINE), {}
    for a, b in np.unique(inputs[:, :2], axis=0):
        own = np.flatnonzero((inputs[:, :2] == (a, b)).all(axis=1))
        example, starts, ends = (side[0] for side in around.sides(np.array([[a, b]])))
        found = match_pairs(example, starts, ends)
        starts = np.vstack([example[0], starts[found.sources[:BEST_PAIRS]]])
        ends = np.vstack([example[1], ends[found.targets[:BEST_PAIRS]]])
        weights = np.append(EXAMPLE_WEIGHT, found.scores[:BEST_PAIRS] ** 2)
        c, words = (around.directions(rows[own]) for rows in (inputs[:, 2], shortlists))
        turned = wt.Rotation.between(starts, ends).apply(c[:, None]) - c[:, None]
        step = np.average(ends - starts, axis=0, weights=weights)
        turn = np.average(turned, axis=1, weights=weights)
        moves = {
            "the example's offset": ends[0] - starts[0],
            "the example's rotation": turned[:, 0],
            "the mean offset": step,
            "the mean rotation": turn,
            "the mean rotation, as long as the mean offset": turn
            * (lengths(step) / np.maximum(lengths(turn), 1e-9))[:, None],
        }
        for name, move in moves.items():
            table = scores.setdefault(name, np.empty(shortlists.shape, np.float32))
            table[own] = np.vecdot(words, (c + move)[:, None])
    return scores


def show(title, cells, scores_of):
    """Points gained over the better baseline: by benchmark, on average, and in the worst cell."""
    gains = {
        key: 100 * (cell.hits(scores_of(key)).mean() - cell.baselines.mean(axis=0).max())
        for key, cell in cells.items()
    }
    table = np.reshape(list(gains.values()), (-1, len(sources.BENCHMARKS)))
    figures = [*table.mean(axis=0), table.mean(), table.min()]
    print(f"| {title} | " + " | ".join(f"{figure:+.1f}" for figure in figures) + " |", flush=True)


def report(examples, cells, averaged):
    def scored_by(network):
        return lambda key: network.logits(cells[key].features)

    print("| | Google | MSR | BATS | Mean | Worst cell |")
    for name in sources.VECTORS:
        network = train(examples.shortlists.take(examples.vectors != name))
        own = {key: cell for key, cell in cells.items() if key[0] == name}
        show(f"{name}, left out of the fit", own, scored_by(network))
    for name, without in ABLATIONS.items():
        show(f"Without {name}", cells, scored_by(train(examples.shortlists, without)))
    show("The shortlist as scanned", cells, lambda key: -np.indices(cells[key].rows.shape)[1])
    for name in next(iter(averaged.values())):
        show(f"By {name}", cells, lambda key, name=name: averaged[key][name])


if __name__ == "__main__":
    report(draw_examples(), *draw_cells())
