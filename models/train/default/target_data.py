"""Reads the posts that are labelled with the sentiment towards a target, and sets a part of each file aside for testing."""

import collections
import csv
import gzip
import re
import zlib
from typing import NamedTuple

LABELS = ["negative", "neutral", "positive"]
FILES = ["news", "reviews", "semeval", "dong"]

# SemEval's tweets from October 2015 on are of other topics than the earlier ones. A tweet's id tells its time.
FIRST_LATE_ID = (1443657600000 - 1288834974657) << 22


class Post(NamedTuple):
    text: str
    labels: dict[str, int]


def read(path, columns=None):
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, columns))


def mentions(text, target):
    """Returns where the text names the target. Those that are whole words count alone, if there are any."""
    for pattern in (rf"(?<!\w){re.escape(target)}(?!\w)", re.escape(target)):
        if found := [match.span() for match in re.finditer(pattern, text, re.IGNORECASE)]:
            return found
    return []


def late_topics(folder, rows):
    late = {row["text"]: int(row["id"]) >= FIRST_LATE_ID for row in read(f"{folder}/semeval-train.csv.gz")}
    votes = collections.Counter()
    for row in rows:
        votes[row["target"]] += {True: 1, False: -1, None: 0}[late.get(row["text"])]
    return {topic for topic, vote in votes.items() if vote > 0}


def split(folder, name):
    """Returns a file's posts for training and those for testing: SemEval's later topics, or a tenth of the texts."""
    rows = [row for row in read(f"{folder}/targets-{name}.csv.gz") if mentions(row["text"], row["target"])]
    late = late_topics(folder, rows) if name == "semeval" else None
    parts = (collections.defaultdict(dict), collections.defaultdict(dict))
    for row in rows:
        is_test = row["target"] in late if late else zlib.crc32(row["text"].encode()) % 10 == 0
        parts[is_test][row["text"]][row["target"]] = LABELS.index(row["label"])
    return [[Post(text, labels) for text, labels in part.items()] for part in parts]


def macro(truth, guesses):
    """Returns the macro recall and the macro F1, in percent."""
    pairs = collections.Counter(zip(truth, guesses))
    real, given = collections.Counter(truth), collections.Counter(guesses)
    return (
        sum(100 * pairs[k, k] / real[k] for k in real) / len(real),
        sum(200 * pairs[k, k] / (real[k] + given[k]) for k in real) / len(real),
    )
