"""A model's tokenizer, and which of its tokens are whole words.

The `tokenizers` library does the tokenising and decoding. Only a bare vocabulary, which does not
say how it is to be read, is judged by the marks on its tokens.
"""

import json
import re
from collections.abc import Collection
from typing import Any, NamedTuple, cast

from wordturn.encoders.tokens import UNSPACED, in_running_text
from wordturn.limits import MAX_WORDS

_UNKNOWN = ("[UNK]", "<unk>")
_PLACEHOLDER = re.compile(r"\[.+\]", re.S)
_MARKUP = re.compile(r"\[.+\]|<.+>", re.S)
"""Added tokens such as `<think>` and Whisper's time stamps, which are not always marked special."""


class Tokenizer(NamedTuple):
    kind: str
    words: dict[int, str]
    """The word for each id that stands for one, in the order of the ids."""
    spec: bytes | None
    """What the library needs to tokenise other words; None if the model's files do not say."""
    unknown: int | None
    added: Collection[int] = ()
    """The ids of the tokens that were added to the trained vocabulary."""


def from_json(content: str) -> Tokenizer:
    """Read a `tokenizer.json`. Malformed content raises ValueError, LookupError or TypeError."""
    import tokenizers

    try:
        tokenizer = tokenizers.Tokenizer.from_str(content)
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException:  # The library raises a plain Exception, or a panic, which is not one.
        return _list_words(json.loads(content))
    return _described(tokenizer, can_tokenise=True)


def _list_words(spec: dict[str, Any]) -> Tokenizer:
    """The words of a file that is too new or too sparse for the library. It cannot compose."""
    vocabulary, added = spec["model"]["vocab"], spec.get("added_tokens") or []
    if isinstance(vocabulary, list):
        vocabulary = {token: index for index, (token, _score) in enumerate(vocabulary)}
    listed = from_vocabulary(vocabulary, None)
    words = listed.words | {token["id"]: token["content"] for token in added}
    for token in added:
        if token.get("special") or _MARKUP.fullmatch(token["content"]):
            words.pop(token["id"], None)
    return listed._replace(words=dict(sorted(words.items())), spec=None)


def from_vocabulary(vocabulary: dict[str, int], merges: str | None) -> Tokenizer:
    """Read the `vocab.txt`, or the `vocab.json` and `merges.txt`, of an older model."""
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

    _check_ids(vocabulary)
    mark = _mark(vocabulary)
    if mark == "@@":
        # subword-nmt marks the pieces that go on, but its merges mark those that end a word.
        vocabulary = {_with_end_mark(token): index for token, index in vocabulary.items()}
    unknown = next((token for token in _UNKNOWN if token in vocabulary), None)
    lines = [line.split(" ")[:2] for line in (merges or "").splitlines() if " " in line]
    pairs = [(x, y) for x, y in lines if all(token in vocabulary for token in (x, y, x + y))]
    settings: dict[str, Any] = {"unk_token": unknown} if unknown else {}
    if mark in ("@@", "</w>"):
        settings["end_of_word_suffix"] = "</w>"
    tokenizer = Tokenizer(
        models.WordPiece(vocabulary, **settings)
        if mark == "##"
        else models.BPE(vocabulary, pairs, **settings)
    )
    if _is_byte_level(vocabulary, mark):
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    else:
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    uncased = all(token == token.lower() for token in vocabulary if token[:1] not in "[<")
    if mark == "##":
        tokenizer.normalizer = normalizers.BertNormalizer(lowercase=uncased)
    elif uncased:
        tokenizer.normalizer = normalizers.Lowercase()
    # SentencePiece needs scores that a vocabulary lacks, and BPE needs its merges.
    return _described(tokenizer, mark == "##" or (bool(pairs) and mark != "▁"))


def _described(tokenizer: Any, can_tokenise: bool) -> Tokenizer:
    from tokenizers import decoders

    tokenizer.no_padding()
    tokenizer.no_truncation()
    vocabulary = tokenizer.get_vocab(with_added_tokens=False)
    _check_ids(vocabulary)
    mark = getattr(tokenizer.model, "end_of_word_suffix", None) or _mark(vocabulary)
    # A trained tokenizer may have no decoder, and a converted one that of its old vocabulary.
    decoder = tokenizer.decoder
    if decoder is None or (mark in ("▁", "Ġ") and decoder.decode(["a", f"{mark}a"]) != "a a"):
        tokenizer.decoder = _decoder(vocabulary, mark)
    if isinstance(tokenizer.decoder, decoders.WordPiece):
        tokenizer.decoder.cleanup = False  # Or it would join punctuation to the word before.
    spec = json.loads(tokenizer.to_str())
    unknown = _unknown_id(spec["model"], tokenizer.get_vocab())
    can_tokenise &= unknown is not None
    words = _whole_words(tokenizer, vocabulary, mark, can_tokenise)
    kind = {"##": "WordPiece", "▁": "SentencePiece", "Ġ": "byte-level BPE"}.get(mark, "BPE")
    added = set(tokenizer.get_added_tokens_decoder()).difference(vocabulary.values())
    content = json.dumps(spec).encode() if can_tokenise else None
    return Tokenizer(kind, words, content, unknown, added)


