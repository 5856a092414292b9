"""Benchmarks. Each takes the folder of public data, and prints ratios from one run."""
