"""Drawing sets of examples and their questions, as people ask them."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from scripts.consensus import sources
from scripts.consensus.describing import Drawn, describe_with_spelling, describe_without_spelling
from scripts.consensus.sources import fold
from wordturn.encoders import with_words
from wordturn.search import single_threaded_blas
from wordturn.support.arrays import unit
from wordturn.tasks.fill.spelling import precedent_of
from wordturn.vectors import find_rows, head, subset


class Run(NamedTuple):
    """One vocabulary, and what is asked in it."""

    vectors: str
    limit: int | None
    languages: dict
    """The share of each language."""
    with_spelling: int
    """How many sets of examples are asked as `fill` asks them."""
    without_spelling: int
    """How many are asked as `evaluate` and `solve` do."""
    compose: bool = False
    shuffle: bool = False
    """Whether to lose the order of frequency, which not all vectors have."""
    irregular: bool = False
    """Whether to keep to changes of spelling, and give them the exceptions that real ones have."""
    rare: bool = False
    """Whether the examples are stored words while the questions need not be, as is common."""
    borrow: bool = False
    """Whether its episodes are those of `BorrowingDrawer`."""
    inflected: bool = False
    """Whether to keep to inflections, whose variants mostly follow from a word's last sounds."""
    unchanged: bool = False
    """Whether its episodes are those of `UnchangedDrawer`."""


ENGLISH = {"en": 1}
ABROAD = {"en": 0.7, "fr": 0.1, "fi": 0.1, "ru": 0.05, "ja": 0.05}
MIXED = {"en": 0.2, "fr": 0.2, "fi": 0.2, "ru": 0.2, "ja": 0.4}
FOREIGN = {"fr": 0.35, "fi": 0.35, "ru": 0.3}
RUNS = [
    Run("en_core_web_lg", 100_000, {"en": 0.85, "fr": 0.1, "fi": 0.05}, 2000, 1800),
    Run("en_core_web_lg", 40_000, ENGLISH, 1500, 700, compose=True, shuffle=True),
    Run("GloVe 50d", 50_000, ABROAD, 900, 1100, compose=True),
    Run("GloVe 50d", None, ENGLISH, 400, 700),
    Run("MiniLM-L6", None, ABROAD, 1500, 1300),
    Run("MiniLM-L6", None, ABROAD, 1800, 300, compose=True),
    Run("bert-base-cased", None, ENGLISH, 500, 1100),
    Run("GPT-2", None, ENGLISH, 500, 1100),
    Run("multilingual BERT", 25_000, MIXED, 800, 200, compose=True),
    Run("ru_core_news_lg", 60_000, {"ru": 1}, 1300, 400),
    Run("fr_core_news_md", None, {"fr": 0.9, "en": 0.1}, 900, 300),
    Run("MiniLM-L6", None, ENGLISH, 550, 200, borrow=True),
    Run("en_core_web_lg", 50_000, ENGLISH, 400, 150, borrow=True),
    Run("MiniLM-L6", None, FOREIGN, 750, 0, irregular=True),
    Run("MiniLM-L6", None, FOREIGN, 550, 5, compose=True, irregular=True),
    Run("MiniLM-L6", None, ENGLISH, 800, 5, rare=True),
    Run("GloVe 50d", 20_000, ENGLISH, 500, 5, rare=True),
    Run("en_core_web_lg", 30_000, ENGLISH, 400, 5, rare=True),
    Run("MiniLM-L6", None, ENGLISH, 400, 5, compose=True, rare=True),
]  # fmt: skip
SPELLING_RUNS = [
    Run("MiniLM-L6", None, FOREIGN, 1000, 0, inflected=True),
    Run("MiniLM-L6", None, FOREIGN, 700, 0, compose=True, inflected=True),
    Run("MiniLM-L6", None, ENGLISH, 300, 0, inflected=True, unchanged=True),
    Run("GloVe 50d", 30_000, ENGLISH, 200, 0, inflected=True, unchanged=True),
]
"""These join the others for the second stage, which fits only the weights of spelling."""
KINDS = {
    "published": 0.17, "wordnet": 0.31, "derivation": 0.12, "inflection": 0.17, "affix": 0.16,
    "invented": 0.07,
}  # fmt: skip
OF_MEANING = ("published", "wordnet")
INFLECTIONS = ("inflection", "invented")
WITH_SPELLING = {
    "plain": 0.55, "wrong example": 0.07, "random pairs": 0.03, "closed list": 0.15,
    "few words": 0.03, "corrected": 0.09, "two relations": 0.08,
}  # fmt: skip
WITHOUT_SPELLING = {
    "plain": 0.7, "wrong example": 0.05, "random pairs": 0.04, "closed list": 0.07,
    "few words": 0.05, "exchanged": 0.04, "two relations": 0.03, "no change": 0.02,
}  # fmt: skip
EXAMPLE_COUNTS = {1: 2, 2: 3, 3: 3, 4: 3, 5: 5, 7: 2, 10: 3, 20: 2, 49: 1.2, 120: 0.2}
SINGLE_EXAMPLE = 0.4
"""Without spelling, this further share of the sets has one example."""
RELATIONS_A_RUN = 400
POOL = 130
ASKED = 12
STRAY = 0.025
"""The share of questions about an unrelated word, and the share whose answer is off a list."""


