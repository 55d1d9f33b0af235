# Method settings. config/companions.yaml has those of studies B to E, config/studies/ says what runs on
# which data, and docs/configuration.md explains how to override any of it.
study: sample
seed: 1
seeds: []  # such as [1, 2, 3]: every model is run with each, and the first takes the place of `seed`
paper: true
benchmark: false  # true, a task or a list of tasks: scores alone, with no analysis and no paper
protocol: null  # in a benchmark, a name from `protocols` that takes the place of the random splits
list_length: 10

# The words of the report on your own ratings. A plural is needed only if adding an s is wrong.
title: null
user_noun: user
item_noun: film
user_plural: null
item_plural: null

data_dir: data/raw
base_url: https://files.grouplens.org/datasets/movielens
checksums:  # SHA-256; checked on downloads, not on archives that you put in data_dir
  ml-100k: 50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229
  ml-1m: a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20
  ml-10m: 813c411ccb6122564edfe752e7f80c4dcc5aa25fa94c93622f6877a7ba252862
  ml-20m: 96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3
  ml-25m: 8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa
  ml-32m: e4a68655d7386b8f95f2f2424b2ff975dfdd15ffd59e0d864a14dca43e99d6ee
  ml-latest-small: 696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436
max_tags: 1000  # free-text tags kept, by number of films

# Your own files and models
ratings: null
movies: null
test: null
characteristics: null
characteristic_names: null
tags: null
extra_models: []

# The only models that may read holdout ratings: the audit of study C's leak. Their names end in _leaky.
holdout_access: [like/logistic_leaky, like/decision_tree_leaky, like/random_forest_leaky]

labels:  # in MovieLens stars; stretched to other scales
  band: 0.4
  like: 3.5

protocols:
  study_a: &study_a  # the share and the minimum are assumed
    {per_user: true, holdout: 0.2, covered_only: true, without_rerated: true, min_user_ratings: 20}
  study_a_original: {<<: *study_a, min_user_ratings: 200}  # inferred from its counts

  # Tags and the genome were written years after most ratings, so a test of the future goes without them.
  temporal: {split: temporal, holdout: 0.1, tags: false}
  temporal_matched: {split: random_matched, holdout: 0.1, tags: false}
  temporal_per_user: {split: temporal, per_user: true, holdout: 0.2, tags: false}
  leave_last_out: {split: leave_last_out, tags: false}

  short_histories: {per_user: true, holdout: 0.2, min_user_ratings: 5}
  chosen_only: {per_user: true, holdout: 0.2, without_given: true}
  random_80_20: {holdout: 0.2}
  random_90_10: {holdout: 0.1}
  given: {split: given}
  leave_one_out: {split: loo}
  without_3s: {holdout: 0.1, drop_stars: 3}
  anelli_1: &anelli {per_user: true, holdout: 0.2, min_stars: 4, min_user_ratings: 10, min_movie_ratings: 10}
  anelli_2: {<<: *anelli, repeat: 1}
  anelli_3: {<<: *anelli, repeat: 2}
  anelli_4: {<<: *anelli, repeat: 3}
  anelli_5: {<<: *anelli, repeat: 4}

features:
  synonyms:
    model: sentence-transformers/all-MiniLM-L6-v2  # a name on huggingface.co, or a folder
  compatibility:
    # The original gives none of these values but the 15 candidates.
    funnel:
      merge_similarity: 0.7
      merge_correlation: 0.7
      present_from: 0.25
      min_coverage: 0.01
      variation_share: 0.75
      max_correlation: 0.9
      candidates: 15
      screening_rows: 1000000
    validation: 0.2
    reported: [masterpiece, horrible, depressing, realistic, compassionate, unique]

# A model is the file of its name in analysis/tastenet/models/, unless `module` names another.
# Each file's Settings class lists what else can be set.
models:
  preference:
    majority: {}
    movie_mean: {}
    movie_mean_lean: {module: movie_mean, lean: true}
    network: {equivalent_sample_size: 5, max_parents: 8}  # both assumed
    network_reported: {module: network, reported: true}
    logistic: {module: network_logistic}
    network_learned: {search: hill_climbing, score: bic}
  preference3:
    majority: {}
    movie_mean: {}
    network: {}

analyses:
  structures: {resamples: 50}

experiments:
  study_a:
    models:
      preference: [majority, movie_mean, movie_mean_lean, network, network_reported, logistic, network_learned]
    analyses: [exploration, original]
  open_questions:
    models:
      preference3: [majority, movie_mean, network, taste_network, boosting]
    analyses: [structures, segments, metadata]
