"""Learning from a few walls how likely each pixel of the picture is to lie on another."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage
from sklearn.ensemble import ExtraTreesClassifier

from engine.editing.tracing.lines import Line
from engine.editing.tracing.profiles import ALONG, DIRECTIONS, OFFSETS, STEP, Profiles
from engine.editing.tracing.raster import Pixels
from engine.editing.tracing.training_set import TrainingSet, training_set
from engine.files.scenarios.raw_scenario import Progress

_TREES = 32
_FIRST_TREES = 6
_NOISE = np.array([4, 1, 1, 6, 1])
"""For each channel. Without it, a forest would tell two walls apart by how each falls on the pixels."""
_BATCH = 20_000
_MIDDLE = len(OFFSETS) // 2
_WIDEST_LINE = 9


def likelihood(
    profiles: Profiles,
    examples: Sequence[Line],
    existing: Sequence[Line],
    rejected: Sequence[Line],
    progress: Progress,
) -> Pixels:
    """An image from 0 to 1."""
    progress(0, "Learning from the examples")
    forest = _forest(training_set(profiles, examples, existing, rejected))
    image: Pixels = np.zeros(profiles.frame.shape, np.float32)
    for direction, (first, is_inside) in enumerate(profiles.sheets()):
        progress(0.25 + 0.75 * direction / DIRECTIONS, "Looking for walls")
        scores = _scores(forest, profiles, first, is_inside).ravel()
        numbers = np.flatnonzero(scores > 0.03)
        pixels = profiles.pixels_of(numbers, direction)
        for along in np.linspace(-STEP / 2, STEP / 2, 7):
            x, y = np.rint(pixels + along * ALONG[direction]).astype(int).T
            np.maximum.at(image, (y.clip(0, len(image) - 1), x.clip(0, image.shape[1] - 1)), scores[numbers])
    image = ndimage.gaussian_filter(image, 0.8)
    # A patch that looks like a wall all over is a thing of the same colour.
    image -= 0.6 * ndimage.grey_opening(image, _WIDEST_LINE)
    return image


def _forest(samples: TrainingSet) -> ExtraTreesClassifier:
    """Some random places are walls too. A coarse forest finds them, so that the fine one is not misled."""
    (walls, others, unknown), chance = samples, np.random.default_rng(0)

    def fitted(unknown: Pixels, trees: int, leaf: int, noise: float) -> ExtraTreesClassifier:
        profiles = np.concatenate([walls, others, unknown])
        features = _features(abs(profiles + noise * _NOISE * chance.standard_normal(profiles.shape)))
        forest = ExtraTreesClassifier(trees, min_samples_leaf=leaf, max_features=0.1, random_state=0)
        return forest.fit(features, np.arange(len(features)) < len(walls))

    chances = fitted(unknown, _TREES // 2, leaf=20, noise=1.5).predict_proba(_features(unknown))[:, 1]
    return fitted(unknown[chances < 0.5], _TREES, leaf=2, noise=0.6)


def _scores(forest: ExtraTreesClassifier, profiles: Profiles, first: int, is_inside: Pixels) -> Pixels:
    """The forest's verdict on the samples of one direction, each weighed with those before and after it."""

    def votes(trees: int, is_asked: Pixels) -> Pixels:
        numbers, result = np.flatnonzero(is_asked), np.zeros(is_asked.size, np.float32)
        for start in range(0, len(numbers), _BATCH):
            batch = numbers[start : start + _BATCH]
            features = _features(profiles.at(first + batch))
            chances = (tree.predict_proba(features, check_input=False) for tree in forest[:trees])
            result[batch] = sum(each[:, 1] for each in chances) / trees
        return result.reshape(is_asked.shape)

    # A few trees, asked about a quarter of the samples, rule out most of the picture.
    is_asked_first = np.zeros_like(is_inside)
    is_asked_first[::2, ::2] = True
    is_promising = ndimage.maximum_filter(votes(_FIRST_TREES, is_inside & is_asked_first) > 0.1, 3)
    scores = votes(_TREES, is_inside & is_promising)
    wide = ndimage.maximum_filter1d(scores, 3, axis=1)
    weighed: Pixels = np.sqrt(scores * ndimage.convolve1d(wide, np.array([1, 2, 0, 2, 1]) / 6, axis=0))
    return weighed


def _features(profiles: Pixels) -> Pixels:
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
