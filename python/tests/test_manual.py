import doctest
import shutil
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


def test_the_guide_shows_what_its_examples_give(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    pytest.importorskip("pandas")
    pytest.importorskip("spacy")
    monkeypatch.chdir(shutil.copytree(DOCS / "examples", tmp_path / "examples"))
    results = doctest.testfile(
        str(DOCS / "guides/python.md"),
        module_relative=False,
        encoding="utf-8",
        optionflags=doctest.NORMALIZE_WHITESPACE,
    )
    assert results.attempted > 0
    assert results.failed == 0
