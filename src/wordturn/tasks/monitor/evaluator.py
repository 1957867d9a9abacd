"""The monitor as a sentence-transformers evaluator. Importing this module imports that library."""

import math
from typing import TYPE_CHECKING, Any

from sentence_transformers.base.evaluation import BaseEvaluator

if TYPE_CHECKING:
    from wordturn.tasks.monitor import Monitor


class WordturnEvaluator(BaseEvaluator):  # type: ignore[misc]
    def __init__(self, monitor: "Monitor") -> None:
        super().__init__()
        self._monitor, self.primary_metric = monitor, monitor.primary_metric

    def __call__(
        self, model: Any, output_path: str | None = None, epoch: float = -1, steps: int = -1
    ) -> dict[str, float]:
        # Outside the trainer there is no step, and a first such call is the model before training.
        step = steps if steps >= 0 else None if self._monitor.history else 0
        # The trainer stops if its metric is missing, but merely never prefers NaN.
        metrics = {self.primary_metric: math.nan} | self._monitor(model, step)
        self.store_metrics_in_model_card_data(model, metrics, epoch, steps)
        return metrics

    def get_config_dict(self) -> dict[str, str]:
        """What the model card says of the data and the rules."""
        return {"signature": self._monitor._scorer.signature}
