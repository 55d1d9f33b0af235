"""The benchmarks' bookkeeping, the synthetic release and the kill script. Nothing here depends on speed."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from benchmarks import inputs, run, scale, worker
from benchmarks import synthetic as generator

import releases
import synthetic
from tastenet.bundle import ROOT
from tastenet.data.movielens import read_genome, read_release, read_sample, read_tags
from tastenet.errors import InputError
from tastenet.features.labels import Labels
from tastenet.store import Result
from tastenet.study.pipeline.plan import Plan

OURS = run.Measured(seconds=1.0, peak_mb=100, repeats=5, quality=0.86)


def test_the_target_falls_on_the_fastest_peer_unless_one_is_named():
    peers = {"Surprise": replace(OURS, seconds=2.0), "LensKit": replace(OURS, seconds=9.0, repeats=2)}
    fastest, named = (run.compare(stage, "sample", OURS, peers) for stage in ("biases", "user_knn"))
    assert fastest.dropna(subset="target")[["peer", "speedup", "target"]].values.tolist() == [
        ["Surprise", 2, 3]
    ]
    assert named.dropna(subset="target")[["peer", "target", "repeats"]].values.tolist() == [["LensKit", 8, 2]]


@pytest.mark.parametrize(
    ("stage", "dataset", "peer_quality", "ok"),
    [
        ("biases", "ml-1m", 0.859, True),
        ("biases", "ml-1m", 0.85, False),
        ("study_a", "ml-1m", 0.85, True),
        ("study_a", "ml-1m", 0.87, False),
        ("factors", "sample", 0.9, True),
        ("factors", "ml-1m", 0.9, False),  # better than the peer, but short of the goal
    ],
)
def test_a_failed_check_of_quality_is_recorded(stage, dataset, peer_quality, ok):
    table = run.compare(stage, dataset, OURS, {"peer": replace(OURS, quality=peer_quality)})
    assert table["quality_ok"].tolist() == [ok]


def test_a_stage_replaces_its_own_rows_alone(tmp_path):
    file = tmp_path / "benchmarks.csv"
    for stage, seconds in [("rules", 1), ("read", 2), ("rules", 3)]:
        run.record(pd.DataFrame({"stage": [stage], "seconds": [seconds]}), file)
    assert pd.read_csv(file).values.tolist() == [["read", 2], ["rules", 3]]


@pytest.fixture(scope="module")
def sample_inputs(tmp_path_factory):
    data, synonyms = read_sample(), tmp_path_factory.mktemp("features") / "synonyms"
    names = data.characteristics.names
    Result({"names": names}, arrays={"vectors": np.eye(len(names), dtype=np.float32)}).save(synonyms)
    return inputs.Inputs(data, Plan({}).trials["sample"], synonyms, Labels(), 1)


def answer_of(contender, folder):
    return worker.measure(worker.prepare(contender, folder), 1)[1]


@pytest.mark.parametrize(("stage", "peer"), [("read", "read_c_parser"), ("rules", "rules_apriori")])
def test_both_sides_match_the_key_and_a_wrong_answer_does_not(sample_inputs, tmp_path, stage, peer):
    score = sample_inputs.write(stage, tmp_path)
    answer = answer_of(f"ours.{stage}", tmp_path)
    assert score(answer) == score(answer_of(f"peers.{peer}", tmp_path)) == 1
    answer[0, 2] += 0.01
    assert 0 < score(answer) < 1
    assert score(answer[1:]) == 0


def test_the_large_file_is_read_alike_by_both_sides(tmp_path):
    made_up = inputs.Inputs(synthetic.dataset(n_users=200), Plan({}).trials["sample"], tmp_path, Labels(), 1)
    score = made_up.write("inspect_parquet", tmp_path)
    for contender in ("library.inspect_csv", "library.inspect_parquet", "peers.inspect_pandas"):
        assert score(answer_of(contender, tmp_path)) == 1, contender


def test_the_public_network_is_timed_with_the_tags_of_history(tmp_path):
    (tmp_path / "ml-10m.zip").write_bytes(releases.zipped("ml-10m"))
    data = read_release(tmp_path / "ml-10m.zip")
    data = replace(data, description=read_tags(tmp_path / "ml-10m.zip", data, 100, same_users=True))
    score = inputs.Inputs(data, Plan({}).trials["sample"], tmp_path, Labels(), 1).write("taste_fit", tmp_path)
    assert (tmp_path / "tags.parquet").exists()
    assert score(answer_of("library.taste_fit", tmp_path)) > 0.7


@pytest.mark.slow
def test_the_plain_study_a_computes_what_ours_does(sample_inputs, tmp_path):
    sample_inputs.write("study_a", tmp_path)
    ours, plain = (answer_of(f"{side}.study_a", tmp_path) for side in ("ours", "plain_study_a"))
    assert ours.std() > 0.02
    assert np.abs(ours - plain).mean() < 0.001


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return generator.write_release(tmp_path_factory.mktemp("synthetic"), 0.004)


def test_the_synthetic_release_has_its_shape_and_its_label(release):
    data = read_release(release)
    assert "SYNTHETIC" in (release / "README.txt").read_text()
    assert (len(data.ratings), data.n_users) == (100_000, 650)
    assert data.user_counts.min() >= 20
    assert all(counts.mean() > 1.5 * np.median(counts) for counts in (data.user_counts, data.movie_counts))
    assert set(data.ratings.rating) == set(np.arange(1, 11) / 2)
    assert data.movies[["year", "imdb_id"]].notna().all(axis=None)
    order = np.lexsort((data.ratings.timestamp, data.ratings.user))
    assert np.median(np.diff(data.ratings.timestamp[order])) < 60


def test_the_synthetic_genome_covers_popular_films_and_predicts_their_ratings(release):
    data = read_release(release)
    genome = read_genome(release, data)
    assert len(set(genome.names)) == 1128
    assert data.movie_counts[genome.covered()].sum() > 2 / 3 * len(data.ratings)
    often = data.movie_counts >= 30
    means = (
        np.bincount(data.ratings.movie, data.ratings.rating, data.n_movies)[often] / data.movie_counts[often]
    )
    assert np.abs(np.corrcoef(means, genome.relevance[often].T)[0, 1:]).max() > 0.4


def test_the_generator_keeps_an_existing_folder_and_refuses_a_bad_fraction(release, tmp_path):
    with pytest.raises(InputError, match="exists already"):
        generator.write_release(release.parent, 0.004)
    with pytest.raises(InputError, match="fraction"):
        generator.write_release(tmp_path, 0)


def test_the_scale_table_flags_excess_memory_and_failed_jobs():
    rows = [
        [0.1, "a", 1, 100, 200], [0.1, "b", 2, 300, 200], [0.1, "c", 1, 100, 200],
        [1, "a", 11, 900, 1000], [1, "b", 30, 7000, 8000], [1, "c", np.nan, np.nan, 1000],
    ]  # fmt: skip
    jobs = pd.DataFrame(rows, columns=["fraction", "job", "seconds", "peak_mb", "declared_mb"])
    table = scale.summarise(jobs.assign(cpu_seconds=jobs["seconds"], note=""))
    assert table["memory_ok"].tolist() == [True, False, True, False, True, False, False, False]
    np.testing.assert_array_equal(table["growth"], [1, 1, 1, 1, 11, 15, np.nan, np.nan])


MOCK_BUILD = """
import sys, time
from pathlib import Path
logs = Path("results/sample/logs")
resumed = logs.exists()
logs.mkdir(parents=True, exist_ok=True)
(logs / "first.log").touch()
if sys.argv[1] != "calm" and not resumed:
    time.sleep(600)
(logs.parent / "metrics.csv").write_text("changed" if sys.argv[1] == "fragile" else "same")
"""


@pytest.mark.parametrize(("build", "verdict"), [("sturdy", "is identical"), ("fragile", "differs")])
def test_the_kill_script_tells_a_sturdy_build_from_a_fragile_one(tmp_path, monkeypatch, build, verdict):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    mock, killed = tmp_path / "mock.py", tmp_path / "killed"
    mock.write_text(MOCK_BUILD)
    killed.mkdir()
    subprocess.run([sys.executable, mock, "calm"], cwd=tmp_path, check=True)
    for job in ("second", "third"):
        (tmp_path / f"results/sample/logs/{job}.log").touch()
    command = [sys.executable, ROOT / "scripts/kill-check.py", killed, "--kills", "1", "--seed", "2"]
    command += [
        "--expected",
        tmp_path / "results/sample",
        "--command",
        f"'{sys.executable}' '{mock}' {build}",
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Kill 1: 1 of 3 jobs" in done.stdout
    assert verdict in done.stdout + done.stderr
    assert done.returncode == (build == "fragile")
