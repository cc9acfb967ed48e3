"""What a network remembers of its people's posts."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Posts:
    def take(self, people: np.ndarray) -> "Posts":
        raise NotImplementedError