class Episode(NamedTuple):
    setting: str
    examples: list
    asked: list
    """Each word with its right answers."""
    words: list
    """The closed list of answers, or the whole of a small vocabulary."""


def draw(run, relations, seed):
    """The questions of one run: those with spelling, and then any without."""
    random = np.random.default_rng(seed)
    vectors = head(sources.load_vectors(run.vectors), run.limit)
    if run.shuffle:
        order = random.permutation(len(vectors))
        vectors = type(vectors)([vectors.words[row] for row in order], vectors.matrix[order])
    kind = BorrowingDrawer if run.borrow else UnchangedDrawer if run.unchanged else Drawer
    drawer = kind(vectors, run, relations, random)
    with single_threaded_blas():  # Setting the limit anew for each small search is slow.
        spelled = drawer.ask(run.with_spelling, describe_with_spelling, has_spelling=True)
        if not run.without_spelling:
            return [spelled]
        return [
            spelled,
            drawer.ask(run.without_spelling, describe_without_spelling, has_spelling=False),
        ]


class Drawer:
    def __init__(self, vectors, run, relations, random):
        self.random, self.banned = random, sources.banned_pairs()
        self.relations = [one for one in relations if one.language in run.languages]
        if run.irregular:
            self.relations = [one for one in self.relations if one.kind not in OF_MEANING]
        if run.inflected:
            self.relations = [one for one in self.relations if one.kind in INFLECTIONS]
        self.run = run
        chances = _chances(self.relations, run.languages)
        # A run keeps to a sample of relations and of their pairs, so that its scans share words.
        self.places = random.choice(len(chances), RELATIONS_A_RUN, p=chances).tolist()
        self.stored = vectors
        self.pools = {place: self._pools(self.relations[place]) for place in sorted({*self.places})}
        words = {
            word
            for pools in self.pools.values()
            for pool in pools
            for source, targets in pool
            for word in (source, targets[0])
        }
        self.vectors = with_words(vectors, words, compose=run.compose)
        self.row_of = find_rows(self.vectors, words)
        self.phrases = defaultdict(list)
        for phrase in sorted(word for word in self.row_of if " " in word):
            for part in phrase.lower().split():
                self.phrases[part].append(phrase)

    def ask(self, count, describe, has_spelling):
        episodes = []
        while len(episodes) < count:
            episodes.append(self._episodes(has_spelling))
            if not episodes[-1]:
                episodes.pop()
        # One relation's episodes are kept together, since they search the vocabulary alike.
        episodes = [one for _, own in sorted(episodes, key=lambda x: x[0]) for one in own]
        usual = [one for one in episodes if one.setting != "few words"]
        parts = list(describe(self.vectors, usual, self.random))
        for one in episodes:
            if one.setting == "few words":
                rows = np.unique(list(find_rows(self.stored, one.words).values()))
                if len(rows) > 3:
                    parts += describe(subset(self.stored, rows), [one], self.random)
        drawn = Drawn.join(parts)
        return Drawn(*(array[drawn.listed.any(axis=1)] for array in drawn))

    def _pools(self, relation):
        """Three samples of a relation: both words stored, the source stored, and any."""
        entries = self._shuffled(list(relation.targets.items()))[:1500]
        if self.run.irregular:
            share = self.random.uniform(0.05, 0.45)
            entries = [
                self._exception(*x) if self.random.random() < share else x for x in entries[:POOL]
            ]
        row_of = find_rows(self.stored, {w for s, own in entries for w in (s, *own[:4])})
        both, known = [], []
        for source, targets in entries:
            if source in row_of:
                # Two spellings may share a row, so the rows' own words are checked too.
                stored = [target for target in targets[:4] if target in row_of]
                own = [self.stored.words[row_of[word]] for word in (source, *stored)]
                if self.banned.isdisjoint(sources.pair_key(own[0], other) for other in own[1:]):
                    known.append((source, targets))
                    if stored:
                        both.append((source, [stored[0], *targets]))
        return both[:POOL], known[:POOL], entries[:POOL]

    def _episodes(self, has_spelling):
        """A relation's place and some episodes of it, or None if it has too few pairs."""
        random = self.random
        place = self._one_of(self.places)
        setting = self._pick(WITH_SPELLING if has_spelling else WITHOUT_SPELLING)
        both, known, anything = self.pools[place]
        if not has_spelling:
            composed = [x for x in anything if x[0] in self.row_of and x[1][0] in self.row_of]
            is_composing = len(self.vectors) > len(self.stored)
            pool = composed if is_composing and random.random() < 0.6 else both
            pool = [(source, own) for source, own in pool if fold(source) != fold(own[0])]
        else:
            pool = (both, known, anything)[self._pick({0: 0.3, 1: 0.4, 2: 0.3})]
        if has_spelling and self.run.rare:
            pool = both
        if setting == "two relations":
            pool = self._mixed(self.relations[place], pool, must_be_stored=not has_spelling)
        if len(pool) < 8:
            return None

        count = min(self._pick(EXAMPLE_COUNTS), len(pool) - 4)
        if not has_spelling and random.random() < SINGLE_EXAMPLE:
            count = 1
        # Surveying a pair is costly, so the examples come from the pool's first pairs.
        given = self._shuffled(pool[: 20 + count])[:count]
        rest = self._shuffled([entry for entry in pool if entry not in given])
        if has_spelling and self.run.rare and setting != "two relations":
            sources_given = {source for source, _ in given}
            rest = self._shuffled([entry for entry in anything if entry[0] not in sources_given])
        if setting == "corrected":
            given, rest = self._corrected(given[:5], rest)
        examples = [(source, targets[0]) for source, targets in given]
        asked, others = rest[:ASKED], rest[ASKED:]
        asked = [(self._any_word(), []) if random.random() < STRAY else entry for entry in asked]

        if setting == "exchanged":
            return place, self._exchanged(*examples[0], rest[:3])
        if setting == "no change":
            examples = [(source, source) for source, _ in examples[:2]]
            asked = [(source, [source]) for source, _ in asked[:6]]
        elif setting == "wrong example" and count > 2:
            source, target = examples[-1]
            slip = random.integers(len(target))
            mistakes = [
                (source, self._any_word()),
                (source, rest[-1][1][0]),
                (source, target[:slip] + target[slip + 1 :] or target),
                (target, source),
            ]
            examples[-1] = self._one_of(mistakes)
        elif setting == "random pairs":
            examples = [
                (self._one_of([x, self._any_word()]), self._any_word()) for x, _ in examples
            ]
            asked = [(source, []) for source, _ in asked]
        elif not has_spelling and random.random() < 0.03:
            asked[0] = given[0]
        words = (
            self._listed(examples, asked, others) if setting in ("closed list", "few words") else []
        )
        if setting == "few words":
            words += [word for pair in examples for word in pair]
            words += [source for source, _ in asked + others[: self._some(POOL)]]
        elif setting == "closed list" and random.random() < 0.2:
            # This is a short list of labels, with the few questions that it is meant for.
            asked = asked[: random.integers(1, 4)]
            words = [own[0] for _, own in asked if own] + [x for _, x in examples[:2]]
        return place, [Episode(setting, examples, asked, words)]

    def _listed(self, examples, asked, others):
        """Most of the answers, more of the relation's targets, and perhaps any other words."""
        random = self.random
        words = [own[0] for _, own in asked if own and random.random() > STRAY]
        words += [own[0] for _, own in others[: self._some(POOL) - 1]]
        words += [self._any_word() for _ in range(self._some(1000) * random.integers(2))]
        words += [target for _, target in examples[: self._one_of([1, len(examples)])]]
        # A long list often has a phrase that shares a word with the source, and nothing more.
        for source, _ in asked:
            if lures := self.phrases.get(self._one_of(source.lower().split())):
                words.append(self._one_of(lures))
        return words

    def _corrected(self, given, rest):
        """Add examples that the first ones would get wrong, as a person's corrections are."""
        rules = [rule for s, own in given for rule in precedent_of(fold(s), fold(own[0])).rules]

        def ease(entry):
            source, (target, *_) = entry
            is_made = any(rule.apply(fold(source)) == fold(target) for rule in rules)
            if source not in self.row_of or target not in self.row_of:
                return is_made + self.random.normal(0, 0.2)
            one, other = unit(self.vectors.matrix[[self.row_of[source], self.row_of[target]]])
            return is_made + one @ other + self.random.normal(0, 0.2)

        hardest = sorted(rest, key=ease)[: min(self.random.integers(2, 20), len(rest) // 4)]
        return given + hardest, [entry for entry in rest if entry not in hardest]

    def _mixed(self, relation, pool, must_be_stored):
        """A relation whose target is often a derived word, as a language's name is a country's."""
        if relation.kind not in OF_MEANING:
            return []
        rivals = [
            other
            for other in self.relations
            if other.language == relation.language and other.kind not in (*OF_MEANING, "invented")
        ]
        overlaps = np.array([sum(s in one.targets for s, _ in pool[:40]) for one in rivals]) ** 3
        if not overlaps.any():
            return []
        rival = rivals[self.random.choice(len(rivals), p=overlaps / overlaps.sum())].targets
        share = self.random.uniform(0.15, 0.7)
        entries = [
            (s, rival[s] if self.random.random() < share else own) for s, own in pool if s in rival
        ]
        return [(s, own) for s, own in entries if not must_be_stored or own[0] in self.stored]

    def _exception(self, source, targets):
        """The same entry, with one letter of its target changed or added."""
        target = targets[0]
        place = self.random.integers(len(target) // 3, len(target))
        rest = target[place + self.random.integers(2) :]
        return source, [target[:place] + self._one_of(target) + rest]

    def _exchanged(self, a, b, entries):
        """The questions a : c :: b : d, as people often put them."""
        return [
            Episode("exchanged", [(a, c)], [(b, own[:1])], [])
            for c, own in entries
            if self.banned.isdisjoint([sources.pair_key(a, c), sources.pair_key(b, own[0])])
        ]

    def _pick(self, weights):
        chances = np.array(list(weights.values())) / sum(weights.values())
        return list(weights)[self.random.choice(len(weights), p=chances)]

    def _one_of(self, items):
        return items[self.random.integers(len(items))]

    def _shuffled(self, items):
        return [items[place] for place in self.random.permutation(len(items))]

    def _some(self, most):
        return int(np.exp(self.random.uniform(0, np.log(most))))

    def _any_word(self):
        word = self.stored.words[self.random.integers(min(len(self.stored), 50_000))]
        return word if word.strip() else self._any_word()


class UnchangedDrawer(Drawer):
    """Draws regular examples, and then corrections that are all unchanged forms, like `cut : cut`.

    Those end alike, and the vectors lack what the rule would make of them. They are a small class,
    however many of the examples they are, so most of the words that are asked stay regular.
    """

    def _episodes(self, has_spelling):
        place = self._one_of(self.places)
        both, known, _ = self.pools[place]
        lacking = self._shuffled([source for source, own in known if own[0] not in self.row_of])
        if len(both) < 20 or len(lacking) < 6:
            return None
        last_letter = lacking[0][-1]
        lacking.sort(key=lambda source: source[-1] != last_letter)
        unchanged = [(x, [x]) for x in self._shuffled(lacking[: self.random.integers(4, 18)])]
        given = self._shuffled(both[:25])[:5]
        regular = self._shuffled([entry for entry in known if entry not in given])
        regular = [entry for entry in regular if (entry[0], [entry[0]]) not in unchanged]
        examples = [(source, own[0]) for source, own in given + unchanged[2:]]
        return place, [Episode("corrected", examples, unchanged[:2] + regular[: ASKED - 2], [])]


class BorrowingDrawer(Drawer):
    """Draws relations in which some sources borrow another's target, as Brazil does Portuguese.

    The other examples then fit a simpler relation too, here that of a country's adjective. Two in
    five of the episodes are that simpler relation, so that the borrowing is what tells them apart.
    """

    def __init__(self, vectors, run, relations, random):
        self.random, self.vectors, self.stored = random, vectors, vectors
        self.groups = []
        for relation in relations:
            is_derived = relation.kind == "derivation" or relation.name.startswith("pertainym")
            if relation.language != "en" or not is_derived:
                continue
            row_of = find_rows(
                vectors, {w for s, own in relation.targets.items() for w in (s, own[0])}
            )
            known = [
                (s, own) for s, own in relation.targets.items() if row_of.keys() >= {s, own[0]}
            ]
            names = [entry for entry in known if entry[0][0].isupper()]
            # Names have the most such relations, so their groups are listed several times.
            for entries in [known, *[names] * 6]:
                if len(entries) >= 40:
                    units = unit(vectors.matrix[[row_of[source] for source, _ in entries]])
                    self.groups.append((entries, unit(units - units.mean(axis=0))))

    def _episodes(self, has_spelling):
        random = self.random
        place = random.integers(len(self.groups))
        entries, units = self.groups[place]
        alike = random.permutation(np.argsort(-units @ self._one_of(units))[:40])
        lenders, alike = np.split(alike, [random.integers(3, 12)])
        share = random.uniform(0.3, 0.9) if random.random() < 0.6 else 0
        pool = []
        for own in alike:
            lender = lenders[
                np.argmax(units[lenders] @ units[own] + random.normal(0, 0.1, len(lenders)))
            ]
            pool.append((entries[own][0], entries[lender if random.random() < share else own][1]))
        count = self._one_of([2, 3, 4, 4, 5, 5, 5, 7, 10, 16])
        examples = [(source, targets[0]) for source, targets in pool[:count]]
        return place, [Episode("plain", examples, pool[count : count + ASKED], [])]


def _chances(relations, languages):
    """Each language and kind has its share. Within it, larger relations are drawn more often."""
    sizes = np.array([min(len(one.targets), 300) for one in relations]) ** 0.5
    groups = np.array([f"{one.language} {one.kind}" for one in relations])
    chances = np.zeros(len(relations))
    for language, share in languages.items():
        kinds = {kind: groups == f"{language} {kind}" for kind in KINDS}
        total = sum(KINDS[kind] for kind, own in kinds.items() if own.any())
        for kind, own in kinds.items():
            chances[own] = share * KINDS[kind] / total * sizes[own] / sizes[own].sum()
    return chances / chances.sum()
