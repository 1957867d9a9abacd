"""A model's own tokenizer: which of its tokens are whole words, and how it splits other words.

The `tokenizers` library reads a `tokenizer.json`. transformers reads any other, and for models such
as PhoBERT runs a tokenizer that is written in Python. Nothing here tokenises by itself.
"""

import json
import re
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wordturn.casing import as_text
from wordturn.errors import FileError
from wordturn.limits import MAX_WORDS
from wordturn.support.hub import cause_of, quiet, require
from wordturn.vectors import Attachments

UNSPACED = re.compile(
    r"(?=\w)[\u0e00-\u109f\u1780-\u17ff\u3005\u3041-\u30ff\u3400-\u9fff\uf900-\ufaff"
    r"\U00020000-\U000323af]+"
)
"""Thai, Lao, Tibetan, Myanmar, Khmer, kana and Han are written without spaces between words."""
WORD_MARKS = ["▁", "Ġ"]
"""The tokens that are only a space, in SentencePiece and in byte-level BPE."""

_JSON = "tokenizer"
_FILE = "tokenizer file "
"""In a store, a tokenizer is one attachment of JSON, or an attachment for each of its files."""

_PLACEHOLDER = re.compile(r"\[.+\]", re.S)
_MARKUP = re.compile(r"\[.+\]|<.+>", re.S)
"""Added tokens such as `<think>` and Whisper's time stamps, which are not always marked special."""
_LAYOUT = re.compile(r"(^|\s) | (\s|$)|[\t-\r]")
"""Blanks and line breaks, other than a single space inside a phrase."""
_UNDERSCORE_AFTER_LETTER = re.compile(r"[^\W_Ġ]_")
_KINDS = {"##": "WordPiece", "▁": "SentencePiece", "Ġ": "byte-level BPE"}


class Tokenizer(NamedTuple):
    kind: str
    words: dict[int, str]
    """The word for each id that stands for one, in the order of the ids."""
    attachments: dict[str, bytes]
    """What `Splitter.restored` needs. Empty if the tokenizer fails on a letter that it lacks."""
    unknown: int | None
    added: Collection[int]
    """The ids of the tokens that were added to the trained vocabulary."""


class Splitter:
    """Splits words into token ids, with a tokenizer of either library."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._is_transformers = callable(tokenizer)

    @classmethod
    def restored(cls, attachments: Attachments) -> "Splitter":
        import tokenizers

        kept = kept_in(attachments)
        if _JSON in kept:
            return cls(tokenizers.Tokenizer.from_buffer(kept[_JSON]))
        with tempfile.TemporaryDirectory(prefix="wordturn-") as folder:
            for name, content in kept.items():
                Path(folder, Path(name.removeprefix(_FILE)).name).write_bytes(content)
            return cls(load_with_transformers(Path(folder), "these vectors"))

    def ids(self, texts: list[str]) -> list[list[int]]:
        """Each text's tokens, with no special tokens around them."""
        if self._is_transformers:
            encode = self._tokenizer.encode
            return [encode(text, add_special_tokens=False, verbose=False) for text in texts]
        return [each.ids for each in self._tokenizer.encode_batch(texts, add_special_tokens=False)]

    def token(self, index: int) -> str:
        if self._is_transformers:
            return str(self._tokenizer.convert_ids_to_tokens(index))
        return str(self._tokenizer.id_to_token(index))

    def texts(self, words: Sequence[str]) -> list[str]:
        """The words as the model should read them.

        `New_York` becomes `New York`, unless the tokenizer has a token that joins the underscore to
        the letters before it, as PhoBERT has for `sinh_viên`.
        """
        # Tokenizers refuse a lone surrogate, which damage can leave.
        texts = [word.encode(errors="replace").decode() for word in words]
        phrases = [text for text in texts if "_" in text]
        joined = {
            phrase
            for phrase, ids in zip(phrases, self.in_running_text(phrases), strict=True)
            if any(_UNDERSCORE_AFTER_LETTER.search(self.token(index)) for index in ids)
        }
        return [text if text in joined else as_text(text) for text in texts]

    def in_running_text(self, texts: Sequence[str]) -> list[list[int]]:
        """Each text's tokens as they are after another word."""
        # Only some tokenizers add a space to the start of a text, so a word is put first.
        (leading,) = self.ids(["a"])
        every = self.ids([text if UNSPACED.match(text) else f"a {text}" for text in texts])
        found = []
        for text, ids in zip(texts, every, strict=True):
            if not UNSPACED.match(text):
                found.append(ids[len(leading) :])
            elif ids and self.token(ids[0]) == "▁":
                # SentencePiece puts a space before any text, even one of a script that has none.
                found.append(ids[1:])
            else:
                found.append(ids)
        return found


