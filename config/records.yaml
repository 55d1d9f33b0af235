# The factor model and the recommender.
models:
  rating:
    bayesian_factors: {}
  like:
    bayesian_factors: {}
  like_no3:
    bayesian_factors: {}
  ranking:
    ease: {}
    recommender: {}

experiments:
  factor_ratings:
    models:
      rating: [bayesian_factors]
  factor_likes:
    models:
      like: [bayesian_factors]
  factor_likes_no3:
    models:
      like_no3: [bayesian_factors]
  ranking:
    models:
      ranking: [popularity, ease, recommender]

# The long runs of `make records`, under the protocols of the published scores in config/targets.yaml.
# A study gets those whose data set it has. Every setting was chosen on validation rows.
records:
  record-100k:
    dataset: ml-100k
    protocol: given
    experiments: [factor_ratings]
    settings:
      rating/bayesian_factors: {rank: 31, sweeps: 1000, burn_in: 50, components: 200}
  record-1m:
    dataset: ml-1m
    protocol: random_90_10
    experiments: [factor_ratings]
    settings:
      rating/bayesian_factors: {rank: 63, sweeps: 600, burn_in: 50, components: 256}
  record-10m:
    dataset: ml-10m
    protocol: random_90_10
    experiments: [factor_ratings]
    settings:
      rating/bayesian_factors: {rank: 127, sweeps: 180, burn_in: 30, components: 192, time: false}
  record-like:
    dataset: ml-1m
    protocol: random_80_20
    experiments: [factor_likes]
    settings:
      like/bayesian_factors: &likes {rank: 63, sweeps: 300, burn_in: 40, components: 192}
  record-no3:
    dataset: ml-1m
    protocol: without_3s
    experiments: [factor_likes_no3]
    settings:
      like_no3/bayesian_factors: *likes
  record-ranking-1: &ranking {dataset: ml-1m, protocol: anelli_1, experiments: [ranking]}
  record-ranking-2: {<<: *ranking, protocol: anelli_2}
  record-ranking-3: {<<: *ranking, protocol: anelli_3}
  record-ranking-4: {<<: *ranking, protocol: anelli_4}
  record-ranking-5: {<<: *ranking, protocol: anelli_5}
