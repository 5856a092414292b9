"""Bootstrapping from seeds: the loop, its counts, and its two learners."""
