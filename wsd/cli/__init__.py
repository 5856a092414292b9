"""A module per command; the only code that prints."""
