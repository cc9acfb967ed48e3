"""Against Bluesky's own server software: `scripts/with-bluesky-server pytest tests/crawl/test_real_bluesky.py`."""

import os
import re
import time
from datetime import UTC, datetime

import httpx
import pytest

import coterie
from coterie import InputError
from tests.crawl.folders import Folder
from tests.crawl.mocks import Person, links_in, planted
from tests.support import command

PDS, APPVIEW = os.environ.get("COTERIE_TEST_PDS"), os.environ.get("COTERIE_TEST_APPVIEW")
pytestmark = pytest.mark.skipif(not APPVIEW, reason="needs the server that scripts/with-bluesky-server starts")

WORLD = planted(groups=4, size=16) | {"leaver": Person(["user0x0"])}
WORLD["user2x2"].follows.append("leaver")
WORLD["user3x3"].posts = [(f"Post {number} #Topic3", ["Topic3", "Extra"]) for number in range(105)]  # two pages
NAMES = set(WORLD) - {"shy", "leaver"}


class Planter:
    """Puts the world into the PDS through its public interface, as each account's own client would."""

    def __init__(self, client):
        self.client = client
        self.sessions = {
            name: self.call(
                None, "server.createAccount", handle=f"{name}.test", email=f"{name}@a.test", password=name * 3
            )
            for name in WORLD
        }
        self.dids = {name: session["did"] for name, session in self.sessions.items()}
        self.links = {}

    def call(self, author, method, **body):
        headers = {"Authorization": f"Bearer {self.sessions[author]['accessJwt']}"} if author else {}
        response = self.client.post(f"{PDS}/xrpc/com.atproto.{method}", json=body, headers=headers)
        assert response.is_success, response.text
        return response.content and response.json()

    def write(self, name, *records):
        """Each record is its kind and its fields. Gives their URIs."""
        now, writes = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.000Z"), []
        for kind, fields in records:
            value = {"$type": f"app.bsky.{kind}", "createdAt": now, **fields}
            write = {"$type": "com.atproto.repo.applyWrites#create", "collection": value["$type"], "value": value}
            writes.append(write | ({"rkey": "self"} if kind == "actor.profile" else {}))
        return self.call(name, "repo.applyWrites", repo=self.dids[name], writes=writes)["results"]

    def plant(self):
        first_posts = {name: self.plant_person(name, person) for name, person in WORLD.items()}
        for name, person in WORLD.items():
            for other in person.reposts:
                self.write(name, ("feed.repost", {"subject": {key: first_posts[other][key] for key in ("uri", "cid")}}))
            for title, members in person.lists.items():
                self.links[title] = self.plant_list(name, title, "curatelist", members)
            for title, members in person.packs.items():
                backing = self.plant_list(name, "n/a", "referencelist", members)
                self.links[title] = self.write(name, ("graph.starterpack", {"name": title, "list": backing}))[0]["uri"]
        self.plant_list("user1x1", "Muted", "modlist", ["user2x1", "user3x1"])
        self.call("leaver", "server.deactivateAccount")

    def plant_person(self, name, person):
        labels = {"$type": "com.atproto.label.defs#selfLabels", "values": [{"val": "!no-unauthenticated"}]}
        profile = {"displayName": name.title(), **({"labels": labels} if person.opted_out else {})}
        posts = [("feed.post", post_record(text, hashtags)) for text, hashtags in person.posts]
        follows = [("graph.follow", {"subject": self.dids[other]}) for other in person.follows]
        return self.write(name, *posts, *follows, ("actor.profile", profile))[0]

    def plant_list(self, name, title, purpose, members):
        uri = self.write(name, ("graph.list", {"name": title, "purpose": f"app.bsky.graph.defs#{purpose}"}))[0]["uri"]
        self.write(name, *(("graph.listitem", {"list": uri, "subject": self.dids[member]}) for member in members))
        return uri

    def is_indexed(self):
        """The AppView works through each account's records in order, and through accounts side by side."""
        for name, person in WORLD.items():
            profile = self.client.get(
                f"{APPVIEW}/xrpc/app.bsky.actor.getProfile", params={"actor": self.dids[name]}
            ).json()
            counts = profile.get("followsCount"), profile.get("postsCount"), "displayName" in profile
            if name == "leaver":
                if profile.get("error") != "AccountDeactivated":
                    return False
            elif counts != (len(person.follows), len(person.posts), True):
                return False
        return all(self.size_of(self.links[f"Circle {group}"]) == 17 for group in range(4))

    def size_of(self, uri):
        method, parameter = ("getStarterPack", "starterPack") if "starterpack" in uri else ("getList", "list")
        view = self.client.get(f"{APPVIEW}/xrpc/app.bsky.graph.{method}", params={parameter: uri}).json()
        return view.get("starterPack", view).get("list", {}).get("listItemCount")


