"""The benchmark of generated code: docs/speed.md describes it."""
