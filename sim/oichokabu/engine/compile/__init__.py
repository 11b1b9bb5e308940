"""How the kernel is compiled by numba, and kept on disk."""
