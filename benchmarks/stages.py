"""What is compared with what, with which settings, and what counts as good enough."""

from dataclasses import dataclass
from typing import Literal

# The two speed points of the factor model. Peers see users, films and ratings alone, and so does ours.
PLAIN = {"time": False, "demographics": False, "characteristics": False, "likelihood": "gaussian"}
FACTORS = {**PLAIN, "rank": 15, "sweeps": 20, "burn_in": 5}
FACTORS_QUICK = {**PLAIN, "rank": 15, "sweeps": 5, "burn_in": 2, "implicit": False}
FACTORS_PUBLIC = {**FACTORS_QUICK, "sweeps": 6}
EASE_QUICK = {"penalties": [700], "max_films": 1300}

# The quickest settings tried that reach each stage's goal on validation rows of MovieLens 1M.
MYFM = {"rank": 16, "sweeps": 40, "burn_in": 8, "implicit": ["user"], "likelihood": "gaussian"}
SURPRISE_SVD = {"n_factors": 16, "n_epochs": 7, "lr_all": 0.015}
LENSKIT_ALS = {"embedding_size": 32, "epochs": 5, "regularization": 0.1}
CMFREC = {"rank": 40, "sweeps": 10, "penalty": 15, "per_rating": False, "implicit": True}
CMFREC |= {"implicit_weight": 1, "side_weight": 1}
ALS = {"factors": 64, "regularization": 55, "alpha": 3, "iterations": 15}

# InterpretML's defaults. Its 14 bags and three interactions an input would take many times longer.
BOOSTING_MACHINE = {"learning_rate": 0.015, "max_rounds": 50_000}

EARLIER = "74e95bc"  # the commit of version 0.1.0
NEIGHBOURS = 40
BIAS_PENALTY = 5
INFERENCE_PARENTS = 6  # as in the original's network


@dataclass(frozen=True)
class Contender:
    """A "module.function" of this folder, run with this code, that of EARLIER, or among the peers."""

    function: str
    side: Literal["ours", "earlier", "peers"] = "peers"


@dataclass(frozen=True)
class Stage:
    """Ours is the function of the stage's name in `module`. `peers` are by label.

    `target` is the ratio to reach against `against`, or against the fastest peer. Our score may be worse
    than a peer's by `tolerance`, and on MovieLens 1M worse than `goal` by the same.
    """

    work: str
    peers: dict[str, Contender]
    target: float | None
    metric: str
    tolerance: float
    against: str | None = None
    goal: float | None = None
    module: Literal["ours", "library", "commands"] = "ours"
    dataset: str | None = None  # where it is not the study's

    def good_enough(self, ours: float, other: float) -> bool:
        return bool((ours - other if self.metric == "rmse" else other - ours) <= self.tolerance)


def _command(work: str, function: str, target: float) -> Stage:
    peers = {EARLIER: Contender(f"commands.{function}", "earlier")}
    return Stage(work, peers, target, "completeness", 0, module="commands", dataset="sample")


EBM = "EBM, one fit at its default learning rate"
PANDAS = {"pandas with Arrow, from the CSV": Contender("peers.inspect_pandas")}
STAGES = {
    "inspect_csv": Stage("Inspect a large CSV file", PANDAS, 1, "agreement", 0, module="library"),
    "inspect_parquet": Stage("Inspect a large Parquet file", PANDAS, 2, "agreement", 0, module="library"),
    "lists_quick": Stage(
        "Quick lists for all users",
        {"implicit's ALS": Contender("peers.lists_als")},
        target=2, metric="ndcg@10", tolerance=0.002, module="library",
    ),
    "lists_best": Stage(
        "Our best lists for all users",
        {EARLIER: Contender("library.lists_best", "earlier")},
        target=3, metric="ndcg@10", tolerance=0.002, module="library",
    ),
    "report": _command("Build the report on 2,500 ratings", "report", 3),
    "paper": _command("Build the paper on the sample", "paper", 2),
    "first_recommend": _command("Recommend for the first time", "first_recommend", 2),
    "taste_fit": Stage(
        "Fit the taste network",
        {
            EBM: Contender("library.explainable_boosting", "ours"),
            "EBM trimmed, as in the paper": Contender("library.explainable_boosting_trimmed", "ours"),
        },
        target=2, against=EBM, metric="accuracy", tolerance=0, module="library",
    ),
    "factors_fit": Stage(
        "Fit the factor model from a DataFrame",
        {"cmfrec": Contender("peers.factors_cmfrec")},
        target=8, metric="rmse", tolerance=0, module="library",
    ),
    "read": Stage(
        "Read a MovieLens release",
        {
            "pandas (Python parser)": Contender("peers.read_python_parser"),
            "pandas (C parser)": Contender("peers.read_c_parser"),
            "LensKit": Contender("peers.read_lenskit"),
        },
        target=2, metric="agreement", tolerance=0,
    ),
    "study_a": Stage(
        "Run study A",
        {"pandas, scikit-learn and pgmpy": Contender("plain_study_a.study_a")},
        target=10, metric="accuracy", tolerance=0.002,
    ),
    "inference": Stage(
        "Query study A's network",
        {"pgmpy": Contender("peers.inference_pgmpy"), "pyAgrum": Contender("peers.inference_pyagrum")},
        target=100, against="pgmpy", metric="accuracy", tolerance=0.0005,
    ),
    "user_knn": Stage(
        "Predict from user neighbours",
        {"LensKit": Contender("peers.user_knn_lenskit"), "Surprise": Contender("peers.user_knn_surprise")},
        target=8, against="LensKit", metric="rmse", tolerance=0.002,
    ),
    "biases": Stage(
        "Fit biases",
        {"Surprise": Contender("peers.biases_surprise"), "LensKit": Contender("peers.biases_lenskit")},
        target=3, metric="rmse", tolerance=0.002,
    ),
    "rules": Stage(
        "Mine association rules",
        {
            "mlxtend (FP-Growth)": Contender("peers.rules_fp_growth"),
            "mlxtend (Apriori)": Contender("peers.rules_apriori"),
        },
        target=None, metric="agreement", tolerance=0,
    ),
    "factors": Stage(
        "Fit the factor model, 20 rounds",
        {"myFM": Contender("peers.factors_myfm")},
        target=10, metric="rmse", tolerance=0.002, goal=0.834,
    ),
    "factors_quick": Stage(
        "Fit the factor model, 5 rounds",
        {
            "Surprise SVD": Contender("peers.factors_surprise"),
            "LensKit ALS": Contender("peers.factors_lenskit"),
        },
        target=3, metric="rmse", tolerance=0.002, goal=0.866,
    ),
}  # fmt: skip
