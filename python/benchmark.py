"""Times the installed package against the program inside it. Run it on a quiet machine.

python python/benchmark.py [--model MODEL] [--seconds N]
"""

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import salient
from salient import _child

ROUNDS = 3
WORDS = """the of and in we a with by for thin films were grown on silicon wafers at low temperature never stop learning
dream big start small prescribed fire changed soil carbon under oak woodland results show that model accuracy"""


def texts(count: int, words: int) -> list[str]:
    draw = random.Random(1)
    sentences = max(1, words // 15)
    return [
        " ".join(
            " ".join(draw.choices(WORDS.split(), k=words // sentences)).capitalize() + "." for _ in range(sentences)
        )
        for _ in range(count)
    ]


def timed(work: Callable[..., object], *args: object, **options: object) -> float:
    began = time.perf_counter()
    work(*args, **options)
    return time.perf_counter() - began


def first_answer() -> float:
    """From before the import to the first result, in a new interpreter."""
    code = """
import time
began = time.perf_counter()
import salient
salient.emphasize("It is the courage to continue that counts.")
print(time.perf_counter() - began)
"""
    return statistics.median(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(7))


def single_call() -> tuple[float, float]:
    """A call on ten words, and one on no text, which is all that Python and the pipe add."""
    salient.emphasize("warm")
    short = [timed(salient.emphasize, text) for text in texts(300, 10)]
    empty = [timed(salient.emphasize, "") for _ in range(1000)]
    return statistics.median(short), statistics.median(empty)


def filter_call() -> float:
    """The same ten words through the command line, kept open as a filter."""
    command = [_child.program(), "emphasize", "--quiet", "--from", "text", "--to", "jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1, text=True) as process:

        def call(text: str) -> None:
            assert process.stdin
            assert process.stdout
            process.stdin.write(text + "\n")
            process.stdout.readline()

        return statistics.median(timed(call, text) for text in texts(300, 10))


def bulk(job: str, words: int, model: salient.Model, seconds: float) -> tuple[float, float]:
    """Texts a second in Python and on the command line, in turns. The command line's start-up is not counted."""
    mark = getattr(model, job)
    mark(texts(4, words))
    count = int(seconds * 64 / timed(mark, texts(64, words), progress=False))
    records = texts(count, words)
    with tempfile.TemporaryDirectory() as folder:
        full, one = Path(folder, "full.jsonl"), Path(folder, "one.jsonl")
        full.write_text("".join(json.dumps({"text": text}) + "\n" for text in records))
        one.write_text('{"text": "a"}\n')

        def command_line(path: Path) -> None:
            command = [_child.program(), job, str(path), "--quiet", "--to", "jsonl", "--model", model.name]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

        ours, theirs = [], []
        for _ in range(ROUNDS):
            ours.append(timed(mark, records, progress=False))
            theirs.append(timed(command_line, full) - timed(command_line, one))
    return count / statistics.median(ours), count / statistics.median(theirs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="small", help="for the runs in bulk")
    parser.add_argument("--seconds", type=float, default=5, help="about how long each run in bulk takes")
    args = parser.parse_args()

    print(f"import to first answer: {first_answer():.3f} s (goal: under 0.3)")
    short, empty = single_call()
    direct = filter_call()
    print(f"a call on ten words: {short * 1e3:.2f} ms, and {direct * 1e3:.2f} ms through the command line as a filter")
    print(f"a call on no text: {empty * 1e3:.2f} ms (goal: under 0.5)")
    model = salient.load(args.model)
    for job, command, words in [
        ("emphasis", "emphasize", 10),
        ("keywords", "keywords", 180),
        ("keyphrases", "keyphrases", 180),
    ]:
        if job in model.jobs:
            ours, theirs = bulk(command, words, model, args.seconds)
            print(f"{command}, {words} words a text: {ours:.0f} a second, {ours / theirs:.0%} of the command line's")


if __name__ == "__main__":
    main()
