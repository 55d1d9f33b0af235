"""The graph of the library's imports, and what follows it."""

import os
import shutil
import subprocess
import sys

from tastenet.bundle import PACKAGE
from tastenet.imports import imported, imported_names

FLOW = ["data", "features", "models", "evaluation", "library", "recommend", "study", "commands"]
FILES = sorted(PACKAGE.rglob("*.py"))


def test_imports_are_found_wherever_they_run_and_nowhere_else(tmp_path):
    (tmp_path / "model.py").write_text(
        '"""\nimport tastenet.cli\n"""\n'
        "import os, tastenet.errors as errors\n"
        "from tastenet import (  # tastenet.cli (not this)\n    store,\n)\n"
        "if TYPE_CHECKING:\n    from tastenet.cli import main\n"
        "def predict():\n    try: pass\n    except OSError: from tastenet.data.dataset import Dataset\n"
    )
    found = {str(file.relative_to(PACKAGE)) for file in imported(tmp_path / "model.py")}
    assert found == {"errors.py", "store/__init__.py", "data/dataset.py"}


def test_imports_run_against_the_flow_of_data_only():
    wrong = []
    for file in FILES:
        for used in imported(file):
            own, other = (path.relative_to(PACKAGE).parts[0] for path in (file, used))
            # `recommend` asks the study's configuration what its catalogue is trained from.
            asks_for_catalogue = own == "recommend" and used.parent.name == "pipeline"
            if own in FLOW and other in FLOW[FLOW.index(own) + 1 :] and not asks_for_catalogue:
                wrong.append((file.name, used.name))
    assert wrong == []
    assert [
        file for file in FILES if any(name.startswith("snakemake") for name in imported_names(file))
    ] == []


def test_a_kernel_is_cached_until_a_file_that_it_imports_changes(tmp_path):
    package = tmp_path / "tastenet"
    package.mkdir()
    for name in ("bundle.py", "compiled.py", "imports.py"):
        shutil.copy(PACKAGE / name, package)
    (package / "__init__.py").touch()
    (package / "kernel.py").write_text(
        "from tastenet.compiled import compiled\nfrom tastenet.lanes import WIDTH\n"
        "@compiled()\ndef width(): return WIDTH\n"
        "print(width(), len(width.stats.cache_hits))"
    )

    def run(width):
        (package / "lanes.py").write_text(f"WIDTH = {width}")
        command, env = [sys.executable, "-Bc", "import tastenet.kernel"], os.environ | {"PYTHONPATH": "."}
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).split()

    assert [run(16), run(16), run(8)] == [["16", "0"], ["16", "1"], ["8", "0"]]


def test_no_kernel_uses_numbas_own_cache():
    assert [file.name for file in FILES if "cache=True" in file.read_text()] == ["compiled.py"]
