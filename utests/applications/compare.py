"""Compares two files of raw samples. Usage: compare.py TYPE LARGEST_DIFFERENCE FILE FILE"""

import sys

import numpy as np

dtype, allowed, *paths = sys.argv[1:]
first, second = (np.fromfile(path, dtype).astype(np.int64) for path in paths)
difference = np.abs(first - second)
print(f"{np.count_nonzero(difference)} of {difference.size} samples differ, by at most {difference.max()}")
if np.unique(first).size < 32:
    sys.exit("the picture is nearly blank")
sys.exit(int(difference.max() > int(allowed)))
