"""Speed and quality beside other programs. Run a module with `python -m benchmarks.NAME`."""
