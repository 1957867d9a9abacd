"""Between a set of vectors' composer and aliases, and the bytes and arrays that a store keeps."""

from collections.abc import Callable, Mapping

import numpy as np

from wordturn.encoders.ngrams import Ngrams
from wordturn.encoders.tokens import TokenComposer
from wordturn.formats import aliases
from wordturn.vectors import Attachments, Composer, Vectors, amended


def restored(vectors: Vectors, fetch: Callable[[], Attachments] | None = None) -> Vectors:
    """Rebuild the composer and aliases. `fetch` gets the attachments that a limit left unread."""
    parts = vectors.origin.attachments
    if not parts:
        return vectors
    composer: Composer | None = None
    if "ngrams" in parts:
        shortest, longest = np.asarray(parts["ngram lengths"]).tolist()
        composer = Ngrams(np.asarray(parts["ngrams"]), shortest, longest)
    elif "pooling" in parts:
        composer = TokenComposer(parts, fetch)
    if aliases.NAME in parts:
        saved = aliases.decode(bytes(parts[aliases.NAME]), vectors.name)
        vectors = amended(vectors, aliases=saved["aliases"])
    return amended(vectors, composer=composer)


def to_store(vectors: Vectors, shared: Mapping[str, str]) -> Attachments:
    """The vectors' attachments, with what lets a store compose. An encoder is too large to keep."""
    composer = vectors.origin.composer
    parts = dict(vectors.origin.attachments)
    if isinstance(composer, Ngrams):
        parts.update(composer.parts)
    elif isinstance(composer, TokenComposer):
        parts.update(composer.whole_parts())
    parts.pop(aliases.NAME, None)
    if shared:
        parts[aliases.NAME] = aliases.encode(shared)
    return parts
