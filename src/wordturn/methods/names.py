"""From what a user names, as `name:parameter=value`, to a method's record."""

import inspect
import math
from collections.abc import Collection, Iterable
from contextlib import suppress

from wordturn.errors import ArgumentError
from wordturn.methods.base import CONTROLS, FACTORIES, FORMS, PAPER, Kind, Method, MethodRecord
from wordturn.search import Form
from wordturn.support.wording import suggestion

MethodLike = str | Method
MethodsLike = MethodLike | Iterable[MethodLike]

_KINDS: dict[str, Kind] = {"3cosadd": "offset", "3cosmul": "cosmul", "3cosavg": "average"}
_KINDS |= {kind: kind for kind in FACTORIES}
_BUNDLES = {"paper": PAPER, "controls": CONTROLS}


def get_method(spec: MethodLike) -> MethodRecord:
    """The method that `spec` names, such as `midpoint` or `rotation:fraction=0.5`."""
    if isinstance(spec, Method):
        return MethodRecord(spec.name, "custom", custom=spec.weights)
    name, _, settings = str(spec).strip().lower().partition(":")
    if name not in _KINDS:
        raise ArgumentError(
            f"There is no method {name!r}.{suggestion(name, list(FACTORIES))} "
            f"The methods are {', '.join(FACTORIES)}."
        )
    kind = _KINDS[name]
    values = _parse_settings(kind, settings)
    FACTORIES[kind](**values)  # A bad value or a missing extra should show before a long load.
    shown = ",".join(f"{key}={value:.15g}" for key, value in values.items())
    label = f"{kind}:{shown}" if shown else kind
    return MethodRecord(label, kind, values, FORMS.get(kind, Form.LINEAR))


def get_methods(specs: MethodsLike) -> list[MethodRecord]:
    """The distinct methods that are named, in order. `paper` and `controls` name four each."""
    methods: dict[str, MethodRecord] = {}
    for spec in [specs] if isinstance(specs, str | Method) else specs:
        for single in _BUNDLES.get(spec, [spec]) if isinstance(spec, str) else [spec]:
            method = get_method(single)
            if methods.setdefault(method.name, method) != method:
                raise ArgumentError(f"Two methods are named {method.name!r}. Rename yours.")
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
    own = isinstance(spec, str) and spec not in _KINDS
    baseline = named[str(spec)] if own and spec in named else get_method(spec)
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


def _parse_settings(name: Kind, settings: str) -> dict[str, float]:
    """The parameters that differ from their defaults."""
    parameters = inspect.signature(FACTORIES[name]).parameters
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
