"""The benchmarks, which run on real processes."""
