"""The page in a real browser. Its script is a second copy of the prediction, so it is held to Python's."""

import json
import shutil

import pytest

import fans
from tastenet.recommend.page import contents, write_explorer
from tastenet.recommend.reasons import percent
from tastenet.store import Result

playwright = pytest.importorskip("playwright.sync_api", reason="the page's tests need playwright")
EVERYTHING = """() => ({
  films: ranked(belief, edits).map((film) => ({ id: film.id, ...verdictOn(film) })),
  base: sigmoid(belief.person.base),
  tastes: belief.tastes.map((one) => [one.trait, one.stars, one.stars + 1.96 * one.spread, one.basis]),
})"""


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    desk = fans.trained(tmp_path_factory.mktemp("page"))
    desk.data("recommend", "list.txt", "--profile", "me.html")
    write_explorer(desk.folder / "results/mine/catalogue", desk.folder / "explore.html")
    return desk


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not chromium:
        pytest.skip("the page's tests need Chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, desk):
    """Opens a page. The test fails if it throws, opens a dialog, or asks for anything but a local file."""
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))

        def visit(name, width=1280):
            page.set_viewport_size({"width": width, "height": 800})
            page.goto((desk.folder / name).as_uri())
            return page

        yield visit
    assert not faults


def assert_equal(page, advice):
    shown, films = page.evaluate(EVERYTHING), advice["recommendations"]
    assert [film["id"] for film in shown["films"]] == [film["movie_id"] for film in films]
    assert shown["base"] == pytest.approx(films[0]["base_chance"], abs=1e-4)
    for ours, theirs in zip(shown["films"], films, strict=True):
        assert ours["chance"] == pytest.approx(theirs["chance"], abs=1e-4)
        # A script's -0 arrives as a float.
        said = [f"{one['words']}{one['evidence']} ({int(one['points']):+d}" for one in ours["reasons"]]
        assert said == [reason.rpartition(" point")[0] for reason in theirs["reasons"]]
    tastes = {taste["trait"]: [taste["taste"], taste["high"], taste["basis"]] for taste in advice["tastes"]}
    for trait, *values in shown["tastes"]:
        assert values == pytest.approx(tastes[trait], abs=1e-3)
    assert (
        page.locator("#recommended .chance").first.inner_text() == f"{percent(shown['films'][0]['chance'])}%"
    )


def titles(page):
    return page.locator("#recommended bdi").all_text_contents()


def saved(page, desk):
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as(desk.folder / "saved.json")
    return desk.data("recommend", "saved.json", "--count", "200")


@pytest.mark.parametrize(
    "words",
    [["list.txt"], ["list.txt", "--less", "horror", "--more", "war", "--genre", "war", "--genre", "drama"]],
)
def test_the_script_equals_python(desk, visit, words):
    advice = desk.data("recommend", *words, "--count", "200", "--profile", "equal.html")
    assert_equal(visit("equal.html"), advice)


def test_a_newcomer_uses_the_keyboard_and_saves_a_file_that_recommend_reads(desk, visit):
    page = visit("explore.html")
    before, press = titles(page), page.keyboard.press
    while page.evaluate("document.activeElement.type") != "range":
        press("Tab")
    press("End")
    assert titles(page) != before
    assert_equal(page, saved(page, desk))

    page.focus("#search")
    page.keyboard.type("film 12")
    for key in ("Tab", *["ArrowRight"] * 4, "Enter", "Enter"):
        press(key)
    assert "You gave it 4.5/5" in page.locator("#found .film").first.inner_text()
    first = titles(page)[0]
    page.focus("#last-year")
    for key in ("Tab", "Tab", "Enter"):
        press(key)
    assert first not in titles(page)
    assert page.evaluate("document.activeElement.closest('#recommended .film') !== null")
    advice = saved(page, desk)
    assert [(film["movie_id"], film["rating"]) for film in advice["matched"]] == [("12", 4.5)]
    assert_equal(page, advice)
    page.click("#undo")
    assert first in titles(page)


def test_edits_survive_a_reload_and_back_and_stay_on_their_own_page(visit):
    untouched = visit("explore.html").evaluate(EVERYTHING)
    page = visit("me.html")
    original = titles(page)
    page.locator("#recommended .stars button").first.click()
    page.locator("#taste-rows input").first.fill("-1")
    page.select_option("#genre", label="Drama")

    def state():
        return titles(page), page.input_value("#genre"), page.evaluate(EVERYTHING)

    edited = state()
    page.reload()
    assert state() == edited
    assert visit("explore.html").evaluate(EVERYTHING) == untouched
    page.go_back()
    assert state() == edited
    assert page.locator("#taste-rows input").first.input_value() == "-1"
    page.select_option("#genre", label="Any")
    page.click("#reset")
    assert titles(page) == original


@pytest.mark.parametrize("width", [390, 1280])
def test_awkward_titles_and_searches_that_find_nothing(visit, width):
    page = visit("me.html", width)
    assert all(title.startswith(fans.AWKWARD) for title in titles(page))
    assert page.locator("img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.fill("#first-year", "2050")
    page.fill("#search", "(.*[ zzz")
    page.fill("#trait-search", "zzz")
    text = page.inner_text("main")
    assert all(words in text for words in ("No unseen film", "No film here", "No taste has"))
    page.click("#clear-filters")
    assert len(titles(page)) == 10


def test_a_large_catalogue_keeps_the_persons_films_and_the_best_known(desk, monkeypatch):
    def embedded(name):
        text = (desk.folder / name).read_text()
        return text.partition('type="application/json">')[2].partition("</script>")[0]

    monkeypatch.setattr(contents, "MAX_BYTES", len(embedded("me.html")) - 4000)
    desk.data("recommend", "list.txt", "--profile", "small.html")
    assert len(embedded("small.html")) < contents.MAX_BYTES + 300  # the note that says so
    data = json.loads(embedded("small.html"))
    kept = {int(film[0]) for film in data["films"]}
    counts = desk.ratings["movie_id"].value_counts().drop(range(1, fans.SEEN + 1))
    assert {*range(1, fans.SEEN + 1)} < kept
    assert counts[counts.index.isin(kept)].min() >= counts[~counts.index.isin(kept)].max()
    assert "the best-known" in data["notes"][-1]


def test_a_study_with_no_catalogue_gets_a_page_that_says_why(tmp_path):
    Result(left_out="1 < 2").save(tmp_path / "catalogue")
    write_explorer(tmp_path / "catalogue", tmp_path / "explore.html")
    assert "because 1 &lt; 2" in (tmp_path / "explore.html").read_text()
