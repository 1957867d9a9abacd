"""The monitor as a sentence-transformers evaluator. Importing this module imports that library."""

import math
from collections.abc import Callable, Sized
from typing import Any

from sentence_transformers.base.evaluation import BaseEvaluator


class WordturnEvaluator(BaseEvaluator):  # type: ignore[misc]
    def __init__(
        self,
        score: Callable[[Any, float | None], dict[str, float]],
        history: Sized,
        primary_metric: str,
        signature: str,
    ) -> None:
        super().__init__()
        self.primary_metric = primary_metric
        self._score = score
        self._history = history
        self._signature = signature

    def __call__(
        self, model: Any, output_path: str | None = None, epoch: float = -1, steps: int = -1
    ) -> dict[str, float]:
        step: int | None = steps
        if steps < 0:
            # Outside the trainer there is no step. A first such call is the untrained model.
            step = None if len(self._history) else 0
        # The trainer stops if its metric is missing, but merely never prefers NaN.
        metrics = {self.primary_metric: math.nan} | self._score(model, step)
        self.store_metrics_in_model_card_data(model, metrics, epoch, steps)
        return metrics

    def get_config_dict(self) -> dict[str, str]:
        """What the model card says of the data and the rules."""
        return {"signature": self._signature}
