"""The models that tag a chunk: the neural one, and the paper's two."""
