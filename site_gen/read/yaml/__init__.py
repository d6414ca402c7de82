"""Reads a dictionary's YAML files, keeping the line of every value for error messages.

Start at `specs`, which declares each file's fields with the types in `fields`. `loader` parses YAML into
`text.Text` strings, and `mistakes` and `escapes` say what is wrong with it. `entries`, `symbols` and `credit`
build the model's objects.
"""
