"""`coterie collect`."""

from typing import Annotated

from coterie.cli.declaring import Argument, Option


def collect(
    source: Annotated[str, Argument(metavar="bluesky|mastodon", help="The service to collect from.")],
    accounts: Annotated[
        list[str],
        Argument(metavar="ACCOUNT...", help="Accounts to start from, or links to lists, packs or collections."),
    ],
    output: Annotated[str, Option("--output", "-o", metavar="DIR", help="The data-set folder to write.")],
    host: Annotated[
        str | None,
        Option(metavar="URL", help="The server to ask; by default Bluesky's public one, or the first account's."),
    ] = None,
    max_accounts: Annotated[int, Option(metavar="N", help="Stop at this many accounts.")] = 1000,
    max_posts: Annotated[
        int | None, Option(metavar="N", help="Recent posts per account: 100 on Bluesky, 40 on Mastodon.")
    ] = None,
    anonymize: Annotated[bool, Option("--anonymize", help="Write no ids, names, mentions or post text.")] = False,
    concurrency: Annotated[int, Option(metavar="N", help="The most requests in flight.")] = 8,
    timeout: Annotated[float, Option(metavar="SECONDS", help="How long one request may take.")] = 30.0,
) -> None:
    """Collect follows, profiles, posts and groups from Bluesky or Mastodon.

    After an interruption, the same command goes on from where it stopped. A token, if the server needs one, comes from
    a variable named after the server: COTERIE_TOKEN_EXAMPLE_ORG for example.org.
    """
    from coterie.api import collect as api

    api.collect(
        source,  # type: ignore[arg-type]  # checked there
        accounts,
        output,
        host=host,
        max_accounts=max_accounts,
        max_posts=max_posts,
        anonymize=anonymize,
        concurrency=concurrency,
        timeout=timeout,
    )
