"""Training the `neural` model."""
