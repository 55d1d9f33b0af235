# The factor model, the rankings, and the long runs of `make records`.
models:
  rating:
    bayesian_factors: {}
    bayesian_factors_plain: &plain {module: bayesian_factors, time: false, characteristics: false, demographics: false}
    # The factor model with one ingredient taken out
    factors_without_sittings: {module: bayesian_factors, sittings: false}
    factors_without_time: {module: bayesian_factors, time: false}
    factors_without_implicit: {module: bayesian_factors, implicit: false}
    factors_without_characteristics: {module: bayesian_factors, characteristics: false}
    factors_without_demographics: {module: bayesian_factors, demographics: false}
    factors_without_ordinal: {module: bayesian_factors, likelihood: gaussian}
    factors_without_own_noise: {module: bayesian_factors, own_noise: false}
    myfm: &myfm {module: peer, library: myfm}
    cmfrec: &cmfrec {module: peer, library: cmfrec, rank: 40, sweeps: 10}
  like:
    bayesian_factors: {}
    bayesian_factors_plain: *plain
  like_no3:
    bayesian_factors: {}
    myfm: *myfm
    cmfrec: *cmfrec
  ranking:
    item_knn: {}
    als: {}
    ease: {}
    recommender: {}

experiments:
  factor_ratings:
    models:
      rating: [bayesian_factors_plain, bayesian_factors]
  factor_likes:
    models:
      like: [bayesian_factors]
  ranking:
    models:
      ranking: [popularity, item_knn, als, ease, taste_list, recommender]
  ablation:
    models:
      rating:
        - bayesian_factors
        - factors_without_sittings
        - factors_without_time
        - factors_without_implicit
        - factors_without_characteristics
        - factors_without_demographics
        - factors_without_ordinal
        - factors_without_own_noise
        - bayesian_factors_plain
  sittings: {models: {rating: [bayesian_factors, factors_without_sittings]}}
  our_rating: {models: {rating: [bayesian_factors]}}
  our_like_no3: {models: {like_no3: [bayesian_factors]}}
  our_ranking: {models: {ranking: [recommender]}}
  myfm: {models: {rating: [myfm]}}
  cmfrec: {models: {rating: [cmfrec]}}
  like_no3_peers: {models: {like_no3: [myfm, cmfrec]}}
  ranking_peers: {models: {ranking: [item_knn, als, ease]}}

# Each gives our model no more than the published one had, and holds out the rows of its fuller twin.
protocols:
  given_by_day: {split: given, times: day, tags: false}
  random_90_10_by_day: {holdout: 0.1, times: day, tags: false}
  random_90_10_bare: {holdout: 0.1, times: none, tags: false}
  random_80_20_bare: {holdout: 0.2, times: none, tags: false}
  without_3s_binary: {holdout: 0.1, drop_stars: 3, train: 0.8, binary: true, times: none, tags: false}
  temporal_untagged: {split: temporal, holdout: 0.1, tags: false}
  anelli_binary_1: &binary
    {per_user: true, holdout: 0.2, min_stars: 4, min_user_ratings: 10, min_movie_ratings: 10,
     binary: true, times: none, tags: false}
  anelli_binary_2: {<<: *binary, repeat: 1}
  anelli_binary_3: {<<: *binary, repeat: 2}
  anelli_binary_4: {<<: *binary, repeat: 3}
  anelli_binary_5: {<<: *binary, repeat: 4}

