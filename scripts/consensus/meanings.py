"""Relations of meaning to learn from: published ones, and those that WordNet gives by rule.

Each is yielded as its language, kind and name, and a list of `Link`s.
"""

import json
import os
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

POINTERS = {
    "@": "hypernym", "@i": "instance", "#m": "member", "#p": "part", "#s": "substance",
    "!": "antonym", "&": "similar", "=": "attribute", "\\": "pertainym", "+": "derivation",
    "*": "entailment", ">": "cause", ";c": "topic",
}  # fmt: skip
BETWEEN_WORDS = ("antonym", "pertainym", "derivation")
"""These join one word of a synset to one of another, where the rest join all to all."""
OTHER_WORDNETS = {"fi": "fin", "fr": "fra", "ja": "jpn", "nl": "nld", "sv": "swe"}
SMALLEST_CLASS = 30
FUNCTION_WORDS = 150
"""So many of the commonest words are passed over in a definition."""


class Link(NamedTuple):
    source: str
    target: str
    is_clear: bool = True
    """Whether a person would think of it. A link through a rare sense is right, but no example."""


class Synset(NamedTuple):
    field: str
    """One of WordNet's 45 fields of meaning, such as animals or verbs of motion."""
    words: list
    pointers: list
    """Each has a name, a synset, and the places of the two words that it joins, from 1."""
    definition: str


def published():
    """The relations of Todd et al. (2024) and Hernandez et al. (2024)."""
    for path in sorted(Path(os.environ["WORDTURN_DATA"], "relations").glob("*/*.json")):
        content = json.loads(path.read_text(encoding="utf-8"))
        if isinstance(content, dict):
            pairs = [(sample["subject"], sample["object"]) for sample in content["samples"]]
        else:
            pairs = [(sample["input"], sample["output"]) for sample in content]
        yield "en", "published", path.stem, [Link(*pair) for pair in pairs if all(pair)]


def from_wordnet():
    """For each language: WordNet's own links, its definitions, and its derived words."""
    import wordfreq

    wordnet = WordNet(Path(os.environ["NLTK_DATA"], "corpora"))
    defined = wordnet.defined(set(wordfreq.top_n_list("en", FUNCTION_WORDS)), SMALLEST_CLASS)
    between_synsets = {"wordnet": wordnet.pointed(), "definition": defined}
    for language in ("en", *OTHER_WORDNETS):
        lexicon, derived = Lexicon(wordnet, language, wordfreq.get_frequency_dict(language)), []
        for kind, relations in between_synsets.items():
            for (name, field), joined in relations.items():
                links = [link for one in joined for link in lexicon.links(name, *one)]
                if name in BETWEEN_WORDS:
                    derived += [link for link in links if link.is_clear]
                yield language, kind, f"{name} {field}", links
        for affix, links in _by_affix(derived).items():
            yield language, "derivation", affix, links


class WordNet:
    """The synsets of WordNet 3.0, each under its offset and the letter of its part of speech."""

    def __init__(self, corpora):
        self.corpora, self.synsets, self.counts = corpora, {}, {}
        for part, letter in (("noun", "n"), ("verb", "v"), ("adj", "a"), ("adv", "r")):
            text = (corpora / f"wordnet/data.{part}").read_text(encoding="utf-8")
            for line in re.findall(r"^\d.*", text, re.MULTILINE):
                self.synsets[line[:8], letter] = _synset(line)
        for line in (corpora / "wordnet/index.sense").read_text(encoding="utf-8").splitlines():
            sense, offset, number, count = line.split()
            word, _, part = sense.partition("%")
            key = word.replace("_", " "), (offset, " nvara"[int(part[0])])
            self.counts[key] = int(count), -int(number), -int(part[0])
        self.usual = dict(sorted(self.counts, key=self.counts.get))
        """The most frequent sense of each English word, which is in lower case."""
        self.ancestors = cache(self._ancestors)
        self.sizes = Counter(above for key in self.synsets for above in self.ancestors(key))

    def targets(self, key, *names):
        return [target for name, target, _, _ in self.synsets[key].pointers if name in names]

    def _ancestors(self, key):
        """A poodle is a dog, and so it is an animal too. The nearest comes first."""
        parents = self.targets(key, "hypernym", "instance")
        return [*parents, *(above for parent in parents for above in self.ancestors(parent))]

    def pointed(self):
        """Each kind of pointer in each field, with the further targets that it implies.

        An entry has two synsets, whether the link is direct, and perhaps the places of two words.
        """
        relations = defaultdict(list)
        for key, synset in self.synsets.items():
            relations["synonym", key[1]].append((key, key, True))
            relations["synonym", key[1]] += [(key, x, False) for x in self.targets(key, "similar")]
            for name, target, start, end in synset.pointers:
                own = relations[name, synset.field]
                own.append((key, target, True, start, end))
                if name in ("hypernym", "instance"):
                    own += [(key, above, True) for above in self.ancestors(target)[:2]]
                    own += [(key, above, False) for above in self.ancestors(target)[2:]]
                elif name == "antonym":
                    own += [(key, x, False) for x in (target, *self.targets(target, "similar"))]
                elif name in ("member", "part"):
                    own += [(key, whole, False) for whole in self.targets(target, name)]
        return relations

    def defined(self, skipped, smallest_class):
        """The synsets that definitions name, by their class: a bird's colour, or a dish's country.

        Few of WordNet's pointers lead to another kind of thing, as most people's sheets do.
        """
        relations = defaultdict(list)
        for key, synset in self.synsets.items():
            for word in re.findall("[a-z]{3,}", synset.definition.lower()):
                named = self.usual.get(word) or self.usual.get(word.removesuffix("s"))
                if named and named != key and word not in skipped:
                    name = self._class_of(named, smallest_class)
                    relations[name, synset.field].append((key, named, True))
        return {(name, field): own for (name, field), own in relations.items() if name}

    def _class_of(self, key, smallest):
        """The nearest large class above a synset, if there is one.

        An adjective such as French takes its noun's class, and one such as red its cluster.
        """
        if key[1] == "a":
            nouns = [noun for noun in self.targets(key, "pertainym") if noun[1] == "n"]
            if nouns:
                return f"like {self._class_of(nouns[0], smallest)}"
            return "".join(next(iter(self.targets(key, "similar")), key))
        classes = [above for above in self.ancestors(key) if self.sizes[above] >= smallest]
        return "".join(classes[0]) if classes else None


