"""One account is one person, and a post finds its parent or original wherever the input has it."""

import itertools
import json

import pytest

import coterie
from coterie.readers.posts import scanning, spool
from tests.posts_support import frame_of_posts, json_lines, kinds_in, links_in, tags_in

NAMED = ("author", "author_id", "time", "text")


def assert_converts(data, folder):
    original, copy = coterie.read(data), coterie.read(coterie.convert(data, folder))
    for network in copy, coterie.read(folder / "posts.csv"):
        assert (kinds_in(network), tags_in(network)) == (kinds_in(original), tags_in(original))


def test_a_renamed_account_has_its_later_handle_in_any_order(tmp_path):
    rows = [
        ("zed", "11", "Wed Jan 31 15:00:00 +0000 2024", "@bob #a"),
        ("ann", "11", "Thu Feb 01 15:00:00 +0000 2024", "#a"),
        ("bob", "12", "Fri Feb 02 15:00:00 +0000 2024", "hello @Zed"),
    ]
    for order in rows, rows[::-1]:
        posts = frame_of_posts(*order, columns=NAMED)
        assert links_in(posts) == {("ann", "bob"): 1, ("bob", "ann"): 1}
    network = coterie.read(posts)
    assert (tags_in(network), network.counts["authors"], network.counts["renamed_accounts"]) == (
        {("ann", "#a"): 2},
        2,
        1,
    )
    assert tags_in(coterie.read([("zed", "cy")], posts=posts)) == {("zed", "#a"): 2}
    assert_converts(posts, tmp_path / "out")


def test_a_handle_that_another_account_took_over():
    rows = ("ann", "11", "2024-01-01", "@bob"), ("anna", "11", "2024-02-01", "x"), ("ann", "99", "2024-03-01", "@cy")
    assert links_in(frame_of_posts(*rows, columns=NAMED)) == {("anna", "bob"): 1, ("ann", "cy"): 1}


def test_namesakes_are_two_people(tmp_path):
    rows = ("1", "Ann Lee", "71", "#a", None), ("2", "Ann Lee", "72", "#b", "1"), ("3", "Bob Ray", "73", "c", "2")
    posts = frame_of_posts(*rows, columns=("id", "author", "author_id", "text", "parent_id"))
    assert set(links_in(posts)) == {("Ann Lee (72)", "Ann Lee (71)"), ("Bob Ray", "Ann Lee (72)")}
    assert_converts(posts, tmp_path / "out")


def test_an_id_that_all_share_joins_nobody():
    posts = frame_of_posts(*((name, "7001", "@eve") for name in "abcd"), columns=("username", "account_id", "text"))
    assert coterie.read(posts).node_count == 5


@pytest.mark.parametrize("nobody", ["-1", "0", "0.0", "-1.0", "[deleted]", "NA", "None", "[]"])
@pytest.mark.parametrize("column", ["in_reply_to_user_id", "reply_to", "in_reply_to_screen_name"])
def test_a_reply_to_nobody(nobody, column):
    rows = ("ann", "11", "x", nobody), ("bob", "12", "y", "11"), ("cy", "13", "@bob z", nobody)
    network = coterie.read(frame_of_posts(*rows, columns=("username", "user_id", "text", column)))
    assert kinds_in(network) == {("bob", "ann", "reply"): 1, ("cy", "bob", "reply"): 1}
    assert network.node_count == 3


def test_where_people_are_numbered_from_zero():
    posts = frame_of_posts(
        ("0", "x", "1"), ("1", "y", "0"), ("2", "z", "-1"), columns=("user_id", "text", "reply_to_user_id")
    )
    assert links_in(posts) == {("0", "1"): 1, ("1", "0"): 1}


@pytest.mark.parametrize(
    "cell",
    [
        "bob|cy",
        "@bob @cy",
        "bob, cy",
        "['bob', 'cy']",
        'c("bob", "cy")',
        "[{'screen_name': 'bob', 'name': 'Bob B'}, {'screen_name': 'cy', 'name': \"O'Cy\"}]",
        "[User(username='bob', created=datetime.datetime(2020, 1, 1)), User(username='cy', bio='with @no')]",
        '[{"username": "bob", "entities": {"mentions": [{"username": "no"}]}}, {"username": "cy"}]',
        "['https://twitter.com/bob', '[deleted]', 'https://x.com/cy/status/1']",
    ],
)
@pytest.mark.parametrize("column", ["mentions", "reply_to"])
def test_a_cell_that_lists_accounts(cell, column):
    posts = frame_of_posts(("ann", "x", cell), columns=("author", "text", column))
    assert set(links_in(posts)) == {("ann", "bob"), ("ann", "cy")}


def test_a_name_with_spaces_is_no_list():
    rows = ("Lee, Ann", "x", "Ray, Bob"), ("Ray, Bob", "y", "[deleted]"), ("[deleted]", "z", "Lee, Ann")
    assert links_in(frame_of_posts(*rows, columns=("author", "text", "reply_to"))) == {("Lee, Ann", "Ray, Bob"): 1}