# The long runs, under the protocols of the published scores in config/targets.yaml. A study gets those
# whose data set it has. In records.csv the plain name of a split means equal inputs, and _extra all that
# we have. Settings were chosen on validation rows; sizes keep the whole to about 20 minutes of one core.
records:
  record-100k:
    dataset: ml-100k
    protocol: given_by_day
    split_name: given
    experiments: [factor_ratings, myfm, cmfrec]
    settings:
      rating/bayesian_factors: &small {rank: 31, sweeps: 500, burn_in: 50, components: 200}
      rating/bayesian_factors_plain: *small
      rating/myfm: {rank: 10, sweeps: 512}
      rating/cmfrec: {penalty: 11, side_weight: 4, implicit_weight: 0.5}
  record-100k-extra:
    dataset: ml-100k
    protocol: given
    split_name: given_extra
    experiments: [our_rating]
    settings: {rating/bayesian_factors: *small}

  record-1m:
    dataset: ml-1m
    protocol: random_90_10_by_day
    split_name: random
    experiments: [our_rating, myfm, cmfrec]
    settings:
      rating/bayesian_factors:
        {<<: &medium {rank: 63, sweeps: 300, burn_in: 30, components: 256}, characteristics: false, demographics: false}
      rating/myfm: {rank: 16, sweeps: 80, side_information: false}
      rating/cmfrec: {penalty: 0.08, per_rating: true, implicit_weight: 0.5, side_information: false}
  record-1m-extra:
    dataset: ml-1m
    protocol: random_90_10
    split_name: random_extra
    experiments: [our_rating]
    settings: {rating/bayesian_factors: *medium}

  record-10m:
    dataset: ml-10m
    protocol: random_90_10_bare
    split_name: random
    experiments: [our_rating, cmfrec]
    settings:
      rating/bayesian_factors:
        {<<: &large {rank: 95, sweeps: 100, burn_in: 20, components: 192, time: false}, characteristics: false}
      # As in cmfrec's own benchmark on 10M
      rating/cmfrec:
        {rank: 50, sweeps: 15, penalty: 0.05, per_rating: true, implicit_weight: 0.5, side_information: false}
  record-10m-extra:
    dataset: ml-10m
    protocol: random_90_10
    split_name: random_extra
    experiments: [our_rating]
    settings: {rating/bayesian_factors: *large}

  record-like: {dataset: ml-1m, protocol: random_80_20_bare, split_name: random, experiments: [factor_likes]}
  record-like-extra: {dataset: ml-1m, protocol: random_80_20, split_name: random_extra, experiments: [factor_likes]}

  record-no3:
    dataset: ml-1m
    protocol: without_3s_binary
    split_name: random
    experiments: [our_like_no3, like_no3_peers]
    settings:
      like_no3/bayesian_factors: &likes {sweeps: 200, components: 128}
      like_no3/myfm: {rank: 16, sweeps: 80}
      like_no3/cmfrec: {penalty: 10, implicit_weight: 0.3}
  record-no3-extra:
    dataset: ml-1m
    protocol: without_3s
    split_name: random_extra
    experiments: [our_like_no3]
    settings: {like_no3/bayesian_factors: *likes}

  record-ranking-1: &ranking
    dataset: ml-1m
    protocol: anelli_binary_1
    split_name: random
    experiments: [our_ranking, ranking_peers]
    settings: {ranking/als: {confidence: 4, penalties: [25, 40, 60, 90, 130]}}
  record-ranking-2: {<<: *ranking, protocol: anelli_binary_2}
  record-ranking-3: {<<: *ranking, protocol: anelli_binary_3}
  record-ranking-4: {<<: *ranking, protocol: anelli_binary_4}
  record-ranking-5: {<<: *ranking, protocol: anelli_binary_5}
  # Every row is a like here, so the chance of one is left out.
  record-ranking-extra-1: &ranking_extra
    dataset: ml-1m
    protocol: anelli_1
    split_name: random_extra
    experiments: [our_ranking]
    settings: {ranking/recommender: {power: 0}}
  record-ranking-extra-2: {<<: *ranking_extra, protocol: anelli_2}
  record-ranking-extra-3: {<<: *ranking_extra, protocol: anelli_3}
  record-ranking-extra-4: {<<: *ranking_extra, protocol: anelli_4}
  record-ranking-extra-5: {<<: *ranking_extra, protocol: anelli_5}

  # At the default size, with every input.
  ablation-100k: {dataset: ml-100k, protocol: given, split_name: given_ablation, experiments: [ablation]}
  ablation-1m: {dataset: ml-1m, protocol: random_90_10, split_name: random_ablation, experiments: [ablation]}
  ablation-1m-temporal:
    {dataset: ml-1m, protocol: temporal_untagged, split_name: temporal_ablation, experiments: [sittings]}
