"""Makes forces of other programs' potentials, and of any function."""
