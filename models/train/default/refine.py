"""Makes the default model from the one that `train` wrote: refine.py DATA BASE.safetensors TEACHER_LABELS.jsonl OUT.safetensors.

The network for whole posts learns phrases.txt, and is held to its own earlier verdicts on real posts. The network for targets starts as a
wider copy of it.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import safetensors.torch
import torch
from examples import Examples
from target_data import FILES, macro, split

JAR = os.environ.get("TWEETSTORM_JAR", Path(__file__).parent / "../../../cli/target/tweetstorm.jar")
INPUTS, HIDDEN, LENGTH, FEATURES = 32, 48, 72, 96
POST_STEPS, TARGET_STEPS, BATCH = 7_000, 6_000, 256


def token_ids(base, texts):
    lines = "".join(" ".join(text.split()) + "\n" for text in texts)
    command = ["java", "-cp", JAR, "dev.tweetstorm.models.train.TokenPrinter", base]
    printed = subprocess.run(command, input=lines, capture_output=True, encoding="utf-8", errors="replace", check=True).stdout
    return [np.fromstring(line, np.int32, sep=" ") if line else np.zeros(0, np.int32) for line in printed.split("\n")[:-1]]


class Network(torch.nn.Module):
    """A word's vector is its first one, plus a change of its own, plus one that follows from its features and so also reaches rare words."""

    def __init__(self, weights, inputs, hidden, features):
        super().__init__()
        old = weights["lstm.weight_hh_l0"].shape[1]
        first = weights["embedding.weight"]
        self.first = torch.nn.functional.pad(first, (0, inputs - first.shape[1]))
        self.features = features
        self.own = torch.nn.Embedding.from_pretrained(torch.zeros_like(self.first), freeze=False, sparse=True)
        self.shared = torch.nn.Sequential(torch.nn.Linear(features.shape[1], 96), torch.nn.GELU(), torch.nn.Linear(96, inputs))
        self.lstm = torch.nn.LSTM(inputs, hidden, batch_first=True)
        self.output = torch.nn.Linear(hidden, 3)
        with torch.no_grad():
            self.shared[2].weight[: first.shape[1]] = 0
            self.shared[2].bias.zero_()
            self.lstm.bias_ih_l0.zero_().view(4, hidden)[1] = 2
            self.lstm.bias_hh_l0.zero_()
            for name, tensor in self.lstm.named_parameters():
                gates, given = tensor.view(4, hidden, -1), weights["lstm." + name].view(4, old, -1)
                gates[:, :old] = 0
                gates[:, :old, : given.shape[2]] = given
            self.output.weight.zero_()[:, :old] = weights["output.weight"]
            self.output.bias.copy_(weights["output.bias"])

    def vectors(self, ids):
        return (self.first[ids] + self.own(ids) + self.shared(self.features[ids])) * (ids != 0)[:, None]

    def forward(self, ids):
        words, places = torch.unique(ids, return_inverse=True)
        return self.output(self.lstm(torch.nn.functional.embedding(places, self.vectors(words)))[0][:, -1])

    def keep_padding_silent(self):
        """With no bias on the cell gate, padding leaves the state at zero, so a post scores the same behind any amount of it."""
        for bias in (self.lstm.bias_ih_l0, self.lstm.bias_hh_l0):
            bias.data.view(4, -1)[2] = 0

    @torch.no_grad()
    def probabilities(self, posts, length):
        order = np.argsort([len(post) for post in posts])
        parts = [self(padded([posts[row][-length:] for row in order[at : at + 2048]])).softmax(1) for at in range(0, len(posts), 2048)]
        return torch.cat(parts).numpy()[np.argsort(order)]

    @torch.no_grad()
    def tensors(self):
        """The embedding is rounded to steps of 1/64 in bfloat16, which changes few labels and makes the file a third as large in the jar."""
        table = (self.vectors(torch.arange(len(self.first))) * 64).round() / 64 + 0.0
        own = {name: tensor for name, tensor in self.state_dict().items() if name.startswith(("lstm.", "output."))}
        # Tweetstorm writes the two biases as one, so the model keeps its id when it is converted.
        biases = {"lstm.bias_ih_l0": own["lstm.bias_ih_l0"] + own["lstm.bias_hh_l0"], "lstm.bias_hh_l0": torch.zeros_like(own["lstm.bias_hh_l0"])}
        return {"embedding.weight": table.to(torch.bfloat16)} | own | biases


def padded(posts):
    ids = np.zeros((len(posts), max(1, *map(len, posts))), np.int64)
    for row, post in enumerate(posts):
        ids[row, ids.shape[1] - len(post) :] = post
    return torch.from_numpy(ids)


