# The taste network, its rivals and its tests.
models:
  preference:
    taste_network: {}
    named_network: {module: taste_network, infer: false}  # the same design, on given labels alone
    explainable_boosting: {}
    tag_profiles: {}
    similar_films: {}
    bayesian_factors: {time: false}  # the mood of a sitting is not taste, and a recommendation has no sitting
    boosting: {}
  preference3:
    taste_network: {module: taste_network_classes}
    boosting: {}
  ranking:
    taste_list: {module: taste_network}  # the default list of `tastenet recommend`

experiments:
  taste:
    models:
      preference:
        - majority
        - movie_mean
        - movie_mean_lean
        - named_network
        - explainable_boosting
        - tag_profiles
        - similar_films
        - taste_network
        - bayesian_factors
        - boosting
  headline:
    models:
      preference: [taste_network, bayesian_factors, boosting]
  taste_tests:  # of the fitted network
    analyses: [frontier, deletion, truth]
  taste_reading:  # most of these fit it again
    analyses: [example, taste_reading, placebo, stability, editing, newcomers]
  over_time:
    models:
      preference: [movie_mean_lean, network, taste_network]
