# The official releases, downloaded. Study A runs on ml-25m with its whole genome.
datasets:
  ml-25m: {label: MovieLens 25M, source: ml-25m, characteristics: genome}
  ml-25m-tags: {label: MovieLens 25M, source: ml-25m, characteristics: tags}
  ml-20m: {label: MovieLens 20M, source: ml-20m, characteristics: genome}
  ml-100k: {label: MovieLens 100K, source: ml-100k}
  ml-1m: {label: MovieLens 1M, source: ml-1m, characteristics: tags, characteristics_from: ml-10m}
  ml-10m: {label: MovieLens 10M, source: ml-10m, characteristics: tags}
  survey: {label: the survey, source: survey}
  corner: {label: a few users and films cut from MovieLens 100K, source: corner, corner_of: ml-100k}

trials:
  ml-25m:
    dataset: ml-25m
    protocol: study_a
    experiments: [study_a, taste, taste_tests, open_questions]
    settings:
      preference/bayesian_factors: {rank: 63, sweeps: 90, burn_in: 15, components: 128}
      analyses/truth: {cost: false}
  ml-20m: {dataset: ml-20m, protocol: study_a_original, experiments: [study_a]}
  ml-1m:
    dataset: ml-1m
    protocol: study_a
    experiments: [study_a, taste, taste_tests, taste_reading]
    settings: {preference/bayesian_factors: {rank: 63, sweeps: 200, components: 128}}
  ml-1m-temporal: {dataset: ml-1m, protocol: temporal, experiments: [over_time]}
  ml-1m-matched: {dataset: ml-1m, protocol: temporal_matched, experiments: [over_time]}
  survey: {dataset: survey, protocol: leave_one_out, experiments: [study_b]}
  ml-100k-u1: {dataset: ml-100k, protocol: given, experiments: [study_e, neighbours, factor_ratings]}
  ml-1m-rows:
    dataset: ml-1m
    protocol: random_80_20
    experiments: [study_c, neighbours, factor_ratings, factor_likes, ranking]
  ml-10m-rows: {dataset: ml-10m, protocol: random_90_10, experiments: [study_d, neighbours]}

catalogue: {dataset: ml-25m-tags, settings: {max_films: 6000}}
