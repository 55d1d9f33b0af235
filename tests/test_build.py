"""The whole paper, built once on a made-up table whose text is as awkward as text gets."""

import html
import os
import re
import shutil
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from pgmpy.inference import VariableElimination
from pgmpy.readwrite import BIFReader
from playwright.sync_api import sync_playwright
from pypdf import PdfReader

import synthetic
from building import TINY, Project
from tastenet.bundle import ROOT
from tastenet.models.networks.network import TARGET
from tastenet.study.pipeline.loading import merged

AWKWARD = ["<script>alert(1)</script>", "$5 # *a* @b $", "{{< x >}}", "=1+1", "`a` | \\b _c_ [d](e)"]
OWN = {
    "study": "mine",
    "ratings": "my ratings.csv",
    "movies": "films.csv",
    "extra_models": ["shrunk_mean.py"],
}
SETTINGS = merged(TINY, OWN)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("build"), SETTINGS)
    ratings, movies = synthetic.tables(n_users=90)
    ratings.loc[::200, "rating"] = -1
    ratings["user_id"] = [f"{AWKWARD[number % 5]}{number}" for number in ratings["user_id"]]
    movies["title"] = [f"{AWKWARD[number % 5]} {number}" for number in movies["movie_id"]]
    for genre, awkward in zip(synthetic.GENRES, AWKWARD[:4] * 2, strict=True):
        movies["genres"] = movies["genres"].str.replace(genre, f"{awkward} {genre}")
    ratings.to_csv(project.folder / OWN["ratings"], index=False)
    movies.to_csv(project.folder / "films.csv", index=False)
    shutil.copy(ROOT / "docs/examples/shrunk_mean.py", project.folder)
    project.build()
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
    assert set(metrics["task"]) == {"preference", "preference3", "rating", "like", "ranking"}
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


def test_no_figure_shows_raw_mathematics(built):
    figures = list(built.results.glob("figures/*/*.svg"))
    assert len(figures) > 15
    assert [figure.name for figure in figures if "mathdefault" in figure.read_text()] == []


def test_a_second_build_does_nothing(built):
    assert "Nothing to be done" in built.build()


def test_an_edit_to_the_text_reruns_only_the_render(built):
    with edited(built.folder / "report/sections/introduction.qmd", "One more sentence."):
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
        assert trial_jobs() == {*expected, "own: preference3/boosting", "own: scoring preference3"}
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


@pytest.mark.parametrize(
    ("widget", "bif"), [("original", "original/network.bif"), ("taste", "taste_reading/taste_network.bif")]
)
def test_the_explorer_gives_pgmpys_answers_offline_and_from_the_keyboard(built, widget, bif):
    browser_path = (
        shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    )
    if browser_path is None:
        pytest.skip("Chromium is not on the PATH")
    reader = BIFReader(built.results / "trials/own/analyses" / bif)
    model, rng = reader.get_model(), np.random.default_rng(0)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=browser_path)
        page = browser.new_context(offline=True, viewport={"width": 380, "height": 700}).new_page()
        surprises = []
        page.on("dialog", surprises.append)
        page.on("pageerror", surprises.append)
        page.goto((built.results / "paper.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 380
        selects, output = (
            page.locator(f"#explorer-{widget} select"),
            page.locator(f"#explorer-{widget} output"),
        )
        all_rows = int(output.get_attribute("data-count"))
        for _ in range(8):
            page.locator(f"#explorer-{widget} button").press("Enter")
            selects.first.focus()
            evidence = {}
            for select in selects.all():
                words = re.findall(r"[A-Za-z0-9]+", select.get_attribute("data-node"))
                (node,) = (name for name in model if name.removeprefix("tag_") == "_".join(words))
                steps = max(0, rng.integers(-2, len(model.states[node]) + 1))
                for _ in range(steps):
                    page.keyboard.press("ArrowDown")
                page.keyboard.press("Tab")
                evidence |= {node: model.states[node][steps - 1]} if steps else {}
            chance, low, high, count = (
                float(output.get_attribute(f"data-{part}")) for part in ("chance", "low", "high", "count")
            )
            expected = VariableElimination(model).query([TARGET], evidence).get_value(**{TARGET: "like"})
            assert chance == pytest.approx(expected, abs=1e-4)
            assert low <= high
            assert (count < all_rows) == bool(evidence)
        assert surprises == []


def test_a_failed_render_names_its_cause_and_keeps_the_last_paper(built):
    before = (built.results / "paper.pdf").read_bytes()
    with edited(built.folder / "report/sections/introduction.qmd", "See @tbl-missing."):
        run = built.snakemake()
    assert run.returncode
    assert "render.log: Failed: The manuscript has broken references" in run.stderr
    assert (built.results / "paper.pdf").read_bytes() == before
