"""Invented answers to a suggested fix, and the fitting of the model that judges them."""
