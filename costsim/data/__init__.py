"""Transactions: readers and generators."""
