# The study that the project publishes.
datasets:
  genome:
    label: the genome excerpt
    source: ml-10m
    timestamps: false
    characteristics: genome
    characteristics_from: genome-excerpt
  ml-100k: {label: MovieLens 100K, source: ml-100k}
  ml-1m: {label: MovieLens 1M, source: ml-1m, characteristics: tags, characteristics_from: ml-10m}
  ml-10m: {label: MovieLens 10M, source: ml-10m, timestamps: false, characteristics: tags}
  ml-latest-small: {label: MovieLens latest-small, source: ml-latest-small, characteristics: tags}
  survey: {label: the survey, source: survey}
  corner: {label: a few users and films cut from MovieLens 100K, source: corner, corner_of: ml-100k}
  # Other domains. Coat and MovieTweetings are optional: without their folders in data_dir they are left out.
  coat: {label: Coat, source: coat, films: false}
  movietweetings: {label: MovieTweetings, source: movietweetings}
  insteval: {label: InstEval, source: insteval, films: false}

protocols:
  study_a: {repeat: 1}  # a holdout that took no part in the network's design

trials:
  # The factor model's settings were chosen on validation rows.
  genome: &headline
    dataset: genome
    protocol: study_a
    experiments: [study_a, taste, taste_tests, taste_reading, open_questions]
    settings: {preference/bayesian_factors: {rank: 63, sweeps: 200, components: 128}}
    further_seeds: {count: 4, experiments: [headline]}
  ml-1m: {<<: *headline, dataset: ml-1m, experiments: [study_a, taste, taste_tests, taste_reading]}
  ml-10m:
    dataset: ml-10m
    protocol: study_a
    experiments: [study_a, taste, taste_tests]
    settings:
      preference/bayesian_factors: {rank: 63, sweeps: 90, burn_in: 15, components: 128}
      analyses/truth: {cost: false}
  ml-1m-temporal: {dataset: ml-1m, protocol: temporal, experiments: [over_time]}
  ml-1m-matched: {dataset: ml-1m, protocol: temporal_matched, experiments: [over_time]}
  survey: {dataset: survey, protocol: leave_one_out, experiments: [study_b]}
  ml-100k-u1: {dataset: ml-100k, protocol: given, experiments: [study_e, neighbours, factor_ratings]}
  ml-1m-rows:
    dataset: ml-1m
    protocol: random_80_20
    experiments: [study_c, neighbours, factor_ratings, factor_likes, ranking]
  ml-10m-rows: {dataset: ml-10m, protocol: random_90_10, experiments: [study_d, neighbours]}
  # Coat's own holdout is of coats shown at random. Its twin holds out coats that the shoppers chose.
  coat: &other_domain {dataset: coat, protocol: given, experiments: [taste], analyses: []}
  coat-chosen: {<<: *other_domain, protocol: chosen_only}
  movietweetings: {<<: *other_domain, dataset: movietweetings, protocol: short_histories}
  insteval: {<<: *other_domain, dataset: insteval, protocol: short_histories}

catalogue: {dataset: ml-latest-small}