def post_record(text, hashtags):
    where = {"byteStart": text.index("#"), "byteEnd": len(text)}
    facet = {"index": where, "features": [{"$type": "app.bsky.richtext.facet#tag", "tag": hashtags[0]}]}
    return {"text": text, "facets": [facet], "tags": hashtags[1:], "langs": ["en"]}


@pytest.fixture(scope="module")
def server():
    with httpx.Client(timeout=120, trust_env=False) as client:
        planter = Planter(client)
        planter.plant()
        deadline = time.monotonic() + 180
        while not planter.is_indexed():
            assert time.monotonic() < deadline, "the AppView did not index the planted network"
            time.sleep(0.5)
    return planter


@pytest.fixture(scope="module")
def folder(server, tmp_path_factory):
    output = tmp_path_factory.mktemp("real") / "out"
    done = command("collect", "bluesky", "user0x3.test", "--host", APPVIEW, "--max-posts", 200, "-o", output)
    assert done.returncode == 0, done.stderr
    return Folder(output)


def test_the_planted_network_comes_back_exactly_less_the_account_that_opted_out(server, folder):
    dids = server.dids
    assert {node: row["name"] for node, row in folder.nodes.items()} == {dids[name]: f"{name}.test" for name in NAMES}
    assert folder.edges == {(dids[a], dids[b]) for a, b in links_in(WORLD, NAMES)}
    assert folder.groups() == {f"Circle {g}": {dids[name] for name in NAMES if name[4] == str(g)} for g in range(4)}
    hashtags = {(dids[name], f"#topic{name[4]}"): len(WORLD[name].posts) for name in NAMES}
    assert folder.hashtags() == hashtags | {(dids["user3x3"], "#extra"): 105}
    posts = sorted((dids[name], text) for name in NAMES for text, _ in WORLD[name].posts)
    assert sorted((row["author"], row["text"]) for row in folder.rows("posts")) == posts
    assert (folder.manifest["skipped"]["accounts"], folder.manifest["incomplete"]) == ({"opted out": 1}, {})
    assert not re.search(rf"\bshy\b|\bhush|{dids['shy']}", folder.everything())


def test_detect_recovers_the_groups(folder):
    scores = coterie.score(folder.path, coterie.detect(folder.path), truth=folder.path / "truth.csv")
    assert (scores["communities"], scores["assigned"], scores["nmi"]) == (4, 1, pytest.approx(1))


@pytest.mark.parametrize(("group", "form"), [(0, "starter-pack/user0x0.test"), (1, "profile/user1x0.test/lists")])
def test_a_link_to_a_pack_or_a_list_gives_all_its_members(server, tmp_path, group, form):
    link = f"https://bsky.app/{form}/{server.links[f'Circle {group}'].rpartition('/')[2]}"
    folder = Folder(coterie.collect("bluesky", link, tmp_path / "out", host=APPVIEW, max_accounts=16))
    members = {server.dids[name] for name in NAMES if name[4] == str(group)}
    assert (set(folder.nodes), folder.groups()) == (members, {f"Circle {group}": members})


def test_accounts_that_cannot_be_collected_are_named_with_the_cause(server, tmp_path):
    starts = ["shy.test", server.dids["leaver"], "nobody.test"]
    with pytest.raises(InputError, match=r"shy.test: opted out; did:\S+: deactivated; nobody.test: not found"):
        coterie.collect("bluesky", starts, tmp_path / "out", host=APPVIEW)
