"""`info`: what a set of vectors is like."""

from typing import TypedDict, Unpack

import numpy as np

from wordturn.casing import KEYS
from wordturn.dialect import for_caller
from wordturn.errors import FileError
from wordturn.formats import VectorsLike, integrity
from wordturn.report.base import Report
from wordturn.report.table import Layout
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import LoadingOptions
from wordturn.scoring.settings import resolve_options
from wordturn.signature import describe_vectors, sign
from wordturn.spaces import cone
from wordturn.support.arrays import has_direction, lengths
from wordturn.support.wording import counted, some
from wordturn.vectors import Vectors


class InfoRow(TypedDict):
    name: str
    format: str
    words: int
    dimensions: int
    matrix_bytes: int
    duplicates: int
    zero_vectors: int
    non_finite_vectors: int
    least_norm: float | None
    median_norm: float | None
    greatest_norm: float | None
    words_with_capitals: int
    case_variants: int
    first_words: list[str]
    verified: bool | None


@explicit
def info(
    vectors: VectorsLike, *, verify: bool = False, **options: Unpack[LoadingOptions]
) -> Report[InfoRow]:
    """Describe vectors: their format, size, duplicates, zero vectors and casing.

    Parameters
    ----------
    vectors : Vectors, path or model
        Anything that `load` takes.
    verify : bool
        Read the whole store that holds the vectors, and raise `FileError` unless it has the hash
        that it was written with. Vectors that have no such hash fail too.

    Returns
    -------
    Report
        One row. Its `verified` is True, or None if nothing was checked.

    Examples
    --------
    >>> info({"up": [0, 1], "nowhere": [0, 0]}).rows[0]["zero_vectors"]
    1
    """
    table = resolve_options(options).load(vectors)
    row = _describe(table, _verify(table) if verify else None)
    signature = sign(vectors=describe_vectors(table))
    notes = list(filter(None, [cone.notice(table)]))
    return Report(signature, table.origin.files, [row], Layout(_facts(row), notes=notes))


def _verify(vectors: Vectors) -> bool:
    path = integrity.store_behind(vectors)
    convert = for_caller(
        command="`wordturn convert VECTORS NEW.wt`", python="wt.save(vectors, 'new.wt')"
    )
    if path is None:
        raise FileError(
            f"{vectors.name} is not in a store, so it has no hash to verify. To get one, run "
            f"{convert}."
        )
    if not integrity.verify(path):
        raise FileError(
            f"{path} is a version 1 store, which has no hash to verify. To get one, run {convert} "
            "on its source, or on this store if you trust it."
        )
    return True


def _describe(vectors: Vectors, verified: bool | None) -> InfoRow:
    origin = vectors.origin
    words = vectors.words
    norms = lengths(vectors.matrix)
    usable = norms[has_direction(norms)]
    return {
        "name": vectors.name,
        "format": origin.format,
        "words": len(words),
        "dimensions": vectors.dimensions,
        "matrix_bytes": vectors.matrix.nbytes,
        "duplicates": origin.duplicates,
        "zero_vectors": int((norms == 0).sum()),
        "non_finite_vectors": int((~np.isfinite(norms)).sum()),
        "least_norm": float(usable.min()) if usable.size else None,
        "median_norm": float(np.median(usable)) if usable.size else None,
        "greatest_norm": float(usable.max()) if usable.size else None,
        "words_with_capitals": sum(word != word.lower() for word in words),
        "case_variants": len(words) - len(set(map(KEYS["fold"], words))),
        "first_words": words[:8],
        "verified": verified,
    }


def _facts(row: InfoRow) -> list[tuple[str, str]]:
    words = row["words"]
    casing = "no capitals"
    if capitals := row["words_with_capitals"]:
        casing = f"{counted(capitals, 'word')} with capitals ({capitals / words:.1%})"
    norms = [f"{n or 0:.4g}" for n in (row["least_norm"], row["median_norm"], row["greatest_norm"])]
    facts = [
        ("Name", row["name"]),
        ("Format", row["format"]),
        (
            "Size",
            f"{words:,} words × {row['dimensions']:,} dimensions, "
            f"{row['matrix_bytes'] / 1e6:,.1f} MB",
        ),
        ("Duplicates", f"{row['duplicates']:,} left out"),
        ("Zero vectors", f"{row['zero_vectors']:,}"),
        ("Not finite", f"{row['non_finite_vectors']:,}"),
        ("Lengths", "least {}, median {}, greatest {}".format(*norms)),
        ("Casing", f"{casing}; {row['case_variants']:,} differ from an earlier word only in case"),
        ("First words", some(row["first_words"], len(row["first_words"]))),
    ]
    if row["verified"]:
        facts.append(("Verified", "every word and number is as it was written"))
    return facts
