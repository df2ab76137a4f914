"""The estimators that augment the features, and so are transformers too."""

from typing import Any

import numpy as np
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from ._common import thread_count
from ._estimator import Estimator
from ._tables import as_table

AUGMENTING_METHODS = ("SFAM", "DeV1", "DeV2", "DeV3", "KRAM")


class AugmentingEstimator(TransformerMixin, Estimator):
    """SFAM or KRAM."""

    def _side_by_side(self, blocks: list[Any]) -> Any:
        width = len(self.get_feature_names_out()) // max(len(blocks), 1)
        return np.hstack([np.reshape(block, (-1, width)) for block in blocks])

    def transform(self, X: Any) -> Any:
        """The augmented features of new rows: for each augmenter, a column for each class of each target.

        A training row would be its own nearest neighbour here. `fit_transform` is for those.
        """
        check_is_fitted(self)
        frame = self._frame(as_table(X), None, "y")
        return self._side_by_side(self._pipeline.transform(self._python, frame, thread_count(self.n_jobs)))

    def fit_transform(self, X: Any, y: Any, **options: Any) -> Any:
        """`fit`, and the augmented features that it learns from, in which no row is its own neighbour."""
        self._training_blocks = []
        try:
            features = self._side_by_side(self.fit(X, y, **options)._training_blocks)
        finally:
            del self._training_blocks
        if len(features) != as_table(X).shape[0]:
            raise ValueError("fit_transform needs a class and a weight above 0 in every row; drop the others")
        return features

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        """The columns of `transform`, such as "knn_count colour=red"."""
        check_is_fitted(self)
        return np.array(self._pipeline.augmented_names(), dtype=object)
