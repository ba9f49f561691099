"""Derivations that do not use the solver, and so check it.

The names of __init__.pyi load on first use, since sympy and SciPy are slow to import and most names need neither.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
