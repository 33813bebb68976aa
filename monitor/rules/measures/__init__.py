"""The running figures, and other parts, from which the kinds of rule are built."""
