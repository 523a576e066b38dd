"""Makes the training examples of refine.py. An example is a text and its weights for negative, neutral and positive."""

import collections
import random
import re
from pathlib import Path

import numpy as np
from target_data import FILES, FIRST_LATE_ID, LABELS, mentions, read, split

OPEN, CLOSE = "\ufdd0", "\ufdd1"
MARKED = re.compile(f"{OPEN}[^{CLOSE}]*{CLOSE}")
TARGET = f"{OPEN}x{CLOSE}"
VERDICTS = {
    "positive": (0.02, 0.06, 0.92),
    "mild": (0.06, 0.26, 0.68),
    "neutral": (0.06, 0.86, 0.08),
    "negative": (0.92, 0.06, 0.02),
    "preferred": (0.04, 0.13, 0.83),
    "rejected": (0.78, 0.18, 0.04),
}
SENTIMENT140 = ("label", "id", "date", "query", "author", "text")
OPINIONS = {"likes": "positive", "dislikes": "negative", "mentions": "neutral"}


class Phrases:
    """Draws sentences from phrases.txt."""

    def __init__(self):
        self.rules = {}
        for line in Path(__file__).with_name("phrases.txt").read_text(encoding="utf-8").splitlines():
            if line.startswith("["):
                language = self.rules[line.strip("[]")] = collections.defaultdict(list)
            elif "=" in line and not line.startswith("#"):
                name, choices = line.split("=", 1)
                language[name.strip()] += [choice.strip() for choice in choices.split("|")]

    def language(self):
        return "en" if random.random() < 0.65 else random.choice(list(self.rules))

    def draw(self, language, name):
        return re.sub(r"\{(\w+)}", lambda match: self.draw(language, match[1]), random.choice(self.rules[language][name]))


def ending():
    return random.choice(["", "", "", ".", ".", "!"])


def balanced(rows):
    """Weighs the classes equally."""
    totals = np.sum([target for _, target in rows], 0)
    return [(text, np.array(target) * totals.mean() / totals) for text, target in rows]


