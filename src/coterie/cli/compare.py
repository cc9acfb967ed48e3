"""`coterie compare`."""

from typing import Annotated, Any

from coterie.cli.arguments import Input
from coterie.cli.declaring import Option
from coterie.cli.studies import runs_study

_METHODS = (
    "Methods with their options, such as flow,caa:grow=0.9,infomap:split=150; also the sets paper, all and "
    "default, which is those that suit the network."
)
Methods = Annotated[list[str] | None, Option("--methods", "-m", metavar="LIST", help=_METHODS)]
Files = Annotated[list[str] | None, Option(metavar="FILE", help="Another tool's result; may be repeated.")]


@runs_study
def compare(data: Input, methods: Methods = None, communities: Files = None, **options: Any) -> Any:
    """Run several methods under the same limits, and write a report."""
    from coterie.api.compare import compare

    return compare(data, methods or "default", communities=communities, **options)
