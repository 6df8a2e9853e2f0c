"""Finding walls in a picture.

SciPy and scikit-learn take a second or more to load, so import `tracer` only when it is used.
`proposals` and `lines` do not need them.
"""
