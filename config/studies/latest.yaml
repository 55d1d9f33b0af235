# The newest films, for `tastenet recommend --study latest`. It has no trials, and so no paper.
paper: false

datasets:
  ml-32m: {label: MovieLens 32M, source: ml-32m, characteristics: tags}

trials: {}

catalogue: {dataset: ml-32m, settings: {max_films: 6000}}
