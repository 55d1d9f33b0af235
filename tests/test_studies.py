"""Builds of other kinds of study."""

import pandas as pd
import pytest
from pypdf import PdfReader

import releases
import synthetic
from building import TINY, Project
from tastenet.study.pipeline.loading import merged


def paper_text(folder):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(folder / "paper.pdf").pages).split())


def test_implicit_feedback_with_a_test_file_gets_ranking_alone(tmp_path):
    project = Project(tmp_path)
    ratings = synthetic.tables()[0].assign(rating=1)
    ratings[::4].to_csv(project.folder / "test.csv", index=False)
    ratings.drop(ratings.index[::4]).to_csv(project.folder / "train.csv", index=False)
    project.build("--config", "study=seen", "ratings=train.csv", "test=test.csv")
    metrics = pd.read_csv(project.folder / "results/seen/metrics.csv")
    assert set(zip(metrics["task"], metrics["split"], strict=True)) == {("ranking", "given")}
    assert {"popularity", "ease", "recommender"} <= set(metrics["model"])
    assert "implicit feedback supports ranking alone" in paper_text(project.folder / "results/seen")
    assert pd.read_csv(project.folder / "results/seen/traits.csv").empty
    assert "<script" not in (project.folder / "results/seen/explore.html").read_text()


def test_a_wide_workbook_on_another_scale_with_its_own_characteristics_and_holdout(tmp_path):
    project = Project(tmp_path)
    ratings, movies = synthetic.tables()
    ratings["rating"] *= 20
    held = ratings[::4]
    held.to_csv(project.folder / "test.csv", index=False, sep=";")
    wide = ratings.drop(held.index).pivot(index="user_id", columns="movie_id", values="rating")
    wide.to_excel(project.folder / "train.xlsx")
    traits = movies.set_index("movie_id")["genres"].str.get_dummies("|").add_prefix("trait ")
    traits.to_csv(project.folder / "traits.csv")
    project.build(
        "--config", "study=wide", "ratings=train.xlsx", "test=test.csv", "characteristics=traits.csv"
    )
    metrics = pd.read_csv(project.folder / "results/wide/metrics.csv").set_index(["task", "model", "metric"])
    assert set(metrics["split"]) == {"given"}
    assert metrics.loc[("rating", "bayesian_factors", "rmse"), "n"] == len(held)
    assert 10 < metrics.loc[("rating", "bayesian_factors", "rmse"), "value"] < 20
    accuracy = metrics.xs("accuracy", level="metric")["value"]["preference"]
    assert accuracy["named_network"] > accuracy["movie_mean_lean"]
    learned = set(pd.read_csv(project.folder / "results/wide/traits.csv")["trait"])
    assert {f"trait {genre}" for genre in synthetic.GENRES} <= learned
    text = paper_text(project.folder / "results/wide")
    assert "trait " in text
    assert "the ratings have no dates" in text


@pytest.mark.slow
def test_the_full_study_builds_from_downloads(tmp_path):
    names = ("ml-100k", "ml-1m", "ml-10m", "ml-20m", "ml-25m")
    archives = {f"{name}.zip": releases.zipped(name) for name in names}
    checksums = {name.removesuffix(".zip"): releases.sha256(content) for name, content in archives.items()}
    project = Project(tmp_path)
    with releases.serving(archives, drop=["ml-25m.zip"]) as url:
        project.configure(merged(TINY, {"study": "full", "base_url": url, "checksums": checksums}))
        assert "dropped the connection" in project.snakemake("data/raw/ml-25m.zip").stderr
    with releases.serving(archives) as url:
        project.configure(merged(TINY, {"study": "full", "base_url": url, "checksums": checksums}))
        project.build()
    assert "Nothing to be done" in project.build()
    metrics = pd.read_csv(project.folder / "results/full/metrics.csv")
    assert set(metrics["dataset"]) == {"ml-25m", "ml-10m", "ml-1m", "ml-100k", "corner"}
    assert "MovieLens 25M" in paper_text(project.folder / "results/full")


@pytest.mark.slow
def test_study_a_at_its_own_size_builds_from_a_download_and_nothing_else(tmp_path):
    archive = releases.zipped("ml-20m", releases.files("ml-20m", n_users=40, n_movies=403))
    with releases.serving({"ml-20m.zip": archive}) as url:
        settings = {"study": "original", "base_url": url, "checksums": {"ml-20m": releases.sha256(archive)}}
        project = Project(tmp_path, merged(TINY, settings))
        project.build()
    results = project.folder / "results/original"
    assert set(pd.read_csv(results / "metrics.csv")["dataset"]) == {"ml-20m"}
    assert "not comparable" in (results / "replication.csv").read_text()
    assert not (results / "paper.pdf").exists()


@pytest.mark.slow
def test_cores_hash_seed_and_directory_do_not_change_the_metrics(tmp_path_factory):
    tables = []
    for cores in ("1", "2"):
        project = Project(tmp_path_factory.mktemp("cores"), {})
        project.build("results/sample/metrics.csv", cores=cores, PYTHONHASHSEED=cores)
        tables.append((project.folder / "results/sample/metrics.csv").read_bytes())
    assert tables[0] == tables[1]
