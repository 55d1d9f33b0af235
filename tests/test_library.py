"""The public classes, through the tables and ids that a caller gives them."""

import re
import subprocess
import sys

import matplotlib
import numpy as np
import pandas as pd
import pytest

import synthetic
import tastenet
from fitting import QUICK_FACTORS, fit_all
from tastenet import InputError
from tastenet.bundle import ROOT
from tastenet.data.own.reader import read_own
from tastenet.data.splits import Protocol, partition
from tastenet.study.pipeline.plan import Plan

matplotlib.use("agg")
NAMES = {"user_id": "user", "movie_id": "item"}


@pytest.fixture(scope="module")
def tables():
    """Ids that are far from row numbers, and that fall as those rise."""
    ratings, films = (table.rename(columns=NAMES) for table in synthetic.tables(n_users=120))
    films["title"] = "<b>$" + films["title"] + "^{$"
    films["year"] -= 10 * (films.index % 3)  # enough decades that no trait is named by examples
    return ratings.assign(user=9000 - 7 * ratings["user"], item=-ratings["item"]), films.assign(
        item=-films["item"]
    )


@pytest.fixture(scope="module")
def model(tables):
    return tastenet.TasteNetwork(seed=1).fit(tables[0], items=tables[1])


def run_examples(page, folder, monkeypatch):
    monkeypatch.chdir(folder)
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)), names)
    return names


def test_the_readmes_example_explains_a_prediction(tmp_path, monkeypatch, capsys):
    run_examples("README.md", tmp_path, monkeypatch)
    assert re.search(r"Heat \(1995\): \d+% chance.*Crime", capsys.readouterr().out, re.DOTALL)


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    names = run_examples("docs/library.md", tmp_path, monkeypatch)
    rmse = names["scores"].query("metric == 'rmse'").set_index("model")["value"]
    assert rmse["factors"] < rmse["mine"] - 0.05
    assert len(names["lists"]) == 20


def test_importing_loads_nothing_heavy_and_fitting_needs_none_of_the_papers_tools(tables, tmp_path):
    for name, table in zip("ri", tables, strict=True):
        table.to_csv(tmp_path / f"{name}.csv", index=False)
    script = (
        "import sys, tastenet; assert not {'pandas', 'numpy'} & {*sys.modules}\n"
        "tastenet.TasteNetwork(infer=False).fit('r.csv', items='i.csv').explain(8993, -1)\n"
        "assert not {'torch', 'snakemake', 'pgmpy', 'matplotlib'} & {*sys.modules}"
    )
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_holdout_predictions_follow_from_the_exported_tables_alone(tables):
    held = tables[0].sample(frac=0.2, random_state=0)
    model = tastenet.TasteNetwork().fit(tables[0].drop(held.index), items=tables[1])
    terms = held.merge(model.item_traits).merge(model.user_tastes).eval("term = taste * strength")
    rows = held.merge(terms.groupby(["user", "item"], as_index=False)["term"].sum(), "left").fillna(
        {"term": 0}
    )
    rows = rows.merge(model.users, "left").merge(model.items, "left")
    odds = rows["base"] + rows["slope"] * (rows["regard"] * rows["quality"] + rows["term"])
    assert model.predict(held) == pytest.approx((1 / (1 + np.exp(-odds))).to_numpy(), abs=1e-12)
    assert model.item_traits.groupby("item").size().max() <= 5
    assert (model.item_traits["strength"] > 0).all()


def test_reasons_add_up_and_each_says_what_its_removal_leaves(model, tables):
    pairs = tables[0].sample(30, random_state=1)
    for user, item, chance in zip(pairs["user"], pairs["item"], model.predict(pairs), strict=True):
        found = model.explain(user, item)
        assert found.chance == pytest.approx(chance)
        assert found.base + found.reasons["effect"].sum() == pytest.approx(chance)
        assert set(found.reasons["reason"]) == {
            "film quality",
            *model.item_traits.query("item == @item")["trait"],
        }
        rest = np.log(chance / (1 - chance)) - found.reasons["log_odds"]
        assert found.reasons["without"].tolist() == pytest.approx((1 / (1 + np.exp(-rest))).tolist())


