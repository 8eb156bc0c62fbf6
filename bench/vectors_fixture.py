"""Write encoder/vectors/testdata with gensim: tiny vectors in each format, and the values that it gives words."""

import bz2
import gzip
import json
from pathlib import Path

from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model

FOLDER = Path(__file__).parent.parent / "encoder" / "vectors" / "testdata"
# One name has an Arabic yeh, as in vectors that were trained on text as it was typed.
TEXT = """مریم از تهران به شیراز رفت .
عل\u064a از تبریز به تهران رفت .
کتاب‌ها در Paris و ۱۴۰۲ 😀 ماند ."""
UNKNOWN = ["تهرانی", "شیرازی‌ها", "و‌ن", "Parisian", "😀😀", "ژ"]


def main() -> None:
    sentences = [line.split() for line in TEXT.splitlines()] * 20
    model = FastText(sentences, vector_size=5, min_count=1, min_n=1, max_n=4, bucket=97, sample=0, workers=1, seed=1)
    FOLDER.mkdir(exist_ok=True)
    model.wv.save_word2vec_format(FOLDER / "word2vec.txt")
    model.wv.save_word2vec_format(FOLDER / "word2vec.bin", binary=True)
    model.wv.save_word2vec_format(FOLDER / "glove.txt", write_header=False)
    save_facebook_model(model, str(FOLDER / "fasttext.bin"))
    (FOLDER / "word2vec.txt.bz2").write_bytes(bz2.compress((FOLDER / "word2vec.txt").read_bytes()))
    (FOLDER / "fasttext.bin.gz").write_bytes(gzip.compress((FOLDER / "fasttext.bin").read_bytes(), mtime=0))
    expected = {
        "words": model.wv.index_to_key,
        "unknown": UNKNOWN,
        "vectors": {word: model.wv[word].tolist() for word in model.wv.index_to_key + UNKNOWN},
    }
    (FOLDER / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
