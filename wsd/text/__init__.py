"""Find targets in text, and cut, tokenize and parse their windows."""
