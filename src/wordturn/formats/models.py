"""What a model's files say about it: its tokenizer, and its sentence-transformers modules."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from wordturn.encoders import tokenizers
from wordturn.encoders.tokens import ACTIVATIONS, NORMALISE
from wordturn.errors import FileError
from wordturn.formats.repositories import Repository, read_bytes, read_json
from wordturn.formats.safetensors import MALFORMED, Tensors

_STATIC_FOLDER = "0_StaticEmbedding/"
_VOCABULARY_FILE = re.compile(r"[^/]*(vocab[^/]*\.(txt|json)|merges\.txt|\.model|\.spm|\.codes)")
_SETTINGS = ("config.json", "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")


@contextmanager
def explained(name: str) -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        raise FileError(
            f"{name}: the model's files are damaged or do not belong together ({error}). "
            "Download them again."
        ) from error


def read_tokenizer(repository: Repository, name: str) -> tokenizers.Tokenizer:
    """The model's `tokenizer.json`, or else whatever transformers makes of its other files."""
    file = table_folder(repository) + "tokenizer.json"
    # transformers reads PhoBERT and BERTweet from bpe.codes, even beside a tokenizer.json.
    if repository.has(file) and not repository.has("bpe.codes"):
        return tokenizers.from_json(read_bytes(repository, file).decode("utf-8-sig"))
    vocabularies = list(filter(_VOCABULARY_FILE.fullmatch, repository.files))
    if not vocabularies:
        raise FileError(
            f"{name} has no tokenizer.json or other vocabulary, so its rows have no words. "
            f"Save the tokenizer beside the weights.{repository.advice}"
        )
    folder = repository.on_disk([*vocabularies, *_SETTINGS])
    loaded = tokenizers.load_with_transformers(folder, name)
    own = [file for file in loaded.vocab_files_names.values() if file in vocabularies]
    if not own:  # transformers makes an empty tokenizer rather than fail.
        raise FileError(
            f"{name} lacks the files of its {type(loaded).__name__}: "
            f"{', '.join(loaded.vocab_files_names.values())}. Save the tokenizer again."
        )
    files = {
        file: read_bytes(repository, file) for file in [*own, *_SETTINGS] if repository.has(file)
    }
    return tokenizers.from_transformers(loaded, files)


def refuse_router(repository: Repository, name: str) -> None:
    if repository.has("router_config.json"):
        raise FileError(
            f"{name} begins with a Router, so its queries and documents have separate encoders. "
            "Load it with sentence-transformers, and choose one in Python: "
            "wt.embed(model.encode_document) or wt.embed(model.encode_query)."
        )


def refuse_other_encoders(repository: Repository, name: str) -> None:
    """Refuse what a `SentenceTransformer` would load only by replacing the model's own modules."""
    config = read_json(repository, "config_sentence_transformers.json") or {}
    kind = config.get("model_type", "SentenceTransformer")
    if kind != "SentenceTransformer":
        remedy = "Use ::layer=N or ::table"
        if kind == "SparseEncoder":
            remedy += ", or load it yourself and pass wt.embed(model)"
        raise FileError(f"{name} is a {kind}, which ::sentence cannot run. {remedy}.")


def is_static(repository: Repository) -> bool:
    """Whether it is a table of tokens, with no transformer."""
    modules = _modules(repository)
    return bool(modules) and _kind(modules[0]) == "StaticEmbedding"


def table_folder(repository: Repository) -> str:
    """Where the table and the tokenizer are."""
    weights = repository.weights
    if not repository.has(weights) and repository.has(_STATIC_FOLDER + weights):
        return _STATIC_FOLDER
    return ""


def read_static_steps(repository: Repository, name: str) -> tuple[list[str], dict[str, Any]]:
    """What a static model does to a mean of tokens, and the arrays that it needs for that."""
    steps: list[str] = []
    parts: dict[str, Any] = {}
    for module in _modules(repository)[1:]:
        step = NORMALISE if _kind(module) == "Normalize" else _kind(module)
        if step == "Dense":
            config = read_json(repository, f"{module['path']}/config.json")
            step = config["activation_function"].rpartition(".")[2]
            step = "a residual" if config.get("use_residual") else step
            tensors = Tensors(repository, f"{module['path']}/model.safetensors", name)
            for tensor in {"linear.weight", "linear.bias"}.intersection(tensors.file_of):
                parts[f"{tensor} {len(steps)}"] = tensors.read(tensor)
        if step != NORMALISE and step not in ACTIVATIONS:
            raise FileError(
                f"{name} passes its table through {step}, which only sentence-transformers can "
                "run. Add ::sentence, or ::tensor=embedding.weight for the bare table."
            )
        steps.append(step)
    if read_setting(repository, "normalize", False) and NORMALISE not in steps:
        steps.append(NORMALISE)
    return steps, parts


def read_setting(repository: Repository, key: str, default: bool) -> bool:
    for name in ("config.json", "config_sentence_transformers.json"):
        if repository.has(name):
            return bool(read_json(repository, name).get(key, default))
    return default


def _modules(repository: Repository) -> list[dict[str, Any]]:
    return list(read_json(repository, "modules.json") or ())


def _kind(module: dict[str, Any]) -> str:
    return str(module["type"]).rpartition(".")[2]
