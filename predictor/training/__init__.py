"""Eye-tracking corpora, fitting and evaluation."""
