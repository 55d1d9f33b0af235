"""What models, metrics and tasks are called in prose and figures."""

import re
from dataclasses import dataclass

# The taste network's rivals, by kind.
BASELINES = ("majority", "movie_mean", "movie_mean_lean")
READABLE_RIVALS = ("network", "tag_profiles", "similar_films", "explainable_boosting", "named_network")
BLACK_BOXES = ("bayesian_factors", "boosting")

NAMES = {
    "majority": "Majority class",
    "movie_mean": "Film mean",
    "movie_mean_lean": "Film mean and user’s habits",
    "logistic": "Logistic regression",
    "network": "Study A’s network",
    "network_reported": "Study A’s reported tags",
    "network_learned": "Learned structure",
    "named_network": "Given labels only",
    "taste_network": "Taste network",
    "explainable_boosting": "Explainable boosting",
    "tag_profiles": "Tag profiles",
    "similar_films": "Similar films",
    "boosting": "Boosted trees",
    "global_mean": "Overall mean",
    "baseline": "Baseline predictor",
    "item_knn": "Film neighbours",
    "als": "ALS",
    "taste_list": "Taste network",
    "myfm": "myFM",
    "cmfrec": "cmfrec",
    "bayesian_factors": "Factor model",
    "user_knn": "User neighbours",
    "user_knn_centred": "Centred neighbours",
    "biases_movie": "Film bias",
    "biases_movie_user": "Film and user biases",
    "biases_movie_user_genre": "Film, user and genre biases",
    "biases": "Regularised biases",
    "biases_genre": "Regularised, with genre",
    "biases_joint": "Joint biases",
    "logistic_leaky": "Logistic regression, leaky",
    "decision_tree_leaky": "Decision tree, leaky",
    "random_forest_leaky": "Random forest, leaky",
    "logistic_no_user": "Logistic regression, no user features",
    "random_forest_no_user": "Random forest, no user features",
    "random_forest_untuned": "Random forest, untuned",
    "plain_factors": "Factor model, ratings alone",
    "bayesian_factors_plain": "Factor model, ratings alone",
    "hybrid_no_forest": "Hybrid without the forest",
    "hybrid_no_neighbours": "Hybrid without neighbours",
    "hybrid_no_rules": "Hybrid without rules",
    "ease": "EASE",
    "macro_f1": "Macro F1",
    "weighted_f1": "Weighted F1",
    "f1_like": "F1, like",
    "f1_dislike": "F1, dislike",
    "auc": "AUC",
    "auc_within_user": "AUC within users",
    "ece": "Calibration error",
    "rps": "Ranked probability score",
    "rmse": "RMSE",
    "mae": "MAE",
    "coverage90": "Inside 90% interval",
    "fallback_rate": "Share that fell back",
    "preference3": "Preference, three classes",
    "like_no3": "Like, without 3s",
}
# What each analysis is called where a document says that it was left out.
ANALYSES = {
    "bias_terms": "study D’s biases, term by term",
    "clusters": "study C’s clusters",
    "deletion": "the test that removes a prediction’s top reason",
    "editing": "the test of editing a taste",
    "example": "the worked prediction",
    "exploration": "study A’s exploration of the data",
    "frontier": "accuracy by the number of reasons",
    "hybrid_lists": "study C’s example lists",
    "metadata": "the test of adding genres to other labels",
    "newcomers": "the test on newcomers",
    "original": "the reading of study A’s table",
    "overview": "study C’s exploration of the data",
    "personalising": "the test of when personalising pays",
    "placebo": "the test with shuffled traits",
    "residuals": "study E’s largest errors",
    "rules": "study C’s association rules",
    "segments": "separate tables for groups of users",
    "sentinels": "the test with codes taken for ratings",
    "stability": "the test of the traits’ stability",
    "standings": "the best and worst films",
    "structures": "the search for other graphs",
    "survey": "study B’s small table",
    "taste_reading": "the exported networks",
    "truth": "the check of the traits against people’s judgements",
}
MEANINGS = {
    "majority": "Always the commoner answer",
    "movie_mean": "How well the film is rated",
    "movie_mean_lean": "That, and how often the user likes things",
    "network": "A chance for each mix of tastes for a few traits",
    "tag_profiles": "Quality, and ratings of films with its traits",
    "similar_films": "Quality, and ratings of five similar films",
    "explainable_boosting": "A learned curve for each input",
    "named_network": "The taste network, on your labels alone",
    "taste_network": "Quality, and tastes for named traits",
    "bayesian_factors": "Unnamed numbers for each user and film",
    "boosting": "Decision trees on top of the factor model",
    "global_mean": "The same guess for everything",
    "baseline": "The user’s mean and the film’s",
    "biases": "The same, cautious where ratings are few",
    "user_knn_centred": "The ratings of similar users",
    "item_knn": "The films most like the user’s own",
    "popularity": "The films liked by the most users",
    "taste_list": "Liking, among films with enough ratings",
    "hybrid": "Similar users, rules and a random forest",
    "als": "Unnamed numbers, from who liked what",
    "ease": "A regression of each film on the others",
    "recommender": "What the user would choose, and then like",
}
WITH_ARTICLE = {
    "majority", "movie_mean", "network_learned", "taste_network", "global_mean", "bayesian_factors", "hybrid",
    "baseline", "decision_tree", "random_forest", "recommender",
}  # fmt: skip
PROSE = {
    "taste_list": "the taste network",
    "network": "study A’s network",
    "movie_mean_lean": "the film mean with the user’s habits",
    "named_network": "the same network on given labels only",
    "bayesian_factors_plain": "the factor model on ratings alone",
}
VOWEL_SOUNDS = ("a", "e", "i", "o", "um", "up", "hour")
# What a message quotes of the user's own: a file's name, or anything in quotation marks.
THEIR_TEXT = r"""^\w+ in .*?: |\S+\.\w+|“.*?”|".*?"|(?<!\w)'.*?'"""


def name_of(key: str) -> str:
    """A key that is not listed is spelt out: `random_forest` is "Random forest"."""
    return NAMES.get(key, key.replace("_", " ").capitalize().replace("Ndcg", "nDCG"))


def in_prose(key: str) -> str:
    """The name inside a sentence: "the factor model", "boosted trees", "EASE"."""
    name = name_of(key)
    if name.split()[0].isupper():
        return name
    return PROSE.get(key, "the " * (key in WITH_ARTICLE) + name[0].lower() + name[1:])


@dataclass(frozen=True)
class Nouns:
    """What a study calls those who rate and what they rate."""

    user: str = "user"
    users: str = "users"
    item: str = "film"
    items: str = "films"

    def named(self, title: str) -> str:
        """A title in quotation marks, or a bare id with its noun: "lecturer 827"."""
        return f"{self.item} {title}" if title.isdecimal() else f"“{title}”"

    def reworded(self, text: str) -> str:
        """One of our own names or messages, which speak of users and films, in this study's words."""
        ours = {"user": self.user, "users": self.users, "film": self.item, "films": self.items}

        def swapped(found: re.Match[str]) -> str:
            if not found["noun"]:
                return found[0]
            noun = ours[found["noun"].lower()]
            article = found["article"] and ("an " if noun.startswith(VOWEL_SOUNDS) else "a ")
            return (article or "") + (noun[:1].upper() + noun[1:] if found["noun"].istitle() else noun)

        return re.sub(rf"{THEIR_TEXT}|(?P<article>\ba )?\b(?P<noun>([Uu]ser|[Ff]ilm)s?)\b", swapped, text)
