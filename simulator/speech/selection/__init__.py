"""Which recognizer's output to believe."""
