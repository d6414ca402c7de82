"""What the importer knows about the languages that a glossary can be written in.

Start with `words.py`, which lists the languages. `shorthands.py` and `babel.py` hold babel's shorthands and
commands.
"""
