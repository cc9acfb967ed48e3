"""`coterie sweep`."""

from typing import Annotated, Any

from coterie.cli.arguments import Input, MethodName, Settings, settings_given
from coterie.cli.declaring import Option
from coterie.cli.studies import runs_study
from coterie.errors import require
from coterie.methods.registry import DEFAULT_METHOD

Vary = Annotated[list[str], Option(metavar="NAME=V1,V2,...", help="An option's values; repeat it for a grid.")]


@runs_study
def sweep(
    data: Input, vary: Vary, method: MethodName = DEFAULT_METHOD, settings: Settings = None, **options: Any
) -> Any:
    """Run one method over a grid of its options, and write a report."""
    from coterie.api.compare import sweep

    return sweep(data, (method, settings_given(settings)), vary=_axes(vary), **options)  # type: ignore[arg-type]


def _axes(vary: list[str]) -> dict[str, str]:
    axes: dict[str, str] = {}
    for axis in vary:
        require("=" in axis, "--vary", "NAME=V1,V2,...", axis)
        name, values = axis.split("=", 1)
        axes[name] = f"{axes.get(name, '')},{values}"
    return axes