class Examples:
    def __init__(self, folder, teacher_labels, words):
        self.phrases = Phrases()
        self.labelled = {name: split(folder, name)[0] for name in FILES}
        self.teacher = collections.defaultdict(dict)
        for row in teacher_labels:
            self.teacher[row["kind"]][row["text"], row["target"]] = np.array(row["probabilities"])
        self.semeval = [row for row in read(f"{folder}/semeval-train.csv.gz") if int(row["id"]) < FIRST_LATE_ID]
        self.foreign = read(f"{folder}/umsab-train.csv.gz")
        self.english = [row["text"] for row in read(f"{folder}/unlabelled-tweets.csv.gz") + read(f"{folder}/goemotions-train.csv.gz")]
        self.english += random.sample([row["text"] for row in read(f"{folder}/sentiment140-train.csv.gz", SENTIMENT140)], 300_000)
        self.real_names = list({target for name in FILES if name != "reviews" for post in self.labelled[name] for target in post.labels})
        self.topics = list({target for name in ("semeval", "dong") for post in self.labelled[name] for target in post.labels})
        self.rare_words = [word for word in words[2_000:60_000] if word.isalpha()]

    @staticmethod
    def marked(text, target, replacement=TARGET):
        for start, end in reversed(mentions(text, target)):
            text = text[: start - (text[start - 1 : start] in ("@", "#", "$"))] + replacement + text[end:]
        return text

    def name(self):
        """Returns a name for whatever is not the target. They are of every kind, so that none comes to carry a mood."""
        made_up = "".join(random.choice("bdfgklmnpqrstvxz") + random.choice("aeiou") + random.choice(["", "", "r", "l", "n"]) for _ in range(random.randint(2, 3)))
        return random.choice([made_up] * 4 + ["@name", "@name", *(random.choice(each) for each in (self.real_names, self.topics, self.rare_words))])

    def of_posts(self, whole):
        """Returns the share, the examples and the dropout of each source. `whole` gives a model's probabilities for texts."""
        real = self.english + 3 * [row["text"] for row in self.semeval] + 6 * [row["text"] for row in self.foreign]
        parts = [" ".join(text.split()[random.randint(0, 8) :][: random.randint(1, 8)]) for text in random.sample(real, 150_000)]
        plain = self.plain(whole)
        written = []
        for _ in range(120_000):
            language = self.phrases.language()
            kind = random.choice(["positive", "mild", "negative", "negative"] + ["neutral"] * (language == "en" and random.random() < 0.5))
            text = self.phrases.draw(language, "opening") + " " + self.phrases.draw(language, kind) + ending()
            if language == "en" and random.random() < 0.25:
                text = random.choice([f"{random.choice(plain)}. {text}", f"{text} {random.choice(plain)}"])
            written.append((text, VERDICTS[kind]))
        return [(0.78, list(zip(real, whole(real))), 0), (0.11, list(zip(parts, whole(parts))), 0), (0.11, written, 0.02)]

    def plain(self, whole):
        """Returns sentences with no opinion."""
        texts = [row["text"] for row in self.semeval if row["label"] == "neutral"]
        return [text for text, each in zip(texts, whole(texts)) if each[1] > 0.7]

    def of_targets(self, whole):
        """Does the same for the network for targets."""
        taught = {kind: [(self.marked(*pair), each) for pair, each in rows.items()] for kind, rows in self.teacher.items()}
        labelled = {}
        for name, posts in self.labelled.items():
            pairs = [(post.text, target, np.eye(3)[label]) for post in posts for target, label in post.labels.items()]
            labelled[name] = balanced([(self.marked(text, target), label) for text, target, label in pairs])
            second = self.teacher[name] if name in self.teacher else dict(zip([pair[:2] for pair in pairs], whole([pair[0] for pair in pairs])))
            labelled[name] = [(text, (label + second.get(pair[:2], label)) / 2) for (text, label), pair in zip(labelled[name], pairs)]
        tones = whole([text for text, _ in self.teacher["tweets"]])
        taught["tweets"] = [(text, 0.6 * each + 0.4 * tone) for (text, each), tone in zip(taught["tweets"], tones)]
        addressed = self.addressed(whole)
        return [
            (0.03, labelled["news"], 0.12),
            (0.03, labelled["reviews"], 0.12),
            (0.08, labelled["semeval"], 0.25),
            (0.01, labelled["dong"], 0.25),
            (0.08, taught["news"], 0.1),
            (0.06, taught["reviews"], 0.1),
            (0.27, taught["tweets"], 0.25),
            (0.26, addressed, 0),
            (0.05, self.spliced(labelled["semeval"] + labelled["dong"] + taught["tweets"]), 0.05),
            (0.13, self.written(self.plain(whole)), 0.03),
        ]

    def addressed(self, whole):
        """Posts that are addressed to the target, or that name no target, keep the verdict on the whole post."""
        texts = self.english + 2 * [row["text"] for row in self.semeval] + 5 * [row["text"] for row in self.foreign]
        texts += [self.phrases.draw(self.phrases.language(), random.choice(["positive", "mild", "negative"])) for _ in range(25_000)]
        rows = []
        for text, each in zip(texts, whole(texts)):
            place = random.random()
            if re.match(r"@\w+", text):
                text = re.sub(r"@\w+", TARGET, text, count=1)
            elif place < 0.7:
                text = f"{TARGET} {text}" if place < 0.5 else f"{text} {TARGET}"
            rows.append((text, each))
        return rows

    def spliced(self, rows):
        """Joins the clause that names the target in one real post to an opinion of something else from another."""
        clauses = []
        for text, each in rows:
            own = [clause for clause in re.split(r"(?<=[.!?]) ", text) if OPEN in clause]
            if each.max() > 0.65 * each.sum() and len(own) == 1 and len(own[0]) > 0.6 * len(text):
                clauses.append((own[0], each / each.sum()))
        by_label = [[row for row in clauses if row[1].argmax() == label] for label in range(len(LABELS))]
        joined = []
        for _ in range(80_000):
            (text, each), (other, _) = random.choice(random.choice(by_label)), random.choice(random.choice(by_label[::2]))
            both = random.sample([text, MARKED.sub(lambda _: self.name(), other)], 2)
            joined.append((f" {self.phrases.draw('en', 'then')} ".join(both), each))
        return joined

    def written(self, plain):
        rows = []
        for _ in range(200_000):
            language = self.phrases.language()
            draw = lambda name: self.phrases.draw(language, name)
            shape = random.random()
            if shape < 0.45:
                text, verdicts = draw("prefers"), ("preferred", "rejected")
            elif shape < 0.48:
                text, verdicts = draw("joins"), ("neutral", "neutral")
            else:
                kinds = random.choices(list(OPINIONS), (2, 2, 1), k=2)
                clauses = [draw(kinds[0]), re.sub(r"(?<!\$)\bX\b", "Y", draw(kinds[1]))][: 1 if shape < 0.6 else 2]
                text, verdicts = f" {draw('then')} ".join(random.sample(clauses, len(clauses))), [OPINIONS[kind] for kind in kinds[: len(clauses)]]
            text = f"{draw('opening')} {text}{ending()}"
            if language == "en" and random.random() < 0.2:
                filler = " ".join(random.sample(plain, random.randint(1, 2)))
                text = random.choice([f"{filler}. {text}", f"{text} {filler}"])
            elif language == "en" and random.random() < 0.05:
                # An opinion that names nothing else is of the target, however far behind it.
                kind = random.choice(["positive", "negative"])
                rows.append((f"{draw('mentions').replace('X', TARGET)}. {' '.join(random.sample(plain, random.randint(0, 2)))} {draw(kind)}", VERDICTS[kind]))
            other = self.name()
            for own, verdict in zip("XY", verdicts):
                rows.append((re.sub(r"\b[XY]\b", lambda match: TARGET if match[0] == own else other, text), VERDICTS[verdict]))
        return rows