def fit(network, sources, steps, rate, word_rate, report):
    """Each source is its share of the minibatches, its posts, their targets and the chance that a word is dropped."""
    dense = torch.optim.AdamW([each for name, each in network.named_parameters() if name != "own.weight"], rate, weight_decay=0.01)
    sparse = torch.optim.Adagrad([network.own.weight], word_rate, initial_accumulator_value=3)
    marker, total, step = len(network.first) - 1, sum(share for share, *_ in sources), 0
    while step < steps:
        drawn = [(source, row) for source in sources for row in np.random.randint(len(source[1]), size=int(64 * BATCH * source[0] / total))]
        drawn.sort(key=lambda pair: len(pair[0][1][pair[1]]) + random.random())
        for at in np.random.permutation(range(0, len(drawn), BATCH)):
            some = drawn[at : at + BATCH]
            ids = padded([source[1][row] for source, row in some])
            kept = (torch.rand(ids.shape) >= torch.tensor([source[3] for source, _ in some])[:, None]) & (ids != 0) | (ids == marker)
            ids = (ids * kept).gather(1, kept.to(torch.int8).argsort(dim=1, stable=True))
            targets = torch.from_numpy(np.stack([source[2][row] for source, row in some]))
            (-(targets * network(ids).log_softmax(1)).sum()).backward()
            scale = max(0.02, min(step / 200, 1 - step / steps))
            dense.param_groups[0]["lr"], sparse.param_groups[0]["lr"] = rate * scale, word_rate * scale
            for optimizer in (dense, sparse):
                optimizer.step()
                optimizer.zero_grad()
            network.keep_padding_silent()
            step += 1
            if step % (steps // 5) == 0:
                report(step)


def features_of(words, first):
    """Returns each word's first vector and, if it is English, the main components of RoBERTa's vector for it."""
    import wordfreq
    from transformers import AutoModel, AutoTokenizer

    table = AutoModel.from_pretrained("FacebookAI/roberta-base").embeddings.word_embeddings.weight.detach()
    english = set(wordfreq.top_n_list("en", 80_000))
    rows = [row for row, word in enumerate(words) if word in english]
    pieces = AutoTokenizer.from_pretrained("FacebookAI/roberta-base")([" " + words[row] for row in rows], add_special_tokens=False)["input_ids"]
    vectors = torch.stack([table[each].mean(0) for each in pieces])
    vectors -= vectors.mean(0)
    whole = vectors[[len(each) == 1 for each in pieces]]
    vectors = vectors @ torch.linalg.eigh(whole.T @ whole).eigenvectors[:, -FEATURES:]
    features = torch.zeros(len(words), FEATURES)
    features[rows] = 0.5 * vectors / vectors.std(0)
    return torch.cat([first, features], 1)


def main(folder, base, teacher_labels, out):
    random.seed(1)
    np.random.seed(1)
    torch.manual_seed(1)
    torch.set_flush_denormal(True)
    with safetensors.safe_open(base, "pt") as file:
        card, weights = file.metadata(), {name: file.get_tensor(name) for name in file.keys()}
    words = ["", *card["vocabulary"].split("\n"), "TARGET"]
    weights["embedding.weight"] = torch.nn.functional.pad(weights["embedding.weight"], (0, 0, 0, 1))
    features = features_of(words, weights["embedding.weight"])
    length = int(card["max_length"])
    posts = Network(weights, weights["embedding.weight"].shape[1], weights["lstm.weight_hh_l0"].shape[1], features)
    examples = Examples(folder, [json.loads(line) for line in open(teacher_labels, encoding="utf-8")], words)

    def whole(texts):
        return posts.probabilities(token_ids(base, texts), length)

    def encoded(sources, most):
        for share, rows, dropout in sources:
            pairs = [(ids, target) for ids, (_, target) in zip(token_ids(base, [text for text, _ in rows]), rows) if 0 < len(ids) <= most]
            yield share, [ids for ids, _ in pairs], np.array([target for _, target in pairs], np.float32), dropout

    fit(posts, list(encoded(examples.of_posts(whole), length)), POST_STEPS, 0.0015, 0.15, print)

    tests = {}
    for name in FILES:
        rows = [(Examples.marked(post.text, target), label) for post in split(folder, name)[1] for target, label in post.labels.items()]
        tests[name] = token_ids(base, [text for text, _ in rows]), [label for _, label in rows]

    def report(step):
        figures = {name: macro(truth, targets.probabilities(ids, LENGTH).argmax(1)) for name, (ids, truth) in tests.items()}
        print(step, *(f"{name}: recall {recall:.1f}, F1 {f1:.1f};" for name, (recall, f1) in figures.items()), flush=True)

    tensors = posts.tensors()
    targets = Network({name: tensor.float() for name, tensor in tensors.items()}, INPUTS, HIDDEN, features)
    targets.first[-1, weights["embedding.weight"].shape[1] :] = torch.randn(INPUTS - weights["embedding.weight"].shape[1])
    fit(targets, list(encoded(examples.of_targets(whole), LENGTH)), TARGET_STEPS, 0.003, 0.04, report)

    tensors |= {"targets." + name: tensor for name, tensor in targets.tensors().items()}
    del card["sha256"]
    card |= {
        "format_version": "2",
        "vocabulary": "\n".join(words[1:]),
        "training": card["training"] + "; refined on model-written phrases",
        "targets.max_length": str(LENGTH),
        "targets.training": "distilled from a RoBERTa, from labelled targets and from model-written comparisons",
    }
    safetensors.torch.save_file(tensors, out, card)


if __name__ == "__main__":
    main(*sys.argv[1:])
