"""Drawing sets of examples and their questions, as people ask them."""

from typing import NamedTuple

import numpy as np

from scripts.consensus import sources
from scripts.consensus.describing import Drawn, describe_with_spelling, describe_without_spelling
from scripts.consensus.pools import Chooser, draw_pools
from scripts.consensus.sources import fold
from wordturn.encoders import with_words
from wordturn.search import single_threaded_blas
from wordturn.support.arrays import unit
from wordturn.tasks.fill.rules import precedent_of
from wordturn.vectors import Vectors, find_rows, head

WITH_SPELLING = {
    "plain": 0.55, "wrong example": 0.07, "random pairs": 0.03, "closed list": 0.15,
    "few words": 0.03, "corrected": 0.09, "two relations": 0.08,
}  # fmt: skip
WITHOUT_SPELLING = {
    "plain": 0.69, "wrong example": 0.05, "random pairs": 0.04, "closed list": 0.07,
    "few words": 0.05, "exchanged": 0.04, "two relations": 0.03, "no change": 0.03,
}  # fmt: skip
COVERAGES = {
    ("both", "both"): 0.36, ("source", "source"): 0.23, ("any", "any"): 0.2, ("both", "any"): 0.13,
    ("both", "source"): 0.08,
}  # fmt: skip
"""The samples of a pool that the examples, and the questions, come from."""
EXAMPLE_COUNTS = {1: 2, 2: 3, 3: 3, 4: 3, 5: 5, 7: 2, 10: 3, 20: 2, 49: 1.2, 120: 0.2}
SINGLE_EXAMPLE = 0.4
"""Without spelling, this further share of the sets has one example."""
EPISODES_A_POOL = 5
"""Episodes that share their pairs share the scans too."""
MOST_TRIES = 200
"""For each episode. In a language that the vectors lack, few pools have enough stored words."""
ASKED = 10
STRAY = 0.03
"""The share of questions about an unrelated word, and the share whose answer is off a list."""


class Episode(NamedTuple):
    setting: str
    examples: list
    asked: list
    """Each word with its right answers."""
    words: list
    """The closed list of answers, or the whole of a small vocabulary."""


def draw(run, relations, seed):
    """The questions of one run: those with spelling, and those without."""
    choose = Chooser(seed)
    vectors = head(sources.load_vectors(run.vectors), run.limit)
    if run.shuffle:
        vectors = _only(vectors, choose.numbers.permutation(len(vectors)))
    relations = [one for one in relations if one.language in run.languages]
    drawer = (BorrowingDrawer if run.borrow else Drawer)(vectors, run, relations, choose)
    with single_threaded_blas():  # Setting the limit anew for each small search is slow.
        spelled = drawer.ask(run.with_spelling, describe_with_spelling, has_spelling=True)
        plain = drawer.ask(run.without_spelling, describe_without_spelling, has_spelling=False)
    return spelled, plain


def _only(vectors, rows):
    return Vectors([vectors.words[row] for row in rows], vectors.matrix[rows])


def _is_about_names(relation):
    """Such a relation has no answer for most words: only a country has a capital."""
    return 2 * sum(source[0].isupper() for source in relation.targets) > len(relation.targets)


