"""What a user's type checker infers. mypy checks this file, and nothing runs it."""

from pathlib import Path

from typing_extensions import assert_type

import salient

assert_type(salient.keywords("text", top=5).keywords[0].spans[0].start, int)
assert_type(salient.keywords({"text": "text"}), salient.Document)
assert_type(salient.keyphrases(["text"], labels=["disease"])[0].phrases[0], salient.Phrase)
assert_type(salient.load("best").emphasize(Path("talk.srt")), list[salient.Document])
assert_type(next(salient.stream("keywords", salient.read("papers/"))), salient.Document)
assert_type(salient.render(salient.emphasize("text"), "png"), bytes)
assert_type(salient.render(salient.emphasize("text"), "ssml"), str)
