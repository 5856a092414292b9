"""Spark's side of reading shards: any Hadoop file system in, documents out."""
