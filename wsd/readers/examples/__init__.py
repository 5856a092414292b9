"""Labelled examples, inventories and filled sheets."""