def _synset(line):
    record, _, gloss = line.partition(" | ")
    cells = record.split()
    end = 4 + 2 * int(cells[3], 16)
    words = [word.partition("(")[0].replace("_", " ") for word in cells[4:end:2]]
    pointers = []
    for place in range(end + 1, end + 1 + 4 * int(cells[end]), 4):
        symbol, offset, letter, places = cells[place : place + 4]
        if symbol in POINTERS:
            start, stop = int(places[:2], 16), int(places[2:], 16)
            pointers.append((POINTERS[symbol], (offset, letter), start, stop))
    return Synset(cells[1], words, pointers, gloss.partition('"')[0])


class Lexicon:
    """One language's words for the synsets."""

    def __init__(self, wordnet, language, frequency):
        self.is_english, self.frequency = language == "en", frequency
        self.words = {key: synset.words for key, synset in wordnet.synsets.items()}
        self.usual = wordnet.usual
        if not self.is_english:
            code, self.words = OTHER_WORDNETS[language], defaultdict(list)
            table = (wordnet.corpora / f"omw/{code}/wn-data-{code}.tab").read_text(encoding="utf-8")
            for *key, word in re.findall(r"^(\d+)-(\w)\t\S*lemma\t(.+)", table, re.MULTILINE):
                self.words[tuple(key)].append(word.replace("+", ""))
            # Only English senses were counted, so theirs stand in for the other languages'.
            senses = [key for _, key in sorted(wordnet.counts, key=wordnet.counts.get)]
            self.usual = {word.lower(): key for key in senses for word in self.words[key]}

    def links(self, name, source_key, target_key, is_direct, start=0, end=0):
        """The links between two synsets' words. Those between their usual senses are clear."""
        sources, targets = self.words[source_key], self.words[target_key]
        if self.is_english and start:
            sources, targets = [sources[start - 1]], [targets[end - 1]]
        # A derived word's translation need not be derived from its base's.
        needs_a_stem = name in ("derivation", "pertainym") and not self.is_english
        for source in sources:
            for target in sorted(targets, key=lambda word: -self.frequency.get(word.lower(), 0)):
                one, other = source.lower(), target.lower()
                if one == other or (needs_a_stem and one[:4] != other[:4]):
                    continue
                is_usual = (self.usual.get(one), self.usual.get(other)) == (source_key, target_key)
                # A name's adjective is most often counted as a noun, for a person from there.
                is_of_a_name = name == "pertainym" and source[0].isupper() and target[0].isupper()
                yield Link(source, target, is_direct and (is_usual or is_of_a_name))


def _by_affix(links):
    """Derived words and opposites, grouped by how the longer word begins or ends."""
    groups = defaultdict(list)
    for link in links:
        short, long = sorted(link[:2], key=len)
        if not (short + long).isalpha() or len(long) - len(short) < 2:
            continue
        if long.endswith(short):
            groups[f"{long[: -len(short)]}-"].append(Link(short, long))
        elif short[0] == long[0]:
            groups[f"-{long[-min(len(long) - len(short), 4) :]}"].append(Link(short, long))
    return {affix: own for affix, own in groups.items() if len(set(own)) >= 40}
