"""From seeds or examples to models. No pyspark: Spark only supplies the counts."""
