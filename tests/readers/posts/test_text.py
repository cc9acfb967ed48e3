"""What the text of a post says: hashtags, links, and which posts are the same."""

import pickle
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import coterie
from coterie.readers.posts import counts, scanning
from tests.posts_support import club_posts, frame_of_posts, links_in, tags_in

HASHTAGS = {
    "#One, (#two) and #three!": ["#One", "#two", "#three"],
    "#東京。#Привет #हिन्दी #مصر ＃wide": ["#東京", "#Привет", "#हिन्दी", "#مصر", "#wide"],
    "see https://a.org/#frag or a.org/page/#frag and https://a.org/b#c": [],
    "it&#39;s &#x27;quoted&#x27; &amp;#kept": ["#kept"],
    "#1 #2020 #_ #1a C# a#b #️⃣": ["#1a"],
    "#sun#sea #this/#that #snake_case": ["#sun", "#sea", "#this", "#that", "#snake_case"],
    "RT @bob: #whole and #cutsho…": ["#whole"],
    "I just #wonder…": ["#wonder"],
    "#Cafe\u0301": ["#Café"],
}


def test_hashtags_in_text():
    found = tags_in(coterie.read(frame_of_posts(*((f"p{n}", text) for n, text in enumerate(HASHTAGS)))))
    assert set(found) == {(f"p{n}", tag) for n, tags in enumerate(HASHTAGS.values()) for tag in tags}


def test_spellings_of_a_hashtag_merge_into_the_commonest():
    posts = frame_of_posts(("a", "#Straße 1"), ("a", "#Straße 2"), ("b", "#STRASSE #ＡＩ"), ("c", "#ai #ai"))
    assert tags_in(coterie.read(posts)) == {("a", "#Straße"): 2, ("b", "#Straße"): 1, ("b", "#ai"): 1, ("c", "#ai"): 2}


def test_mentions_in_text():
    text = "x @bob. @Cy's me@mail.org https://m.com/@dee @eve.bsky.social, @fay@hach.io @José.Thanks @gusさん @bob"
    targets = {"bob", "Cy", "eve.bsky.social", "fay@hach.io", "José", "gus"}
    assert links_in(frame_of_posts(("ann", text))) == {("ann", target): 1 for target in targets}


KINDS = frame_of_posts(
    ("ann", "RT @bob: hello @cy", None),
    ("ann", "RT @BOB no colon", None),
    ("ann", "@dee agreed", "dee"),
    ("ann", "@eve hi", None),
    ("ann", "look QT @fay her words", None),
    ("Bob", "nothing", None),
    columns=("author", "text", "reply_to"),
)


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (None, {"Bob": 2, "cy": 1, "dee": 1, "eve": 1, "fay": 1}),
        ("retweets", {"Bob": 2}),
        ("reply", {"dee": 1, "eve": 1}),
        (["quote"], {"fay": 1}),
        ("mention", {"cy": 1, "eve": 1}),
    ],
)
def test_link_kinds(kinds, expected):
    assert links_in(KINDS, link_kinds=kinds) == {("ann", target): count for target, count in expected.items()}


def test_unknown_link_kind():
    with pytest.raises(coterie.OptionError, match="repost,reply,quote,mention"):
        coterie.read(KINDS, link_kinds="like")


def test_authors_only():
    assert coterie.read(KINDS, authors_only=True).nodes == ["Bob", "ann"]


def test_a_repeated_post_counts_once_but_a_row_number_or_rounded_id_proves_nothing():
    rows = [("1311516759472640002", "a", "@b long"), ("1311516759472640002", "A", "@b lo…")]
    rows += [("1", "a", "@c one"), ("1", "a", "@c two"), ("1", "a", "@c two")]
    rows += [("1.31152E+18", "a", "@d one"), ("1.31152E+18", "a", "@d two")]
    posts = frame_of_posts(*rows, columns=("id", "author", "text"))
    assert links_in(posts) == {("a", "b"): 1, ("a", "c"): 2, ("a", "d"): 2}
    assert coterie.read(posts).counts["repeated_posts"] == 2


@given(st.lists(st.lists(st.integers(0, 30), max_size=12), max_size=8))
def test_seen_admits_each_key_once(batches):
    seen, known = counts.Seen(), set()
    for batch in batches:
        expected = [key not in known and not known.add(key) for key in batch]
        assert seen.admit(np.array(batch, np.uint64)).tolist() == expected


def test_counts_and_digest_do_not_depend_on_order_or_batches(monkeypatch):
    monkeypatch.setattr(counts, "SAMPLE_OF_ALL", 200)
    posts = club_posts(each=6)
    whole = coterie.read(posts)
    monkeypatch.setattr(scanning, "_BATCH", 70)
    monkeypatch.setattr(counts, "_PENDING_ROWS", 10)
    pieces = pickle.loads(pickle.dumps(coterie.read(posts.sample(fraction=1, shuffle=True, seed=1))))
    pairs = Counter(frozenset((author, *re.findall(r"@(\w+)", text))) for _, author, _, text in posts.iter_rows())
    assert {frozenset(row[:2]): row[2] for row in pieces.to_frame().iter_rows()} == pairs
    assert tags_in(pieces) == tags_in(whole)
    assert pieces.posts.sample.equals(whole.posts.sample)
    assert pieces.posts.origins.equals(whole.posts.origins)
    assert len(whole.posts.sample) == 200
    assert set(whole.posts.sample["person"].value_counts()["count"]) == {2, 3}
    assert len(whole.posts.origins) == 80 * 2 * 3


def test_fullwidth_marks():
    posts = frame_of_posts(
        ("ann", "こんにちは＠bobさん ＃tea ライブ＠東京 me＠mail.org"), ("bob", "RT @cy: ＠dee ＠ev…")
    )
    assert set(links_in(posts)) == {("ann", "bob"), ("bob", "cy"), ("bob", "dee")}
    assert tags_in(coterie.read(posts)) == {("ann", "#tea"): 1}
    assert links_in(frame_of_posts(("ann", "＠bob yes, @cy")), link_kinds="reply") == {("ann", "bob"): 1}
