"""The benchmarks of time on the host."""
