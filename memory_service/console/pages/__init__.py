"""The routes of the console, a module for each part of it."""
