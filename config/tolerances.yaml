at_least: 0.00002
other_models: 0.01
models: {boosting: 0.25}
