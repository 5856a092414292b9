"""From counts to scores to decision lists, and matching them. No pyspark, no spaCy."""
