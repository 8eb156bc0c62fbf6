"""Fit a scikit-learn classifier to the matrices that baseline_test.go saved.

sklearn_peer.py FOLDER nb|lr|svm ALPHA_OR_C
"""

import sys

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

from common import fastest, report


def load(prefix: str, features: int = 0) -> tuple[csr_matrix, np.ndarray]:
    starts, columns, labels = (np.fromfile(f"{prefix}.{name}", "<i4") for name in ("starts", "columns", "labels"))
    shape = (len(labels), features or columns.max() + 1)
    return csr_matrix((np.ones(len(columns)), columns, starts), shape=shape), labels


def main(folder: str, method: str, setting: str) -> None:
    train, labels = load(f"{folder}/train")
    test, gold = load(f"{folder}/test", train.shape[1])
    classifier = {
        "nb": MultinomialNB(alpha=float(setting)),
        # Its default solver stops short of the optimum, which costs it some F1; "saga" gets closer, more slowly.
        "lr": LogisticRegression(C=float(setting)),
        "svm": LinearSVC(C=float(setting), random_state=0),
    }[method]
    seconds = fastest(3 if method == "nb" else 1, lambda: classifier.fit(train, labels))
    entity_tags = range(1, labels.max() + 1)  # 0 is O
    f1 = f1_score(gold, classifier.predict(test), labels=entity_tags, average="micro")
    report({"seconds": seconds, "f1": 100 * f1})


if __name__ == "__main__":
    main(*sys.argv[1:])
