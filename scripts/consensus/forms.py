"""Changes of spelling to learn from: real inflections, common affixes, and made-up inflections.

Each is yielded as its language, kind and name, and a list of `Link`s.
"""

import gzip
import re
import subprocess
from collections import defaultdict
from functools import cache, partial
from importlib import resources
from itertools import pairwise
from pathlib import Path

import numpy as np

from scripts.consensus.meanings import Link
from wordturn.tasks.fill.rules import VOWELS, last_sound, without_accents

ANALYSERS = {
    "en": "eng-spa", "fr": "fra-cat", "is": "isl-eng", "nl": "nld-afr", "pl": "pol-szl",
    "ru": "rus-ukr", "sv": "swe-dan",
}  # fmt: skip
APERTIUM = Path("/usr/share/apertium")
LEMMINFLECT = {
    "noun": ("<n><sg>", "<n><pl>"),
    "adj": ("<adj>", "<adj><comp>", "<adj><sup>"),
    "verb": (
        "<vblex><inf>", "<vblex><past>", "<vblex><pp>", "<vblex><ger>", "<vblex><pri><p3><sg>",
    ),
}  # fmt: skip
"""Apertium's tags for a lemma of LemmInflect's table, and for its columns."""
CELLS = 12
"""So many of a part of speech's commonest forms are used."""
OF_THE_LEMMA = re.compile("<(?:aa|an|nn|perf|impf|tv|iv|sint)>|(?<=<n>)<(?:m|f|mf|nt|ut|m[aip])>")
"""These tags, such as a noun's gender, name a class of words. A sheet mixes the classes."""
COMMONEST_AFFIXES = 60
INVENTED = 100
EXCEPTIONS = (0.04, 0.14, 0.28)
"""The share of words that break a made-up rule. Japanese, whose characters hold, has none."""
HARMONIES = ("ae", "aä", "oe", "ui", "uy", "oö")
"""Vowels that take turns in an ending: the first after a back vowel, and the second otherwise."""


def inflections(language, words):
    """The forms of these words, from Apertium's dictionaries.

    Most sheets start from the commonest form, so each other is paired with it and with the next.
    """
    (analyser,) = APERTIUM.glob(f"*/{ANALYSERS[language]}.automorf.bin")
    words = [word for word in words if word.isalpha()]
    analysed = _run("lt-proc", analyser, ".\n".join(words))
    lemmas = dict.fromkeys(re.findall(r"/(\w+<(?:n|adj|vblex)>)", analysed))
    listed = _run("lt-paradigm", analyser, "".join(f"{lemma}<*>\n" for lemma in lemmas))

    cells = defaultdict(lambda: defaultdict(list))
    for lemma, tags, form in re.findall(r"^(\w+)((?:<\w+>)+):(\w+)$", listed, re.MULTILINE):
        if "<cmp>" not in tags and form.islower():
            cells[OF_THE_LEMMA.sub("", tags)][lemma].append(form)
    if language == "en":
        _add_rare_english(cells)
    place = {word: place for place, word in enumerate(words)}
    for part in ("<n>", "<adj>", "<vblex>"):
        kept = _commonest(cells, part, place)
        for one, other in [*((kept[0], tags) for tags in kept[1:]), *pairwise(kept[1:])]:
            links = [
                Link(forms[0], target)
                for lemma, forms in cells[one].items()
                for target in cells[other].get(lemma, ())
            ]
            if sum(link.source != link.target for link in links) > len(links) / 10:
                yield language, "inflection", f"{one} {other}", links


def _add_rare_english(cells):
    """Apertium has few rare words. A network that met none would take each for a stray."""
    with gzip.open(resources.files("lemminflect") / "resources/infl_lu.csv.gz", "rt") as file:
        records = [line.strip().split(",") for line in file]
    for lemma, part, *columns in records:
        if part == "verb":
            columns[1] = columns[1] or columns[0]  # A blank participle is the past tense.
        forms = [[lemma], *(column.split("/") for column in columns)]
        # The table gives a mass noun as its own plural, which nobody would ask for.
        is_mass = part == "noun" and forms[1][0] == lemma
        if part in LEMMINFLECT and all(columns) and lemma.islower() and not is_mass:
            for tags, own in zip(LEMMINFLECT[part], forms, strict=True):
                cells[tags].setdefault(lemma, own)


