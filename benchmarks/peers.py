"""The peers' side of each stage, run in the environment of benchmarks/environment.yml.

As ours does, each starts from its library's own form of the data, already in memory, and predicts by
the quickest route that the library offers.
"""

import importlib
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import stages
from benchmarks.worker import Timed, cores, facts

RATING_TYPES = {"user": "int32", "movie": "int32", "rating": "float32", "timestamp": "int64"}


def ratings(folder: Path) -> pd.DataFrame:
    return pd.read_parquet(folder / "data/ratings.parquet", columns=["user", "movie", "rating"])


def queries(folder: Path) -> pd.DataFrame:
    return pd.read_parquet(folder / "given/queries.parquet", columns=["user", "movie"])


def read_python_parser(folder: Path) -> Timed:
    return _read_csv(folder, sep="::", engine="python")


def read_c_parser(folder: Path) -> Timed:
    return _read_csv(folder, sep=":", usecols=[0, 2, 4, 6])


def _read_csv(folder: Path, **options: Any) -> Timed:
    file = folder / "ml-1m/ratings.dat"
    return Timed(lambda: pd.read_csv(file, header=None, names=[*RATING_TYPES], dtype=RATING_TYPES, **options))


def read_lenskit(folder: Path) -> Timed:
    from lenskit.data import load_movielens_df

    def answer(table: pd.DataFrame) -> np.ndarray:
        return table.assign(timestamp=table["timestamp"].dt.as_unit("s").astype("int64")).to_numpy()

    return Timed(lambda: load_movielens_df(folder / "ml-1m"), answer)


def _network(folder: Path) -> tuple[list[str], list[dict[str, Any]], pd.DataFrame]:
    nodes = facts(folder)["nodes"]
    names = [node["name"] for node in nodes]
    return names, nodes, pd.DataFrame(np.load(folder / "given/states.npy").T, columns=names[:-1])


def inference_pgmpy(folder: Path) -> Timed:
    """`predict` answers each distinct row once, with a class; `predict_probability` is far slower."""
    from pgmpy.factors.discrete import TabularCPD
    from pgmpy.models import DiscreteBayesianNetwork

    names, nodes, rows = _network(folder)
    model = DiscreteBayesianNetwork([(name, names[-1]) for name in names[:-1]])
    for node in nodes:
        table, parents = np.array(node["table"]), [names[parent] for parent in node["parents"]]
        *sizes, states = table.shape
        model.add_cpds(TabularCPD(node["name"], states, table.reshape(-1, states).T, parents, sizes))
    # Its jobs are threads that share the interpreter's lock, so one is the fastest.
    return Timed(lambda: model.predict(rows, n_jobs=1), lambda table: table[names[-1]].to_numpy(float))


def inference_pyagrum(folder: Path) -> Timed:
    """One engine for all rows, and one query for each distinct row."""
    import pyagrum

    names, nodes, rows = _network(folder)
    model = pyagrum.BayesNet()
    for node in nodes:
        model.add(node["name"], len(node["states"]))
        for parent in reversed(node["parents"]):  # in its tables, the first variable changes fastest
            model.addArc(names[parent], node["name"])
        model.cpt(node["name"]).fillWith(np.ravel(node["table"]).tolist())

    def work() -> pd.Series:
        engine, distinct, chances = pyagrum.LazyPropagation(model), rows.drop_duplicates(), []
        engine.addTarget(names[-1])
        for evidence in distinct.to_dict("records"):
            engine.updateEvidence(evidence)
            chances.append(engine.posterior(names[-1])[1])
        return rows.merge(distinct.assign(chance=chances), how="left")["chance"]

    return Timed(work)


def rules_fp_growth(folder: Path) -> Timed:
    from mlxtend.frequent_patterns import fpgrowth

    return _rules(folder, fpgrowth)


def rules_apriori(folder: Path) -> Timed:
    from mlxtend.frequent_patterns import apriori

    return _rules(folder, apriori)


def _rules(folder: Path, mine: Callable[..., pd.DataFrame]) -> Timed:
    from mlxtend.frequent_patterns import association_rules

    baskets, settings = pd.DataFrame(np.load(folder / "given/liked.npy")), facts(folder)
    measures = ["support", "confidence", "lift"]

    def work() -> pd.DataFrame:
        itemsets = mine(baskets, settings["support"], max_len=2)
        least = settings["confidence"] - 1e-12  # it divides shares, which can round below the threshold
        return association_rules(itemsets, len(baskets), min_threshold=least, return_metrics=measures)

    def answer(found: pd.DataFrame) -> np.ndarray:
        return np.column_stack(
            [found["antecedents"].map(min), found["consequents"].map(min), found[measures]]
        )

    return Timed(work, answer)


def user_knn_surprise(folder: Path) -> Timed:
    from surprise import KNNWithMeans

    similarity = {"name": "pearson", "min_support": 2}
    return _surprise(folder, lambda: KNNWithMeans(stages.NEIGHBOURS, sim_options=similarity, verbose=False))


def biases_surprise(folder: Path) -> Timed:
    from surprise import BaselineOnly

    options = {"reg_u": stages.BIAS_PENALTY, "reg_i": stages.BIAS_PENALTY, "n_epochs": 3}
    return _surprise(folder, lambda: BaselineOnly(options, verbose=False))


