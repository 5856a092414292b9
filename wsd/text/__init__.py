"""Find targets, analyse their windows and extract features. No pyspark."""
