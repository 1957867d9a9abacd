"""`align`: mapping one model into another's space, to translate words or see which moved (§6)."""

from dataclasses import replace
from typing import Unpack

from wordturn.datasets import Dictionary, DictionaryLike, load_dictionary
from wordturn.datasets.memory import rows_of
from wordturn.dialect import option
from wordturn.errors import ArgumentError, CoverageError
from wordturn.formats import VectorsLike
from wordturn.scoring.keywords import explicit
from wordturn.scoring.options import SearchOptions
from wordturn.scoring.settings import Settings, resolve_options
from wordturn.search import single_threaded_blas
from wordturn.signature import describe_data, describe_vectors, sign
from wordturn.support.wording import counted, some
from wordturn.tasks.align import pairs
from wordturn.tasks.align.fitting import AlignmentError, Fit, fit
from wordturn.tasks.align.moved import Moved
from wordturn.tasks.align.result import Alignment
from wordturn.tasks.align.self_learning import are_few
from wordturn.tasks.align.sides import make_sides
from wordturn.tasks.align.translations import Translations
from wordturn.vectors import Vectors, refuse_bare_model

__all__ = ["Alignment", "AlignmentError", "Moved", "Translations", "align"]


@explicit
def align(
    source: VectorsLike,
    target: VectorsLike,
    dictionary: DictionaryLike | None = None,
    *,
    test: DictionaryLike | float = 0.2,
    prefix: str = "src:",
    csls: bool = True,
    **options: Unpack[SearchOptions],
) -> Alignment:
    """Map `source` into `target`'s space, from a dictionary or from the words that both have.

    From few pairs it grows a dictionary of its own. `candidates` limits the target's vocabulary,
    and the other options apply to both sides.

    Parameters
    ----------
    source, target : Vectors, path or model
        Anything that `load` takes.
    dictionary : path, mapping or iterable of (str, str), optional
        Source words and their translations, as in MUSE's files.
    test : float, path or iterable of (str, str)
        The share of the dictionary's source words to hold out, or a second dictionary, which is
        used only to measure the precision.
    prefix : str
        Source words are added to `vectors` as ``prefix + word``.
    csls : bool
        Give the precision by CSLS alone a row too.

    Returns
    -------
    Alignment
        It can `translate` words and list those that `moved`. It also has the joined `vectors`,
        the orthogonal map as `matrix`, and rows with the precision on the test words.

    Raises
    ------
    AlignmentError
        If nothing shows that the map is right.

    Examples
    --------
    >>> german = {"oben": [1, 0], "links": [0, 1], "unten": [-1, 0], "rechts": [0, -1]}
    >>> english = {"up": [0, 1], "left": [-1, 0], "down": [0, -1], "right": [1, 0]}
    >>> result = align(german, english, {"oben": "up", "links": "left", "unten": "down"})
    >>> result.translate(["rechts"]).rows[0]["target"]
    'right'
    """
    settings = resolve_options(options)
    given = None if dictionary is None else _read(dictionary, settings)
    if isinstance(test, int | float) and not 0 < test < 1:
        raise ArgumentError(f"The share to hold out must be between 0 and 1; got {test}.")
    tested = float(test) if isinstance(test, int | float) else _read(test, settings)
    dictionaries = [one for one in (given, tested) if isinstance(one, Dictionary)]
    word_pairs = [pair for one in dictionaries for pair in one.pairs]

    source_words, target_words = pairs.columns(word_pairs)
    whole = replace(settings.vocabulary, candidates=None)
    left = whole.for_search(_load(source, settings), source_words)
    right = settings.vocabulary.for_search(_load(target, settings), target_words)
    _check_prefix(left, right, prefix)
    with single_threaded_blas():
        fitted = _fit(left, right, given, tested, settings, csls)

    signature = sign(
        source=describe_vectors(left),
        target=describe_vectors(right),
        data=_describe(given) if given else "shared-words",
        test=f"{tested:g}" if isinstance(tested, float) else _describe(tested),
        **settings.signed,
    )
    files = [*left.origin.files, *right.origin.files]
    files += [file for one in dictionaries for file in one.files]
    return Alignment(
        signature,
        files,
        fitted,
        settings,
        prefix=prefix,
        listed_pairs=len(word_pairs) if given else 0,
        skipped_lines=sum(one.skipped_lines for one in dictionaries),
        composable=pairs.gained_by_composing(left, right, word_pairs, settings.protocol.case),
    )


def _read(dictionary: DictionaryLike, settings: Settings) -> Dictionary:
    return load_dictionary(rows_of(dictionary), skip_bad_lines=settings.loading.skip_bad_lines)


def _describe(dictionary: Dictionary) -> str:
    return describe_data(dictionary.name, list(dictionary.pairs))


def _load(source: VectorsLike, settings: Settings) -> Vectors:
    vectors = settings.load(source)
    # Vectors that the caller loaded already say that they are a token table.
    if not isinstance(source, Vectors):
        refuse_bare_model(vectors)
    return vectors


def _fit(
    source: Vectors,
    target: Vectors,
    dictionary: Dictionary | None,
    test: Dictionary | float,
    settings: Settings,
    csls: bool,
) -> Fit:
    """Find the rows of the starting pairs and of the test pairs, and fit on their ranks."""
    case = settings.protocol.case
    given = shared = tested = pairs.NO_PAIRS
    if isinstance(test, Dictionary):
        tested = pairs.dictionary_rows(source, target, test, case)
    if dictionary:
        given = pairs.dictionary_rows(source, target, dictionary, case)
        given = pairs.without_test_words(given, tested)
        if len(set(given[:, 0].tolist())) < 2:
            raise CoverageError(
                "Only one word of the dictionary is usable, so none can be held out. Add more."
            )
    if are_few(source, target, given):
        shared = pairs.without_sources(pairs.shared_rows(source, target, case), tested)
    if not dictionary and len(shared) < 2:
        raise CoverageError(
            f"{source.name} and {target.name} share {counted(len(shared), 'word')}, so there is "
            f"nothing to start from. Give some translations with {option('dictionary', 'FILE')}."
        )
    sides = make_sides(
        source, target, given if dictionary else shared, case, are_shared=not dictionary
    )
    return fit(
        sides,
        sides.ranks_of(given),
        sides.ranks_of(shared),
        test if isinstance(test, float) else sides.ranks_of(tested),
        settings.machine,
        csls=csls,
    )


def _check_prefix(source: Vectors, target: Vectors, prefix: str) -> None:
    keys = [*target.words, *(target.origin.aliases or ())]
    marked = {key.removeprefix(prefix) for key in keys if key.startswith(prefix)}
    if clashes := [prefix + word for word in source.words if word in marked]:
        raise ArgumentError(
            f"With the prefix {prefix!r}, {counted(len(clashes), 'source word')} would be spelled "
            f"like target words ({some(clashes, 3)}). Choose another prefix."
        )
