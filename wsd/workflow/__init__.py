"""Whole runs: what to read, learn, relabel and commit, and in which order."""
