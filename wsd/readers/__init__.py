"""Corpora and labelled examples, from bytes to records. No pyspark."""
