"""Recognizer logs: the native format, other formats' readers, and labels."""
