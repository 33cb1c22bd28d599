"""How topic shares change with covariates."""
