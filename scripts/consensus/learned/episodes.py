"""Drawing the sets of examples, and their questions, that the judge learns from."""

from typing import NamedTuple

import numpy as np

from scripts.consensus import sources
from wordturn.methods.consensus.learned.clues import Clues
from wordturn.methods.consensus.learned.lessons import study
from wordturn.methods.consensus.learned.shortlists import Questions, Search
from wordturn.search import Machine, Sets, single_threaded_blas
from wordturn.vectors import find_rows, find_variants, head, subset

MACHINE = Machine(1)
LIMIT = 50_000
"""Most questions are asked among so many words, and a third in a larger vocabulary's whole."""
ORIGINS = {"published": 0.2, "spelling": 0.45, "wordnet": 0.35}
SETTINGS = {"plain": 0.62, "wrong": 0.1, "random": 0.06, "closed": 0.14, "small": 0.08}
"""Besides plain sets: one wrong example, random pairs, listed candidates, and few words in all."""
EXAMPLES = {1: 4, 2: 4, 3: 3, 4: 1, 5: 4, 7: 2, 10: 3, 20: 2, 49: 2, 120: 0.3}
SETS = 4000
ASKED = 12
FEWEST_PAIRS = 8
PAIRS_A_RELATION = 160
ABSENT = 0.03
"""The share of questions whose answers are taken away, and the share about an unrelated word."""


class Episode(NamedTuple):
    relation: int
    setting: str
    examples: np.ndarray
    words: np.ndarray
    answers: list
    hidden: list
    """For each question, answers that are barred from it."""
    rows: np.ndarray
    """The candidates of a closed set, or the vocabulary of a small one."""


class Drawn(NamedTuple):
    """Each array has an entry for each question."""

    words: np.ndarray
    questions: np.ndarray
    listed: np.ndarray
    right: np.ndarray
    relation: np.ndarray
    setting: np.ndarray
    examples: np.ndarray
    vectors: np.ndarray

    @classmethod
    def join(cls, parts):
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, chosen):
        return Drawn(*(array[chosen] for array in self))

    @property
    def clues(self):
        return Clues(*(array.astype(np.float32) for array in self[:3]))


def draw(relations, sets=SETS, seed=0):
    """So many sets of examples for each of the five sets of vectors."""
    random, banned, parts = np.random.default_rng(seed), sources.benchmark_pairs(), []
    for name in sources.VECTORS:
        print(f"Drawing questions for {name}", flush=True)
        whole = sources.load_vectors(name)
        shares = {LIMIT: 2 / 3, None: 1 / 3} if len(whole) > LIMIT else {None: 1}
        for limit, share in shares.items():
            vectors = head(whole, limit)
            known = _known(vectors, relations, banned, random)
            chances = _chances(relations, known)
            episodes = [
                _episode(len(vectors), known, chances, random) for _ in range(round(sets * share))
            ]
            with single_threaded_blas():  # Setting the limit anew for each small search is slow.
                parts += _ask_all(vectors, name, episodes)
    return Drawn.join(parts)


def _known(vectors, relations, banned, random):
    """For each relation, some of its sources' rows, each with the rows of its targets."""
    words = {w for one in relations for s, own in one.targets.items() for w in (s, *own)}
    row_of, known = find_rows(vectors, words), []
    for relation in relations:
        entries = {}
        for source in random.permutation([s for s in relation.targets if s in row_of]).tolist():
            row = row_of[source]
            rows = [row_of[t] for t in relation.targets[source] if row_of.get(t, row) != row]
            # Two spellings may share a row, so the rows' own words are checked too.
            keys = [sources.pair_key(vectors.words[row], vectors.words[other]) for other in rows]
            if rows and banned.isdisjoint(keys):
                entries[row] = rows
            if len(entries) == PAIRS_A_RELATION:
                break
        known.append(list(entries.items()))
    return known


def _chances(relations, known):
    """Each origin has its share, and within it larger relations are drawn somewhat more often."""
    sizes = np.array([len(entries) for entries in known])
    weights, origins = sizes * (sizes >= FEWEST_PAIRS), np.array([one.origin for one in relations])
    return sum(
        share * weights * (origins == origin) / weights[origins == origin].sum()
        for origin, share in ORIGINS.items()
    )


