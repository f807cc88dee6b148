"""What each move comes to, given the homes on show and the rest of its turn."""
