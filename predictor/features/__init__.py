"""From sentences to the numbers that both predictors read."""
