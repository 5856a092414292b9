"""From seeds, examples or spellings to models. `fit.py` is the only way in."""
