"""Reads the corpora into documents whose annotations are indexed by subword token."""