def test_results_hold_the_callers_ids_and_unknown_ones_are_strangers(model, tables):
    ratings = tables[0]
    lists = model.recommend([8993, 0], n=5)
    assert lists["user"].tolist() == [8993] * 5 + [0] * 5
    assert set(lists["item"]) <= set(ratings["item"])
    assert lists.merge(ratings).empty
    assert lists["chance"].tolist() == pytest.approx(model.predict(lists).tolist())
    assert lists["item"][:5].tolist() == model.user(8993).recommend(5)["item"].tolist()
    strangers = model.predict(pd.DataFrame({"user": [0, 1, "nobody"], "item": -3}))
    assert strangers == pytest.approx([model.viewer().predict([-3])[0]] * 3)
    assert model.explain(8993, 5).reasons["reason"].tolist() == ["film quality"]
    named = tastenet.TasteNetwork(rounds=1).fit(ratings.astype({"user": str, "item": str}), items=tables[1])
    assert named.recommend(n=1).iloc[0][["user", "item"]].map(type).tolist() == [str, str]


def test_a_fitted_users_ratings_give_their_predictions_again(model, tables):
    own = tables[0].query("user == 8993")
    again = model.viewer(own[["item", "rating"]], complete=True).predict(own["item"])
    assert again == pytest.approx(model.predict(own), rel=1e-5)  # the fit inverts in single precision


def test_less_of_a_trait_lowers_its_films_and_little_else(model):
    items, horror = model.items["item"], model.item_traits.query("trait == 'Horror'")["item"]
    change = pd.Series(model.viewer(less="horror").predict(items) - model.viewer().predict(items), items)
    assert change[horror].max() < 0
    # Three films in ten are horror here, so the person's mean falls, and the others rise a little.
    assert (
        0 < change.drop(horror).mean() < change.drop(horror).abs().mean() + 1e-9 < -change[horror].mean() / 2
    )


@pytest.mark.parametrize("user", [None, 8993])
def test_pgmpy_gives_the_models_chance_and_follows_a_taste(model, user):
    from pgmpy.inference import VariableElimination

    for item, trait in model.item_traits.drop_duplicates("item")[["item", "trait"]].to_numpy()[:8]:
        query = VariableElimination(model.to_pgmpy(item, user)).query
        low, high = ({f"taste_for_{trait.replace('-', '_')}": state} for state in ("low", "high"))
        down, chance, up = (query(["like"], given).get_value(like="like") for given in (low, {}, high))
        assert chance == pytest.approx(model.explain(user or "nobody", item).chance, abs=0.02)
        assert down < chance < up


@pytest.mark.parametrize("fitted", [tastenet.TasteNetwork(), tastenet.BayesianFactors(**QUICK_FACTORS)])
def test_a_saved_model_gives_the_same_numbers_and_overwrites_only_itself(fitted, tables, tmp_path):
    fitted.fit(*tables).save(tmp_path / "model")
    fitted.save(tmp_path / "model")
    assert {file.suffix for file in (tmp_path / "model").iterdir()} == {".json", ".parquet", ".npy"}
    loaded = tastenet.load(tmp_path / "model")
    assert (loaded.predict(tables[0]) == fitted.predict(tables[0])).all()
    assert repr(loaded) == repr(fitted)
    (tmp_path / "model/notes.txt").write_text("mine")
    for folder in (tmp_path, tmp_path / "model", tmp_path / "model/notes.txt"):
        with pytest.raises(InputError, match="Choose another path"):
            fitted.save(folder)
    assert (tmp_path / "model/notes.txt").read_text() == "mine"


