import pytest

import salient

FRENCH = "Le chat dort sur le canapé."


def test_one_text_in_another_language_raises() -> None:
    with pytest.raises(salient.LanguageError, match="--model multilingual"):
        salient.keywords(FRENCH)


def test_the_other_texts_of_a_list_are_done() -> None:
    with pytest.warns(salient.SalientWarning, match="bad records: 1 of 2"):
        refused, done = salient.emphasize([FRENCH, "Never stop learning"])
    assert refused.to_dict() == {"id": "1", "error": refused.error, "code": "unsupported_language"}
    assert (done.code, len(done.words)) == (None, 3)
