"""Causal language models, which give each word's surprisal."""
