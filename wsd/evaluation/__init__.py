"""Scores, pseudowords and sweeps."""
