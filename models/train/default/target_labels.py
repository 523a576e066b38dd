"""Has the teacher label more targets than people did: target_labels.py DATA TEACHER OUT.jsonl. Run it again to resume."""

import collections
import json
import random
import re
import sys
from pathlib import Path

import torch
from target_data import FILES, Post, mentions, read, split
from target_teacher import Teacher

NAME = re.compile(r"(?<![\w#/])(?:@\w+|[A-Z][\w’']*[a-z](?: [A-Z][a-z]+)*|\b(?:he|she|him|they|them)\b)")
CLAUSE_END = re.compile(r"(?<=[,;]) | (?=(?:but|and|although|though|while|which|because|when) )")
SPLICED = {"reviews": 16_000, "news": 7_000}
TWEETS = {"semeval": 9_000, "unlabelled-tweets": 6_000, "goemotions-train": 3_000}


def names_in(text, common):
    found = [name for name in dict.fromkeys(NAME.findall(text)) if name[0].islower() or name.lower() not in common]
    return random.sample(found, min(4, len(found)))


def spliced(one, other):
    """Joins the first clauses of one sentence to the last of another."""
    head, tail = CLAUSE_END.split(one.text), CLAUSE_END.split(other.text)
    text = " ".join(head[: random.randint(1, max(1, len(head) - 1))][-2:] + tail[random.randint(min(1, len(tail) - 1), len(tail) - 1) :][:2])
    return Post(text, {target: 0 for target in [*one.labels, *other.labels] if re.search(rf"\b{re.escape(target)}\b", text)})


def posts_to_label(folder):
    parts = {name: split(folder, name)[0] for name in FILES}
    small = [word for post in parts["news"] + parts["reviews"] for word in re.findall(r"\b[a-z]+\b", post.text)]
    common = {word for word, count in collections.Counter(small).items() if count >= 8}
    posts = {"reviews": list(parts["reviews"]), "news": list(parts["news"]), "tweets": random.sample(parts["semeval"], TWEETS["semeval"])}
    for kind, count in SPLICED.items():
        posts[kind] += [spliced(*random.sample(parts[kind], 2)) for _ in range(count)]
    for name in ("unlabelled-tweets", "goemotions-train"):
        # The first 100,000 unlabelled tweets are mostly captions of photos.
        texts = [row["text"] for row in read(f"{folder}/{name}.csv.gz")][100_000 if name == "unlabelled-tweets" else 0 :]
        named = [text for text in texts if set(names_in(text, common)) - {"@user"}]
        posts["tweets"] += [Post(text, {}) for text in random.sample(named, TWEETS[name])]
    for kind, some in posts.items():
        for post in some:
            more = [] if kind == "reviews" else [name for name in names_in(post.text, common) if name != "@user"]
            targets = [*post.labels, *(name for name in more if not any(name.lower() in known.lower() for known in post.labels))]
            if targets := [target for target in targets if mentions(post.text, target)]:
                yield kind, Post(post.text, dict.fromkeys(targets, 0))


def main(folder, weights, out):
    random.seed(1)
    posts = list(posts_to_label(folder))
    random.shuffle(posts)
    done = {json.loads(line)["text"] for line in open(out, encoding="utf-8")} if Path(out).exists() else set()
    kinds = {post.text: kind for kind, post in posts}
    posts = [post for _, post in posts if post.text not in done]
    teacher = Teacher()
    teacher.load_state_dict(torch.load(weights))
    teacher.encoder.to(torch.bfloat16)
    with open(out, "a", encoding="utf-8") as file:
        for at in range(0, len(posts), 4096):
            for text, target, probabilities in teacher.label(posts[at : at + 4096]):
                row = {"kind": kinds[text], "text": text, "target": target, "probabilities": [round(each, 3) for each in probabilities]}
                print(json.dumps(row), file=file)
            file.flush()
            print(f"{min(at + 4096, len(posts))} of {len(posts)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