def _check_ids(vocabulary: dict[str, int]) -> None:
    ids = set(vocabulary.values())
    if not ids or set(map(type, ids)) != {int}:
        raise ValueError("the vocabulary does not give each token a whole number as its id")
    if len(ids) < len(vocabulary) or not 0 <= min(ids) <= max(ids) < MAX_WORDS:
        raise ValueError("the tokens' ids are repeated or out of range")


def _unknown_id(model: dict[str, Any], vocabulary: dict[str, int]) -> int | None:
    """The unknown token's id. A model that has none is given one, with no row.

    Without it, BPE would drop the letters that it cannot spell, and WordPiece would fail.
    """
    if model["type"] == "Unigram":
        return cast(int | None, model["unk_id"])
    if model["unk_token"] not in model["vocab"]:
        model["unk_token"] = "\0unknown"
        model["vocab"] = {**vocabulary, "\0unknown": max(vocabulary.values()) + 1}
    return int(model["vocab"][model["unk_token"]])


def _whole_words(
    tokenizer: Any, vocabulary: dict[str, int], mark: str, can_tokenise: bool
) -> dict[int, str]:
    """The tokens that the decoder sets apart from their neighbours, and the added ones."""
    decode, added = tokenizer.decoder.decode, tokenizer.get_added_tokens_decoder()
    suffix = getattr(tokenizer.model, "end_of_word_suffix", None)
    # WordPiece marks the pieces, and parts all else with spaces. The others mark the words.
    marks_pieces = decode(["a", "a"]) == "a a"
    words, unmarked = {}, {}
    for token, index in vocabulary.items():
        text = decode(["a", token, "a"])[1:-1]
        # CLIP's decoder leaves the suffix in, and no decoder knows subword-nmt's mark.
        text = text.replace(suffix, " ") if suffix else text
        if index in added or (mark == "@@" and token.endswith(mark)):
            continue
        if marks_pieces:
            if text.startswith(" ") and not _PLACEHOLDER.fullmatch(token):
                words[index] = text[1:-1]
        elif text.startswith(" ") or text.endswith(" "):
            words[index] = text.removeprefix(" ").removesuffix(" ")
        elif UNSPACED.fullmatch(text):
            unmarked[index] = text
    for index, word in list(words.items()):
        # U+FFFD stands for part of a character, unless the token really is that sign.
        if "\ufffd" in word and not (
            can_tokenise and [[index]] == in_running_text(tokenizer, [word])
        ):
            del words[index]
    for index, token in added.items():
        if not token.special and not _MARKUP.fullmatch(token.content):
            unmarked[index] = token.content.replace("▁", " ").strip()
    # Of two tokens that spell one word, a marked one is preferred, and then the earlier.
    first: dict[str, int] = {}
    for index, word in [*sorted(words.items()), *sorted(unmarked.items())]:
        # A single space inside a phrase aside, blanks and line breaks are layout, not words.
        if word and not re.search(r"(^|\s) | (\s|$)|[\t-\r]", word):
            first.setdefault(word, index)
    return dict(sorted((index, word) for word, index in first.items()))


def _mark(vocabulary: Collection[str]) -> str:
    """The mark that over a twentieth of the tokens bear. With none, every token is a word."""
    counts = {mark: sum(t.endswith(mark) for t in vocabulary) for mark in ("</w>", "@@")}
    counts |= {mark: sum(t.startswith(mark) for t in vocabulary) for mark in ("▁", "Ġ")}
    return next((mark for mark, count in counts.items() if count > len(vocabulary) / 20), "##")


def _is_byte_level(vocabulary: Collection[str], mark: str) -> bool:
    """Byte-level BPE spells a space as Ġ and a line break as Ċ."""
    return mark == "Ġ" or (mark == "</w>" and "Ġ" in vocabulary and "Ċ" in vocabulary)


def _decoder(vocabulary: Collection[str], mark: str) -> Any:
    from tokenizers import decoders

    if _is_byte_level(vocabulary, mark):
        return decoders.ByteLevel()
    if mark == "▁":
        return decoders.Metaspace()
    return decoders.WordPiece() if mark in ("##", "@@") else decoders.BPEDecoder(mark)


def _with_end_mark(token: str) -> str:
    is_special = token.startswith("<") and token.endswith(">")
    return token if is_special else token[:-2] if token.endswith("@@") else f"{token}</w>"
