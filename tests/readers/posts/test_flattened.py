"""A platform's records give the same network however a script has stored them."""

import json

import pandas as pd
import polars as pl
import pytest

import coterie
from tests.posts_support import json_lines, kinds_in, tags_in

FIRST = {"uri": "at://did:plc:ann/app.bsky.feed.post/1"}
MENTION = {"index": {"byteStart": 3, "byteEnd": 10}, "features": [{"did": "did:plc:ann"}]}


def event(name, collection, **record):
    commit = {"collection": f"app.bsky.feed.{collection}", "rkey": "1", "record": record}
    return {"did": f"did:plc:{name}", "time_us": 1, "commit": commit}


def web_tweet(number, name, text, **legacy):
    user = {"user_results": {"result": {"legacy": {"screen_name": name}}}}
    return {"rest_id": str(number), "core": user, "legacy": {"full_text": text, "user_id_str": f"7{number}", **legacy}}


def status(number, acct, content, **fields):
    account = {"id": f"7{number}", "acct": acct, "username": acct.partition("@")[0]}
    return {"id": str(number), "content": content, "account": account, "mentions": [], **fields}


TWEET, STATUS = web_tweet(1, "ann", "on #tea"), status(1, "ann", "<p>on #<span>tea</span></p>")
SCENES = {
    "Jetstream": (
        [
            event("ann", "post", text="on #tea"),
            event("bob", "post", text="yes", reply={"parent": FIRST, "root": FIRST}),
            event("cy", "repost", subject=FIRST),
            event("dee", "post", text="[]", embed={"record": FIRST}),
            event("eve", "like", subject=FIRST),
            event("fay", "post", text="hi @ann.me", facets=[MENTION]),
        ],
        ["mention", "quote", "reply", "repost"],
    ),
    "Zeeschuimer": (
        [
            {"item_id": "1", "data": TWEET},
            {"data": web_tweet(2, "cy", "RT @ann: on…", retweeted_status_result={"result": TWEET})},
            {"data": {**web_tweet(3, "dee", "look"), "quoted_status_result": {"result": TWEET}}},
        ],
        ["quote", "repost"],
    ),
    "Mastodon": (
        [STATUS, status(2, "ann@far.example", "yes", in_reply_to_account_id="71"), status(3, "cy", "", reblog=STATUS)],
        ["reply", "repost"],
    ),
}
FRAMES = {
    "dots": pd.json_normalize,
    "underscores": lambda records: pd.json_normalize(records, sep="_"),
    "capitals": lambda records: pd.json_normalize(records).rename(columns=str.upper),
    "cells": pd.DataFrame,
}


@pytest.mark.parametrize("frame", FRAMES)
@pytest.mark.parametrize("scene", SCENES)
def test_records_saved_as_a_table(tmp_path, scene, frame):
    records, kinds = SCENES[scene]
    FRAMES[frame](records).to_csv(tmp_path / "posts.csv")
    whole, table = coterie.read(json_lines(tmp_path / "posts.jsonl", records)), coterie.read(tmp_path / "posts.csv")
    assert sorted(kind for _, _, kind in kinds_in(table)) == kinds
    assert sum(tags_in(table).values()) == 2
    assert (kinds_in(table), tags_in(table)) == (kinds_in(whole), tags_in(whole))


def test_records_in_parquet(tmp_path):
    records, kinds = SCENES["Jetstream"]
    pl.read_ndjson(json_lines(tmp_path / "posts.jsonl", records)).write_parquet(tmp_path / "posts.parquet")
    assert sorted(kind for _, _, kind in kinds_in(coterie.read(tmp_path / "posts.parquet"))) == kinds


def test_a_column_for_each_item_of_a_list():
    row = {"account/acct": "ann", "content": "hi", "mentions/0/acct": "bob@far.example", "mentions/1/acct": "cy"}
    assert coterie.read(pl.DataFrame([row])).nodes == ["ann", "bob@far.example", "cy"]


def test_a_record_that_was_cut_short_is_an_error():
    row = {"account.acct": "ann", "content": "hi", "mentions": "[{'acct': 'bob'}, {'acc"}
    with pytest.raises(coterie.errors.InputError, match="not a post"):
        coterie.read(pl.DataFrame([row]))


def test_cells_that_a_script_wrote_anew_are_guessed():
    row = {"account.acct": "ann", "content": "hi", "mentions": "bob, cy"}
    assert coterie.read(pl.DataFrame([row])).nodes == ["ann", "bob", "cy"]


@pytest.mark.parametrize(
    "stored",
    [
        lambda records: [{"_index": "posts", "_source": record} for record in records],
        lambda records: {record["id"]: record for record in records},
    ],
)
def test_records_under_keys(tmp_path, stored):
    records, kinds = SCENES["Mastodon"]
    (file := tmp_path / "posts.json").write_text(json.dumps(stored(records)))
    assert sorted(kind for _, _, kind in kinds_in(coterie.read(file))) == kinds


def test_a_thread_of_bluesky(tmp_path):
    def view(name, **record):
        author = {"did": f"did:plc:{name}", "handle": f"{name}.me"}
        return {"uri": f"at://did:plc:{name}/app.bsky.feed.post/1", "author": author, "record": record}

    reply = {"post": view("bob", text="yes", reply={"parent": FIRST})}
    file = json_lines(tmp_path / "thread.json", [{"thread": {"post": view("ann", text="#tea"), "replies": [reply]}}])
    network = coterie.read(file)
    assert (kinds_in(network), tags_in(network)) == ({("bob.me", "ann.me", "reply"): 1}, {("ann.me", "#tea"): 1})
