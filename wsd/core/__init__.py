"""Errors, wording and the plain records that every other package shares."""
