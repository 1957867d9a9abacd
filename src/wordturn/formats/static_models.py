"""What a model2vec model or a static sentence-transformers one does after it averages tokens."""

from typing import Any

from wordturn.encoders.tokens import ACTIVATIONS, NORMALISE
from wordturn.errors import FileError
from wordturn.formats.safetensors import Repository, Tensors, read_json

FOLDER = "0_StaticEmbedding/"


def is_static(repository: Repository) -> bool:
    return [_kind(module) for module in _modules(repository)[:1]] == ["StaticEmbedding"]


def folder_of(repository: Repository) -> str:
    """Where the table and the tokenizer are."""
    weights = repository.weights
    return FOLDER if not repository.has(weights) and repository.has(FOLDER + weights) else ""


def read_steps(repository: Repository, name: str) -> tuple[list[str], dict[str, Any]]:
    """The steps that `tokens.finished` takes, and the arrays that they need."""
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
    return steps, parts


def _modules(repository: Repository) -> list[dict[str, Any]]:
    return list(read_json(repository, "modules.json") or ())


def _kind(module: dict[str, Any]) -> str:
    return str(module["type"]).rpartition(".")[2]
