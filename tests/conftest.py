import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real releases. Tests that need it are skipped unless TASTENET_DATA names one."""
    folder = os.environ.get("TASTENET_DATA")
    if not folder:
        pytest.skip("it needs real data: run `make test DATA=dir` with a folder of MovieLens releases")
    return Path(folder).resolve(strict=True)
