import sys
from types import SimpleNamespace

import pytest

from tastenet.errors import InputError
from tastenet.features.synonyms import DEFAULT_MODEL, embed


@pytest.mark.parametrize(("places", "asked"), [({"cache"}, ["cache"]), ({"hub"}, ["cache", "hub"])])
def test_the_hub_is_asked_only_for_a_model_that_is_not_cached(monkeypatch, places, asked):
    calls = []

    def load(model, device, revision, local_files_only=False):
        calls.append(("cache" if local_files_only else "hub", len(revision)))
        if calls[-1][0] not in places:
            raise OSError("not there")
        return SimpleNamespace(encode=lambda names, **_: names)

    monkeypatch.setitem(sys.modules, "sentence_transformers", SimpleNamespace(SentenceTransformer=load))
    assert (embed(["dark"], DEFAULT_MODEL), calls) == (["dark"], [(place, 40) for place in asked])
    places.clear()
    with pytest.raises(InputError, match=r"features\.synonyms\.model"):
        embed(["dark"], DEFAULT_MODEL)
