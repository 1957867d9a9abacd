"""gensim's `.kv` and `.model` files, of any version, without gensim and without running them."""

import re
from collections.abc import Iterator
from typing import Any

from numpy.typing import NDArray

from wordturn.encoders.ngrams import Ngrams
from wordturn.formats import inert_pickle, npy
from wordturn.formats.fasttext import LONGEST_NGRAM, with_subwords
from wordturn.formats.reading import Block, Reading
from wordturn.formats.source import Source, open_source

_WORD_LISTS = ("index_to_key", "index2word", "index2entity")


def recognises(head: bytes) -> bool:
    return bool(re.match(rb"\x80[\x02-\x05]|\(?c(copy_reg|copyreg|gensim[\w.]*)\n", head))


def read(source: Source, reading: Reading) -> Iterator[Block]:
    reading.format = "gensim pickle"
    holder = inert_pickle.attributes(inert_pickle.load(source))
    prefix = ""
    for name in ("wv", "kv"):
        if inner := inert_pickle.attributes(holder.get(name)):
            holder = inner
            prefix = f".{name}"
    keys: list[Any] = next(
        (holder[name] for name in _WORD_LISTS if isinstance(holder.get(name), list)), []
    )
    # gensim can reserve rows, whose keys are None.
    listed = [inert_pickle.as_word(key) for key in keys if key is not None]
    words = [word for word in listed if word is not None]
    if not words or len(words) < len(listed) or None in keys[: len(words)]:
        raise source.fail(
            "this pickle holds no gensim word vectors, and wordturn never runs a pickle. "
            "If you trust it, load it yourself and pass the result, or wt.Vectors(words, matrix)."
        )

    def matrix(*names: str) -> NDArray[Any] | None:
        found = (_find_matrix(source, reading, holder, prefix, name) for name in names)
        return next((array for array in found if array is not None), None)

    whole = matrix("vectors", "syn0")
    rows = matrix("vectors_vocab") if whole is None else whole
    if rows is None or len(rows) != len(keys):
        raise source.fail(
            "the pickle has no matrix that fits its words. Save it again with gensim."
        )
    if whole is not None:
        return reading.in_blocks(reading.decode(words), whole[: len(words)])
    return _read_fasttext(
        source, reading, holder, words, rows[: len(words)], matrix("vectors_ngrams")
    )


def _read_fasttext(
    source: Source,
    reading: Reading,
    holder: dict[str, Any],
    words: list[bytes],
    rows: NDArray[Any],
    buckets: NDArray[Any] | None,
) -> Iterator[Block]:
    reading.check_shape(*rows.shape)
    if holder.get("bucket") == 0:
        return reading.in_blocks(reading.decode(words), rows)
    shortest, longest = holder.get("min_n"), holder.get("max_n")
    if (
        buckets is None
        or buckets.shape != (holder.get("bucket"), rows.shape[1])
        or not holder.get("compatible_hash", True)
        or not (isinstance(shortest, int) and 0 <= shortest <= LONGEST_NGRAM)
        or not (isinstance(longest, int) and 0 <= longest <= LONGEST_NGRAM)
    ):
        raise source.fail("its n-gram table is damaged or too old. Save it again with gensim 4.")
    return with_subwords(reading, words, rows, Ngrams(buckets, shortest, longest))


def _find_matrix(
    source: Source, reading: Reading, holder: dict[str, Any], prefix: str, name: str
) -> NDArray[Any] | None:
    """An array from the pickle, or from the file beside it where gensim puts a large one."""
    apart = holder.get("__numpys")
    if not isinstance(apart, list) or not (name in apart or name.encode() in apart):
        return inert_pickle.as_matrix(holder.get(name))
    suffixes = [f"{prefix}.{name}.{kind}" for kind in ("npy", "npz")]
    for suffix in suffixes:
        if source.member:
            path, members = source.path, [source.member + suffix]
            exists = members[0] in source.members
        else:
            path, members = source.path.with_name(source.path.name + suffix), []
            exists = path.exists()
        if exists:
            with open_source(reading.uses(path), members) as companion:
                return npy.read_matrix(companion, reading)
    missing = (source.member or source.path.name) + suffixes[0]
    raise source.fail(f"gensim saved its matrix apart, as {missing}. Put that beside it.")
