"""From a formula to the C source of a law. Importing any of these modules imports SymPy."""
