"""A model as a class: it gets DataFrames with your own ids, and needs nothing from tastenet."""

import pandas as pd

TASKS = ("rating",)


class ItemMeans:
    def __init__(self, shrinkage: float = 10) -> None:
        self.shrinkage = shrinkage

    def fit(self, ratings: pd.DataFrame) -> None:
        self.mean = ratings["rating"].mean()
        deviations = (ratings["rating"] - self.mean).groupby(ratings["item"])
        self.bias = deviations.sum() / (deviations.size() + self.shrinkage)

    def predict(self, pairs: pd.DataFrame) -> pd.Series:
        return self.mean + pairs["item"].map(self.bias).fillna(0)
