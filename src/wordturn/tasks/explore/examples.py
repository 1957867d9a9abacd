"""The worked examples of each view, chosen so that the page's words cover them."""

from itertools import cycle, islice
from typing import TypedDict

import numpy as np

from wordturn.support.arrays import unit
from wordturn.support.wording import visible
from wordturn.vectors import Vectors, find_rows

_ANALOGIES = [
    "man woman king",
    "man doctor woman",
    "France Paris Japan",
    "walk walked swim",
    "good better bad",
    "car cars child",
]
_AXES = {
    "man woman": "nurse engineer teacher soldier dancer pilot doctor secretary farmer actress boss",
    "poor rich": "golf tennis boxing yacht bicycle champagne bread banker peasant mansion hut",
    "cold hot": "ice snow winter autumn spring summer desert fire sun Siberia Brazil",
    "past future": "castle sword horse telegraph radio computer robot internet spacecraft empire",
}
_RELATIONS = {
    "capitals": "France Paris, Germany Berlin, Italy Rome, Spain Madrid, Greece Athens, "
    "Poland Warsaw, Russia Moscow, Turkey Ankara, Egypt Cairo, China Beijing, Japan Tokyo",
    "gender": "man woman, king queen, boy girl, father mother, uncle aunt, brother sister, "
    "prince princess, actor actress, husband wife, he she",
    "past tense": "walk walked, swim swam, go went, take took, sing sang, write wrote, eat ate, "
    "play played, fly flew, think thought",
    "opposites": "hot cold, big small, rich poor, fast slow, happy sad, strong weak, light dark, "
    "wet dry, young old, high low",
}
_FEWEST = 3
_SEARCHED_WORDS = 2_000
_FOUND_PAIRS = 7


class Example(TypedDict):
    label: str
    changes: dict[str, str | list[str]]
    """What a click sets in the page's state."""


def choose_examples(vectors: Vectors) -> dict[str, list[Example]]:
    """The examples of each view, the first of which it opens on. None of the lists is empty."""
    texts = [*_ANALOGIES, *_AXES, *_AXES.values(), *_RELATIONS.values()]
    known = find_rows(vectors, " ".join(texts).replace(",", "").split())
    spelled = {word: word if word in vectors else vectors.words[row] for word, row in known.items()}

    def covered(text: str) -> list[str]:
        return [spelled[word] for word in text.split() if word in spelled]

    analogies = [words for words in map(covered, _ANALOGIES) if len(words) == 3]
    relations = {
        name: pairs
        for name, text in _RELATIONS.items()
        if len(pairs := [p for p in map(covered, text.split(",")) if len(p) == 2]) >= _FEWEST
    }
    if len(analogies) < _FEWEST or not relations:
        for pairs in _discover(vectors):
            relations[visible(" → ".join(pairs[0]))] = pairs
            if [*pairs[0], pairs[1][0]] not in analogies:
                analogies.append([*pairs[0], pairs[1][0]])
    analogies = analogies or [list(islice(cycle(vectors.words), 3))]
    analogies = [list(map(visible, words)) for words in analogies]
    axes = [
        (covered(ends), covered(words))
        for ends, words in _AXES.items()
        if len(covered(ends)) == 2 and len(covered(words)) >= _FEWEST
    ]
    listed = list(dict.fromkeys(word for words in analogies for word in words))
    axes = axes or [(analogies[0][:2], listed[2:] or listed)]
    relations = relations or {"example": [analogies[0][:2], analogies[0][1:]]}
    # The first takes the famous order, king − man + woman; the others read better with b first.
    sums = ["{2} − {0} + {1}".format(*analogies[0])]
    sums += [f"{b} − {a} + {c}" for a, b, c in analogies[1:]]
    return {
        "analogy": [_example(f"{a} : {b} :: {c}", a=[a], b=[b], c=c) for a, b, c in analogies],
        "sum": [_example(text, sum=text) for text in sums],
        "pairs": [_example(f"{a} → {b}", a=[a], b=[b]) for a, b, _ in analogies],
        "relation": [
            _example(name, list="\n".join(" → ".join(map(visible, pair)) for pair in pairs))
            for name, pairs in relations.items()
        ],
        "axis": [
            _example(f"{a} → {b}", a=[a], b=[b], words=", ".join(words)) for (a, b), words in axes
        ],
    }


def _example(label: str, **changes: str | list[str]) -> Example:
    return Example(label=label, changes=changes)


def _discover(vectors: Vectors) -> list[list[list[str]]]:
    """Relations in any language: pairs of nearest neighbours whose offsets are most alike."""
    spellings: dict[str, int] = {}
    for row, word in enumerate(vectors.words):
        # Digits, punctuation and case variants make regular but dull analogies.
        if (
            len(spellings) < _SEARCHED_WORDS
            and word[:1].isalpha()
            and (len(word) > 2 or not word.isascii())
        ):
            spellings.setdefault(word.casefold(), row)
    rows = np.array(list(spellings.values()), np.int64)
    if len(rows) < 4:
        return []
    units = unit(np.asarray(vectors.matrix[rows]))
    cosines = units @ units.T
    np.fill_diagonal(cosines, -np.inf)
    partners = cosines.argmax(axis=1)
    offsets = np.nan_to_num(unit(units[partners] - units))
    agreement = offsets @ offsets.T
    agreement[partners[:, None] == partners] = -np.inf
    found: list[list[list[str]]] = []
    while len(found) < _FEWEST and agreement.max() > 0:
        a, c = np.unravel_index(agreement.argmax(), agreement.shape)
        alike = np.argsort(-agreement[a], kind="stable")[:_FOUND_PAIRS]
        sources = [a, *alike[agreement[a, alike] >= agreement[a, c] / 2]]
        found.append([[vectors.words[rows[end]] for end in (i, partners[i])] for i in sources])
        # The next example should show another relation.
        similar = np.abs(offsets @ offsets[a]) >= 0.8 * agreement[a, c]
        agreement[similar] = agreement[:, similar] = -np.inf
    return found
