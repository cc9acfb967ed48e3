import pytest

from coterie import InputError
from tests.crawl.folders import collected, is_follows, keys
from tests.crawl.mocks import Bluesky, Person


def test_empty_and_short_pages_with_a_cursor_are_not_the_end(serve, tmp_path):
    world = {name: Person(gone="deleted") for name in "abc"} | {"bob": Person(), "cyd": Person()}
    service = serve(Bluesky(world | {"ann": Person(["a", "b", "c", "bob", "cyd"])}, page=2))
    folder = collected(service, "ann", tmp_path / "out")
    assert {target for _, target in folder.edges} == keys(service, "bob cyd")
    assert folder.manifest["incomplete"] == {}


@pytest.mark.parametrize(("cursors", "status"), [(["x", "y", "x"], "partial"), (["x", ""], "complete")])
def test_a_repeated_or_empty_cursor_ends_the_list(serve, tmp_path, cursors, status):
    service, left = serve(Bluesky({"ann": Person(), "bob": Person()})), cursors[::-1]
    page = [{"did": "did:plc:bob", "handle": "bob.test"}]
    service.interfere = lambda target, _: (
        is_follows(target, "ann") and (200, {}, {"follows": page, "cursor": left.pop()})
    )
    folder = collected(service, "ann", tmp_path / "out")
    assert (len(folder.rows("edges")), folder.nodes["did:plc:ann"]["follows"], left) == (1, status, [])


def test_accounts_that_are_gone_or_hidden_are_counted_by_cause(serve, tmp_path):
    world = {
        "ann": Person(["off", "down", "hidden", "back", "nameless"]),
        "off": Person(gone="AccountDeactivated"),
        "down": Person(gone="AccountTakedown"),
        "hidden": Person(fields={"labels": [{"val": "!hide"}]}),
        "back": Person(fields={"labels": [{"val": "!no-unauthenticated", "neg": True}, {"val": "bot"}]}),
        "nameless": Person(fields={"handle": "handle.invalid"}),
    }
    folder = collected(serve(Bluesky(world)), "ann", tmp_path / "out")
    assert [row["name"] for row in folder.nodes.values()] == ["ann.test", "back.test", ""]
    assert folder.manifest["skipped"]["accounts"] == {"deactivated": 1, "opted out": 1, "taken down": 1}
    assert {"node": "did:plc:back", "attribute": "bot", "value": "1"} in folder.rows("attributes")


def test_an_account_that_opts_out_meanwhile_is_removed_with_all_that_was_collected_of_it(serve, tmp_path):
    world = {"shy": Person(["ann"], [("hush", [])], lists={"Hushed": ["ann", "bob"]}), "ann": Person(["bob"])}
    service = serve(Bluesky(world | {"bob": Person(["shy"])}))
    service.interfere = lambda target, _: (
        setattr(world["shy"], "opted_out", True) if is_follows(target, "bob") else None
    )
    folder = collected(service, "shy", tmp_path / "out")
    assert set(folder.nodes) == keys(service, "ann bob")
    assert "shy" not in folder.everything() and "hush" not in folder.everything()


def test_own_public_posts_are_kept_with_the_hashtags_of_both_places(serve, tmp_path):
    hidden = {"labels": [{"val": "!no-unauthenticated"}]}
    posts = [("", ["Tea", "Café", "TEA"]), ("hidden", ["hidden"], hidden), ("odd", [], {"record": {"facets": 7}})]
    world = {"ann": Person(posts=posts, reposts=["bob", "ann"]), "bob": Person(posts=[("his", ["his"])])}
    folder = collected(serve(Bluesky(world)), "ann", tmp_path / "out")
    assert folder.hashtags() == {("did:plc:ann", "#tea"): 1, ("did:plc:ann", "#café"): 1}
    assert len(folder.rows("posts")) == 1
    assert folder.manifest["incomplete"] == {"posts": {"malformed post": ["did:plc:ann"]}}


@pytest.mark.parametrize(
    ("start", "taken"),
    [
        ("@Ann.test", "ann"),
        ("\u202a@ann.test\u202c", "ann"),
        ("did:plc:ann", "ann"),
        ("https://bsky.app/profile/ann.test/?ref=x", "ann"),
        ("https://bsky.app/profile/ann.test/lists/l0", "bob cyd"),
        ("at://did:plc:ann/app.bsky.graph.list/l0", "bob cyd"),
        ("https://bsky.app/starter-pack/ann.test/p0", "cyd dee"),
        ("at://did:plc:ann/app.bsky.graph.starterpack/p0", "cyd dee"),
    ],
)
def test_each_way_to_name_a_start(serve, tmp_path, start, taken):
    owner = Person(lists={"List": ["bob", "cyd"]}, packs={"Pack": ["cyd", "dee"]})
    service = serve(Bluesky({"ann": owner, "bob": Person(), "cyd": Person(), "dee": Person()}, page=1))
    folder = collected(service, start, tmp_path / "out")
    assert set(folder.nodes) == keys(service, taken)
    assert list(folder.groups().values()) == [keys(service, taken)] * (taken != "ann")


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("https://bsky.app/profile/shy.test/lists/l0", "opted out"),
        ("at://did:plc:shy/app.bsky.graph.list/l0", "opted out"),
        ("https://bsky.app/starter-pack/shy.test/p0", "opted out"),
        ("https://bsky.app/profile/ann.test/lists/l7", "not found"),
        ("https://bsky.app/profile/ann.test/post/123", "not a Bluesky account"),
        ("ann@example.org", "not a Bluesky account"),
    ],
)
def test_starts_that_cannot_be_used(serve, tmp_path, start, message):
    world = {"shy": Person(lists={"List": ["ann"]}, packs={"Pack": ["ann"]}, opted_out=True), "ann": Person()}
    with pytest.raises(InputError, match=message):
        collected(serve(Bluesky(world)), start, tmp_path / "out")
