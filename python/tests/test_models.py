import json
import pickle
import shutil
from pathlib import Path

import pytest
from conftest import TINY, labelled

import salient

TEXT = "We cut the plums with a fork today."


def test_a_model_describes_itself(tiny: salient.Model) -> None:
    assert {"emphasis", "keyphrases"} <= set(salient.load().jobs)
    assert tiny.phrase_types == ("fruit", "tool")
    assert "Trained on 12 texts" in tiny.report
    with pytest.raises(salient.OptionError, match="not for emphasis"):
        tiny.emphasize(["a", "b"])
    with pytest.raises(salient.NotFoundError, match='there is no model "smal"'):
        salient.load("smal")


def test_a_loaded_model_never_turns_into_another(
    tiny: salient.Model, tiny_emphasis: salient.Model, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.chdir(tmp_path)
    shutil.copy(tiny.name, "mine.model")
    model = pickle.loads(pickle.dumps(salient.load("mine.model")))
    monkeypatch.chdir(tmp_path.parent)
    salient.close()
    assert model.keyphrases(TEXT) == tiny.keyphrases(TEXT)

    shutil.copy(tiny_emphasis.name, model.name)
    assert salient.emphasize(TEXT, model=model.name) == tiny_emphasis.emphasize(TEXT)
    assert salient.keyphrases(TEXT, model=model).phrases
    salient.close()
    with pytest.raises(salient.SalientError, match="has changed since it was loaded"):
        model.keyphrases(TEXT)


def test_types_by_name(tmp_path: Path) -> None:
    (tmp_path / "kitchen.jsonl").write_text("".join(json.dumps(record) + "\n" for record in labelled()))
    (tmp_path / "corpora.toml").write_text('[[corpus]]\npath = "kitchen.jsonl"\nheads = ["names"]\n')
    (tmp_path / "labels.txt").write_text("Fruits\n")
    model = salient.train("keyphrases", tmp_path / "corpora.toml", tmp_path / "names.model", epochs=300, **TINY)
    for labels in (["Fruits"], "Fruits", tmp_path / "labels.txt"):
        (doc,) = model.keyphrases([TEXT], labels=labels)
        assert [(p.text, p.type) for p in doc.phrases] == [("plums", "Fruits")]


def test_training_takes_documents_files_and_validation(tiny: salient.Model, tmp_path: Path) -> None:
    docs = tiny.keyphrases(labelled())
    path = tmp_path / "more.jsonl"
    path.write_text(salient.render(docs[:4], "jsonl"))
    heard: list[salient.Progress] = []
    model = salient.train(
        "keyphrases",
        [path, *docs[4:10]],
        tmp_path / "taught.model",
        encoder=tiny,
        validation=docs[10:],
        epochs=2,
        progress=heard.append,
    )
    assert "Trained on 10 texts.\nOn the 2 that it did not learn from" in model.report
    assert heard[0].label == "training"


def test_training_says_what_is_wrong(tmp_path: Path) -> None:
    output = tmp_path / "mine.model"
    with pytest.raises(salient.OptionError, match="unknown flag: --epoch"):
        salient.train("keywords", labelled(), output, epoch=1)
    with pytest.raises(salient.SalientError, match=r"(?s)bad records: 1 of 13.*data.jsonl:13"):
        salient.train("keywords", [*labelled(), {"text": None}], output, **TINY)
    with pytest.warns(salient.SalientWarning) as caught:
        salient.train("keyphrases", [*labelled(), {"text": "a", "label": [[5, 9, "x"]]}], output, epochs=1, **TINY)
    assert "lies outside" in str(caught[0].message)


def test_interrupted_training_goes_on(tmp_path: Path) -> None:
    def interrupt(progress: salient.Progress) -> None:
        if progress.done > 0:
            raise KeyboardInterrupt

    options = {**TINY, "epochs": 1500}
    with pytest.raises(KeyboardInterrupt):
        salient.train("keywords", labelled(), tmp_path / "mine.model", progress=interrupt, **options)
    assert "Resuming from" in salient.train("keywords", labelled(), tmp_path / "mine.model", **options).report
