"""The faults that are the user's to mend. Each message is one line that ends with the cure."""


class InputError(ValueError):
    """A fault in the input. The command exits with status 1."""


class OptionError(InputError):
    """A wrong call: an unknown option, or a value it does not accept. The command exits with status 2."""


def require(holds: bool, option: str, accepts: str, value: object) -> None:
    """Refuse `value` for `option` unless the rule `holds`."""
    if not holds:
        raise OptionError(f"{option} must be {accepts}, not {value!r}")
