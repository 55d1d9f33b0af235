"""The package as others install it. The slow tests need PyPI, and the last also conda and conda-forge."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest
from pypdf import PdfReader

import synthetic
from tastenet.bundle import PACKAGE, ROOT
from tastenet.imports import imported_names

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
OWN = ["--config", "study=mine", "ratings=r.csv"]


def names(requirements):
    return {re.split(r"[^\w.-]", line)[0].lower().replace("_", "-") for line in requirements}


def call(*command, cwd, path=os.environ["PATH"]):
    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PATH": path}
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)


def succeed(*command, **where):
    done = call(*command, **where)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
    return done.stdout


@pytest.fixture
def work(tmp_path):
    folder = tmp_path / "my work"
    folder.mkdir()
    synthetic.tables(n_users=20, n_movies=12)[0].to_csv(folder / "r.csv", index=False)
    return folder


def test_every_library_that_is_imported_is_declared_and_in_the_environment():
    declared = names([*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["paper"]])
    modules = {name.partition(".")[0] for file in PACKAGE.rglob("*.py") for name in imported_names(file)}
    providers = packages_distributions()
    peers = {"cmfrec", "myfm"}  # imported only in the environment of benchmarks/environment.yml
    foreign = modules - sys.stdlib_module_names - {"tastenet"} - peers
    assert [module for module in foreign if not names(providers.get(module, [])) & declared] == []
    pinned = names(re.findall(r"- (\S+=\S+)", (ROOT / "environment.yml").read_text().replace("-base=", "=")))
    assert declared - pinned <= {"llvmlite", "cycler", "threadpoolctl"}  # conda brings these with others


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_library_and_its_commands_work_from_a_light_install(tmp_path, work, source):
    """From git, this installs the last commit and not the working tree."""
    succeed(sys.executable, "-m", "venv", tmp_path / "my env", cwd=work)
    python, tastenet = (tmp_path / "my env/bin" / name for name in ("python", "tastenet"))
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        succeed(python, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT, cwd=work)
        (package,) = tmp_path.glob("*.whl")
    succeed(python, "-m", "pip", "install", "--no-compile", package, cwd=work)
    installed = names(succeed(python, "-m", "pip", "list", "--format", "freeze", cwd=work).split())
    assert not installed & {"torch", "snakemake", "sentence-transformers"}

    bare = {"cwd": work, "path": str(python.parent)}
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
    assert succeed(python, "-c", example, **bare).strip()
    assert "114" in succeed(tastenet, "inspect", "r.csv", **bare)
    (work / "me.txt").write_text("Alien (1979), 5/5\nToy Story (1995), 2/5\nFargo (1996), 4/5\n")
    assert "%" in succeed(tastenet, "recommend", "me.txt", **bare)
    assert "Heat" in succeed(tastenet, "predict", "me.txt", "Heat (1995)", **bare)
    refused = call(tastenet, "run", **bare)
    assert refused.returncode and "extra `paper`" in refused.stderr and refused.stderr.count("\n") == 1


@pytest.mark.slow
def test_an_installed_copy_builds_a_report_in_an_empty_directory(tmp_path, work):
    """The extra's libraries come from this environment, since pip would fetch gigabytes for PyTorch."""
    home = tmp_path / "my env"
    succeed(sys.executable, "-m", "venv", "--system-site-packages", home, cwd=work)
    succeed(home / "bin/python", "-m", "pip", "install", "--no-deps", "--ignore-installed", ROOT, cwd=work)
    without_quarto = call(home / "bin/tastenet", "run", *OWN, cwd=work, path=f"{home / 'bin'}:/bin")
    assert "tastenet: Quarto" in without_quarto.stderr
    assert not (work / "results").exists()
    with_quarto = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    succeed(home / "bin/tastenet", "run", *OWN, cwd=work, path=with_quarto)
    assert len(PdfReader(work / "results/mine/paper.pdf").pages) > 1


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("conda"), reason="conda is not on the PATH")
def test_plain_conda_and_plain_snakemake_build_a_report(tmp_path, work):
    clone, home = tmp_path / "clone", tmp_path / "env"
    succeed("git", "clone", ROOT, clone, cwd=work)
    shutil.copy(work / "r.csv", clone)
    succeed("conda", "env", "create", "--file", "environment.yml", "--prefix", home, cwd=clone)
    succeed("conda", "run", "--prefix", home, "snakemake", "--cores", "all", *OWN, cwd=clone)
    assert len(PdfReader(clone / "results/mine/paper.pdf").pages) > 1
