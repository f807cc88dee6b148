"""Recognizers' logs in their own formats, one module for each. `files.read_logs` is the way in."""
