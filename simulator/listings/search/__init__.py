"""Conditions as queries."""
