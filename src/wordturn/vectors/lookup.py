"""How a word finds its row under a case rule."""

from collections.abc import Iterable, Sequence
from itertools import compress, islice
from typing import cast

import numpy as np

from wordturn.casing import KEYS, Case, as_text, kinship, nfc
from wordturn.errors import UndefinedError
from wordturn.support.arrays import Ints, has_direction, lengths
from wordturn.support.wording import counted, quoted, some, suggestion
from wordturn.vectors.table import OptionalComposer, Vectors, encoding_advice, unknown_word


def find_variants(vectors: Vectors, words: Iterable[str], case: Case) -> dict[str, list[int]]:
    """For each word that has any, the rows that equal it under the case rule, in order."""
    found = vectors.lexicon.matches(words, case)
    return {word: sorted(set(row_of.values())) for word, row_of in found.items()}


def find_rows(vectors: Vectors, words: Iterable[str], case: Case = "fold") -> dict[str, int]:
    """The row of each word that has one: that of its own spelling, or else its nearest variant's.

    The rules that imitate gensim and word2vec always take the first variant, as those tools do.
    """
    return {word: row for word, (row, _) in _find(vectors, words, case).items()}


def find_respelled(vectors: Vectors, words: Iterable[str], case: Case) -> dict[str, str]:
    """The key that stands in for each word that has a row, but not under its own spelling."""
    found = _find(vectors, words, case)
    return {word: key for word, (_, key) in sorted(found.items()) if nfc(key) != nfc(word)}


def _find(vectors: Vectors, words: Iterable[str], case: Case) -> dict[str, tuple[int, str]]:
    """For each word that has one, its row and the key that led there."""
    wanted = set(words)
    found = {}
    if case not in ("upper", "ascii-upper"):
        for word, row_of in vectors.lexicon.matches(wanted, None).items():
            found[word] = row_of[word], word
    for word, row_of in vectors.lexicon.matches(wanted - found.keys(), case).items():
        distance = {key: kinship(word, key) if case == "fold" else 0 for key in row_of}
        _, row, key = min((distance[key], row, key) for key, row in row_of.items())
        found[word] = row, key
    return found


def describe_respelled(vectors: Vectors) -> str:
    """A phrase on the words of a task that took another spelling, or "" if none did.

    Vectors with no capitals match every word in lower case, which is not worth a mention.
    """
    respelled = vectors.origin.respelled
    if respelled and not _has_capitals(vectors):
        respelled = {word: key for word, key in respelled.items() if key != word.lower()}
    if not respelled:
        return ""
    shown = [f"{quoted(key)} for {quoted(word)}" for word, key in islice(respelled.items(), 2)]
    examples = " and ".join(shown)
    if len(respelled) > len(shown):
        examples = f"such as {examples}"
    return f"{counted(len(respelled), 'word')} took another spelling, {examples}"


def _has_capitals(vectors: Vectors) -> bool:
    stored = islice(vectors.words, len(vectors) - len(vectors.origin.composed))
    # Joining is quicker than a test of each word, and a cased vocabulary shows it in the first lot.
    while lot := list(islice(stored, 4096)):
        text = "".join(lot)
        if text != text.lower():
            return True
    return False


def find_phrases(vectors: Vectors, words: Iterable[str], case: Case) -> dict[str, list[int]]:
    """For each phrase whose words all have a row, those rows."""
    phrases = {word: parts for word in words if len(parts := as_text(word).split()) > 1}
    row_of = find_rows(vectors, {part for parts in phrases.values() for part in parts}, case)
    return {
        phrase: [row_of[part] for part in parts]
        for phrase, parts in phrases.items()
        if all(part in row_of for part in parts)
    }


def composable(vectors: Vectors, words: Iterable[str], case: Case = "fold") -> set[str]:
    """Those of the words that have no row, and would get one with `compose=True`."""
    wanted = set(words)
    composer = vectors.origin.composer
    missing = list(wanted - find_rows(vectors, wanted, case).keys())
    if composer is None or not missing:
        return set(find_phrases(vectors, missing, case))
    # An encoder composes without being asked, so asking would add nothing.
    if composer.always:
        return set()
    return set(compress(missing, cast(OptionalComposer, composer).knows(missing)))


def rows_if_composed(vectors: Vectors, words: Iterable[str], case: Case = "fold") -> dict[str, int]:
    """A stand-in row past the end for each `composable` word, to count what composing would add."""
    numbers: dict[str, int] = {}
    return {
        word: numbers.setdefault(KEYS[case](word), len(vectors) + len(numbers))
        for word in composable(vectors, words, case)
    }


def describe_missing(vectors: Vectors, missing: Sequence[str]) -> str:
    """Sentences that name some missing words, and what the vectors have that is like the first."""
    if not missing:
        return ""
    message = f"{vectors.name} lacks {some(missing)}."
    if offer := suggestion(missing[0], vectors.words):
        message += f" For {quoted(missing[0])}:{offer}"
    return message + encoding_advice(vectors, missing)


def require_rows(vectors: Vectors, words: Sequence[str], case: Case = "fold") -> Ints:
    """The rows of words that must all be known, and have a direction."""
    found = find_rows(vectors, words, case)
    for word in words:
        if word not in found:
            raise unknown_word(vectors, word, bool(composable(vectors, [word], case)))
        if not has_direction(lengths(vectors.matrix[found[word]])):
            raise UndefinedError(
                f"The vector of {quoted(word)} in {vectors.name} is zero or not finite, "
                "so it has no direction. Choose another word."
            )
    return np.array([found[word] for word in words])
