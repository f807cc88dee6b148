"""Julian grammars, and the frames that give them meaning."""
