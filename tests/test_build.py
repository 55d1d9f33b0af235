"""The whole report, built once on a made-up table whose text is as awkward as text gets."""

import html
import os
import re
import shutil
from contextlib import contextmanager

import pandas as pd
import pytest
from pypdf import PdfReader

import synthetic
from building import TINY, Project
from tastenet.bundle import ROOT
from tastenet.study.pipeline.loading import merged

AWKWARD = [
    "<script>alert(1)</script>",
    "$5 # *a* @b $",
    "{{< x >}}",
    "=1+1",
    "`a` | \\b _c_ [d](e)",
    "+ a--b c-?d e... -1",
    "007. f",
]
OWN = {
    "study": "mine",
    "ratings": "my ratings.csv",
    "movies": "films.csv",
    "extra_models": ["shrunk_mean.py"],
}
SETTINGS = merged(TINY, OWN)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("build"), SETTINGS, editable=True)
    ratings, movies = synthetic.tables(n_users=90)
    ratings.loc[::200, "rating"] = -1
    ratings["user_id"] = [f"{AWKWARD[number % len(AWKWARD)]}{number}" for number in ratings["user_id"]]
    movies["title"] = [f"{AWKWARD[number % len(AWKWARD)]} {number}" for number in movies["movie_id"]]
    for genre, awkward in zip(synthetic.GENRES, AWKWARD[:4] * 2, strict=True):
        movies["genres"] = movies["genres"].str.replace(genre, f"{awkward} {genre}")
    ratings.to_csv(project.folder / OWN["ratings"], index=False)
    movies.to_csv(project.folder / "films.csv", index=False)
    shutil.copy(ROOT / "docs/examples/shrunk_mean.py", project.folder)
    assert "fork()" not in project.build()  # Python warns if the worker has started a thread
    project.results, project.sentinels = project.folder / "results/mine", (ratings["rating"] == -1).sum()
    return project


@contextmanager
def edited(path, addition):
    """Restores the time too, so that the next test finds the build up to date."""
    text, before = path.read_text(), path.stat()
    path.write_text(text + addition)
    try:
        yield
    finally:
        path.write_text(text)
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_metrics_cover_every_task_and_the_added_model(built):
    metrics = pd.read_csv(built.results / "metrics.csv")
    assert ",".join(metrics) == "task,dataset,split,model,metric,value,low,high,n"
    assert set(metrics["task"]) >= {"preference", "rating", "like", "ranking"}
    assert not metrics.duplicated(["task", "dataset", "split", "model", "metric"]).any()
    rmse = metrics.query("dataset == 'own' and metric == 'rmse'").set_index("model")["value"]
    assert rmse["bayesian_factors"] < rmse["shrunk_mean"] < rmse["global_mean"]
    assert "Shrunk mean" in (built.results / "paper.html").read_text()


def test_study_a_leaves_its_outputs(built):
    outputs = built.results / "trials/own/analyses/original"
    holdout = pd.read_parquet(outputs / "holdout.parquet")
    scored = pd.read_csv(built.results / "metrics.csv").query("model == 'network' and task == 'preference'")
    assert len(holdout) == scored["n"].iloc[0]
    assert {"preprocessing.json", "model-summary.json", "network_learned.bif"} <= {
        path.name for path in outputs.iterdir()
    }


def test_users_text_stays_text_and_dropped_rows_are_counted(built):
    page = (built.results / "paper.html").read_text()
    assert "<script>alert" not in page
    assert not re.search(r"""(src|<link[^>]*href)=["']http""", page)
    pdf = " ".join(each.extract_text() for each in PdfReader(built.results / "paper.pdf").pages)
    for text in (html.unescape(re.sub(r"<[^>]*>", " ", page)), pdf):
        squeezed = re.sub(r"[\s\u200b\xad]", "", text)
        assert [awkward for awkward in AWKWARD if awkward.replace(" ", "") not in squeezed] == []
        assert re.search(rf"sentinel[^.]{{0,40}}?{built.sentinels}", squeezed)
        assert not re.search(r"\?@|@(tbl|fig|sec)-|\bnan\b", re.sub(r"base64,\S+", "", text))


