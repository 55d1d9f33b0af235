# Any study that is given ratings=FILE. An experiment that the data cannot support says so in the paper.
item_noun: item

datasets:
  own: {label: the supplied ratings, source: own}
  corner: {label: a survey-sized corner of the supplied ratings, source: corner, corner_of: own}

protocols:
  study_a: {min_user_ratings: 5}  # most tables have shorter histories than MovieLens allows

analyses:
  structures: {resamples: 20}

trials:
  own: {dataset: own, protocol: study_a, experiments: [study_a, taste, taste_reading, open_questions]}
  own-temporal: &over_time
    dataset: own
    protocol: temporal
    experiments: [over_time]
    settings: {features/signals: {folds: 1}}
  own-matched: {<<: *over_time, protocol: temporal_matched}
  corner: {dataset: corner, protocol: leave_one_out, experiments: [study_b]}
  own-rows:
    dataset: own
    protocol: random_80_20
    experiments: [study_c, study_d, study_e, neighbours, factor_ratings, factor_likes, ranking]

catalogue: {dataset: own, settings: {max_films: 4000}}
