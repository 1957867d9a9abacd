"""From what a user names, as `name:parameter=value`, to a method's record."""

import inspect
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any

from wordturn.errors import ArgumentError
from wordturn.methods.base import (
    BUILT_IN,
    CONTROLS,
    FACTORIES,
    LEARNERS,
    PAPER,
    Kind,
    Method,
    MethodRecord,
)
from wordturn.methods.learners import Learner
from wordturn.support.wording import suggestion

MethodLike = str | Method | Learner
MethodsLike = MethodLike | Iterable[MethodLike]

_KINDS: dict[str, Kind] = {"3cosadd": "offset", "3cosmul": "cosmul", "3cosavg": "average"}
_KINDS |= {kind: kind for kind in BUILT_IN}
_BUNDLES = {"paper": PAPER, "controls": CONTROLS}


def listed(specs: MethodsLike) -> list[MethodLike]:
    """One method or several, as a list. A learner may itself be iterable, as a pipeline is."""
    if isinstance(specs, str | Method | Learner) or not isinstance(specs, Iterable):
        return [specs]
    return list(specs)


def get_method(spec: MethodLike) -> MethodRecord:
    """The method that `spec` is, or names, as in `midpoint` or `rotation:fraction=0.5`."""
    if isinstance(spec, Method):
        return MethodRecord(spec.name, "custom", custom=spec.weights)
    if not isinstance(spec, str):
        return _users_learner(spec)
    name, _, settings = spec.strip().lower().partition(":")
    if name not in _KINDS:
        raise ArgumentError(
            f"There is no method {name!r}.{suggestion(name, list(BUILT_IN))} "
            f"The methods are {', '.join(BUILT_IN)}."
        )
    kind = _KINDS[name]
    values = _parse_settings(kind, settings)
    shown = ",".join(f"{key}={_written(value)}" for key, value in values.items())
    label = f"{kind}:{shown}" if shown else kind
    if kind in LEARNERS:
        return MethodRecord(label, kind, fraction=values.get("fraction", 1.0))
    if kind in FACTORIES:
        FACTORIES[kind](**values)  # A bad value or a missing extra should show before a long load.
    return MethodRecord(label, kind, values)


def get_methods(specs: MethodsLike) -> list[MethodRecord]:
    """The distinct methods that are named, in order. `paper` and `controls` name four each."""
    methods: dict[str, MethodRecord] = {}
    for spec in listed(specs):
        for single in _BUNDLES.get(spec, [spec]) if isinstance(spec, str) else [spec]:
            method = get_method(single)
            if methods.setdefault(method.name, method) != method:
                raise ArgumentError(
                    f"Two methods are named {method.name!r}. Give yours another `name`."
                )
    if not methods:
        raise ArgumentError("No method was given. Name at least one, such as 'offset'.")
    return list(methods.values())


def one_method(specs: MethodsLike, task: str) -> MethodRecord:
    method, *others = get_methods(specs)
    if others:
        raise ArgumentError(f"{task} takes one method; got {len(others) + 1}.")
    return method


def label_of(name: str, labels: Collection[str]) -> str:
    """The label under which results list the method that a user names in any of its ways."""
    with suppress(ArgumentError):
        return name if name in labels else get_method(name).name
    return name


def get_baseline(spec: MethodLike, methods: Iterable[MethodRecord]) -> MethodRecord:
    """The method to measure gains against. A name may be that of a user's own method."""
    named = {method.name: method for method in methods}
    if isinstance(spec, str) and spec in named and spec not in _KINDS:
        return named[spec]
    baseline = get_method(spec)
    if named.get(baseline.name, baseline) != baseline:
        raise ArgumentError(
            f"Two methods are named {baseline.name!r}: the baseline, and a different one among "
            "the methods. Rename yours, or choose another baseline."
        )
    return baseline


def predicting(method: MethodRecord, task: str) -> MethodRecord:
    """Refuse a method that does not predict a vector from one example pair."""
    if method.is_learned or not method.predicts_vector:
        how = (
            "learns from a whole category of pairs"
            if method.is_learned
            else "scores words without predicting a vector"
        )
        raise ArgumentError(
            f"{method.name} {how}, so {task} cannot use it. "
            "Choose a method such as offset or rotation."
        )
    return method


def _users_learner(given: object) -> MethodRecord:
    if isinstance(given, type) and issubclass(given, Learner):
        raise ArgumentError(
            f"Expected an object as a method, but got a class. Write {given.__name__}()."
        )
    if not isinstance(given, Learner):
        raise ArgumentError(
            "A method is a name such as 'offset', a wt.Method, or an object that has "
            f"fit(sources, targets) and predict(sources); got {type(given).__name__}."
        )
    name = getattr(given, "name", None)
    if not (name and isinstance(name, str)):
        name = type(given).__name__
    return MethodRecord(name, "learner", custom=given)


def _default_parameters(kind: Kind) -> dict[str, float]:
    if kind in LEARNERS:
        return {"fraction": 1.0}
    if kind not in FACTORIES:
        return {}
    parameters = inspect.signature(FACTORIES[kind]).parameters
    return {name: parameter.default for name, parameter in parameters.items()}


def _parse_settings(kind: Kind, settings: str) -> dict[str, Any]:
    """The parameters that differ from their defaults. A value with no name is the first one's."""
    defaults = _default_parameters(kind)
    values: dict[str, Any] = dict(defaults)
    for setting in filter(None, settings.split(",")):
        key, _, text = setting.rpartition("=")
        key = key.strip() or next(iter(defaults), "")
        if key not in defaults:
            known = f"takes {' and '.join(defaults)}" if defaults else "has no parameters"
            raise ArgumentError(f"The method {kind} {known}; got {setting!r}.")
        values[key] = _parse_value(kind, key, text.strip(), defaults[key])
    return {key: value for key, value in values.items() if value != defaults[key]}


def _parse_value(kind: Kind, key: str, text: str, default: float) -> float | str:
    if text == "fit" and key == "fraction":
        if kind in LEARNERS:
            return text
        raise ArgumentError(
            f"{kind} has one example pair, which is too few to fit a fraction. "
            f"fraction=fit is for {', '.join(LEARNERS)}."
        )
    with suppress(ValueError):
        value = type(default)(text)
        if abs(value) <= 1e12:
            return value
    expected = "a whole number" if isinstance(default, int) else "a number"
    if kind in LEARNERS:
        expected += " or fit"
    raise ArgumentError(
        f"{kind}'s {key} must be {expected}, as in {kind}:{key}={default}; got {text!r}."
    )


def _written(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"
