"""What is particular to Japanese."""
