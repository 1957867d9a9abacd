"""The whole words in a transformer's token table, its unembedding matrix or a model2vec model."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from wordturn.encoders.tokens import composer_settings, finished, head_hash, token_rows
from wordturn.errors import ArgumentError, FileError
from wordturn.formats import models
from wordturn.formats.reading import Block, Reading
from wordturn.formats.repositories import Repository
from wordturn.formats.safetensors import Tensors
from wordturn.support.wording import counted, some, suggestion
from wordturn.vectors import BareModel, Vectors, amended, token_table_name

_TABLE = re.compile(
    r"(word_embeddings?|wte|shared|embed_tokens|embed_in|tok(en)?_embeddings?|tokens_embed"
    r"|(^|\.)(embeddings?|embed|emb))\.weight$|^embeddings$"
)
_UNEMBEDDING = re.compile(
    r"(^|\.)(lm_head|embed_out|head|output|decoder|vocab_projector|output_projection|proj_out"
    r"|generator_lm_head|output_layer)\.weight$"
)
_STATIC_NAMES = ("embeddings", "embedding.weight")
_ROWS_COMPARED = 16
_KIND = "table of"
"""The attachment that says what kind of model a token table was taken from."""
_SENTENCE_MODEL = b"sentence-transformers"


def read(repository: Repository, reading: Reading, choices: Sequence[str] = ()) -> Iterator[Block]:
    """Read the table, or the matrix that a choice names: `output` or `tensor=NAME`."""
    if len(choices) > 1 or not all(re.fullmatch("output|tensor=.+", c) for c in choices):
        raise ArgumentError(
            f"{reading.name}: a model takes one of ::layer=N, ::sentence, ::table, ::output "
            f"and ::tensor=NAME; got '::{'::'.join(choices)}'."
        )
    with models.explained(reading.name):
        yield from _read(repository, reading, choices[0] if choices else None)


def _read(repository: Repository, reading: Reading, choice: str | None) -> Iterator[Block]:
    models.refuse_router(repository, reading.name)
    weights = models.table_folder(repository) + repository.weights
    tensors = Tensors(repository, weights, reading.name)
    names = _possible_tables(tensors, reading, choice)
    tokenizer = models.read_tokenizer(repository, reading.name)
    needed = max(tokenizer.words.keys() - tokenizer.added, default=0) + 1
    name = _choose(tensors, names, needed, reading)
    if choice == "output":
        name = _unembedding(repository, tensors, needed, reading) or name
    reading.check_shape(*tensors.shape(name))

    static = name in _STATIC_NAMES
    reading.format = f"{'model2vec' if static else 'token table'} ({tokenizer.kind})"
    steps: list[str] = []
    parts: dict[str, Any] = {}
    if static:
        if choice is None:
            steps, parts = models.read_static_steps(repository, reading.name)
        for part in ("mapping", "weights"):
            if part in tensors.file_of:
                parts[part] = tensors.read(part)
    elif choice is None:
        is_sentence_model = repository.has("modules.json")
        reading.attachments[_KIND] = _SENTENCE_MODEL if is_sentence_model else b"transformer"

    size = _count_tokens(parts, tensors.shape(name)[0], needed)
    word_of = _with_rows(tokenizer.words, size, reading)
    ids = np.array(list(word_of)[: reading.wanted], np.int64)
    words = list(word_of.values())[: reading.wanted]
    is_whole = len(words) == len(word_of) or "mapping" in parts
    table = tensors.read(name, None if is_whole else int(ids.max()) + 1)
    if tokenizer.attachments:
        head = None if is_whole else head_hash(table, len(table))
        reading.attachments.update(composer_settings(tokenizer, size, static, steps, head), **parts)
        if is_whole:
            reading.attachments["tokens"] = table

    step = reading.block_rows(table.shape[1])
    for start in range(0, len(words), step):
        rows = token_rows({**parts, "tokens": table}, ids[start : start + step])
        yield words[start : start + step], finished(rows, steps, parts)


def named(vectors: Vectors, source: str, asked: bool) -> Vectors:
    """Call a transformer's table what it is, and record whether `::table` was `asked` for."""
    if asked and not vectors.origin.format.startswith(("token table", "model2vec")):
        raise ArgumentError(f"{source} is no model, so it has no token table. Leave out '::table'.")
    if not vectors.origin.format.startswith("token table"):
        return vectors
    if (kind := vectors.origin.attachments.get(_KIND)) is None:
        return vectors
    bare_model = None if asked else BareModel(source, kind == _SENTENCE_MODEL)
    name = token_table_name(vectors.name)
    return amended(vectors, name=name, bare_model=bare_model)


