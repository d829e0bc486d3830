"""All that touches LLVM, numba's internals or CPython's objects, and the caches on disk."""
