"""The user's files, from bytes to records: corpora, examples and the configuration."""
