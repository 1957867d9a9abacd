"""What vectors are called, so that a transformer's token table is never taken for the model."""

import re
import shlex

from wordturn.dialect import for_caller
from wordturn.errors import ArgumentError
from wordturn.vectors.table import Vectors


def token_table_name(model: str) -> str:
    return f"the token table of {model}"


def short_name(name: str) -> str:
    """A name without the owner of a hub model, for a table's row or a plot's legend.

    >>> short_name("hf:openai-community/gpt2::layer=4"), short_name(token_table_name("hf:a/b"))
    ('gpt2::layer=4', 'the token table of b')
    """
    return re.sub(r"\bhf:[\w.-]+/", "", name, count=1)


def refuse_bare_model(vectors: Vectors, *, gate: bool = False) -> None:
    """Refuse a token table that came from a bare name, where the user may have meant the model.

    A `gate` refuses any transformer's. Other tasks that judge a model refuse only that of a
    sentence-transformers model, whose users nearly always mean its sentence embedding.
    """
    model = vectors.origin.bare_model
    if model is None or not (gate or model.is_sentence_model):
        return

    def spelled(choice: str) -> str:
        text = f"{model.source}::{choice}"
        return for_caller(command=shlex.quote(text), python=repr(text))

    raise ArgumentError(
        f"{model.source} alone is only the model's token table, which says nothing of its layers. "
        f"Write {spelled('sentence')} for its sentence embeddings, {spelled('layer=N')} for a "
        f"hidden layer, or {spelled('table')} for the token table."
    )