def test_parents_in_other_files_and_outside_the_dates(tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "_BATCH", 1)
    monkeypatch.setattr(spool, "_HELD_BYTES", 1)
    shared = {"subreddit": "tea", "created_utc": 1717236000}
    submission = {"id": "aa", "author": "ann", "title": "On #tea", "selftext": "", **shared, "created_utc": 1600000000}
    comments = [
        {"id": "k2", "author": "cy", "body": "ask u/dee and u/bob", "parent_id": "t1_k1", **shared},
        {"id": "k1", "author": "bob", "body": "yes", "parent_id": "t3_aa", **shared},
    ]
    files = [json_lines(tmp_path / "RC.ndjson", comments), json_lines(tmp_path / "RS.ndjson", [submission])]
    for order in itertools.permutations(files):
        assert links_in(list(order), since="2024-01-01") == {("cy", "bob"): 1, ("cy", "dee"): 1, ("bob", "ann"): 1}
    assert tags_in(coterie.read(files)) == {("ann", "#tea"): 1}
    assert_converts(files, tmp_path / "out")


def test_short_ids_are_first_sought_in_their_own_file(tmp_path):
    for name, first, second in ("a", "ann", "bob"), ("b", "cy", "dee"):
        (tmp_path / f"{name}.csv").write_text(f"id,author,text,parent_id\n1,{first},x,\n2,{second},y,1\n")
    assert set(links_in(str(tmp_path / "*.csv"))) == {("bob", "ann"), ("dee", "cy")}


def test_a_cut_repost_finds_its_original_by_its_start():
    whole = "A long review of the evening with @eve #opera"
    rows = ("bob", "RT @Ann: A long review of the ev…"), ("ann", whole), ("cy", "RT @dee: A long review of the…")
    network = coterie.read(frame_of_posts(*rows))
    assert tags_in(network) == {("ann", "#opera"): 1, ("bob", "#opera"): 1}
    assert kinds_in(network)["bob", "eve", "mention"] == 1


def test_jetstream_reposts_and_identities(tmp_path):
    def event(name, kind, **record):
        return {
            "did": f"did:plc:{name}",
            "commit": {"collection": f"app.bsky.feed.{kind}", "rkey": "1", "record": record},
        }

    subject = {"uri": "at://did:plc:a/app.bsky.feed.post/1"}
    events = [
        event("b", "repost", subject=subject),
        event("c", "like", subject=subject),
        event("a", "post", text="#tea"),
    ]
    events.append({"did": "did:plc:a", "time_us": 1, "identity": {"handle": "ann.example"}})
    network = coterie.read(file := json_lines(tmp_path / "events.jsonl", events))
    assert kinds_in(network) == {("did:plc:b", "ann.example", "repost"): 1}
    assert tags_in(network) == {("did:plc:b", "#tea"): 1, ("ann.example", "#tea"): 1}
    assert_converts(file, tmp_path / "out")


def test_telegram_chats_keep_their_own_ids(tmp_path):
    def message(number, name, account, **fields):
        return {"id": number, "type": "message", "date": "2024-01-01", "from": name, "from_id": account, **fields}

    first = [message(1, "Ann", "user1", text=["a ", {"type": "hashtag", "text": "#tea"}])]
    first.append(message(2, None, "user2", text="b", reply_to_message_id=1))
    second = [
        message(1, "Cy", "user3", text="c", forwarded_from="Ann"),
        message(2, "Dee", "user4", reply_to_message_id=1),
    ]
    chats = [{"id": 8, "messages": first}, {"id": 9, "messages": second}]
    (file := tmp_path / "result.json").write_text(json.dumps({"about": "x", "chats": {"list": chats}}, indent=1))
    assert set(kinds_in(coterie.read(file))) == {
        ("user2", "Ann", "reply"),
        ("Cy", "Ann", "repost"),
        ("Dee", "Cy", "reply"),
    }


def test_the_personal_archive_of_x(tmp_path):
    gone = [{"screen_name": name, "id_str": "-1"} for name in ("bob", "cy")]
    tweets = [{"tweet": {"id_str": "1", "full_text": "hi", "entities": {"user_mentions": gone}}}]
    (file := tmp_path / "tweets.js").write_text("window.YTD.tweets.part0 = " + json.dumps(tweets, indent=2))
    with pytest.raises(coterie.InputError, match=r"X's personal archive.*account\.js"):
        coterie.read(file)
    (tmp_path / "account.js").write_text('window.YTD.account.part0 = [{"account": {"username": "ann"}}]')
    assert set(links_in(file)) == {("ann", "bob"), ("ann", "cy")}


def test_an_original_that_is_cut_at_several_lengths_is_restored_to_each():
    cuts = {"bob": "long words an…", "cy": "long words and then #te…", "dee": "long words and a…", "eve": "long words…"}
    posts = frame_of_posts(("ann", "long words and then #tea"), *((by, f"RT @ann: {cut}") for by, cut in cuts.items()))
    assert set(tags_in(coterie.read(posts))) == {(name, "#tea") for name in ("ann", "bob", "cy", "eve")}


def test_names_that_differ_in_a_dotless_i_are_two_people():
    posts = frame_of_posts(("sıla", "hi @bob"), ("sila", "hi @BOB"), ("bob", "hi @SILA"))
    assert set(links_in(posts)) == {("sıla", "bob"), ("sila", "bob"), ("bob", "sila")}
