"""Train or read word vectors with gensim.

gensim_peer.py train WORDS OPTIONS_AS_JSON [OUTPUT]
gensim_peer.py read FILE text|binary|fasttext WORD...
"""

import json
import sys
import time

from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model

from common import THREADS, fastest, report


def train(words: str, options_json: str, output: str = "") -> None:
    options = json.loads(options_json)
    shared = {
        "corpus_file": words,  # its quickest way in, free of the interpreter's lock
        "sg": int(options["kind"] != "cbow"),
        "vector_size": options["dim"],
        "alpha": options["rate"],
        "workers": THREADS,
        **{name: options[name] for name in ("window", "min_count", "epochs", "negative", "sample", "seed")},
    }
    subwords = options["kind"] == "fasttext"
    start = time.perf_counter()
    if subwords:
        model = FastText(min_n=options["min_n"], max_n=options["max_n"], bucket=options["buckets"], **shared)
    else:
        model = Word2Vec(**shared)
    seconds = time.perf_counter() - start
    if output and subwords:
        save_facebook_model(model, output)
    elif output:
        model.wv.save_word2vec_format(output, binary=True)
    report({"seconds": seconds, "words": len(model.wv)})


def read(path: str, form: str, *probes: str) -> None:
    def load() -> KeyedVectors:
        if form == "fasttext":
            return load_facebook_vectors(path)
        return KeyedVectors.load_word2vec_format(path, binary=form == "binary")

    vectors = load()
    last_values = {word: float(vectors[word][-1]) for word in probes}
    report({"seconds": fastest(1, load), "words": len(vectors), **last_values})


if __name__ == "__main__":
    if sys.argv[1] == "train":
        train(*sys.argv[2:])
    else:
        read(*sys.argv[2:])
