"""The types of NumPy arrays that several packages use."""

import numpy as np
import numpy.typing as npt

Counts = npt.NDArray[np.int32]
Flags = npt.NDArray[np.bool_]
Floats = npt.NDArray[np.float64]
Integers = npt.NDArray[np.intp]
Longs = npt.NDArray[np.int64]
