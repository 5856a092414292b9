"""A function per command: what to read, learn and commit, and in which order."""
