"""A file's name, compression and encoding."""
