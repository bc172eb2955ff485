"""Prints YAKE's keywords for a file of records, as predictions for `salient eval keywords --pred`.

    yake_keywords.py LANGUAGE LONGEST FILE.jsonl.gz

LANGUAGE is a code such as fr, and LONGEST is the most words in a keyword. requirements.txt has the packages.
"""

import argparse
import gzip
import json
import re
from collections.abc import Callable
from pathlib import Path

import jieba
import yake

TOP = 10
# YAKE takes every word of fewer than three letters for a stop word, which would be most Chinese words.
PADDING = "ǃǃ"
PUNCTUATION = str.maketrans("。，；：！？（）、", ".,;:!?(),")


def padded(word: str) -> str:
    return word + PADDING if re.search(r"[\u4e00-\u9fff]", word) else word


def extractor(language: str, longest: int) -> Callable[[str], list[str]]:
    plain = yake.KeywordExtractor(lan=language, n=longest, top=TOP)
    if language != "zh":
        return lambda text: [term for term, _ in plain.extract_keywords(text)]
    chinese = yake.KeywordExtractor(n=longest, top=TOP, stopwords={padded(word) for word in plain.stopword_set})

    def extract(text: str) -> list[str]:
        words = " ".join(padded(word) for word in jieba.cut(text.translate(PUNCTUATION))).replace(" . ", ".\n\n")
        terms = [term.replace(f"{PADDING} ", "").replace(PADDING, "") for term, _ in chinese.extract_keywords(words)]
        return [re.sub(r" (?=[\u4e00-\u9fff])", "", term) for term in terms]

    return extract


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("longest", type=int)
    parser.add_argument("file", type=Path)
    args = parser.parse_args()
    extract = extractor(args.language, args.longest)
    for line in gzip.decompress(args.file.read_bytes()).splitlines():
        record = json.loads(line)
        title, text = record["title"], record["text"]
        keywords = extract(text if text.startswith(title) else f"{title}\n\n{text}")
        print(json.dumps({"id": record["id"], "text": text, "keywords": keywords}))


if __name__ == "__main__":
    main()
