"""The record of everything: SQL tables, transactions and migrations."""
