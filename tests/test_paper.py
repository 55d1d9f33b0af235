"""The manuscript's templates, its figures, and its page in a real browser."""

import json
import re

import numpy as np
import pytest
from fontTools.ttLib import TTFont
from pypdf import PdfReader

import synthetic
from building import Project
from companions import CONFIG
from tastenet.bundle import ROOT
from tastenet.data.dataset import assemble
from tastenet.study.analyses.chance_table import ChanceTable
from tastenet.study.figures.gallery import draw_all
from tastenet.study.figures.style import columns, panel, short, to_svg
from tastenet.study.figures.taste_map import arrange, untangled
from tastenet.study.paper import fonts
from tastenet.study.paper.contents import SECTIONS
from tastenet.study.paper.explorer import explorer
from tastenet.study.paper.manuscript import Manuscript
from tastenet.study.paper.markup import percent
from tastenet.study.results import Results
from test_page import browser  # noqa: F401
from test_replication import finished

REPORT = ROOT / "report"
COMPANIONS = [
    "small-table",
    "neighbours",
    "exploring",
    "clustering",
    "mining",
    "classifying",
    "listing",
    "biases",
    "baselines",
]


def manuscript_of(folder, trials):
    plan = finished(folder, trials).plan | {
        "own": False,
        "list_length": 10,
        "user_noun": "user",
        "user_plural": "users",
    }
    (folder / "plan.json").write_text(json.dumps(plan | {"item_noun": "film", "item_plural": "films"}))
    figures = draw_all(Results(folder))
    return Manuscript(REPORT, Results(folder), figures), figures


def test_studies_b_to_e_are_written_up_on_bare_ratings_with_vector_figures(tmp_path):
    ratings = synthetic.tables(n_users=30, n_movies=25)[0].drop(columns="timestamp")
    trials = {
        "corner": (assemble(ratings.query("user_id < 13 and movie_id < 7")), {"split": "loo"}, ["study_b"]),
        "bare": (assemble(ratings), {}, CONFIG["experiments"].keys() - {"study_b"}),
    }
    manuscript, figures = manuscript_of(tmp_path, trials)
    text = "\n".join(manuscript.section(f"sections/{name}") for name in COMPANIONS)
    assert "left out" not in text
    assert not re.search(r"\bnan\b", text)
    assert set(re.findall(r'src="(.*?)"', text)) == set(figures)
    assert set(re.findall(r"@((?:fig|tbl)-[a-z-]+)", text)) == set(
        re.findall(r"#((?:fig|tbl)-[a-z-]+)", text)
    )
    assert not any("<image" in svg for svg in figures.values())


def test_a_section_says_why_it_is_missing_unless_it_is_optional(tmp_path):
    manuscript, figures = manuscript_of(tmp_path, {})
    assert not figures
    for name in [*COMPANIONS, "original", "price", "tests", "map"]:
        assert (
            manuscript.section(f"sections/{name}")
            == "This part is left out, because it is not part of this study."
        )
        assert manuscript.section(f"sections/{name}", optional=True) == ""


def test_every_template_with_values_has_a_class_behind_it():
    files = {file: file.read_text() for file in REPORT.glob("*/*.qmd")}
    assert {
        f"{file.parent.name}/{file.stem}" for file, text in files.items() if re.search(r"\bs\.[a-z]", text)
    } == set(SECTIONS)


def test_labels_of_any_script_keep_to_their_width():
    assert [columns(short(text * 30, 20)) <= 20 for text in ("ab ", "千と", "x")] == [True] * 3
    assert short("film noir", 20) == "film noir"
    assert short("jackettype:fleece", 16, 2) == "jackettype:\nfleece"


@pytest.mark.skipif(not fonts.EMOJI.exists(), reason="it needs the fonts of environment.yml")
def test_the_pdf_gets_a_font_of_fixed_weight_for_each_script(tmp_path):
    title = "千と尋한การ์ตูนरोमांच🎬"
    fonts.gather_fonts(f"Plain text, and {title}", tmp_path / "fonts")
    gathered = [TTFont(file) for file in (tmp_path / "fonts").iterdir()]
    assert set(title) <= {chr(code) for font in gathered for code in font.getBestCmap()}
    assert not any("fvar" in font for font in gathered)


