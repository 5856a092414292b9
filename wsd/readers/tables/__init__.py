"""The rows of CSV, JSON and workbooks, whatever they hold."""
