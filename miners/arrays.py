"""Arrays whose final size is not known in advance."""

import numpy as np

from costsim import Array, kernel


@kernel(checked=False)
def grown(array: Array, used: int, needed: int) -> Array:
    """A copy of the first `used` elements, with room for `needed` and at least twice the length."""
    larger = np.empty(max(needed, 2 * len(array)), array.dtype)
    larger[:used] = array[:used]
    return larger
