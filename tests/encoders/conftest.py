import shutil

import pytest
import tiny_transformers as tiny

from wordturn.encoders import transformer


@pytest.fixture(scope="session")
def bert(tmp_path_factory):
    return tiny.save("bert", tmp_path_factory.mktemp("bert"))


@pytest.fixture
def own_bert(bert, tmp_path):
    """A copy that the test may damage."""
    return shutil.copytree(bert, tmp_path / "model")


@pytest.fixture
def encoded(monkeypatch):
    """Every list of words that is sent through a model."""
    lists, encode = [], transformer.Encoder._encode

    def recording(self, words):
        lists.append(words)
        return encode(self, words)

    monkeypatch.setattr(transformer.Encoder, "_encode", recording)
    return lists


@pytest.fixture(scope="session")
def gpt2(tmp_path_factory):
    return tiny.save("gpt2", tmp_path_factory.mktemp("gpt2"))
