"""Ways to answer a : b :: c : ?, and their names."""

from wordturn.methods.base import (
    AnyMethod,
    Examples,
    LearnedMethod,
    Method,
    form_of,
    predict,
    predict_raw,
    predicts_vector,
    weigh,
    weigh_vectors,
)
from wordturn.methods.names import (
    CONTROLS,
    PAPER,
    MethodLike,
    from_one_pair,
    get_method,
    get_methods,
    predicting,
)

__all__ = [
    "CONTROLS",
    "PAPER",
    "AnyMethod",
    "Examples",
    "LearnedMethod",
    "Method",
    "MethodLike",
    "form_of",
    "from_one_pair",
    "get_method",
    "get_methods",
    "predict",
    "predict_raw",
    "predicting",
    "predicts_vector",
    "weigh",
    "weigh_vectors",
]
