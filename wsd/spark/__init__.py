"""Extract, count, bootstrap and label on executors."""
