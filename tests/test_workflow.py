"""What surrounds the jobs: the lock, interruptions, reruns and the safety of inputs, on a tiny study."""

import errno
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
import yaml

import synthetic
from tastenet.bundle import PACKAGE, ROOT
from tastenet.commands import run
from tastenet.errors import InputError
from tastenet.store import staged
from tastenet.study.pipeline.code import sources
from tastenet.study.pipeline.job import job
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.preflight import check_inputs_are_safe

MODEL = """
import os, pathlib, time
import numba, numpy as np, threadpoolctl
from tastenet.models.contract import Prediction

TASKS = ("rating",)

def predict(problem, settings):
    if pathlib.Path("die").exists():
        os.kill(os.getpid(), 9)
    threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
    assert threads == {numba.config.NUMBA_NUM_THREADS} == {1}
    pathlib.Path("pid").write_text(f"{os.getpid()}\\n")
    while pathlib.Path("wait").exists():
        time.sleep(0.05)
    return Prediction(np.full(len(problem.queries), 3.0))
"""
OWN = {"study": "mine", "ratings": "r.csv", "extra_models": ["waiting.py"], "benchmark": ["rating"]}
TARGET = "results/mine/trials/own-rows/rating/waiting"
OPTIONS = [TARGET, "--cores", "2", "--configfile", "tiny.yaml"]
TASTENET = [sys.executable, "-m", "tastenet.cli", "run", *OPTIONS]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", ROOT / "Snakefile", *OPTIONS]


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "2")
    synthetic.tables(n_users=20, n_movies=12)[0].to_csv("r.csv", index=False)
    Path("waiting.py").write_text(MODEL)
    Path("tiny.yaml").write_text(yaml.safe_dump(OWN))


def call(*command):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=300)
    return done.returncode, done.stdout


@contextmanager
def waiting_build():
    """A build, and its job, which does not end."""
    Path("wait").touch()
    build = subprocess.Popen(TASTENET, stderr=subprocess.PIPE, text=True, start_new_session=True)
    try:
        while not (Path("pid").exists() and Path("pid").read_text()):
            assert build.poll() is None, build.stderr.read()
            time.sleep(0.05)
        yield build, psutil.Process(int(Path("pid").read_text()))
    finally:
        with suppress(ProcessLookupError):
            os.killpg(build.pid, signal.SIGKILL)
        build.wait()


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_one_build_at_a_time_and_a_killed_one_blocks_nothing():
    with waiting_build() as (build, running_job):
        status, output = call(*SNAKEMAKE)
        assert status and "tastenet: Another build is running" in output and "Traceback" not in output
        assert not has_ended(running_job)
        build.kill()
        build.communicate(timeout=60)  # the pipe closes when the last process of the build has gone
    Path("wait").unlink()
    status, output = call(*SNAKEMAKE)
    assert status == 0, output
    assert re.findall(r"^Job \d+: (.*)", output, re.MULTILINE) == ["own-rows: rating/waiting"]

    # Snakemake's records are all that says which seed a result was built with.
    holdout = Path("results/mine/trials/own-rows/holdout/ratings.parquet")
    before = holdout.read_bytes()
    shutil.rmtree(".snakemake")
    assert call(*TASTENET, "--config", "seed=77")[0] == 0
    assert holdout.read_bytes() != before


def test_ctrl_c_ends_the_build_with_one_line():
    with waiting_build() as (build, _):
        os.killpg(build.pid, signal.SIGINT)
        said = build.communicate(timeout=60)[1].partition("own-rows: rating/waiting\n")[2]
    assert (build.returncode, said) == (130, "tastenet: Interrupted. The same command resumes the build.\n")


def test_a_job_that_is_killed_fails_with_a_cause():
    Path("die").touch()
    status, output = call(*TASTENET)
    assert status and "waiting.log: Failed: The job was killed" in output
    assert not Path(TARGET).exists()


def test_an_input_inside_an_output_is_refused():
    Path("data/processed/mine/own").mkdir(parents=True)
    inside = shutil.copy("r.csv", "data/processed/mine/own")
    status, output = call(*TASTENET, "--config", f"ratings={inside}")
    assert status and f"would delete {inside}" in output and "Traceback" not in output
    assert Path(inside).exists()


@pytest.mark.parametrize("setting", ["ratings", "test", "data_dir", "extra_models"])
@pytest.mark.parametrize("folder", ["out/deep", "link"])
def test_every_kind_of_input_is_protected_however_it_is_named(setting, folder):
    Path("out/deep").mkdir(parents=True)
    Path("link").symlink_to("out/deep")
    table, model = (shutil.copy(name, folder) for name in ("r.csv", "waiting.py"))
    plan = Plan(OWN | {setting: {"data_dir": folder, "extra_models": [model]}.get(setting, table)})
    check_inputs_are_safe(plan, [], ["results"])
    with pytest.raises(InputError, match="would delete"):
        check_inputs_are_safe(plan, [], ["out"])


def test_memory_is_limited_to_this_machines_but_not_on_a_cluster():
    def granted(*options):
        asking = ["--dry-run", "--set-resources", "all:mem_mb=90000000", "--configfile", "tiny.yaml"]
        return int(re.findall(r"resources:.* mem_mb=(\d+)", call(*TASTENET[:4], *asking, *options)[1])[-1])

    assert granted() < psutil.virtual_memory().total / 2**20
    assert granted("--profile", ROOT / "workflow/profiles/slurm") == 90_000_000


def test_reading_movielens_does_not_depend_on_the_reader_of_users_files():
    def code(plan, dataset):
        files = sources(str(ROOT / "workflow/scripts/dataset.py"), plan.sources[dataset].spec.reader)
        return {Path(file) for file in files}

    workbooks = {file for file in PACKAGE.rglob("*.py") if "openpyxl" in file.read_text()}
    assert workbooks & code(Plan(OWN), "own")
    assert not workbooks & code(Plan({"study": "reference"}), "ml-1m")


def test_every_data_file_of_the_library_is_an_input_of_the_jobs_that_read_it():
    data = {file for file in PACKAGE.rglob("*.*") if file.suffix in (".toml", ".html", ".css", ".js")}
    explorer = sources(str(ROOT / "workflow/scripts/explore.py"))
    assert data and data <= set(map(Path, [*explorer, *sources("tastenet.models.taste_network")]))


def test_a_full_disk_is_named_and_leaves_the_old_file(capsys):
    Path("result").write_text("whole")
    with pytest.raises(OSError), job("log"), staged(Path("result")) as file:
        file.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert "The disk is full" in capsys.readouterr().err
    assert Path("result").read_text() == "whole"
    assert not list(Path().glob(".*partial"))


def test_run_names_the_missing_extra(monkeypatch):
    needs = ["absent-core", "numpy>=2; extra == 'paper'", "absent-one>=9,<10; extra == 'paper'"]
    monkeypatch.setattr(run, "requires", lambda _: needs)
    with pytest.raises(InputError, match=r"extra `paper`, and this install lacks absent-one\."):
        run.main(None)
