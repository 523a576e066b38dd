"""Writes the folders here: classifiers with random weights as PyTorch saves them, each with the probabilities that transformers gives."""

import json
import os
from pathlib import Path

import torch
import transformers

TEXTS = ["what a good day", "the days is loving zzz", "i hate it\nso @you can't http://x.co/1"]
WORDS = "[PAD] [UNK] [CLS] [SEP] what a good bad day the is it i love hate so ##s ##ing".split()
PIECES = "good a d@@ ay ay@@ s w@@ h@@ at the i is it t@@ e @USER HTTPURL can't s@@ o".split()
MERGES = ["o o", "g oo", "goo d</w>", "a y</w>", "a y", "a t</w>", "t h", "th e</w>", "i s</w>", "i t</w>", "l o", "@ U", "@U S", "@US E", "@USE R</w>"]


def write(name, save, kind="bert", aspect=None, normalization=False, **settings):
    folder = Path(__file__).with_name(name)
    folder.mkdir(exist_ok=True)
    if kind == "bert":
        (folder / "vocab.txt").write_text("\n".join(WORDS) + "\n")
        tokenizer = transformers.BertTokenizer.from_pretrained(folder)
    else:
        (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in PIECES))
        (folder / "bpe.codes").write_text("".join(f"{merge} 1\n" for merge in MERGES))
        (folder / "tokenizer_config.json").write_text(json.dumps({"normalization": normalization, "tokenizer_class": "BertweetTokenizer"}) + "\n")
        tokenizer = transformers.BertweetTokenizer(f"{folder}/vocab.txt", f"{folder}/bpe.codes", normalization=normalization)
    sizes = dict(vocab_size=25, hidden_size=8, intermediate_size=8, num_hidden_layers=1, num_attention_heads=2, max_position_embeddings=48)
    config = transformers.AutoConfig.for_model(kind, **sizes, initializer_range=0.5, id2label=dict(enumerate(["negative", "neutral", "positive"])), **settings)
    model = transformers.AutoModelForSequenceClassification.from_config(config).eval().half().float()
    config.save_pretrained(folder)
    save(model.state_dict(), folder / "pytorch_model.bin")
    logits = torch.cat([model(**tokenizer(text, aspect, return_tensors="pt")).logits for text in TEXTS])
    probabilities = logits.sigmoid() if "problem_type" in settings else logits.softmax(1)
    (folder / "expected.txt").write_text(" ".join(f"{each:.5f}" for each in probabilities.flatten().tolist()) + "\n")


def before_zips(state, file):
    transposed = {name: each.T.contiguous().T if each.dim() == 2 else each for name, each in state.items()}
    torch.save(transposed, file, _use_new_zipfile_serialization=False)


def in_shards(state, file):
    shards = {name: f"part-{len(name) % 2}.bin" for name in state}
    for shard in set(shards.values()):
        own = {name: each for name, each in state.items() if shards[name] == shard}
        parts = torch.cat([each.half().flatten() for each in own.values()]).split([each.numel() for each in own.values()])
        torch.save({name: part.view(each.shape) for (name, each), part in zip(own.items(), parts)}, file.with_name(shard), pickle_protocol=4)
    file.with_suffix(".bin.index.json").write_text(json.dumps({"weight_map": shards}) + "\n")


class Command:
    def __reduce__(self):
        return os.getcwd, ()


torch.manual_seed(1)
write("zip", torch.save)
write("before-zips", before_zips)
write("shards", in_shards)
write("multi-label", torch.save, problem_type="multi_label_classification")
write("tiny-absa", torch.save, aspect="a day")
write("bertweet", torch.save, kind="roberta")
write("bertweet-normalizing", torch.save, kind="roberta", normalization=True)
torch.save({"weight": Command()}, Path(__file__).with_name("code.bin"))
