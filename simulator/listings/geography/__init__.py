"""How the places in the listings lie, and which are alike."""
