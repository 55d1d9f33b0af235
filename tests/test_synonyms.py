import sys
from types import SimpleNamespace

import pytest

from tastenet.errors import InputError
from tastenet.features.synonyms import DEFAULT_MODEL, REVISIONS, embed


@pytest.mark.parametrize(
    ("places", "asked"),
    [({"folder", "cache"}, ["cache"]), ({"hub"}, ["hub"]), ({"folder", "hub"}, ["cache", "hub"])],
    ids=["cached", "absent", "half cached"],
)
def test_the_hub_is_asked_only_for_a_model_that_is_not_cached(monkeypatch, tmp_path, places, asked):
    calls = []
    monkeypatch.setenv("SENTENCE_TRANSFORMERS_HOME", str(tmp_path))
    if "folder" in places:
        folder = f"models--{DEFAULT_MODEL.replace('/', '--')}/snapshots/{REVISIONS[DEFAULT_MODEL]}"
        (tmp_path / folder).mkdir(parents=True)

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
