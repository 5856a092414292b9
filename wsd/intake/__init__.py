"""What a run must read, what it keeps of the store's rows, and what it relabels."""
