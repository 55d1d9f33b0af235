"""myFM and cmfrec on our rows. This runs in the peers' environment, so it imports nothing of ours."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

type Arrays = Mapping[str, np.ndarray]


def myfm(given: Arrays, settings: Mapping[str, Any], seed: int) -> np.ndarray:
    """A Bayesian factorisation machine on ids, side information, the date, and who rated what.

    `given` has user, movie and perhaps day, each also with the prefix query_; target; and a table of
    side information for users and for movies. Users and films are relation blocks, as myFM advises.
    """
    from myfm import MyFMClassifier, MyFMOrderedProbit, MyFMRegressor, RelationBlock
    from scipy import sparse

    target, shape = given["target"].astype(float), (len(given["users"]), len(given["movies"]))
    rated = sparse.csr_matrix((np.ones(len(target)), (given["user"], given["movie"])), shape)
    parts = {}
    for side, partners in (("user", rated), ("movie", rated.T.tocsr())):
        parts[side] = [sparse.eye(partners.shape[0]), sparse.csr_matrix(given[f"{side}s"], dtype=float)]
        if side in settings["implicit"]:
            parts[side].append(sparse.diags(partners.getnnz(axis=1).clip(1) ** -0.5) @ partners)
    groups = [part.shape[1] for side in parts.values() for part in side if part.shape[1]]
    train, test = (
        [RelationBlock(given[prefix + side], sparse.hstack(parts[side], format="csr")) for side in parts]
        for prefix in ("", "query_")
    )
    dates = query_dates = None
    if "day" in given:
        days, codes = np.unique(np.append(given["day"], given["query_day"]), return_inverse=True)
        flags = sparse.eye(len(days), format="csr")[codes]
        dates, query_dates, groups = flags[: len(target)], flags[len(target) :], [len(days), *groups]
    kept = settings["sweeps"] - settings["burn_in"]
    options = {"X_rel": train, "n_iter": settings["sweeps"], "n_kept_samples": kept, "group_shapes": groups}
    workers = int(os.environ["OMP_NUM_THREADS"])
    if settings["likelihood"] == "gaussian":
        model = MyFMRegressor(settings["rank"], random_seed=seed)
        model.fit(dates, target, **options)
        return model.predict(query_dates, test, n_workers=workers)
    levels, level = np.unique(target, return_inverse=True)
    model = (MyFMClassifier if len(levels) == 2 else MyFMOrderedProbit)(settings["rank"], random_seed=seed)
    model.fit(dates, level, **options)
    chances = model.predict_proba(query_dates, test, n_workers=workers)
    return np.interp(chances, [0, 1], levels) if len(levels) == 2 else chances @ levels


def cmfrec(given: Arrays, settings: Mapping[str, Any], seed: int) -> np.ndarray:
    """Collective matrix factorisation by alternating least squares. It has no use for times."""
    from cmfrec import CMF
    from scipy import sparse

    shape = (len(given["users"]), len(given["movies"]))
    ratings = sparse.coo_matrix((given["target"].astype(np.float32), (given["user"], given["movie"])), shape)
    users, movies = (
        given[name].astype(np.float32) if given[name].shape[1] else None for name in ("users", "movies")
    )
    model = CMF(
        k=settings["rank"],
        niter=settings["sweeps"],
        lambda_=settings["penalty"],
        scale_lam=settings["per_rating"],
        add_implicit_features=bool(settings["implicit"]),
        w_implicit=settings["implicit_weight"],
        w_user=settings["side_weight"],
        w_item=settings["side_weight"],
        finalize_chol=False,
        precompute_for_predictions=False,
        nthreads=int(os.environ["OMP_NUM_THREADS"]),
        random_state=seed,
    )
    return model.fit(ratings, U=users, I=movies).predict(given["query_user"], given["query_movie"])


PROGRAMS = {"myfm": myfm, "cmfrec": cmfrec}

if __name__ == "__main__":
    folder, chosen = Path(sys.argv[1]), json.loads(sys.argv[2])
    answer = PROGRAMS[chosen["library"]](dict(np.load(folder / "given.npz")), chosen, int(sys.argv[3]))
    np.save(folder / "answer.npy", answer)
