"""Training on labelled examples, dictionaries and confusion sets."""
