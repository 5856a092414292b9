"""The Python API: thin layers over the code that the jobs run."""
