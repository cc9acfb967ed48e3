"""Tables and records that no layout knows."""

import json

import polars as pl
import pytest

import coterie
from coterie.readers.posts import from_json
from tests.posts_support import frame_of_posts, json_lines, links_in, tags_in

CHAIN = {("bob", "ann"): 1, ("cy", "bob"): 1}
TABLES = {
    "a thread's id": "post_id,id,author,body,parent_id\np1,c1,ann,a,p1\np1,c2,bob,b,c1\np1,c3,cy,c,c2",
    "messages numbered in each chat": "chat_id,message_id,sender,text,reply_to_message_id\n"
    "7,1,ann,a,0\n7,2,bob,b,1\n8,1,bob,c,\n8,2,cy,d,1",
    "ids as floats": "id,author,text,in_reply_to\n1.0,ann,a,\n2.0,bob,b,1.0\n3.0,cy,c,2.0",
    "a header of two rows": "Who,What\nauthor,text\nbob,hi @ann\ncy,hi @bob",
    "a row number": "id,comment_id,user,text,reply_to\n1,71,ann,a,\n2,72,bob,b,71.0\n3,73,cy,c,72.0",
    "a parent that is an account": "id,author,text,parent_id\n1,ann,a,\n2,bob,b,ann\n3,cy,c,bob",
    "long names": "comment_id,comment_author_name,comment_parent_id,comment_body\n1,ann,0,a\n2,bob,1,b\n3,cy,2,c",
    "a display name": "userName,userScreen,tweetText\nAnn A,ann,a\nBob B,bob,hi @ann\nCy C,cy,hi @bob",
    "display names of one word": "user_name,user,text\nAnnie,ann,a\nRobert,bob,hi @ann\nCyril,cy,hi @bob",
    "counts of followers": "user,followers,friends,content\nann,1,2,a b\nbob,2,3,hi @ann\ncy,3,1,hi @bob",
    "an unknown text": "n,author,utterance\n1,ann,what a fine day\n2,bob,so it is @ann\n3,cy,not here it is @bob",
    "no known name": "n,wer,was\n1,ann,what a very fine day\n2,bob,so it is indeed @ann\n3,cy,not here it is @bob",
    "an unknown reply": "id,author,text,re\nk1,ann,a,\nk2,bob,b,k1\nk3,cy,c,k2",
    "Python's bytes": "user,text\nann,b'a'\nbob,b'RT @ann: \\xf0\\x9f\\x8d\\xb5'\ncy,b'hi\\n@bob'",
    "handles under an unknown name": "user_name,tag,text\nAnn A,ann,a\nBob B,bob,hi @ann\nCy C,cy,hi @bob",
    "handles in the posts' addresses": "author,url,text\nBob B,https://x.com/bob/status/2,hi @ann\n"
    "Cy C,https://x.com/cy/status/3,hi @bob",
    "handles after the names": "author,text\nAnn A (@ann),a\nBob B (@bob),hi @ann\nCy C (@cy),hi @bob",
    "a deeper author": "body,actor.handle,object.actor.handle\nRT @ann: a,bob,ann\nb @bob,cy,bob",
    "the original's author": "user,text,original_author\nann,a,\nbob,a,ann\ncy,b,bob",
    "quoted tweets that it lacks": "user,text,quote_url\nbob,a,https://x.com/ann/status/1\n"
    "cy,b,https://x.com/bob/status/2",
    "handles only for mentions": "user_id,text,mention_ids,mention_names\n12,a,11,ann\n13,b,12,bob\n11,c,,\n13,d,13,cy",
    "words for no reply": "author,text,reply_to\nann,a,none\nbob,b,ann\ncy,c,bob\ndee,d,undefined",
    "records in cells": "text,user\na,{'username': 'ann'}\n@ann,\"{'username': 'bob'}\"\n@bob,\"{'username': 'cy'}\"",
}


@pytest.mark.parametrize("what", TABLES)
def test_a_table_with(tmp_path, what):
    (file := tmp_path / "posts.csv").write_text(TABLES[what])
    assert links_in(file) == CHAIN


@pytest.mark.parametrize(
    "cell",
    ['list("{}", "{}")', "{{'{}', '{}'}}", "array(['{}', '{}'], dtype=object)", "c('{}', '{}')"],
)
def test_lists_as_r_and_python_print_them(cell):
    rows = [("ann", "hi", cell.format("bob", "cy"), cell.format("tea", "art")), ("bob", "hi", "set()", "[null]")]
    posts = frame_of_posts(*rows, columns=("author", "text", "mentions", "hashtags"))
    assert links_in(posts) == {("ann", "bob"): 1, ("ann", "cy"): 1}
    assert sorted(coterie.read(posts).attributes.names) == ["#art", "#tea"]


@pytest.mark.parametrize("cell", ["[('bob', 12), ('cy', 13)]", "@bob and @cy", "Replying to @bob @cy"])
def test_only_the_accounts_of_a_cell_count(cell):
    posts = frame_of_posts(("ann", "hi", cell), columns=("author", "text", "reply_to"))
    assert links_in(posts) == {("ann", "bob"): 1, ("ann", "cy"): 1}


