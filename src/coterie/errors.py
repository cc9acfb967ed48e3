"""The faults that are the user's to mend. Each message is one line that ends with the cure."""

from numbers import Integral


class InputError(ValueError):
    """A fault in the input. The command exits with status 1."""


class OptionError(InputError):
    """A wrong call: an unknown option, or a value it does not accept. The command exits with status 2."""


def require(holds: bool, option: str, accepts: str, value: object) -> None:
    """Refuse `value` for `option` unless the rule `holds`."""
    if not holds:
        raise OptionError(f"{option} must be {accepts}, not {value!r}")


def check_seed(seed: object) -> None:
    require(isinstance(seed, Integral) and 0 <= int(seed) < 2**32, "seed", "from 0 to 4294967295", seed)
