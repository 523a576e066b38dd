"""Fine-tunes the teacher of the target network: target_teacher.py DATA FILE. Run it again to resume.

It is RoBERTa's lowest ten layers, of which the top six learn. It classifies the mean state of a mention's tokens, so one pass
over a post labels any number of targets in it. It computes in bfloat16, which is slow on a processor that lacks it.
"""

import random
import sys
from pathlib import Path

import torch
from target_data import FILES, LABELS, Post, macro, mentions, split
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

BASE = "FacebookAI/roberta-base"
LAYERS, FROZEN, BATCH = 10, 4, 24
EPOCHS = {"news": 2, "reviews": 3, "dong": 0.6}
TWEETS_PER_CLASS = 2800


class Teacher(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(BASE)
        self.encoder = AutoModel.from_pretrained(
            BASE, num_hidden_layers=LAYERS, add_pooling_layer=False, hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:FROZEN].requires_grad_(False)
        self.output = torch.nn.Linear(2 * self.encoder.config.hidden_size, len(LABELS))

    def forward(self, posts):
        """Returns the logits of each target of each post in turn."""
        batch = self.tokenizer(
            [post.text for post in posts], padding=True, truncation=True, max_length=96, return_offsets_mapping=True, return_tensors="pt"
        )
        with torch.autocast("cpu", torch.bfloat16):
            states = self.encoder(batch["input_ids"], batch["attention_mask"]).last_hidden_state.float()
        pooled = []
        for post, own, offsets in zip(posts, states, batch["offset_mapping"]):
            for target in post.labels:
                inside = sum((offsets[:, 0] < end) & (offsets[:, 1] > start) for start, end in mentions(post.text, target)).float()
                pooled.append(torch.cat([inside @ own / inside.sum().clamp(min=1), own[0]]))
        return self.output(torch.stack(pooled))

    def batches(self, posts, size):
        """Posts of like length go together, so that little is padding."""
        lengths = map(len, self.tokenizer([post.text for post in posts])["input_ids"])
        ordered = [post for _, post in sorted(zip(lengths, posts), key=lambda pair: pair[0])]
        return [ordered[at : at + size] for at in range(0, len(ordered), size)]

    @torch.no_grad()
    def label(self, posts):
        """Yields each post's text with each of its targets and their probabilities, the shortest posts first."""
        for batch in self.batches(posts, 64):
            pairs = [(post.text, target) for post in batch for target in post.labels]
            yield from ((*pair, probabilities) for pair, probabilities in zip(pairs, self(batch).softmax(1).tolist()))


def renamed(post, names):
    """Tweets have few topics, whose names would give their labels away."""
    (target, label), name, text = next(iter(post.labels.items())), random.choice(names), post.text
    for start, end in reversed(mentions(text, target)):
        text = text[:start] + name + text[end:]
    return Post(text, {name: label})


def examples(parts):
    names = [post.text[slice(*mentions(post.text, target)[0])] for post in parts["semeval"] + parts["dong"] for target in post.labels]
    tweets = random.sample(parts["dong"], int(EPOCHS["dong"] * len(parts["dong"])))
    for label in range(len(LABELS)):
        alike = [post for post in parts["semeval"] if label in post.labels.values()]
        tweets += random.sample(alike, min(TWEETS_PER_CLASS, len(alike)))
    posts = [renamed(post, names) for post in tweets] + EPOCHS["news"] * parts["news"] + EPOCHS["reviews"] * parts["reviews"]
    return random.sample(posts, len(posts))


def main(folder, out):
    random.seed(1)
    torch.manual_seed(1)
    parts = {name: split(folder, name) for name in FILES}
    teacher = Teacher()
    minibatches = teacher.batches(examples({name: training for name, (training, _) in parts.items()}), BATCH)
    random.shuffle(minibatches)
    learned = [weights for weights in teacher.parameters() if weights.requires_grad]
    optimizer = torch.optim.AdamW(learned, lr=7e-5, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, len(minibatches) // 16, len(minibatches))
    state = (teacher, optimizer, schedule)
    checkpoint = Path(out + ".part")
    if checkpoint.exists():
        for part, saved in zip(state, torch.load(checkpoint)):
            part.load_state_dict(saved)
    losses = []
    for minibatch in minibatches[schedule.last_epoch :]:
        labels = torch.tensor([label for post in minibatch for label in post.labels.values()])
        loss = torch.nn.functional.cross_entropy(teacher(minibatch), labels)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learned, 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        losses.append(loss.item())
        if schedule.last_epoch % 50 == 0:
            print(f"{schedule.last_epoch} of {len(minibatches)}: loss {sum(losses[-50:]) / 50:.3f}", flush=True)
        if schedule.last_epoch % 250 == 0:
            torch.save([part.state_dict() for part in state], out + ".next")
            Path(out + ".next").replace(checkpoint)
    torch.save(teacher.state_dict(), out)
    checkpoint.unlink(missing_ok=True)
    for name, (_, test) in parts.items():
        truth = {(post.text, target): label for post in test[:1500] for target, label in post.labels.items()}
        guesses = {(text, target): each.index(max(each)) for text, target, each in teacher.label(test[:1500])}
        print("%s: macro recall %.1f, macro F1 %.1f" % (name, *macro(list(truth.values()), [guesses[key] for key in truth])))


if __name__ == "__main__":
    main(*sys.argv[1:])
