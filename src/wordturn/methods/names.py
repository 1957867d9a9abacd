"""The table of method names, and the `name:parameter=value` notation."""

import inspect
import math
from collections.abc import Callable, Iterable
from typing import Any

from wordturn.errors import ArgumentError
from wordturn.methods import learned, offsets, rotations
from wordturn.methods.base import AnyMethod, LearnedMethod, Method, predicts_vector
from wordturn.search import Form
from wordturn.support.wording import suggestion

MethodLike = str | Method

_FROM_ONE_PAIR: dict[str, Callable[..., Any]] = {
    "offset": offsets.offset,
    "rotation": rotations.rotation,
    "midpoint": rotations.midpoint,
    "three-point": rotations.three_point,
    "cosmul": offsets.cosmul,
    "direction": offsets.direction,
    "only-c": offsets.only_c,
    "ignore-a": offsets.ignore_a,
    "add-opposite": offsets.add_opposite,
    "damped": offsets.damped,
}
_LEARNED: dict[str, Callable[..., Any]] = {
    "average": learned.average,
    "lrcos": learned.lrcos,
    "procrustes": learned.procrustes,
}
_FACTORIES = _FROM_ONE_PAIR | _LEARNED
_FORMS = {"cosmul": Form.RATIO, "direction": Form.DIRECTION, "lrcos": Form.GATED}
_ALIASES = {"3cosadd": "offset", "3cosmul": "cosmul", "3cosavg": "average"}

PAPER = ("offset", "rotation", "midpoint", "three-point")
CONTROLS = ("only-c", "ignore-a", "add-opposite", "damped")
_BUNDLES = {"paper": PAPER, "controls": CONTROLS}


def get_method(spec: MethodLike) -> AnyMethod:
    """The method that `spec` names, such as `midpoint` or `rotation:fraction=0.5`."""
    if isinstance(spec, Method):
        return spec
    name, _, settings = str(spec).strip().lower().partition(":")
    name = _ALIASES.get(name, name)
    if name not in _FACTORIES:
        raise ArgumentError(
            f"There is no method {name!r}.{suggestion(name, list(_FACTORIES))} "
            f"The methods are {', '.join(_FACTORIES)}."
        )
    values = _parse_settings(name, settings)
    shown = ",".join(f"{key}={value:.15g}" for key, value in values.items())
    label, made = f"{name}:{shown}" if shown else name, _FACTORIES[name](**values)
    form = _FORMS.get(name, Form.LINEAR)
    return LearnedMethod(label, made, form) if name in _LEARNED else Method(label, made, _form=form)


def get_methods(specs: MethodLike | Iterable[MethodLike]) -> list[AnyMethod]:
    """The distinct methods that are named, in order. `paper` and `controls` name four each."""
    methods: dict[str, AnyMethod] = {}
    given: dict[str, MethodLike] = {}
    for spec in [specs] if isinstance(specs, str | Method) else specs:
        for single in _BUNDLES.get(spec, [spec]) if isinstance(spec, str) else [spec]:
            method = get_method(single)
            earlier = given.setdefault(method.name, single)
            if earlier is not single and Method in (type(earlier), type(single)):
                raise ArgumentError(f"Two methods are named {method.name!r}. Rename yours.")
            methods.setdefault(method.name, method)
    if not methods:
        raise ArgumentError("No method was given. Name at least one, such as 'offset'.")
    return list(methods.values())


def from_one_pair(method: AnyMethod, task: str) -> Method:
    """Refuse a learned method for a task that has no category to learn from."""
    if isinstance(method, LearnedMethod):
        raise ArgumentError(
            f"{method.name} learns from a whole category of pairs, so {task} cannot use it. "
            "Choose a method such as offset or rotation."
        )
    return method


def predicting(method: AnyMethod, task: str) -> Method:
    """Refuse a method that does not predict a vector from one example pair."""
    method = from_one_pair(method, task)
    if not predicts_vector(method):
        raise ArgumentError(
            f"{method.name} scores words without predicting a vector, so {task} cannot use it. "
            "Choose a method such as offset or rotation."
        )
    return method


def _parse_settings(name: str, settings: str) -> dict[str, float]:
    parameters = inspect.signature(_FACTORIES[name]).parameters
    values: dict[str, float] = {}
    for setting in filter(None, settings.split(",")):
        key, _, text = setting.rpartition("=")
        key = key.strip() or next(iter(parameters), "")
        if key not in parameters:
            known = f"takes {' and '.join(parameters)}" if parameters else "has no parameters"
            raise ArgumentError(f"The method {name} {known}; got {setting!r}.")
        kind = parameters[key].annotation
        try:
            values[key] = kind(text)
        except ValueError:
            values[key] = math.nan
        if not abs(values[key]) <= 1e12:
            number = "a whole number" if kind is int else "a number"
            example = f"{name}:{key}={parameters[key].default}"
            raise ArgumentError(f"{name}'s {key} must be {number}, as in {example}; got {text!r}.")
    return {
        key: values[key] for key, p in parameters.items() if values.get(key, p.default) != p.default
    }
