"""Writes word vectors that are aligned across languages: vectors.py OUT POSTS.csv[.gz]...

The words are the commonest of each language by wordfreq, and those of the posts. A multilingual sentence encoder embeds each alone.
"""

import collections
import csv
import gzip
import re
import sys

import torch
import wordfreq
from transformers import AutoModel, AutoTokenizer

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
COMMONEST = {"en": 25_000, "ar": 25_000, "de": 15_000, "fr": 12_000, "it": 12_000, "pt": 12_000, "es": 12_000, "hi": 4_000}
SIZE, BATCH = 128, 256


def words_of(paths):
    counts = collections.Counter()
    for path in paths:
        for row in csv.DictReader((gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8")):
            text = re.sub(r"http\S*|[@#]\w+|['’]", "", row["text"].lower())
            counts.update(re.findall(r"[^\W\d_]+", text) * (1 if row.get("lang", "en") in ("en", "hi") else 3))
    listed = [word for language, most in COMMONEST.items() for word in wordfreq.top_n_list(language, most)]
    return list(dict.fromkeys([word for word, count in counts.most_common() if count >= 3] + [word for word in listed if not re.search(r"[\d.\s]", word)]))


@torch.no_grad()
def main(out, *paths):
    words = words_of(paths)
    ids = AutoTokenizer.from_pretrained(ENCODER)(words)["input_ids"]
    encoder = torch.ao.quantization.quantize_dynamic(
        AutoModel.from_pretrained(ENCODER).eval(), {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    )
    by_length = collections.defaultdict(list)
    for word, tokens in enumerate(ids):
        by_length[len(tokens)].append(word)
    vectors = torch.zeros(len(words), encoder.config.hidden_size)
    for alike in by_length.values():
        for at in range(0, len(alike), BATCH):
            some = alike[at : at + BATCH]
            vectors[some] = encoder(torch.tensor([ids[word] for word in some])).last_hidden_state.mean(1)
    vectors -= vectors.mean(0)
    vectors = vectors @ torch.linalg.eigh(vectors.T @ vectors).eigenvectors[:, -SIZE:]
    with open(out, "w", encoding="utf-8") as file:
        for word, vector in zip(words, vectors.tolist()):
            print(word, *(f"{value:.3f}" for value in vector), file=file)


if __name__ == "__main__":
    main(*sys.argv[1:])