def test_the_library_and_the_workflow_agree(model, tables, tmp_path):
    history, holdout = partition(read_own(tables[0], movies=tables[1]), Protocol(per_user=True), 1)
    steps = {path: Plan({}).trials["sample"].steps[path] for path in ["preference/taste_network"]}
    (stored,) = fit_all(tmp_path, history, holdout, steps).values()

    def own(rows):
        ids = {"user": history.users["user_id"][rows.user], "item": history.movies["movie_id"][rows.movie]}
        return pd.DataFrame({name: column.to_numpy() for name, column in ids.items()}).assign(
            rating=rows.rating
        )

    chances = tastenet.TasteNetwork(seed=1).fit(own(history.ratings), items=tables[1]).predict(own(holdout))
    assert chances == pytest.approx(stored.tables["predictions"]["prediction"].to_numpy(), abs=1e-9)
    label = tastenet.features.labels.Labels().of("preference", history, holdout)
    scores = tastenet.evaluate({"ours": model}, tables[0]).set_index("metric")
    assert scores.loc["accuracy", "value"] == pytest.approx(((chances > 0.5) == label)[label >= 0].mean())


class Remembers:
    def fit(self, ratings):
        self.seen = ratings.set_index(["user", "item"])["rating"]

    def predict(self, pairs):
        assert "rating" not in pairs
        return self.seen.reindex(pd.MultiIndex.from_frame(pairs[["user", "item"]])).fillna(0)


def test_a_users_model_is_copied_and_never_sees_the_holdout(tables):
    mine = Remembers()
    scores = tastenet.evaluate({"mine": mine}, tables[0], task="rating").set_index("metric")
    assert scores.loc["mae", "value"] == pytest.approx(tables[0]["rating"].mean(), abs=0.2)
    assert not hasattr(mine, "seen")
    assert "ndcg@10" in set(tastenet.evaluate({"mine": mine}, tables[0], task="ranking")["metric"])


def test_titles_stay_text_in_a_notebook_and_in_a_plot(model):
    found, me = model.explain(8993, -1), model.user(8993)
    assert "<b>" not in found._repr_html_() + me._repr_html_() + model._repr_html_()
    for axes in (found.plot(), me.plot()):
        axes.figure.canvas.draw()
    assert found.plot().get_title(matplotlib.rcParams["axes.titlelocation"]).startswith("<b>$Film 1^{$")


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda model, rows: tastenet.TasteNetwork().predict(rows), "not fitted yet"),
        (lambda model, rows: tastenet.TasteNetwork(trait=3), "has no setting trait"),
        (lambda model, rows: tastenet.TasteNetwork(traits=101), "Bad setting traits"),
        (lambda model, rows: tastenet.TasteNetwork(seed=-1), "seed must be"),
        (lambda model, rows: tastenet.TasteNetwork().fit(rows.to_numpy()), "must be a DataFrame"),
        (lambda model, rows: tastenet.TasteNetwork().fit(rows.assign(rating=1)), "all the same"),
        (lambda model, rows: model.predict(rows[["rating", "timestamp"]]), "needs the columns user and item"),
        (lambda model, rows: model.explain([1, 2], 3), "Give one id"),
        (lambda model, rows: model.recommend(rows), "an id or a list of ids"),
        (lambda model, rows: model.recommend(1, n=0), "whole number from 1"),
        (lambda model, rows: model.viewer({"Heat": 4}), "knows none of the rated items"),
        (lambda model, rows: model.viewer({-1: 9}), "1 to 5"),
        (lambda model, rows: model.viewer(less=["horor"]), "Did you mean Horror?"),
        (lambda model, rows: model.viewer(more="sci fi", less="Science Fiction"), "both more and less"),
        (lambda model, rows: tastenet.load("nowhere"), "not a saved model"),
        (lambda model, rows: tastenet.evaluate([model], rows), "by name"),
        (lambda model, rows: tastenet.evaluate({"a": model}, rows, "rating"), "cannot do the task rating"),
        (lambda model, rows: tastenet.evaluate({"a": Remembers}, rows), "is a class"),
        (lambda model, rows: tastenet.evaluate({"a": object()}, rows), "needs the methods"),
    ],
)
def test_misuse_gets_one_clear_line(model, tables, misuse, message):
    with pytest.raises(InputError, match=re.escape(message)) as caught:
        misuse(model, tables[0])
    assert "\n" not in str(caught.value)
