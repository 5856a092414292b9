"""From analysed windows to a sparse matrix of named features."""
