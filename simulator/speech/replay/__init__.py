"""Logs through selection and resolution, and their scores."""
