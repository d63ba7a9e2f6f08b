"""The predictors and the folders that hold their weights."""
