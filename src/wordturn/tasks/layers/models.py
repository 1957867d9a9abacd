"""From the models that a user names to the vectors of each layer."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from wordturn.encoders import transformer
from wordturn.encoders.context import Context
from wordturn.errors import ArgumentError
from wordturn.formats import Loading, as_vectors
from wordturn.formats.spec import Spec, parse_spec
from wordturn.spaces import transformed
from wordturn.support import progress
from wordturn.support.files import PathLike
from wordturn.support.wording import distinct_names
from wordturn.vectors import Vectors

ModelsLike = PathLike | Iterable[PathLike] | Mapping[str, PathLike]

_FIRST = "layer=0"


def read_models(given: ModelsLike) -> dict[str, Spec]:
    """Each model under a name of its own. All are checked before the first is downloaded."""
    if isinstance(given, Mapping) and given:
        return {str(name): _spec(model) for name, model in given.items()}
    several = isinstance(given, Iterable) and not isinstance(given, str)
    specs = list(map(_spec, given if several else [given]))  # type: ignore[arg-type]
    if not specs:
        raise ArgumentError("No model was given. Name one, such as hf:openai-community/gpt2.")
    short = [_name(spec, parts=1) for spec in specs]
    long = [_name(spec, parts=2) for spec in specs]
    names = [own if short.count(own) == 1 else full for own, full in zip(short, long, strict=True)]
    return dict(zip(distinct_names(names), specs, strict=True))


def every_layer(spec: Spec, loading: Loading) -> Iterator[Vectors]:
    """The model's words in each hidden state, in its context and its space."""
    first = as_vectors("::".join([spec.source, _FIRST, *spec.choices]), loading)
    with progress.task("Scoring layers", transformer.depth(first) + 1) as advance:
        for layer in transformer.every_layer(first, first.name.partition(f"::{_FIRST}")[0]):
            yield transformed(layer, spec.steps, mapped=loading.mapped)
            advance(1)


def without_layer(name: str) -> str:
    """What a model is called, from the name of its first layer's vectors."""
    return name.replace(f"::{_FIRST}", "", 1)


def _spec(model: object) -> Spec:
    if not isinstance(model, str | os.PathLike):
        raise ArgumentError(
            f"Expected hf:OWNER/MODEL or a model's folder; got {type(model).__name__}. "
            "Write a model that is in memory to a folder, with its and its tokenizer's "
            "save_pretrained."
        )
    text = os.fspath(model)
    spec = parse_spec(text)
    if not spec.source.startswith("hf:") and not os.path.isdir(os.path.expanduser(spec.source)):
        raise ArgumentError(
            f"{spec.source!r} is neither hf:OWNER/MODEL nor a model's folder, and only a "
            "transformer has layers. To score a table of vectors, use evaluate."
        )
    for choice in spec.choices:
        if choice.partition("=")[0] in ("layer", "sentence", "output", "table"):
            raise ArgumentError(
                f"layers scores every layer, so give it {text.replace(f'::{choice}', '')} alone. "
                f"To score {text}, use evaluate."
            )
    Context.parse([_FIRST, *spec.choices])
    return spec


def _name(spec: Spec, parts: int) -> str:
    """The last parts of the model's path, and its options."""
    on_hub = spec.source.startswith("hf:")
    path = Path(spec.source.removeprefix("hf:")) if on_hub else Path(spec.source).absolute()
    return "::".join(["/".join(path.parts[-parts:]), *spec.choices, *map(str, spec.steps)])
