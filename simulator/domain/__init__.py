"""What sasshi knows of homes, places and households, apart from any conversation."""