def kept_in(attachments: Attachments) -> dict[str, bytes]:
    """Those of a store's attachments that are its tokenizer."""
    names = [name for name in attachments if name == _JSON or name.startswith(_FILE)]
    return {name: bytes(attachments[name]) for name in names}


def load_with_transformers(folder: Path, name: str) -> Any:
    transformers = require("transformers", f"With no tokenizer.json, the tokenizer of {name}")
    try:
        with quiet():
            return transformers.AutoTokenizer.from_pretrained(
                folder, trust_remote_code=False, local_files_only=True
            )
    except Exception as error:
        raise FileError(
            f"transformers cannot read the tokenizer of {name}: {cause_of(error)}. Check that its "
            "files are whole and that config.json is beside them, or add a tokenizer.json."
        ) from error


def from_json(content: str) -> Tokenizer:
    """Read a `tokenizer.json`. Malformed content raises ValueError, LookupError or TypeError."""
    import tokenizers

    try:
        tokenizer = tokenizers.Tokenizer.from_str(content)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # The library raises a plain Exception, or a panic.
        raise ValueError(
            f"tokenizers {tokenizers.__version__} cannot read tokenizer.json: {cause_of(error)}"
        ) from error
    tokenizer.no_padding()
    tokenizer.no_truncation()
    vocabulary = tokenizer.get_vocab(with_added_tokens=False)
    _check_ids(vocabulary)
    suffix = getattr(tokenizer.model, "end_of_word_suffix", None)
    mark = suffix or _mark(vocabulary)
    _mend_decoder(tokenizer, mark)

    def decode(tokens: list[str]) -> str:
        text: str = tokenizer.decoder.decode(tokens)
        return text.replace(suffix, " ") if suffix else text  # CLIP's decoder leaves it in.

    spec = json.loads(tokenizer.to_str())
    unknown = _unknown_id(spec["model"], tokenizer.get_vocab())
    splitter = None if unknown is None else Splitter(tokenizer)
    added = tokenizer.get_added_tokens_decoder()
    return Tokenizer(
        kind=_KINDS.get(mark, "BPE"),
        words=_whole_words(vocabulary, added, decode, splitter),
        attachments={_JSON: json.dumps(spec).encode()} if splitter else {},
        unknown=unknown,
        added=set(added).difference(vocabulary.values()),
    )


def from_transformers(tokenizer: Any, files: Mapping[str, bytes]) -> Tokenizer:
    """Describe one of transformers' tokenizers, which was read from these files."""
    if tokenizer.is_fast:
        return from_json(tokenizer.backend_tokenizer.to_str())
    vocabulary = tokenizer.get_vocab()
    added = tokenizer.added_tokens_decoder
    decode = tokenizer.convert_tokens_to_string
    return Tokenizer(
        kind=_KINDS.get(_mark(vocabulary), "BPE"),
        words=_whole_words(vocabulary, added, decode, Splitter(tokenizer)),
        attachments={_FILE + name: content for name, content in files.items()},
        unknown=tokenizer.unk_token_id,
        added={index for index in added if index >= tokenizer.vocab_size},
    )


