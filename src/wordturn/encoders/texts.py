"""Words in a template, as the tokens that a transformer reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from wordturn.encoders.context import SLOT
from wordturn.encoders.tokenizers import UNSPACED, WORD_MARKS, Splitter
from wordturn.errors import warn
from wordturn.support.arrays import Bools, Ints
from wordturn.support.wording import counted, some


@dataclass(frozen=True)
class Texts:
    """One template, filled with each of some words."""

    texts: list[str]
    inputs: dict[str, list[list[int]]]
    """The token ids of each text, and any token types."""
    own: Ints
    """For each text, where the word's own tokens start and stop. An unreadable word has none."""
    partly_unknown: Bools
    """Whether a part of the word is the unknown token."""

    @property
    def readable(self) -> Bools:
        return self.own[:, 0] < self.own[:, 1]

    @property
    def lengths(self) -> Ints:
        return np.array([len(ids) for ids in self.inputs["input_ids"]])


def fill_template(tokenizer: Any, template: str, words: Sequence[str], *, running: bool) -> Texts:
    """Tokenise each filled template whole. In `running` text, a first word has a space before."""
    before, _, after = template.partition(SLOT)
    bare = partial(tokenizer.encode, add_special_tokens=False)
    # Byte-level BPE spells a word of running text with the space before it. Others add their own.
    space = " " if running and not before and bare("a a") != bare("a") + bare("a") else ""
    words = Splitter(tokenizer).texts(words)
    leads = [before if UNSPACED.match(word) else before + space for word in words]
    texts = [lead + word + after for lead, word in zip(leads, words, strict=True)]
    tokens = tokenizer(
        texts,
        return_special_tokens_mask=True,
        return_offsets_mapping=tokenizer.is_fast,
        return_attention_mask=False,
        verbose=False,
    )
    specials = tokens.pop("special_tokens_mask")
    offsets = tokens.pop("offset_mapping", None)
    unknown = tokenizer.unk_token_id
    marks = set(tokenizer.convert_tokens_to_ids(WORD_MARKS)) - {unknown}
    own = np.zeros((len(words), 2), np.int64)
    partly_unknown = np.zeros(len(words), bool)
    for row, (lead, word, ids) in enumerate(zip(leads, words, tokens["input_ids"], strict=True)):
        places = [place for place, special in enumerate(specials[row]) if not special]
        if offsets:
            start, stop = len(lead), len(lead + word)
            spans = offsets[row]
            places = [
                place for place in places if spans[place][0] < stop and spans[place][1] > start
            ]
        else:  # A tokenizer that is written in Python gives no offsets.
            places = places[len(bare(lead.rstrip(" "))) : len(bare(lead + word))]
        if places and ids[places[0]] in marks and UNSPACED.match(word):
            del places[0]  # SentencePiece puts a space before any text.
        # A word needs some token that says more than "unknown" or "a word starts here".
        found = {ids[place] for place in places}
        if word.strip() and found - marks - {unknown} and len(ids) <= tokenizer.model_max_length:
            own[row] = places[0], places[-1] + 1
            partly_unknown[row] = unknown in found
    return Texts(texts, dict(tokens), own, partly_unknown)


def partly_unknown_words(words: Sequence[str], filled: Sequence[Texts]) -> list[str]:
    return list(compress(words, np.any([texts.partly_unknown for texts in filled], axis=0)))


def warn_of_partly_unknown(words: Sequence[str]) -> None:
    if words:
        warn(
            f"The tokenizer cannot spell part of {counted(len(words), 'word')} "
            f"({some(words)}). The model reads that part as its unknown token."
        )
