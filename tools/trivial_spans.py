"""Marks typed spans by a trivial rule, as a baseline for the models' scores.

salient keyphrases GOLD --marked --to jsonl | python tools/trivial_spans.py RULE > predicted.jsonl
salient eval keyphrases --gold GOLD --pred predicted.jsonl

The rule `content` marks each run of words between stop words and punctuation, and `capitals` each such run of
capitalised words. Every span gets the type that is commonest in GOLD, apart from "miscellaneous".
"""

import json
import re
import sys
from collections import Counter

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

WORD = {"content": r"\b[^\W\d][\w-]*", "capitals": r"\b[A-Z][\w-]*"}


def runs(text: str, word: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    for match in re.finditer(word, text):
        if match[0].lower() in ENGLISH_STOP_WORDS:
            continue
        start = match.start()
        if spans and text[spans[-1][1] : start].isspace():
            start, _ = spans.pop()
        spans.append((start, match.end()))
    return spans


def main(rule: str) -> None:
    records = [json.loads(line) for line in sys.stdin]
    types = Counter(phrase["type"] for record in records for phrase in record["phrases"])
    del types["miscellaneous"]
    [(commonest, _)] = types.most_common(1)
    for record in records:
        phrases = [{"start": start, "end": end, "type": commonest} for start, end in runs(record["text"], WORD[rule])]
        print(json.dumps({"id": record["id"], "text": record["text"], "phrases": phrases}))


if __name__ == "__main__":
    main(*sys.argv[1:])