def _with_rows(words: dict[int, str], size: int, reading: Reading) -> dict[int, str]:
    if lost := [word for index, word in words.items() if index >= size]:
        reading.note(
            "added",
            f"{reading.name}: the table has no row for {counted(len(lost), 'added token')} "
            f"({some(lost)}), which the vectors leave out. To give each a row, call "
            "model.resize_token_embeddings(len(tokenizer)) and save the model again.",
        )
    return {index: word for index, word in words.items() if index < size}


def _possible_tables(tensors: Tensors, reading: Reading, choice: str | None) -> list[str]:
    if choice and choice.startswith("tensor="):
        name = choice.removeprefix("tensor=")
        if name not in tensors.file_of or len(tensors.shape(name)) != 2:
            advice = suggestion(name, list(tensors.file_of)) or " Check the name."
            raise FileError(f"{reading.name} has no matrix {name!r}.{advice}")
        return [name]
    if names := _matrices(tensors, _TABLE):
        return names
    raise FileError(
        f"{reading.name} has no token table under any of the usual names. If it is a text model, "
        "add ::tensor=NAME."
    )


def _matrices(tensors: Tensors, pattern: re.Pattern[str]) -> list[str]:
    names = filter(pattern.search, sorted(tensors.file_of, key=len))
    return [name for name in names if len(tensors.shape(name)) == 2]


def _choose(tensors: Tensors, names: list[str], needed: int, reading: Reading) -> str:
    """The smallest matrix that has a row for every word. Tied copies of it count as one."""
    heights = {name: tensors.shape(name)[0] for name in names}
    best = min((height for height in heights.values() if height >= needed), default=None)
    fitting = [name for name in names if heights[name] == best] or names[:1]
    if len(fitting) > 1 and len({tensors.read(n, _ROWS_COMPARED).tobytes() for n in fitting}) > 1:
        raise FileError(
            f"{reading.name} has several matrices that fit its tokenizer: "
            f"{', '.join(fitting)}. Pick one by adding ::tensor={fitting[0]}"
        )
    return fitting[0]


def _unembedding(
    repository: Repository, tensors: Tensors, needed: int, reading: Reading
) -> str | None:
    """The unembedding matrix; None, with a warning, if the token table has to serve as it."""
    if names := [n for n in _matrices(tensors, _UNEMBEDDING) if tensors.shape(n)[0] >= needed]:
        return _choose(tensors, names, needed, reading)
    if not models.read_setting(repository, "tie_word_embeddings", True):
        raise FileError(
            f"{reading.name} does not tie its unembedding matrix to its token table, and has none "
            "under the usual names. Use a release with the language-model head, or ::tensor=NAME."
        )
    reading.note(
        "tied",
        f"{reading.name}: the model has no unembedding matrix of its own, as it is tied to the "
        "token table or the model predicts no tokens. These vectors are the token table's.",
    )
    return None


def _count_tokens(parts: dict[str, Any], rows: int, needed: int) -> int:
    """How many tokens have a vector. Every word's token must be among them."""
    lists = [parts[name] for name in ("mapping", "weights") if name in parts]
    if any(part.ndim != 1 for part in lists):
        raise ValueError("the mapping or the weights are not a list, one for each token")
    mapping = parts.get("mapping", np.arange(rows))
    if mapping.dtype.kind != "i" or not 0 <= mapping.min() <= mapping.max() < rows:
        raise ValueError("the mapping names rows that the table lacks")
    size = min(map(len, [mapping, *lists]))
    if size < needed:
        raise ValueError(f"the tokenizer has more tokens than the table's {size:,} rows")
    return size