@pytest.mark.parametrize("handle", ["author.username", "user_username", "username"])
def test_a_handle_that_was_added_to_a_tweet_names_its_author(tmp_path, handle):
    tweets = [(12, "bob", "hi @ann"), (13, "cy", "hi @bob")]
    records = [{"author_id": at, "conversation_id": 1, handle: name, "text": text} for at, name, text in tweets]
    (file := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert links_in(file) == CHAIN


def test_a_label_called_target_makes_no_graph_of_records(tmp_path):
    records = [{"target": 0, "user": "bob", "text": "hi @ann"}, {"target": 4, "user": "cy", "text": "hi @bob"}]
    (file := tmp_path / "posts.json").write_text(json.dumps(records))
    assert links_in(file) == CHAIN


def test_a_cut_retweet_finds_its_original_in_another_record(tmp_path):
    texts = {"bob": "RT @ann: A long review of…", "ann": "A long review of it #opera"}
    records = [{"text": text, "user": {"screen_name": name, "id_str": name[0]}} for name, text in texts.items()]
    (file := tmp_path / "posts.jsonl").write_text("\n".join(map(json.dumps, records)))
    assert coterie.read(file).attributes.by_person.sum() == 2


def test_a_cut_retweet_finds_its_original_in_another_retweet():
    cut = "RT @ann: A long review…"
    rows = [("bob", cut, None), ("cy", cut, "A long review of it #opera")]
    assert coterie.read(frame_of_posts(*rows, columns=("user", "text", "retweet_text"))).attributes.by_person.sum() == 2


def test_a_word_after_an_at_sign_is_no_bluesky_account():
    row = ("did:plc:a", "ann.example", "via @YouTube, for @bob.example")
    posts = frame_of_posts(row, columns=("user_did", "user_handle", "text"))
    assert links_in(posts) == {("ann.example", "bob.example"): 1}


def test_instagram_gives_the_author_as_user_or_as_owner(tmp_path):
    items = [("owner", "bob", "hi @ann"), ("user", "cy", "hi @bob")]
    posts = [{"code": name, key: {"pk": name[0], "username": name}, "caption": {"text": t}} for key, name, t in items]
    records = [{"source_platform": "instagram.com", "data": post} for post in posts]
    (file := tmp_path / "posts.ndjson").write_text("\n".join(map(json.dumps, records)))
    assert links_in(file) == CHAIN


def test_a_threads_long_id_drops_no_post():
    rows = [("1400000000000000001", "ann", f"{word} @bob") for word in ("first", "second", "third")]
    assert links_in(frame_of_posts(*rows, columns=("id", "author", "text"))) == {("ann", "bob"): 3}


def test_parents_that_are_all_missing_are_no_people():
    rows = [(f"140000000000000000{n}", name, "hi @cy", f"130000000000000000{n}") for n, name in enumerate("ab", 1)]
    network = coterie.read(frame_of_posts(*rows, columns=("id", "author", "text", "in_reply_to")))
    assert (network.nodes, network.counts["unknown_posts"]) == (["a", "b", "cy"], 2)


def test_a_reply_column_is_judged_where_its_values_start():
    rows = [(f"k{n}", f"p{n}", "x", None) for n in range(300)] + [("last", "ann", "y", "k7")]
    assert links_in(frame_of_posts(*rows, columns=("id", "author", "text", "reply_to"))) == {("ann", "p7"): 1}


def test_weak_evidence_stops_with_the_rows_and_what_to_type(tmp_path):
    (file := tmp_path / "posts.csv").write_text(
        "wer,ort,was\nann,Ulm,what a very fine day\nbob,Hof,so it is here as well\n"
    )
    with pytest.raises(coterie.InputError, match=r'ann, Ulm, what a.*add author="wer", text="was"'):
        coterie.read(file)


def test_links_with_notes_stay_links(tmp_path):
    (file := tmp_path / "links.csv").write_text(
        "ann,bob,they met at a long dinner\nbob,cy,they work in the same office\n"
    )
    assert set(links_in(file)) == {("ann", "bob"), ("bob", "cy")}


def test_every_role_has_an_option_at_any_depth(tmp_path):
    def record(number, name, **more):
        return {"a": {"b": {"n": number, "who": name, "key": f"{name}-key", "says": "cut", **more}}}

    records = [record("k1", "ann", t=["tea"], m=[{"username": "eve"}]), record("k2", "bob", re="k1")]
    records += [record("k3", "cy", via="ann-key", all="all of #it"), record("k4", "dee", q="k1")]
    roles = {"post_id": "n", "author": "who", "author_id": "key", "text": "says", "hashtags": "t", "mentions": "m"}
    roles |= {"reply_to": "re", "repost_of": "via", "quote_of": "q", "repost_text": "all"}
    options = {role: f"a.b.{name}" for role, name in roles.items()}
    for data in (
        json_lines(tmp_path / "posts.jsonl", records),
        pl.DataFrame({"a": [json.dumps(r["a"]) for r in records]}),
    ):
        assert set(links_in(data, **options)) == {("ann", "eve"), ("bob", "ann"), ("cy", "ann"), ("dee", "ann")}
        assert set(tags_in(coterie.read(data, **options))) == {("ann", "#tea"), ("cy", "#it")}


def test_an_option_overrules_a_platforms_field(tmp_path):
    tweet = {"user": {"screen_name": "ann"}, "text": "#thé", "translation": {"en": "#tea"}}
    assert tags_in(coterie.read(json_lines(tmp_path / "a.jsonl", [tweet]), text="translation.en")) == {
        ("ann", "#tea"): 1
    }


def test_a_field_that_first_appears_late(tmp_path, monkeypatch):
    monkeypatch.setattr(from_json, "_RECORDS_AT_ONCE", 2)
    monkeypatch.setattr(from_json, "HEAD_ROWS", 1)
    records = [
        {"id": f"k{n}", "user": {"login": name}, "body": "x"} for n, name in enumerate(("ann", "eve", "bob", "cy"))
    ]
    records[2]["parent_id"], records[3]["parent_id"] = "k0", "k2"
    assert links_in(json_lines(tmp_path / "posts.jsonl", records)) == CHAIN


def test_replies_nested_in_their_parents(tmp_path):
    thread = {"id": "k3", "author": "cy", "text": "c"}
    for number, name in ("k2", "bob"), ("k1", "ann"):
        thread = {"id": number, "author": name, "text": "x", "replies": [thread]}
    assert links_in(json_lines(tmp_path / "threads.jsonl", [thread])) == CHAIN


def test_weibos_topics_are_closed_but_not_those_of_other_platforms():
    weibo = frame_of_posts(
        ("a", "#春节快乐#今天回家了"), ("b", "看#NBA 总决赛##篮球[超话]#真好"), ("c", "回家#春节快乐# #tea")
    )
    assert {tag for _, tag in tags_in(coterie.read(weibo))} == {"#春节快乐", "#NBA_总决赛", "#篮球", "#tea"}
    others = frame_of_posts(("a", "#香港 #台湾"), ("b", "行くよ #東京#大阪"))
    assert {tag for _, tag in tags_in(coterie.read(others))} == {"#香港", "#台湾", "#東京", "#大阪"}


def test_the_turkish_i():
    posts = frame_of_posts(
        ("a", "#İstanbul #istanbul #ISTANBUL #İstanbul"), ("b", "#Diyarbakır #DİYARBAKIR #Diyarbakır")
    )
    assert tags_in(coterie.read(posts)) == {("a", "#İstanbul"): 4, ("b", "#Diyarbakır"): 3}


@pytest.mark.parametrize(
    "header",
    [
        "mention1,mention2,hashtag1,hashtag2",
        "Mention 1,Mention 2,tag_1,tag_2",
        "mentions.0,mentions.1,hashtags,hashtags.1",
        "user_mentions/0/screen_name,user_mentions/1/screen_name,hashtags/0/text,hashtags/1/text",
    ],
)
def test_lists_in_numbered_columns(tmp_path, header):
    rows = "ann,hello,bob,cy,tea,art\nbob,@cy @dee @eve #a #b #c,cy,dee,a,b\ncy,plain,0,ann,No hashtags,"
    (file := tmp_path / "posts.csv").write_text(f"author,text,{header}\n{rows}")
    named = {"ann": ("bob", "cy"), "bob": ("cy", "dee", "eve"), "cy": ("ann",)}
    assert links_in(file) == {(author, other): 1 for author in named for other in named[author]}
    assert set(tags_in(coterie.read(file))) == {
        ("ann", "#tea"),
        ("ann", "#art"),
        *(("bob", f"#{tag}") for tag in "abc"),
    }


def test_numbered_mentions_need_no_text(tmp_path):
    (file := tmp_path / "posts.csv").write_text("author,mention1,mention2\nann,bob,cy\nbob,cy,dee")
    assert set(links_in(file)) == {("ann", "bob"), ("ann", "cy"), ("bob", "cy"), ("bob", "dee")}


@pytest.mark.parametrize(
    ("texts", "links"),
    [
        (("Thanks @bob", "Thanks @cy"), {("ann", "bob"): 1, ("ann", "cy"): 1}),
        (("@bob tea &amp; cake", "@bob tea &  cake"), {("ann", "bob"): 1}),
        (("@bob tea and cake", "@bob tea an… https://t.co/x"), {("ann", "bob"): 1}),
    ],
)
def test_one_id_is_one_post_only_with_the_same_words(texts, links):
    rows = (("1400000000000000101", "ann", text) for text in texts)
    assert links_in(frame_of_posts(*rows, columns=("id", "author", "text"))) == links
