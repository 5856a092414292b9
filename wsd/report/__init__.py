"""The HTML report, and how models show themselves in a notebook."""
