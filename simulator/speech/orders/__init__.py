"""Finding orders inside free speech, among words that no grammar has."""
