# How far `make verify` lets a score be from the published one, as a share of that score's interval.
# Each share is at least 1.5 times the largest move that docs/configuration.md reports for other processors.

# Another processor rounds differently, which sends a sampler down another path, as another seed would.
# These models sample, or are built on one that does. Explainable boosting is greedy, and strays likewise.
sampling_models:
  - taste_network
  - named_network
  - taste_list
  - recommender
  - bayesian_factors
  - bayesian_factors_plain
  - plain_factors
  - boosting
  - explainable_boosting

sampled: 0.9
sampled_by_metric:
  # Scores that follow the predictions smoothly move less than those that count them past a threshold.
  rmse: 0.12
  mae: 0.12
  rps: 0.12
  auc: 0.5
  log_loss: 0.5
  # Any metric's spread over seeds, which rests on a few fits.
  seed_sd: 1.3
  # A film that enters one list enters many, and an interval over users does not see that.
  novelty: 2.5
others: 0.05
at_least: 0.0001  # in the score's own units, for an interval of little or no width
