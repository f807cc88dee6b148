"""Reading corpora, and splitting them."""
