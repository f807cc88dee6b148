"""Reading amounts, places, dates and pointers out of the words that a model marked."""