def _whole_words(
    vocabulary: Mapping[str, int],
    added: Mapping[int, Any],
    decode: Callable[[list[str]], str],
    splitter: Splitter | None,
) -> dict[int, str]:
    """The tokens that the decoder sets apart from their neighbours, and the added ones."""
    # WordPiece and PhoBERT mark the pieces, and part all else with spaces. Others mark the words.
    marks_pieces = decode(["a", "a"]) == "a a"
    marked, unmarked = {}, {}
    for token, index in vocabulary.items():
        if index in added:
            continue
        text = decode(["a", token, "a"])[1:-1]
        if marks_pieces:
            if text.startswith(" ") and text.endswith(" ") and not _PLACEHOLDER.fullmatch(token):
                marked[index] = text[1:-1]
        elif text.startswith(" ") or text.endswith(" "):
            marked[index] = text.removeprefix(" ").removesuffix(" ")
        elif UNSPACED.fullmatch(text):
            unmarked[index] = text
    # U+FFFD stands for part of a character, unless the token really is that sign.
    for index in [index for index, word in marked.items() if "\ufffd" in word]:
        if splitter is None or splitter.in_running_text([marked[index]]) != [[index]]:
            del marked[index]
    for index, token in added.items():
        if not token.special and not _MARKUP.fullmatch(token.content):
            unmarked[index] = token.content.replace("▁", " ").strip()
    # Of two tokens that spell one word, a marked one is preferred, and then the earlier.
    index_of: dict[str, int] = {}
    for index, word in sorted(marked.items()) + sorted(unmarked.items()):
        if word and not _LAYOUT.search(word):
            index_of.setdefault(word, index)
    return dict(sorted((index, word) for word, index in index_of.items()))


def _check_ids(vocabulary: dict[str, int]) -> None:
    ids = set(vocabulary.values())
    if not ids or len(ids) < len(vocabulary) or max(ids) >= MAX_WORDS:
        raise ValueError("the tokens' ids are missing, repeated or out of range")


def _unknown_id(model: dict[str, Any], vocabulary: dict[str, int]) -> int | None:
    """The unknown token's id. A model that has none is given one, with no row.

    Without it, BPE would drop the letters that it cannot spell, and WordPiece would fail.
    """
    if model["type"] == "Unigram":
        return None if model["unk_id"] is None else int(model["unk_id"])
    if model["unk_token"] not in model["vocab"]:
        model["unk_token"] = "\0unknown"
        model["vocab"] = {**vocabulary, "\0unknown": max(vocabulary.values()) + 1}
    return int(model["vocab"][model["unk_token"]])


def _mark(vocabulary: Collection[str]) -> str:
    """The mark that over a twentieth of the tokens bear. With none, every token is a word."""
    counts = {mark: sum(t.endswith(mark) for t in vocabulary) for mark in ("</w>", "@@")}
    counts |= {mark: sum(t.startswith(mark) for t in vocabulary) for mark in WORD_MARKS}
    return next((mark for mark, count in counts.items() if count > len(vocabulary) / 20), "##")


def _mend_decoder(tokenizer: Any, mark: str) -> None:
    """A trained tokenizer may have no decoder, and a converted one that of its old vocabulary."""
    from tokenizers import decoders, pre_tokenizers

    decoder = tokenizer.decoder
    if decoder is None or (mark in WORD_MARKS and decoder.decode(["a", f"{mark}a"]) != "a a"):
        if mark == "Ġ" or isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
            tokenizer.decoder = decoders.ByteLevel()
        elif mark == "▁":
            tokenizer.decoder = decoders.Metaspace()
        elif mark == "##":
            tokenizer.decoder = decoders.WordPiece()
        else:
            tokenizer.decoder = decoders.BPEDecoder(mark)
    if isinstance(tokenizer.decoder, decoders.WordPiece):
        tokenizer.decoder.cleanup = False  # Or it would join punctuation to the word before.