def test_traits_are_labels_of_the_data_and_stay_text_in_a_spreadsheet(built):
    traits, films = pd.read_csv(built.results / "traits.csv"), pd.read_csv(built.folder / "films.csv")
    assert ",".join(traits) == "dataset,movie_id,title,trait,strength"
    assert traits.groupby("movie_id").size().between(1, 5).all()
    assert (traits["strength"] > 0).all()
    for column in ("title", "trait"):
        assert traits[column].str.startswith("'=").any() and not traits[column].str.startswith("=").any()
    titles = films.set_index("movie_id")["title"]
    assert list(traits["title"].str.removeprefix("'")) == list(titles[traits["movie_id"]])
    named = {trait.removeprefix("'").lower() for trait in traits["trait"]}
    assert len(named & set(films["genres"].str.lower().str.get_dummies("|"))) >= 4


def test_the_explorer_and_the_tables_come_with_the_report(built):
    page = (built.results / "explore.html").read_text()
    assert "Drama" in page and "<script>alert" not in page
    for folder in ("tables", "scores"):
        assert {".csv", ".tex"} <= {file.suffix for file in (built.results / folder).iterdir()}


def test_no_figure_shows_raw_mathematics(built):
    figures = list(built.results.glob("figures/*.svg"))
    assert len(figures) >= 4
    assert [figure.name for figure in figures if "mathdefault" in figure.read_text()] == []


def test_a_second_build_does_nothing(built):
    assert "Nothing to be done" in built.build()


def test_an_edit_to_the_text_reruns_only_the_render(built):
    with edited(built.folder / "report/own/predictability.qmd", "One more sentence."):
        assert {job.split()[0] for job in built.would_run()} == {"Rendering", "Writing"}


def test_swapping_in_an_older_file_reads_it_again(built):
    with edited(built.folder / OWN["ratings"], "someone,1,4,1000000000\n"):
        os.utime(built.folder / OWN["ratings"], (0, 0))
        assert "Reading own" in built.would_run()


def test_an_edit_to_a_model_reruns_only_what_depends_on_it(built):
    def trial_jobs():
        return {job for job in built.would_run() if re.match(r"[\w-]+: ", job)}

    expected = {"own: preference/boosting", "own: scoring preference"}
    with edited(built.folder / "analysis/tastenet/models/boosting.py", "# changed\n"):
        assert trial_jobs() == expected
    built.configure(merged(SETTINGS, {"models": {"preference": {"boosting": {"max_trees": 7}}}}))
    try:
        assert trial_jobs() == expected
    finally:
        built.configure(SETTINGS)


@pytest.mark.parametrize("content", ["", "a,b\nc,d\n", "user,item,rating\n1,1,4\n1,2,3\n1,3,5\n"])
def test_an_unusable_table_gets_one_line_and_starts_no_job(built, content):
    (built.folder / "bad.csv").write_text(content)
    run = built.call("snakemake", "--cores", "--config", "study=bad", "ratings=bad.csv")
    assert run.returncode
    assert len([line for line in run.stderr.splitlines() if line.startswith("tastenet: ")]) == 1
    assert "Traceback" not in run.stderr
    assert not (built.folder / "results/bad").exists()


def test_a_misspelt_key_is_refused_before_any_job(built):
    run = built.call("snakemake", "--cores", "--config", "sead=2")
    assert run.returncode
    assert "Did you mean seed?" in run.stderr
    assert not (built.folder / "results/sample").exists()


def test_a_failed_render_names_its_cause_and_keeps_the_last_paper(built):
    before = (built.results / "paper.pdf").read_bytes()
    with edited(built.folder / "report/own/predictability.qmd", "See @tbl-missing."):
        run = built.snakemake()
    assert run.returncode
    assert "render.log: Failed: The manuscript has broken references" in run.stderr
    assert (built.results / "paper.pdf").read_bytes() == before
