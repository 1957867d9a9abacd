"""Which of a tokenizer's tokens are whole words."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

# Byte-level BPE spells each byte as one printable character.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = {chr(byte): byte for byte in _PRINTABLE} | {
    chr(256 + index): byte for index, byte in enumerate(sorted(set(range(256)) - set(_PRINTABLE)))
}

Rule = Callable[[str], str | None]


def whole_words(file_name: str, content: str) -> tuple[str, dict[int, str]]:
    """The kind of tokenizer, and the word for each id that stands for one.

    Raises ValueError, LookupError, TypeError or AttributeError if the content is malformed.
    """
    spec = _as_spec(file_name, content)
    model = spec["model"]
    vocabulary = model["vocab"]
    if isinstance(vocabulary, list):
        vocabulary = {entry[0]: index for index, entry in enumerate(vocabulary)}
    special = {token["id"] for token in spec.get("added_tokens") or [] if token.get("special")}
    kind, rule = _rule(spec, vocabulary)
    words = {int(index): rule(token) for token, index in vocabulary.items() if index not in special}
    # A run of blanks or a line break is layout, not a word.
    return kind, {
        i: word for i, word in sorted(words.items()) if word and not re.search(r"[ \t-\r]", word)
    }


def _as_spec(file_name: str, content: str) -> Any:
    """Older models have only a vocabulary file, which is given the shape of `tokenizer.json`."""
    if file_name == "vocab.txt":
        tokens = [line.removesuffix("\r") for line in content.removesuffix("\n").split("\n")]
        return {"model": {"vocab": {token: index for index, token in enumerate(tokens)}}}
    spec = json.loads(content)
    return {"model": {"vocab": spec}} if file_name == "vocab.json" else spec


def _rule(spec: Any, vocabulary: dict[str, int]) -> tuple[str, Rule]:
    """`model.type` is often absent, so the marks on the tokens decide."""
    model = spec["model"]
    steps = set(_step_types([spec.get("pre_tokenizer"), spec.get("decoder")]))

    def common(mark: str) -> bool:
        return sum(token.startswith(mark) for token in vocabulary) > len(vocabulary) / 20

    if suffix := model.get("end_of_word_suffix"):
        spell = _from_bytes if "ByteLevel" in steps else str
        return "BPE", lambda token: spell(token[: -len(suffix)]) if token.endswith(suffix) else None
    if "Metaspace" in steps or common("▁"):
        return "SentencePiece", lambda token: token[1:] if token.startswith("▁") else None
    if "ByteLevel" in steps or common("Ġ"):
        return (
            "byte-level BPE",
            lambda token: _from_bytes(token[1:]) if token.startswith("Ġ") else None,
        )
    piece = re.compile(
        re.escape(model.get("continuing_subword_prefix") or "##") + r".*|\[.+\]", re.S
    )
    return "WordPiece", lambda token: None if piece.fullmatch(token) else token


def _step_types(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        yield str(node.get("type"))
        node = list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from _step_types(child)


def _from_bytes(token: str) -> str | None:
    try:
        return bytes(_BYTE_OF[char] for char in token).decode()
    except (KeyError, UnicodeDecodeError):
        return None  # Part of a character, so not a word.
