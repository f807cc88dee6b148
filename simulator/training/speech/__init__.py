"""Fitting the settings of `refined`, and those that the paper leaves unstated: `python -m simulator.training.speech`."""
