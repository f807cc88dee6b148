"""The mentions that an anaphor in speech may stand for."""