def _episode(size, known, chances, random):
    def pick(weights):
        return random.choice(list(weights), p=np.array([*weights.values()]) / sum(weights.values()))

    def some(most):
        return int(np.exp(random.uniform(0, np.log(most))))

    def foreign():
        source, targets = known[random.choice(len(known), p=chances)][random.integers(FEWEST_PAIRS)]
        return source, targets[0]

    relation, setting = random.choice(len(known), p=chances), str(pick(SETTINGS))
    count = min(pick(EXAMPLES), len(known[relation]) - FEWEST_PAIRS // 2)
    # Studying a pair is costly, so the examples come from a relation's first pairs.
    places = random.permutation(len(known[relation]))
    drawn = places[places < 12 + 1.2 * count][:count]
    entries = [known[relation][place] for place in [*drawn, *places[~np.isin(places, drawn)]]]
    examples = np.array([(source, targets[0]) for source, targets in entries[:count]])
    asked = entries[count : count + ASKED]
    words, answers = np.array([source for source, _ in asked]), [targets for _, targets in asked]
    hidden = [[] for _ in asked]
    for place, chance in enumerate(random.random(len(asked))):
        if chance < ABSENT:
            hidden[place] = answers[place]
        elif chance < 2 * ABSENT:
            words[place], answers[place] = random.integers(min(size, LIMIT)), []
        elif chance < 2.25 * ABSENT:
            words[place], answers[place] = entries[0]
    if setting == "wrong" and count > 2:
        mistakes = (examples[-1, 0], random.integers(size)), examples[-1, ::-1], foreign()
        examples[-1] = np.array(mistakes)[random.integers(3)]
    if setting == "random":
        strays = random.integers(random.choice([min(size, 5000), size]), size=examples.shape)
        mixed = np.array([foreign() for _ in examples])
        kinds = [strays, np.column_stack([mixed[:, 0], np.roll(mixed[:, 1], 1)]), mixed]
        examples = kinds[random.integers(3 if count > 3 else 1)]
        answers = [[] for _ in asked]
    # A list holds most of the answers, some more of the relation's words, and perhaps any others.
    sought = [own[0] for own in answers if own and random.random() > ABSENT]
    more = entries[count + ASKED :][: some(PAIRS_A_RELATION) - 1]
    rows = [*sought, examples[0, 1], *(targets[0] for _, targets in more)]
    rows += list(random.integers(size, size=some(5000) * random.integers(2)))
    if setting == "small":
        rows += [*examples.ravel(), *words, *(source for source, _ in more)]
    elif random.random() < 0.5:
        rows += list(examples[:, 1])
    if setting == "closed" and random.random() < 0.25:
        # A short list of labels, for the few questions that it is meant for.
        kept = random.integers(1, 4)
        words, answers, hidden = words[:kept], answers[:kept], hidden[:kept]
        rows = [*sought[:kept], *examples[: random.integers(1, 3), 1]]
    return Episode(relation, setting, examples, words, answers, hidden, np.unique(rows))


def _ask_all(vectors, name, episodes):
    usual = [one for one in episodes if one.setting != "small"]
    studied = study(vectors, np.concatenate([one.examples for one in usual]), MACHINE)
    yield _ask(vectors, name, studied, [one for one in usual if one.setting != "closed"])
    for one in episodes:
        if one.setting == "closed":
            yield _ask(vectors, name, studied, [one], one.rows)
        elif one.setting == "small":
            small, one = subset(vectors, one.rows), _renumbered(one)
            yield _ask(small, name, study(small, one.examples, MACHINE), [one])


def _renumbered(episode):
    def inside(lists):
        return [np.flatnonzero(np.isin(episode.rows, rows)).tolist() for rows in lists]

    return episode._replace(
        examples=np.searchsorted(episode.rows, episode.examples),
        words=np.searchsorted(episode.rows, episode.words),
        answers=inside(episode.answers),
        hidden=inside(episode.hidden),
    )


def _ask(vectors, name, studied, episodes, candidates=None):
    """Ask as `fill` does: a word's case variants are barred, and an answer's are wrong."""
    sets = np.repeat(np.arange(len(episodes)), [len(one.words) for one in episodes])
    words = np.concatenate([one.words for one in episodes])
    answers = Sets.from_lists([rows for one in episodes for rows in one.answers])
    hidden = [rows for one in episodes for rows in one.hidden]
    barred = with_variants(vectors, [[row, *rows] for row, rows in zip(words, hidden, strict=True)])
    questions = Questions(words, [one.examples for one in episodes], sets)
    search, parts = Search.of(vectors, studied, questions, barred, MACHINE, candidates), []
    labels = [(one.relation, one.setting, len(one.examples), name) for one in episodes]
    labels = [np.array(column) for column in zip(*labels, strict=True)]
    for chosen in search.chunks(np.arange(len(words))):
        _, rows, clues = search.shortlists(chosen, lambda clues: [x.astype("f2") for x in clues])
        clues = map(np.concatenate, zip(*clues, strict=True))
        right = answers.holds(chosen[:, None], rows)
        parts.append(Drawn(*clues, right, *(column[sets[chosen]] for column in labels)))
    return Drawn.join(parts)


def with_variants(vectors, lists):
    """A set for each list of rows, with their case variants."""
    spelled = [[vectors.words[row] for row in rows] for rows in lists]
    variants = find_variants(vectors, {word for words in spelled for word in words}, "fold")
    return Sets.from_lists([[row for word in words for row in variants[word]] for words in spelled])
