# Any study that is given ratings=FILE. It scores the five recipes, and runs only the analyses that the
# short report shows. Whatever the data cannot support is left out, and the report says so.
item_noun: item

datasets:
  own: {label: the supplied ratings, source: own}
  corner: {label: a few users and films cut from the supplied ratings, source: corner, corner_of: own}

protocols:
  study_a: {min_user_ratings: 5}  # most tables have shorter histories than MovieLens allows

experiments:
  recipe_c:  # study C without its audit and ablations
    models:
      like: [logistic, decision_tree, random_forest]
      ranking: [popularity, hybrid]
  three_classes:
    models:
      preference3: [majority, movie_mean, network, taste_network]
  next_ratings:
    models:
      preference: [movie_mean_lean, taste_network]

trials:
  own:
    dataset: own
    protocol: study_a
    experiments: [study_a, taste, three_classes]
    analyses: [original, example, taste_reading, placebo]
  own-temporal: {dataset: own, protocol: temporal, experiments: [next_ratings]}
  corner: {dataset: corner, protocol: leave_one_out, experiments: [study_b], analyses: []}
  own-rows:
    dataset: own
    protocol: random_80_20
    experiments: [recipe_c, study_d, study_e, neighbours, factor_ratings, factor_likes, ranking]
    analyses: [standings]

catalogue: {dataset: own}
