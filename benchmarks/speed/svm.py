"""What a competent user would write without this package: spaCy and a linear SVM per word.

python -m benchmarks.speed.svm TRAIN.jsonl.gz [TEST.jsonl.gz] [--cores N]
"""

import argparse
import gzip
import json
import re
from collections import defaultdict

import spacy
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

_SENTENCE_END = re.compile(r"[.!?]\s+")


def own_sentence(example: dict) -> tuple[str, int]:
    """Only the target's sentence is parsed, as parsing is most of the cost."""
    text, at = example["text"], example["start_char"]
    ends = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    start = max(end for end in ends if end <= at)
    return text[start : min(end for end in ends if end > at)], at - start


def features(example: dict, doc, at: int) -> dict[str, float]:
    target = next((token for token in doc if token.idx + len(token) > at), doc[-1])
    found = {f"bag={word}": 0.3 for word in re.findall(r"\w+", example["text"].lower())}
    for offset in range(-3, 4):
        if 0 <= target.i + offset < len(doc):
            token = doc[target.i + offset]
            found |= {f"word{offset}={token.lower_}": 1, f"tag{offset}={token.tag_}": 1}
    found[f"head={target.dep_} {target.head.lemma_}"] = 1
    return found | {f"child={child.dep_} {child.lemma_}": 1 for child in target.children}


def read(path: str, nlp, cores: int) -> dict[str, list[tuple[dict, list[str]]]]:
    with (gzip.open if path.endswith(".gz") else open)(path, "rt", encoding="utf-8") as lines:
        examples = [json.loads(line) for line in lines]
    parsed = nlp.pipe(map(own_sentence, examples), as_tuples=True, n_process=cores, batch_size=256)
    by_target = defaultdict(list)
    for example, (doc, at) in zip(examples, parsed, strict=True):
        by_target[example["target"]].append(
            (features(example, doc, at), example.get("senses") or [example["sense"]])
        )
    return by_target


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test", nargs="?")
    parser.add_argument("--cores", type=int, default=1)
    arguments = parser.parse_args()
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    models = {}
    for target, rows in read(arguments.train, nlp, arguments.cores).items():
        senses = [senses[0] for _, senses in rows]
        learner = LinearSVC(C=0.1) if len(set(senses)) > 1 else DummyClassifier()
        models[target] = make_pipeline(DictVectorizer(sparse=False), learner).fit(
            [row for row, _ in rows], senses
        )
    if arguments.test:
        right = [
            sense in senses
            for target, rows in read(arguments.test, nlp, arguments.cores).items()
            for sense, (_, senses) in zip(
                models[target].predict([row for row, _ in rows]), rows, strict=True
            )
        ]
        print(f"Accuracy {100 * sum(right) / len(right):.1f}")


if __name__ == "__main__":
    main()
