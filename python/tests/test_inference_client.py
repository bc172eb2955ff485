"""`salient serve` against Hugging Face's own client."""

import json
import subprocess
from collections.abc import Iterator

import pytest
from huggingface_hub import InferenceClient
from huggingface_hub.errors import BadRequestError, HfHubHTTPError

import salient
from salient import _child

TEXT = "🎉 We cut the plums with a fork today."
TOKEN = "made-up-for-this-test"


@pytest.fixture(scope="module")
def url(tiny: salient.Model) -> Iterator[str]:
    command = [_child.program(), "serve", "--addr", "127.0.0.1:0", "--model", tiny.name]
    with subprocess.Popen(command, stderr=subprocess.PIPE, env={"SALIENT_TOKEN": TOKEN}) as server:
        try:
            yield json.loads(server.stderr.readline())["url"] + "/v1/token-classification"
        finally:
            server.terminate()


def test_entities_are_the_phrases(url: str, tiny: salient.Model) -> None:
    client = InferenceClient(url, token=TOKEN)
    entities = client.token_classification(TEXT, aggregation_strategy="simple", stride=16)
    expected = [(p.type, p.text, p.start, p.end, p.score) for p in tiny.keyphrases(TEXT, flat=True).phrases]
    assert [(e.entity_group, e.word, e.start, e.end, e.score) for e in entities] == expected
    assert [e.word for e in client.token_classification(TEXT, ignore_labels=["fruit"])] == ["fork"]


def test_the_query_names_the_job(url: str) -> None:
    (entity,) = InferenceClient(url + "?job=emphasis&top=1", token=TOKEN).token_classification(TEXT)
    assert (entity.entity_group, entity.word) == ("Emphasis", TEXT[entity.start : entity.end])


def test_the_client_shows_our_errors(url: str) -> None:
    with pytest.raises(BadRequestError, match="entities are always whole words"):
        InferenceClient(url, token=TOKEN).token_classification(TEXT, aggregation_strategy="none")
    with pytest.raises(HfHubHTTPError, match="401"):
        InferenceClient(url, token="another").token_classification(TEXT)
