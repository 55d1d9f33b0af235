"""One file an experiment or description in the paper. `trial` says what each must provide."""
