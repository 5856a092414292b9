"""A model: its decision lists, how they label and explain, and how it is stored."""
