"""Branch predictors, one to a file."""
