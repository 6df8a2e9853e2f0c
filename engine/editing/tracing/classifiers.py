"""Two ways to tell a wall's profile from others: a forest that is lenient, and a network that is strict."""

from collections.abc import Callable

import numpy as np
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.neural_network import MLPClassifier

from engine.editing.tracing.profiles import OFFSETS
from engine.editing.tracing.raster import Pixels
from engine.editing.tracing.training_set import TrainingSet

_TREES = 12
_LEAF = 6
_UNITS = 48
_PASSES = 8
_NOISE = np.array([2.4, 0.6, 0.6, 3.6, 0.6], np.float32)
"""For each channel. Without it, two walls would be told apart by how each falls on the pixels."""
_MIDDLE = len(OFFSETS) // 2

Classifier = Callable[[Pixels], Pixels]
"""Gives the chance that each profile is a wall's."""


def forest(samples: TrainingSet) -> Classifier:
    profiles, is_wall = samples
    trees = ExtraTreesClassifier(_TREES, min_samples_leaf=_LEAF, max_features=0.1, random_state=0)
    trees.fit(_either_side(_noisy(profiles)), is_wall)
    return lambda profiles: trees.predict_proba(_either_side(profiles))[:, 1]


def network(samples: TrainingSet) -> Classifier:
    profiles, is_wall = samples
    inputs = _scaled(_noisy(np.concatenate([profiles, profiles[:, ::-1]])))
    layers = MLPClassifier(
        [_UNITS], alpha=0.02, batch_size=400, learning_rate_init=0.008, random_state=np.random.RandomState(0)
    )
    for done in range(_PASSES):
        layers.partial_fit(inputs, np.tile(is_wall, 2), classes=[False, True])
        # scikit-learn swallows Ctrl+C, and leaves the pass unfinished.
        if len(layers.loss_curve_) == done:
            raise KeyboardInterrupt
    return lambda profiles: layers.predict_proba(_scaled(profiles))[:, 1]


def _noisy(profiles: Pixels) -> Pixels:
    noisy: Pixels = abs(
        profiles + _NOISE * np.random.default_rng(0).standard_normal(profiles.shape, np.float32)
    )
    return noisy


def _either_side(profiles: Pixels) -> Pixels:
    """The same from either side of the line: each pair of offsets gives its lower and its higher value.

    The brightness is given a second time as a share of the middle's, which does not change with the light.
    """
    light = profiles[..., :1].astype(np.float32) + 12
    shares = light / light[:, _MIDDLE - 1 : _MIDDLE + 2].mean(axis=1, keepdims=True)
    parts = [profiles[:, _MIDDLE]]
    for values in (profiles, shares):
        left, right = values[:, :_MIDDLE], values[:, :_MIDDLE:-1]
        parts += [np.minimum(left, right), np.maximum(left, right)]
    return np.concatenate([part.reshape(len(profiles), -1) for part in parts], axis=1, dtype=np.float32)


def _scaled(profiles: Pixels) -> Pixels:
    """Each channel is brought to about 0, give or take 1. Contrast counts for more than brightness."""
    values = profiles.astype(np.float32)
    light = np.log(values[..., 0] + 12)
    values[..., 0] = 3 * light - 2 * light.mean(axis=1, keepdims=True)
    values[..., 4] **= 0.5
    values -= np.array([4.3, 128, 128, 50, 2.25], np.float32)
    values /= np.array([1, 10, 10, 25, 1.5], np.float32)
    return values.reshape(len(values), -1)
