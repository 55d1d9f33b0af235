# The ratings that come with the environment. Nothing is downloaded but the embedding model.
# Fewer resamples and films than the defaults keep the build short.
datasets:
  sample: {label: the MovieLens sample, source: sample}
  corner: {label: a few users and films cut from the sample, source: corner, corner_of: sample}

models:
  ranking:
    ease: {max_films: 2000}
analyses:
  structures: {resamples: 10}

trials:
  sample: {dataset: sample, protocol: study_a, experiments: [study_a, taste, taste_tests, taste_reading, open_questions]}
  sample-temporal: {dataset: sample, protocol: temporal, experiments: [over_time]}
  sample-matched: {dataset: sample, protocol: temporal_matched, experiments: [over_time]}
  corner: {dataset: corner, protocol: leave_one_out, experiments: [study_b]}
  sample-rows:
    dataset: sample
    protocol: random_80_20
    experiments: [study_c, study_d, study_e, neighbours, factor_ratings, factor_likes, ranking]

catalogue: {dataset: sample}
