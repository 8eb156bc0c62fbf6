"""Time reading a file of "word TAB gold TAB predicted" and scoring it with seqeval."""

import sys

from seqeval.metrics import classification_report, f1_score

from common import fastest, report


def read(path: str) -> tuple[list[list[str]], list[list[str]]]:
    with open(path, encoding="utf-8") as file:
        blocks = file.read().strip("\n").split("\n\n")
    gold, predicted = [], []
    for block in blocks:
        rows = [line.split("\t") for line in block.split("\n")]
        gold.append([row[1] for row in rows])
        predicted.append([row[2] for row in rows])
    return gold, predicted


def main(path: str) -> None:
    report(
        {
            "f1": 100 * f1_score(*read(path)),
            "f1_seconds": fastest(3, lambda: f1_score(*read(path))),
            "report_seconds": fastest(3, lambda: classification_report(*read(path), output_dict=True)),
        }
    )


if __name__ == "__main__":
    main(sys.argv[1])
