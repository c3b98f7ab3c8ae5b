"""Does adapting help?"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]


def reward(rating: Column, continued: Column, reread: Column, fast_swipe: Column, fatigue: Column) -> Column:
    """Each chapter's reward, unchecked. Float32 columns, with or without boolean ones, give float32."""
    real = np.result_type(rating, continued, reread, fast_swipe, fatigue, np.float32).type
    total: Column = rating + real(0.6) * continued + real(0.3) * reread - real(0.4) * fast_swipe - real(0.2) * fatigue
    return total
