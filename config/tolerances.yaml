# How far `make verify` lets a score be from the published one, as a share of that score's interval.
# Each share is at least twice the largest move that docs/configuration.md reports for other processors.

# Another processor rounds differently, which sends a sampler down another path, as another seed would.
# These models sample, or are built on one that does.
sampling_models:
  - taste_network
  - named_network
  - taste_list
  - recommender
  - bayesian_factors
  - bayesian_factors_plain
  - plain_factors
  - boosting
# Scores that follow the predictions smoothly move less than those that count them past a threshold.
smooth_metrics: [rmse, mae, log_loss, rps, auc]

sampled_and_smooth: 0.12
sampled: 0.7
others: 0.05
at_least: 0.0001  # in the score's own units, for an interval of little or no width
