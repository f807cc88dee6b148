"""Measuring a model as the paper does."""
