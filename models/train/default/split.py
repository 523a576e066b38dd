"""Writes the default model's inputs into the current folder: split.py FOLDER, where that holds the public data."""

import collections
import csv
import gzip
import random
import re
import sys

# SemEval's tweets from October 2015 on are of other topics than the earlier ones. A tweet's id tells its time.
FIRST_LATE_ID = (1443657600000 - 1288834974657) << 22


def read(name):
    with gzip.open(f"{sys.argv[1]}/{name}.csv.gz", "rt", encoding="utf-8", newline="") as file:
        return list(csv.reader(file))


def write(name, header, rows):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


random.seed(1)
header, *semeval = read("semeval-train")
write("semeval-early.csv", header, [row for row in semeval if int(row[0]) < FIRST_LATE_ID])
write("semeval-late.csv", header, [row for row in semeval if int(row[0]) >= FIRST_LATE_ID])

# The first 100,000 unlabelled tweets are mostly captions of photos. The rest argue and complain, which teaches more.
unlabelled = [row[-1] for row in read("unlabelled-tweets")[1:]]
posts = unlabelled[100_000:] + random.sample(unlabelled[:100_000], 15_000)
posts += random.sample([row[-1] for row in read("goemotions-train")[1:]], 25_000)
posts += random.sample([row[-1] for row in read("sentiment140-train")], 30_000)
write("posts.csv", ["lang", "text"], [["en", text] for text in posts])

# The teacher's labels of a few words at a time show the student which part of a post carries its mood.
parts = []
for text in [row[-1] for row in semeval if int(row[0]) < FIRST_LATE_ID] + 2 * unlabelled[100_000:]:
    words = [word for word in text.split() if not word.startswith(("@", "http"))]
    length = random.randint(3, 7)
    start = random.randint(0, max(0, len(words) - length))
    parts.append(" ".join(words[start : start + length]))
counts = collections.Counter(word for text in posts + unlabelled for word in re.findall(r"(?<![@#/\w])[a-z]{3,}\b", text.lower()))
write("parts.csv", ["lang", "text"], [["en", text] for text in [word for word, _ in counts.most_common(25_000)] + parts if text])
