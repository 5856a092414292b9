"""The Delta tables: schemas, writes and versions."""
