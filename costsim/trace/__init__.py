"""Kernels: their translation to native and traced builds, their memory and the compile cache."""
