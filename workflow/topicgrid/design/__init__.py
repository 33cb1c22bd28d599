"""Formulas and design matrices."""
