"""Scenarios: short conversations with checks on where they end up."""