def _run(program, analyser, text):
    command = [program, "-a", analyser]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def _commonest(cells, part, place):
    """The tags of a part of speech that have the most common words. Of twins, one is kept."""
    known = {
        tags: {forms[0] for forms in by_lemma.values()} & place.keys()
        for tags, by_lemma in cells.items()
        if tags.startswith(part)
    }
    kept = []
    for tags in sorted(known, key=lambda tags: -len(known[tags])):
        if all(len(known[tags] - known[other]) > 10 for other in kept):
            kept.append(tags)
    return kept[:CELLS]


def affixes(language, words):
    """The commonest changes between words: a prefix, or one ending for another.

    Endings that differ only in their accents are one change, as Finnish -lla and -llä are.
    """
    plain = cache(without_accents)
    # A Japanese character says as much as several letters do.
    least_stem, longest = (2, 2) if language == "ja" else (4, 5)
    words = [word for word in words if word.isalpha() and word == word.lower()]
    if language == "ja":
        words = [word for word in words if not word.isascii()]
    known, endings, changes = set(words), defaultdict(list), defaultdict(list)
    for word in words:
        for cut in range(max(least_stem, len(word) - longest), len(word) + 1):
            endings[word[:cut]].append(word[cut:])
        for cut in range(1 if language == "ja" else 2, min(len(word) - least_stem, longest) + 1):
            if word[cut:] in known:
                changes["", f"{word[:cut]}-"].append((word[cut:], word))
    for stem, own in endings.items():
        for old, new in ((old, new) for old in own for new in own if old[:1] < new[:1]):
            # Words that differ in one last letter other than s are mostly unrelated names.
            if max(len(old), len(new)) > 1 or new == "s" or (language == "ja" and not old):
                changes[plain(old), plain(new)].append((stem + old, stem + new))
    for change in sorted(changes, key=lambda change: -len(changes[change]))[:COMMONEST_AFFIXES]:
        yield language, "affix", " ".join(change), [Link(*pair) for pair in changes[change]]


def invented(language, words):
    """Made-up inflections of real words, for kinds of change that the languages here lack."""
    random = np.random.default_rng(len(words))
    words = [word for word in words if word.isalpha()]
    for number in range(INVENTED):
        sources = [words[place] for place in random.integers(len(words), size=200)]
        exceptions = 0 if language == "ja" else random.choice(EXCEPTIONS)
        inflect = _inflection(sources, exceptions, random)
        # In many languages all verbs are listed with one ending, which their forms drop.
        listed = _affix(sources, random) * (random.random() < 0.35)
        yield language, "invented", str(number), [Link(x + listed, inflect(x)) for x in sources]


def _affix(words, random):
    return words[random.integers(len(words))][-random.integers(1, 5) :].lower()


def _inflection(words, exceptions, random):
    """A few variants of one change. Which a word takes follows from its sounds, or from nothing."""
    affix = partial(_affix, words, random)
    conditions = [
        lambda word: 0,
        lambda word: 0,
        lambda word: last_sound(word).is_open,
        lambda word: last_sound(word).is_back + 2 * last_sound(word).is_open,
        lambda word: ord(word[-1]),
        lambda word: random.geometric(0.6),
    ]
    shapes = ["{word}{end}{tail}"] * 6 + ["{cut}{end}{tail}", "{start}{word}", "{start}{cut}{end}"]
    shapes += ["{word}{word}", "{word}{end} {start}"]
    condition = conditions[random.integers(len(conditions))]
    shape, start = random.choice(shapes), affix()
    tail = "".join(affix() for _ in range(random.choice([0, 0, 1, 1, 2, 4])))
    ends = [affix() for _ in range(random.integers(2, 9))]
    if random.random() < 0.25:
        ends[0] = ""
    # A few last letters may need another between them and the ending, as in `boxes`.
    link, linked = affix()[0], {affix()[-1] for _ in range(random.choice([0, 0, 1, 2]))}
    harmony = random.choice(["", "", "back or front", "echo"])
    back, front = random.choice(HARMONIES)
    if harmony:
        condition, exceptions = conditions[random.integers(2)], exceptions / 4

    def in_harmony(word, ending):
        vowel, is_back, _ = last_sound(word)
        chosen = {"echo": vowel or back, "back or front": back if is_back else front}
        return re.sub(f"[{VOWELS}]", chosen[harmony], ending) if harmony else ending

    def inflect(word):
        end = link * (word[-1] in linked) + ends[condition(word) % len(ends)]
        if random.random() < exceptions / 2:
            end = affix()
        elif random.random() < exceptions / 2:
            word = re.sub(f"[{VOWELS}](?=[^{VOWELS}]*$)", front, word)
        parts = {"start": start, "end": in_harmony(word, end), "tail": in_harmony(word, tail)}
        return shape.format(word=word, cut=word[:-1] or word, **parts)

    return inflect
