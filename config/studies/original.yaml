# Study A at its own size, and nothing else: `make original`. The original names no release. Its counts of
# users and holdout rows suggest MovieLens 20M, with the users who have at least 200 ratings.
paper: false

datasets:
  ml-20m: {label: MovieLens 20M, source: ml-20m, characteristics: genome}

trials:
  ml-20m: {dataset: ml-20m, protocol: study_a_original, experiments: [study_a]}

catalogue: {dataset: ml-20m, settings: {max_films: 6000}}
