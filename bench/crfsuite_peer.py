"""Time CRFsuite on features that are already extracted: python crfsuite_peer.py TRAIN TEST"""

import sys
import tempfile

import pycrfsuite

from common import fastest, read_sentences, report


def features(words: list[str]) -> pycrfsuite.ItemSequence:
    padded = ["<s>", "<s>", *words, "</s>", "</s>"]
    items = []
    for i, word in enumerate(words):
        around = padded[i : i + 5]
        item = [f"w{place}={w}" for place, w in enumerate(around)]
        item += [f"left={around[1]}|{word}", f"right={word}|{around[3]}", f"digit={word.isdigit()}"]
        item += [f"prefix={word[:n]}" for n in range(1, 5)] + [f"suffix={word[-n:]}" for n in range(1, 5)]
        items.append(item)
    return pycrfsuite.ItemSequence(items)


def main() -> None:
    train, test = read_sentences(sys.argv[1]), read_sentences(sys.argv[2])
    trainer = pycrfsuite.Trainer(params={"c1": 0.05, "c2": 0.01, "max_iterations": 100}, verbose=False)
    for s in train:
        trainer.append(features(s.words), s.tags)
    items, tagger = [features(s.words) for s in test], pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        training = fastest(1, lambda: trainer.train(f"{folder}/model"))
        tagger.open(f"{folder}/model")
    tagging = fastest(5, lambda: [tagger.tag(item) for item in items])
    report({"train": sum(len(s.words) for s in train) / training, "tag": sum(map(len, items)) / tagging})


if __name__ == "__main__":
    main()
