import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest

import salient
from salient import _child

REPOSITORY = Path(__file__).parents[2]
# Random weights, and quick enough for megabytes.
TINY = {"encoder": REPOSITORY / "internal/lang/encoder/testdata/bert", "learning_rate": 0.004, "holdout": 0}

FRUITS = ["apples", "pears", "plums", "figs"]
TOOLS = ["knife", "spoon", "fork"]


def labelled() -> list[dict[str, Any]]:
    records = []
    for fruit in FRUITS:
        for tool in TOOLS:
            text = f"We cut the {fruit} with a {tool} today."
            places = [(text.index(word), word, type) for word, type in ((fruit, "fruit"), (tool, "tool"))]
            phrases = [{"start": at, "end": at + len(word), "type": type} for at, word, type in places]
            records.append({"text": text, "phrases": phrases, "keywords": [fruit, tool]})
    return records


@pytest.fixture(scope="session")
def tiny(tmp_path_factory: pytest.TempPathFactory) -> salient.Model:
    """A model that finds fruits and tools, as phrases and as keywords."""
    folder = tmp_path_factory.mktemp("tiny")
    phrases = salient.train("keyphrases", labelled(), folder / "phrases.model", epochs=150, **TINY)
    return salient.train("keywords", labelled(), folder / "tiny.model", encoder=phrases, epochs=2, holdout=0)


@pytest.fixture(scope="session")
def tiny_emphasis(tmp_path_factory: pytest.TempPathFactory) -> salient.Model:
    lines = [f"We cut the **{fruit}** with a {tool} today." for fruit in FRUITS for tool in TOOLS]
    return salient.train("emphasis", lines, tmp_path_factory.mktemp("tiny") / "emphasis.model", epochs=60, **TINY)


@pytest.fixture
def cli() -> Callable[..., str]:
    def run(*args: object) -> str:
        return subprocess.check_output([_child.program(), *map(str, args)]).decode()

    return run


@pytest.fixture
def cli_records(cli: Callable[..., str]) -> Callable[..., list[Any]]:
    return lambda *args: json.loads(cli(*args, "--to", "json"))
