"""Fitting the settings of `refined`, and those that the paper leaves open, to labelled logs."""