def factors_surprise(folder: Path) -> Timed:
    from surprise import SVD

    seed = facts(folder)["seed"]
    return _surprise(folder, lambda: SVD(**stages.SURPRISE_SVD, random_state=seed))


def _surprise(folder: Path, make: Callable[[], Any]) -> Timed:
    from surprise import Dataset, Reader

    # Gradient descent visits the rows as they come, and does better if films are not in order.
    history = ratings(folder).sample(frac=1, random_state=facts(folder)["seed"])
    reader = Reader(rating_scale=(float(history["rating"].min()), float(history["rating"].max())))
    trainset = Dataset.load_from_df(history, reader).build_full_trainset()
    pairs = queries(folder).to_numpy().tolist()

    def work() -> list[float]:
        model = make().fit(trainset)
        return [model.predict(user, movie).est for user, movie in pairs]

    return Timed(work)


def user_knn_lenskit(folder: Path) -> Timed:
    from lenskit.knn import UserKNNScorer

    return _lenskit(folder, lambda: UserKNNScorer(max_nbrs=stages.NEIGHBOURS), threaded=True)


def biases_lenskit(folder: Path) -> Timed:
    from lenskit.basic import BiasScorer

    return _lenskit(folder, lambda: BiasScorer(damping=stages.BIAS_PENALTY))


def factors_lenskit(folder: Path) -> Timed:
    from lenskit.als import BiasedMFScorer

    return _lenskit(folder, lambda: BiasedMFScorer(**stages.LENSKIT_ALS, user_embeddings="prefer"))


def _lenskit(folder: Path, make: Callable[[], Any], *, threaded: bool = False) -> Timed:
    """Calls the scorer itself for each user, which spares it the cost of LensKit's pipeline."""
    from lenskit.data import ItemList, from_interactions_df
    from lenskit.training import TrainingOptions

    history, options = ratings(folder), TrainingOptions(rng=facts(folder)["seed"])
    data = from_interactions_df(history.rename(columns={"user": "user_id", "movie": "item_id"}))
    lists = [(user, ItemList(rows["movie"].to_numpy())) for user, rows in queries(folder).groupby("user")]

    def work() -> np.ndarray:
        scorer = make()
        scorer.train(data, options)
        with ThreadPoolExecutor(int(os.environ["LK_NUM_THREADS"])) as pool:
            scored = (pool.map if threaded else map)(lambda query: scorer(*query).scores(), lists)
            return np.concatenate(list(scored))

    return Timed(work, lambda scores: np.nan_to_num(scores, nan=history["rating"].mean()))


def factors_myfm(folder: Path) -> Timed:
    return _program(folder, "myfm", stages.MYFM)


def factors_cmfrec(folder: Path) -> Timed:
    return _program(folder, "cmfrec", stages.CMFREC)


def _program(folder: Path, library: str, settings: dict[str, Any]) -> Timed:
    """As `make records` runs it, on the ratings alone."""
    from tastenet.models.peer_programs import PROGRAMS

    importlib.import_module(library)
    history, pairs, seed = ratings(folder), queries(folder), facts(folder)["seed"]
    given = {"target": history["rating"].to_numpy()}
    for side in ("user", "movie"):
        given |= {side: history[side].to_numpy(), f"query_{side}": pairs[side].to_numpy()}
        given[f"{side}s"] = np.zeros((max(history[side].max(), pairs[side].max()) + 1, 0))
    return Timed(lambda: PROGRAMS[library](given, settings, seed))


def inspect_pandas(folder: Path) -> Timed:
    """From the CSV to a sparse matrix, whichever file our side reads."""
    from scipy.sparse import csr_array

    def read(name: str) -> Any:
        table = pd.read_csv(folder / f"{name}.csv", engine="pyarrow")
        user, item = (pd.factorize(table[side])[0] for side in ("user", "item"))
        return csr_array((table["rating"].to_numpy(np.float32), (user, item)))

    def answer(matrix: Any) -> np.ndarray:
        return np.array([*matrix.shape, matrix.nnz, matrix.data.mean(dtype=float)])[:, None]

    read("first-rows")
    return Timed(lambda: read("ratings"), answer)


def lists_als(folder: Path) -> Timed:
    """Fitted on likes. Every film that a user has rated is kept off their list."""
    from implicit.cpu.als import AlternatingLeastSquares
    from scipy.sparse import csr_matrix
    from threadpoolctl import threadpool_limits

    history, given = ratings(folder), facts(folder)
    seen, liked = (
        csr_matrix((np.ones(len(rows), np.float32), (rows["user"], rows["movie"])), tuple(given["shape"]))
        for rows in (history, history[history["rating"] >= given["like"]])
    )

    def work() -> np.ndarray:
        with threadpool_limits(1, "blas"):  # as implicit asks
            model = AlternatingLeastSquares(**stages.ALS, num_threads=cores(), random_state=given["seed"])
            model.fit(liked, show_progress=False)
        return model.recommend(np.arange(seen.shape[0]), seen, N=10)[0]

    return Timed(work)