class Drawer:
    def __init__(self, vectors, run, relations, choose):
        self.stored, self.relations, self.choose = vectors, relations, choose
        self.settings, self.plain_settings = WITH_SPELLING, WITHOUT_SPELLING
        if run.unanswerable:
            relations = [one for one in relations if _is_about_names(one)]
            self.settings, self.plain_settings = {"strays": 1}, {"strays": 1, "answers barred": 2}
        if run.irregular:
            relations = [
                one
                for one in relations
                if one.kind == "inflection" and any(x in own for x, own in one.targets.items())
            ]
            self.settings = {"plain": 0.6, "corrected": 0.4}
        count = max(run.with_spelling, run.without_spelling) // EPISODES_A_POOL
        self.pools = draw_pools(vectors, relations, run.languages, count, choose)

        samples = [sample for pool in self.pools for sample in pool.samples.values()]
        # A closed list may have a wrong answer that shares a word with the source, as New Delhi
        # does with New Zealand.
        self.lures = {
            source: f"{choose.one_of(source.split())} {choose.one_of(sample)[1][0]}"
            for sample in samples
            for source, targets in sample
            if " " in source and set(source.split()).isdisjoint(targets[0].split())
        }
        entries = [x for own in samples + [pool.unchanged for pool in self.pools] for x in own]
        words = {word for source, own in entries for word in (source, own[0])}
        self.vectors = with_words(vectors, words.union(self.lures.values()), compose=run.compose)
        self.row_of = find_rows(self.vectors, words)

    def ask(self, count, describe, has_spelling):
        """Draw episodes, and describe their questions."""
        random, drawn = self.choose.numbers, []
        for place in random.integers(len(self.pools), size=MOST_TRIES * count):
            own = self._episodes(self.pools[place], has_spelling)
            if own := [one for one in own if not self._has_a_test_pair(one)]:
                drawn.append((place, own))
            if len(drawn) == count:
                break
        episodes = [one for _, own in sorted(drawn, key=lambda x: x[0]) for one in own]

        parts = list(
            describe(self.vectors, [x for x in episodes if x.setting != "few words"], random)
        )
        for one in episodes:
            if one.setting == "few words":
                rows = np.unique(list(find_rows(self.stored, one.words).values()))
                if len(rows) > 3:
                    parts += describe(_only(self.stored, rows), [one], random)
        described = Drawn.join(parts)
        return Drawn(*(array[described.listed.any(axis=1)] for array in described))

    def _has_a_test_pair(self, episode):
        """Episodes make pairs that no relation has, and two spellings may share a row."""
        pairs = episode.examples + [(x, own[0]) for x, own in episode.asked if own]
        pairs += [
            [self.vectors.words[self.row_of[word]] for word in pair]
            for pair in pairs
            if self.row_of.keys() >= set(pair)
        ]
        return any(sources.pair_key(*pair) in sources.banned_pairs() for pair in pairs)

    def _episodes(self, pool, has_spelling):
        """Some episodes from a pool, or none if it has too few pairs."""
        choose = self.choose
        setting = choose.by_weight(self.settings if has_spelling else self.plain_settings)
        shown, questions = self._samples(pool, has_spelling)
        if setting == "two relations":
            shown = questions = self._mixed(pool.relation, shown, must_be_stored=not has_spelling)
        if min(len(shown), len(questions)) < 8:
            return []

        count = min(choose.by_weight(EXAMPLE_COUNTS), len(shown) - 4, len(questions) - 4)
        if not has_spelling and choose.happens(SINGLE_EXAMPLE):
            count = 1
        # Surveying a pair is costly, so the examples come from the sample's first pairs.
        given = choose.shuffled(shown[: 20 + count])[:count]
        rest = choose.shuffled([entry for entry in questions if entry not in given])
        if setting == "corrected":
            given, rest = self._corrected(given[:5], rest, pool.unchanged)
        examples = [(source, targets[0]) for source, targets in given]
        asked = [(self._any_word(), []) if choose.happens(STRAY) else x for x in rest[:ASKED]]
        if not has_spelling and choose.happens(0.03):
            asked[0] = given[0]
        return self._in_setting(Episode(setting, examples, asked, []), rest)

    def _samples(self, pool, has_spelling):
        """The entries that may be examples, and those that may be asked."""
        if has_spelling:
            return map(pool.samples.get, self.choose.by_weight(COVERAGES))
        sample = pool.samples["both"]
        if len(self.vectors) > len(self.stored) and self.choose.happens(0.6):
            sample = [x for x in pool.samples["any"] if self.row_of.keys() >= {x[0], x[1][0]}]
        changed = [(source, own) for source, own in sample if fold(source) != fold(own[0])]
        return changed, changed

    def _in_setting(self, episode, rest):
        """A plain episode, changed as its setting says. `rest` is all but the examples."""
        choose, (setting, examples, asked, words) = self.choose, episode
        if setting == "exchanged":  # People often ask a : c :: b : d.
            a, b = examples[0]
            return [Episode(setting, [(a, c)], [(b, own[:1])], []) for c, own in rest[:3]]
        if setting == "no change":
            examples = [(source, source) for source, _ in examples[:2]]
            asked = [(source, [source]) for source, _ in asked[:6]]
        elif setting == "wrong example" and len(examples) > 2:
            examples = [*examples[:-1], self._mistaken(*examples[-1], another=rest[-1][1][0])]
        elif setting == "strays":
            asked = [(self._any_word(), []) if choose.happens(0.4) else entry for entry in asked]
        elif setting == "random pairs":
            examples = [
                (choose.one_of([x, self._any_word()]), self._any_word()) for x, _ in examples
            ]
            asked = [(source, []) for source, _ in asked]
        elif setting == "few words":
            words = self._listed(examples, asked, rest) + [x for pair in examples for x in pair]
            words += [source for source, _ in asked + rest[: choose.up_to(130)]]
        elif setting == "closed list" and choose.happens(0.3):
            # This is a short list of labels, with the few questions that it is meant for.
            asked = [x for x in rest if x[0] in self.lures] or asked
            asked = asked[: choose.numbers.integers(1, 4)]
            words = [own[0] for _, own in asked if own] + [x for _, x in examples[:2]]
            words += [self.lures[source] for source, _ in asked if source in self.lures]
        elif setting == "closed list":
            words = self._listed(examples, asked, rest)
        return [Episode(setting, examples, asked, words)]

    def _mistaken(self, source, target, another):
        slip = self.choose.numbers.integers(len(target))
        mistakes = [
            (source, self._any_word()),
            (source, another),
            (source, target[:slip] + target[slip + 1 :] or target),
            (target, source),
        ]
        return self.choose.one_of(mistakes)

    def _listed(self, examples, asked, rest):
        """Most of the answers, more of the relation's targets, and perhaps any other words."""
        choose = self.choose
        words = [own[0] for _, own in asked if own and not choose.happens(STRAY)]
        words += [own[0] for _, own in rest[ASKED:][: choose.up_to(130) - 1]]
        words += [self._any_word() for _ in range(choose.up_to(1000) * choose.happens(0.5))]
        words += [target for _, target in examples[: choose.one_of([1, len(examples)])]]
        return words + [self.lures[source] for source, _ in asked if source in self.lures]

    def _corrected(self, given, rest, unchanged):
        """Add examples that the first ones would get wrong, as a person's corrections are.

        Exceptions then fill the examples, though they stay rare among the words that are asked.
        """
        choose = self.choose
        rules = [rule for s, own in given for rule in precedent_of(fold(s), fold(own[0])).rules]

        def ease(entry):
            source, (target, *_) = entry
            is_made = any(rule.apply(fold(source)) == fold(target) for rule in rules)
            if source == target or not self.row_of.keys() >= {source, target}:
                return is_made + choose.numbers.normal(0, 0.2)
            one, other = unit(self.vectors.matrix[[self.row_of[source], self.row_of[target]]])
            return is_made + one @ other + choose.numbers.normal(0, 0.2)

        added = sorted(rest, key=ease)[: min(choose.numbers.integers(2, 20), len(rest) // 4)]
        unchanged = choose.shuffled([x for x in unchanged if x not in given + added])
        if len(unchanged) > 1 and choose.happens(0.8):
            added = added[: choose.up_to(20) - 1] + unchanged[1 : choose.numbers.integers(2, 16)]
            rest = unchanged[:1] + [entry for entry in rest if entry != unchanged[0]]
        return given + added, [entry for entry in rest if entry not in added]

    def _mixed(self, relation, sample, must_be_stored):
        """A relation whose target is often a derived word, as a language's name is a country's."""
        if relation.kind not in ("published", "wordnet", "definition"):
            return []
        rivals = [
            other.targets
            for other in self.relations
            if other.language == relation.language
            and other.kind in ("derivation", "inflection", "affix")
        ]
        overlaps = {n: sum(s in own for s, _ in sample[:40]) ** 3 for n, own in enumerate(rivals)}
        if not any(overlaps.values()):
            return []
        rival, share = (
            rivals[self.choose.by_weight(overlaps)],
            self.choose.numbers.uniform(0.15, 0.7),
        )
        entries = [
            (source, rival[source] if source in rival and self.choose.happens(share) else own)
            for source, own in sample
            if source in rival or self.choose.happens(0.25)
        ]
        return [(s, own) for s, own in entries if not must_be_stored or own[0] in self.stored]

    def _any_word(self):
        """A word of the vectors. It is most often a common one, as the words of a sheet are."""
        depth = self.choose.numbers.random() ** 3
        word = self.stored.words[int(depth * min(len(self.stored), 50_000))]
        return word if word.strip() else self._any_word()


class BorrowingDrawer(Drawer):
    """Draws relations in which some sources borrow another's target, as Brazil does Portuguese.

    The other examples then fit a simpler relation too, here that of a country's adjective. Two in
    five of the episodes are that simpler relation, so that the borrowing is what tells them apart.
    """

    def __init__(self, vectors, run, relations, choose):
        self.vectors, self.stored, self.choose = vectors, vectors, choose
        self.pools, self.row_of = [], {}
        for relation in relations:
            if relation.kind != "derivation" and not relation.name.startswith("pertainym"):
                continue
            entries = relation.targets.items()
            self.row_of |= find_rows(vectors, {w for s, own in entries for w in (s, own[0])})
            known = [(s, own) for s, own in entries if self.row_of.keys() >= {s, own[0]}]
            names = [entry for entry in known if entry[0][0].isupper()]
            # Names have the most such relations, so their groups are listed several times.
            self.pools += [group for group in (known, *[names] * 6) if len(group) >= 40]

    def _episodes(self, pool, has_spelling):
        choose, random = self.choose, self.choose.numbers
        rows = np.array([self.row_of[source] for source, _ in pool])
        units = unit(self.vectors.matrix[rows])
        units = unit(units - units.mean(axis=0))
        alike = np.argsort(-units @ choose.one_of(units))[:40]
        lenders, others = np.split(random.permutation(alike), [random.integers(3, 12)])

        def entry(own, borrows):
            nearness = units[lenders] @ units[own] + random.normal(0, 0.1, len(lenders))
            return pool[own][0], pool[lenders[nearness.argmax()] if borrows else own][1]

        given, rest = np.split(others, [choose.one_of([2, 3, 4, 4, 5, 5, 5, 7, 10, 16])])
        share = random.uniform(0.6, 0.95) if choose.happens(0.6) else 0
        # People think first of the plain cases, so their examples borrow less than the rest do.
        borrowers = len(given) * share * random.random()
        shown = [entry(own, place < borrowers) for place, own in enumerate(given)]
        asked = [entry(own, choose.happens(share)) for own in rest[:ASKED]]
        return [Episode("plain", [(source, own[0]) for source, own in shown], asked, [])]
