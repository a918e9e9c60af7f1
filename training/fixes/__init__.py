"""Fit the models that find a ticket's fix: `python -m training.fixes --data FOLDER`."""
