"""The monitor as a gensim callback. Importing this module imports gensim."""

from collections.abc import Callable
from typing import Any

from gensim.models.callbacks import CallbackAny2Vec


class EachEpoch(CallbackAny2Vec):  # type: ignore[misc]
    def __init__(self, score: Callable[[Any], object], check: Callable[[Any], None]) -> None:
        self._score = score
        self._check = check

    def on_train_begin(self, model: Any) -> None:
        # A vocabulary that covers nothing should not cost an epoch.
        self._check(model)

    def on_epoch_end(self, model: Any) -> None:
        self._score(model)

    def __reduce__(self) -> tuple[Any, ...]:
        """FastText pickles its callbacks, and its file should open without wordturn."""
        return CallbackAny2Vec, ()
