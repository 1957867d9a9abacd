"""Finding a model's tokenizer among its files."""

import json
import tempfile
from pathlib import Path

from wordturn.encoders import tokenizers
from wordturn.encoders.checkpoint import cause_of, quiet, require
from wordturn.errors import FileError
from wordturn.formats import static_models
from wordturn.formats.safetensors import Repository, read_text

_SENTENCEPIECE = ("spiece.model", "tokenizer.model", "sentencepiece.bpe.model", "spm.model")
_SETTINGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")


def read_tokenizer(repository: Repository, name: str) -> tokenizers.Tokenizer:
    folder = static_models.folder_of(repository)

    def text(file: str) -> str | None:
        return read_text(repository, folder + file) if repository.has(folder + file) else None

    if (content := text("tokenizer.json")) is not None:
        return tokenizers.from_json(content)
    if (content := text("vocab.txt")) is not None:
        tokens = [line.rstrip(" \r") for line in content.removesuffix("\n").split("\n")]
        return tokenizers.from_vocabulary({t: index for index, t in enumerate(tokens)}, None)
    if (content := text("vocab.json")) is not None:
        return tokenizers.from_vocabulary(json.loads(content), text("merges.txt"))
    if any(map(repository.has, _SENTENCEPIECE)):
        return _convert_sentencepiece(repository, name)
    raise FileError(
        f"{name} has no tokenizer.json, vocab.txt, vocab.json or SentencePiece model, so its rows "
        "have no words. Save the tokenizer beside the weights."
    )


def _convert_sentencepiece(repository: Repository, name: str) -> tokenizers.Tokenizer:
    """Each family of models shifts SentencePiece's ids in its own way, which transformers knows."""
    transformers, _ = require("transformers"), require("sentencepiece")
    with tempfile.TemporaryDirectory(prefix="wordturn-") as folder, quiet():
        for file in filter(repository.has, (*_SENTENCEPIECE, *_SETTINGS)):
            Path(folder, file).write_bytes(b"".join(repository.read(file)))
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        except Exception as error:
            raise FileError(
                f"Cannot read the SentencePiece model of {name}: {cause_of(error)}. Check that it "
                "is whole and that config.json is beside it, or add a tokenizer.json."
            ) from error
    if tokenizer.is_fast:
        return tokenizers.from_json(tokenizer.backend_tokenizer.to_str())
    special = set(tokenizer.all_special_ids)
    pieces = {piece: n for piece, n in tokenizer.get_vocab().items() if n not in special}
    return tokenizers.from_vocabulary(pieces, None)
