import subprocess
import sys
from pathlib import Path

import pytest
import spacy

import salient

TEXT = "🎉 We cut the plums with a fork today."


def test_the_component_needs_no_import() -> None:
    code = """
import spacy
nlp = spacy.blank("en")
nlp.add_pipe("salient")
print(nlp("We grew zinc oxide.").spans["salient"].name)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "salient"


def test_spans_have_the_types_and_scores_of_phrases(tiny: salient.Model, tmp_path: Path) -> None:
    nlp = spacy.blank("en")
    nlp.add_pipe("salient", config={"model": tiny.name, "spans_key": "sc"})
    nlp.to_disk(tmp_path)
    phrases = tiny.keyphrases(TEXT).phrases
    assert phrases
    for doc in (nlp(TEXT), spacy.load(tmp_path)(TEXT), *nlp.pipe([TEXT] * 50, n_process=2, batch_size=20)):
        spans = doc.spans["sc"]
        assert [(s.text, s.label_) for s in spans] == [(p.text, p.type) for p in phrases]
        assert list(spans.attrs["scores"]) == [p.score for p in phrases]


def test_the_other_jobs_and_their_options(tiny: salient.Model) -> None:
    nlp = spacy.blank("en")
    emphasis = {"job": "emphasis", "spans_key": "stressed", "options": {"top": 1, "always": ["fork"]}}
    nlp.add_pipe("salient", name="emphasis", config=emphasis)
    nlp.add_pipe("salient", name="keywords", config={"job": "keywords", "model": tiny.name})
    empty, doc = nlp.pipe(["", TEXT])
    assert not empty.spans["salient"]
    assert "fork" in [span.text for span in doc.spans["stressed"]]
    assert {span.label_ for span in doc.spans["salient"]} == {k.text for k in tiny.keywords(TEXT).keywords}
    with pytest.raises(salient.OptionError, match="label 1 is empty"):
        nlp.add_pipe("salient", config={"labels": [""]})