@pytest.mark.skipif(not fonts.EMOJI.exists(), reason="it needs the fonts of environment.yml")
def test_a_figure_draws_devanagari_as_outlines_and_leaves_other_scripts_as_text():
    svg = to_svg(axes := panel(xlabel="रोमांच 2", ylabel="千と尋"))
    assert "Devanagari" in axes.xaxis.label.get_fontfamily()[-1]
    assert not re.search("<text.*रोमांच", svg)
    assert re.search("<text.*千と尋", svg)


def test_the_map_uncrosses_its_links():
    cells, pairs = np.array([[0, 0], [1, 1], [0, 1], [1, 0]]), np.array([[0, 1], [2, 3]])
    places = cells[untangled([np.arange(4)], cells, pairs, np.zeros(2), np.zeros((4, 4)))]
    assert np.abs(places[0] - places[1]).sum() == 1


def test_the_map_lays_a_chain_of_tastes_out_in_neighbouring_cells():
    cells, chain = np.indices((3, 3)).reshape(2, -1).T, np.array([[4, 0], [0, 3], [3, 1], [1, 2]])
    places = cells[arrange(cells.astype(float), chain, np.ones(4))]
    assert np.abs(places[chain[:, 0]] - places[chain[:, 1]]).sum(axis=1).tolist() == [1] * 4


def test_the_explorer_gives_the_tables_answers_warns_of_thin_evidence_and_survives_back(browser, tmp_path):  # noqa: F811
    counts = np.array([[[90, 10], [1, 0], [0, 0]], [[9, 9], [50, 50], [9, 9]], [[0, 0], [9, 9], [20, 180]]])
    chances = ChanceTable(["</script><b>千", "crime"], counts, 5)
    form = explorer(chances, 30).strip().removeprefix("```{=html}").removesuffix("```")
    script = (REPORT / "assets/page.html").read_text()
    (tmp_path / "a.html").write_text(
        f'<meta charset="utf-8"><div id="contents"></div><nav id="TOC"></nav>{form}{script}'
    )
    (tmp_path / "b.html").write_text("Elsewhere")
    page = browser.new_page()
    page.goto((tmp_path / "a.html").as_uri())
    menus, output = page.locator("select"), page.locator("output")
    assert page.locator("label").first.inner_text().startswith("</script><b>千")

    menus.first.press("ArrowDown")
    assert f"like: {percent(chances.at({0: 0}).value)} " in output.inner_text()
    assert "101 ratings" in output.inner_text()
    assert "too few" not in output.inner_text()
    menus.last.select_option(label="medium")
    assert "from 1 rating in history. That is too few to trust." in output.inner_text()
    menus.last.select_option(label="high")
    assert "No rating in history fits" in output.inner_text()

    page.goto((tmp_path / "b.html").as_uri())
    page.go_back()
    shown = chances.at({place: int(menu.input_value()) for place, menu in enumerate(menus.all())})
    assert percent(shown.value) in output.inner_text()
    menus.first.select_option(label="high")
    page.locator("button").press("Enter")
    output.filter(has_text=f"{counts.sum()} ratings").wait_for(timeout=2000)


@pytest.mark.slow
def test_the_sample_paper_keeps_to_its_limits_and_fits_a_phone(browser, tmp_path):  # noqa: F811
    project = Project(tmp_path, {})
    project.build()
    folder = project.folder / "results/sample"
    pages = [page.extract_text() for page in PdfReader(folder / "paper.pdf").pages]
    assert len(pages) <= 26
    assert max(number for number, text in enumerate(pages, 1) if "How this paper was built" in text) <= 12
    abstract = pages[0].partition("Abstract")[2].partition("One prediction")[0]
    assert 60 < len(abstract.split()) <= 200
    assert len(re.findall(r"\d[\d.]*", abstract)) <= 6

    page = browser.new_page(viewport={"width": 390, "height": 800})
    page.goto((folder / "paper.html").as_uri())
    too_wide = "(all) => all.filter((one) => one.scrollWidth > one.clientWidth + 1).length"
    assert page.locator("html, figure, td, math[display=block]").evaluate_all(too_wide) == 0
