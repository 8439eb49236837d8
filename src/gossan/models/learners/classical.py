"""The learners that need standardised rows with no blank. scikit-learn fits them."""

import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import softmax
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from gossan.arrays import Floats, Indices
from gossan.models.learners.boosters import Arrays

NEIGHBOURS = 25
SVM_PENALTY = 10

SVM_SHARPNESS = 3
"""Turns margins into probabilities: a row on its class's margin is all but certain."""

# Iterations are capped on purpose. A filter in a `with` block would not be safe among threads.
warnings.filterwarnings("ignore", category=ConvergenceWarning, module=r"sklearn\.(linear|neural)")


def grow_mlp(features: np.ndarray, rock: Indices, weights: Floats, seed: int) -> Arrays:
    network = MLPClassifier((64, 32), alpha=0.01, max_iter=30, random_state=seed)
    network.set_params(batch_size=min(200, len(rock) // 20 + 1)).fit(features, rock, weights)
    return _layers(network.coefs_, network.intercepts_)


def grow_logistic(
    features: np.ndarray, rock: Indices, weights: Floats, seed: int, **settings: Any
) -> Arrays:
    fitted = LogisticRegression(**settings).fit(features, rock, weights)
    return _layers([fitted.coef_.T], [fitted.intercept_])


def _layers(weights: list[Floats], biases: list[Floats]) -> Arrays:
    """Each layer's weights, with its biases as the last row."""
    return {
        f"layer{n}": np.vstack(pair) for n, pair in enumerate(zip(weights, biases, strict=True))
    }


def read_layers(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    layers = [arrays[name] for name in sorted(arrays) if name.startswith("layer")]

    def predict(rows: np.ndarray) -> Floats:
        for depth, layer in enumerate(layers):
            if depth > 0:
                rows = np.maximum(rows, 0)
            rows = rows @ layer[:-1] + layer[-1]
        if rows.shape[1] == 1:
            # Two classes have one output: the log odds of the second.
            rows = np.pad(rows, ((0, 0), (1, 0)))
        return np.asarray(softmax(rows, axis=1))

    return predict


def grow_bayes(features: np.ndarray, rock: Indices, weights: Floats, seed: int) -> Arrays:
    fitted = GaussianNB().fit(features, rock, weights)
    return {"mean": fitted.theta_, "variance": fitted.var_ + 1e-3, "prior": fitted.class_prior_}


def read_bayes(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    mean, variance = arrays["mean"], arrays["variance"]
    constant = np.log(arrays["prior"]) - (np.log(variance) + mean**2 / variance).sum(axis=1) / 2
    return lambda rows: softmax(
        constant + rows @ (mean / variance).T - rows**2 @ (0.5 / variance).T, axis=1
    )


def grow_knn(features: np.ndarray, rock: Indices, weights: Floats, seed: int) -> Arrays:
    return {"rows": features, "rock": rock}


def read_knn(arrays: Arrays) -> Any:
    search = KNeighborsClassifier(min(NEIGHBOURS, len(arrays["rock"])), algorithm="brute")
    return search.fit(arrays["rows"], arrays["rock"]).predict_proba


def grow_svm(features: np.ndarray, rock: Indices, weights: Floats, seed: int) -> Arrays:
    """Each class against the rest, on one Gaussian kernel."""
    kernel, classes = rbf_kernel(features.astype(float)), int(rock.max()) + 1
    dual, bias = np.zeros((len(rock), classes)), np.zeros(classes)
    for code in range(classes):
        machine = SVC(C=SVM_PENALTY, kernel="precomputed").fit(kernel, rock == code, weights)
        dual[machine.support_, code] = machine.dual_coef_[0]
        bias[code] = machine.intercept_[0]
    support = dual.any(axis=1)
    return {"support": features[support], "dual": dual[support].astype(np.float32), "bias": bias}


def read_svm(arrays: Arrays) -> Callable[[np.ndarray], Floats]:
    return lambda rows: softmax(
        SVM_SHARPNESS * (rbf_kernel(rows, arrays["support"]) @ arrays["dual"] + arrays["bias"]),
        axis=1,
    )
