"""spaCy's vectors, in which several keys can share a row. A saved model is read without spaCy."""

import json
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wordturn.casing import KEYS
from wordturn.errors import FileError
from wordturn.formats import aliases, npy
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import open_source
from wordturn.support.arrays import Ints
from wordturn.support.files import unreadable
from wordturn.support.wording import quoted

NO_TABLE = (
    "has no table of word vectors, as the small (sm), transformer and floret pipelines have none. "
    "Use one that has, such as en_core_web_lg."
)

# spaCy numbers the names of its own labels instead of hashing them, and some are ordinary words.
_SYMBOL_RUNS = {
    1: "IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_PUNCT IS_SPACE IS_TITLE IS_UPPER LIKE_URL "
    "LIKE_NUM LIKE_EMAIL IS_STOP IS_OOV_DEPRECATED IS_BRACKET IS_QUOTE IS_LEFT_PUNCT "
    "IS_RIGHT_PUNCT IS_CURRENCY",
    64: "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB "
    "ENT_TYPE HEAD SENT_START SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM "
    "PART PRON PROPN PUNCT SCONJ SYM VERB X EOL SPACE",
    380: "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME "
    "PERCENT MONEY QUANTITY ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux "
    "auxpass cc ccomp complm conj cop csubj csubjpass dep det dobj expl hmod hyph infmod "
    "intj iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num number oprd obj obl "
    "parataxis partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl "
    "rcmod root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _",
}
_SYMBOLS = {
    number: name
    for first, names in _SYMBOL_RUNS.items()
    for number, name in enumerate(names.split(), first)
}


class DistinctRows(NamedTuple):
    """A table with one word for each row. The row's other keys are aliases."""

    words: list[str]
    """The first key of each row. spaCy keeps its keys, but not its rows, in order of frequency."""
    rows: Ints
    aliases: dict[str, str]

    @classmethod
    def of(cls, row_of: Mapping[str, int], matrix: NDArray[Any]) -> "DistinctRows":
        word_of: dict[int, str] = {}
        for key, row in row_of.items():
            word_of.setdefault(row, key)
        # en_core_web_md stores a copy of a row for each casing of its word. Those are one row.
        kept: dict[int, str] = {}
        alike: dict[str, list[int]] = {}
        for row, word in word_of.items():
            earlier = alike.setdefault(KEYS["fold"](word), [])
            if copied := [one for one in earlier if np.array_equal(matrix[one], matrix[row])]:
                word_of[row] = kept[copied[0]]
            else:
                kept[row] = word
                earlier.append(row)
        shared = {key: word_of[row] for key, row in row_of.items() if word_of[row] != key}
        return cls(list(kept.values()), np.array(list(kept)), shared)

    def describe_pruning(self, name: str) -> str | None:
        """A warning, if over a hundredth of the keys borrow the row of a different word."""
        fold = KEYS["fold"]
        keys = len(self.words) + len(self.aliases)
        borrowers = [key for key, word in self.aliases.items() if fold(key) != fold(word)]
        if len(borrowers) <= keys / 100:
            return None
        return (
            f"{name} is pruned: {len(borrowers):,} of its {keys:,} keys have another word's vector "
            f"({quoted(borrowers[0])} has that of {quoted(self.aliases[borrowers[0]])}). Keys that "
            "share a row count as one word, so scores are not comparable with a full table's."
        )


def installed(name: str) -> Path:
    """The folder of a model that is installed as a package, which is not imported."""
    spec = find_spec(name) if name.isidentifier() else None
    if spec is None or spec.origin is None or not find_vocab(Path(spec.origin).parent):
        raise FileError(
            f"No spaCy model named {name!r} is installed. Install it with "
            f"`python -m spacy download {name}`, or give the path of its folder."
        )
    return Path(spec.origin).parent


def find_vocab(path: Path) -> Path | None:
    """The vocabulary's folder, given that, a pipeline's folder or the package around one."""
    folders = [path, path / "vocab", *path.glob(f"{path.absolute().name}-*/vocab")]
    return next((folder for folder in folders if (folder / "key2row").is_file()), None)


def read(folder: Path, reading: Reading) -> Iterator[Block]:
    reading.format = "spaCy"
    if not (row_of := _read_keys(folder, reading)):
        raise FileError(f"{reading.name} {NO_TABLE}")
    with open_source(reading.uses(folder / "vectors"), []) as source:
        matrix = npy.read_matrix(source, reading)
    if not 0 <= min(row_of.values()) <= max(row_of.values()) < len(matrix):
        raise _damaged(reading, "a key has no row")
    table = DistinctRows.of(row_of, matrix)
    if table.aliases:
        reading.attachments[aliases.NAME] = aliases.encode(table.aliases)
    if warning := table.describe_pruning(reading.name):
        reading.note("pruned", warning)
    step = reading.block_rows(matrix.shape[1])
    for start in range(0, len(table.words), step):
        yield table.words[start : start + step], matrix[table.rows[start : start + step]]


def _read_keys(folder: Path, reading: Reading) -> dict[str, int]:
    import msgpack

    try:
        packed = reading.uses(folder / "key2row").read_bytes()
        strings = json.loads(reading.uses(folder / "strings.json").read_bytes())
        string_of = dict(zip(_hashes(strings).tolist(), strings, strict=True)) | _SYMBOLS | {0: ""}
        rows = msgpack.unpackb(packed, strict_map_key=False)
        return {string_of[key]: int(row) for key, row in rows.items()}
    except OSError as error:
        raise unreadable(folder, error) from error
    except KeyError as error:
        raise _damaged(reading, f"strings.json lacks the word for key {error}") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise _damaged(reading, str(error)) from error


def _damaged(reading: Reading, cause: str) -> FileError:
    return FileError(f"{reading.name}: the spaCy vocabulary is damaged ({cause}). Save it again.")


def _hashes(strings: Sequence[str]) -> NDArray[np.uint64]:
    """spaCy's key for each string: MurmurHash64A of its UTF-8, with seed 1.

    The `murmurhash` package offers only its 32-bit hash to Python.
    """
    encoded = np.array([string.encode() for string in strings], object)
    sizes = np.fromiter(map(len, encoded), np.int64, len(encoded))
    hashes = np.empty(len(encoded), np.uint64)
    prime = 0xC6A4A7935BD1E995
    for size in np.unique(sizes).tolist():
        group = np.flatnonzero(sizes == size)
        padded = encoded[group].astype(f"S{size // 8 * 8 + 8}")
        *blocks, tail = padded.view("<u8").reshape(len(group), -1).T
        state = np.full(len(group), 1 ^ (size * prime % 2**64), np.uint64)
        for block in blocks:
            mixed = block * prime
            state = (state ^ ((mixed ^ (mixed >> 47)) * prime)) * prime
        if size % 8:
            state = (state ^ tail) * prime
        state = (state ^ (state >> 47)) * prime
        hashes[group] = state ^ (state >> 47)
    return hashes
