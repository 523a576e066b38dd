"""Trains a toy model on model-written sentences, and writes it as mine.safetensors. Needs torch and safetensors."""

import re

import safetensors.torch
import torch

LENGTH = 30
LABELS = ["negative", "positive"]
ROWS = [("so sad today", 0), ("I hate the rain", 0), ("I love the sun", 1), ("so happy today", 1)]


def tokenize(text: str) -> list[str]:
    """The thesis rules, for text with no link or mention."""
    return re.findall(r"[^\W\d_]+", re.sub("['’]", "", text.lower()))


words = sorted({word for text, _ in ROWS for word in tokenize(text)})
ids = {word: at + 1 for at, word in enumerate(words)}


def encode(text: str) -> list[int]:
    known = [ids[word] for word in tokenize(text) if word in ids][:LENGTH]
    return [0] * (LENGTH - len(known)) + known


class Network(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding = torch.nn.Embedding(len(words) + 1, 8)
        self.lstm = torch.nn.LSTM(8, 8, batch_first=True)
        self.output = torch.nn.Linear(8, len(LABELS))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        states, _ = self.lstm(self.embedding(tokens))
        return self.output(states[:, -1])


network = Network()
inputs = torch.tensor([encode(text) for text, _ in ROWS])
targets = torch.tensor([label for _, label in ROWS])
optimizer = torch.optim.Adam(network.parameters(), lr=0.01)
for _ in range(50):
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(network(inputs), targets).backward()
    optimizer.step()

safetensors.torch.save_file(network.state_dict(), "mine.safetensors", metadata={
    "format": "tweetstorm-lstm", "format_version": "1", "name": "mine",
    "labels": ",".join(LABELS), "tokenizer": "thesis", "padding": "left",
    "max_length": str(LENGTH), "vocabulary": "\n".join(words)})

for (text, _), (negative, positive) in zip(ROWS, network(inputs).softmax(1).tolist()):
    print(f"{positive - negative:+.4f}  {text}")
