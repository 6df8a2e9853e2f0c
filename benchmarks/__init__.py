"""Speed and memory, as ratios within one run. Run with `python3 run.py bench`."""
