# The taste network, its rivals and its tests.
features:
  signals:  # history is cut into `parts`, and `folds` of them give the taste network its training rows
    folds: 5
    parts: 5

models:
  preference:
    taste_network: {}
    named_network: {module: taste_network, without: [similar_viewers]}
    boosting: {}
    bayesian_factors: {time: false}  # as in the taste network, so that both know the same
  preference3:
    taste_network:
      states: {film_quality: 7, named_match: 7, similar_viewers: 7, lean: 7, steadiness: 2, neutrality: 7}
    boosting: {leaves: [15], learning_rates: [0.2]}

experiments:
  taste:
    models:
      preference: [majority, movie_mean, movie_mean_lean, named_network, taste_network, boosting]
    analyses: [taste_nodes]
  taste_reading:
    models:
      preference: [bayesian_factors]
    analyses: [taste_reading, slices, fold_in]
  over_time:
    models:
      preference: [movie_mean_lean, network, taste_network]
