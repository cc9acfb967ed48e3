"""What tools and scripts do to their ids and cells. In a table, ` / ` ends a row."""

import pytest

import coterie
from coterie.readers.posts import from_tables
from tests.posts_support import frame_of_posts, json_lines, kinds_in, tags_in
from tests.readers.table_files import written

HASH = "ab+cD/efGhiJKlmnopQRstuvWXyz0123456789ABCDE="


def links_of(*files):
    return sorted(" ".join(link) for link in kinds_in(coterie.read(list(files))))


@pytest.mark.parametrize(
    "comments",
    [
        "id,author,body,parent_id / abc,ann,hi,t3_zzz / k2,bob,top,t3_abc / k3,cy,yes,t1_abc",
        "id,author,body,parent_id,link_id / abc,ann,hi,zzz,zzz / k2,bob,top,abc,abc / k3,cy,yes,abc,zzz",
    ],
)
def test_a_submission_is_not_the_comment_with_its_id(tmp_path, comments):
    comments = written(tmp_path, comments)
    submissions = written(tmp_path, "id,author,title,text / abc,dee,A title,Some words", "submissions.csv")
    assert links_of(comments) == ["cy ann reply"]
    assert links_of(comments, submissions) == ["bob dee reply", "cy ann reply"]


@pytest.mark.parametrize(
    "header",
    [
        "post_id,title,post_author,selftext,comment_id,comment_author,comment_body,parent_id",
        "id,title,author,selftext,comment_id,comment_author,comment_body,comment_parent_id",
    ],
)
def test_a_comment_beside_its_submission(tmp_path, header):
    table = written(tmp_path, f"{header} / p,#big,op,#old,c1,ann,hi,t3_p / p,#big,op,#old,c2,bob,yes,t1_c1")
    assert links_of(table) == ["ann op reply", "bob ann reply"]
    assert not tags_in(coterie.read(table))


def test_redditextractors_comments_answer_its_threads(tmp_path):
    comments = "url,author,golds,comment,comment_id / u,ann,0,a,1 / u,bob,0,b,1_2 / u,cy,0,c,1_2_1 / v,dee,0,d,1_2_1"
    threads = written(tmp_path, "url,author,title,text,golds,cross_posts / u,op,Title,words,0,0", "threads.csv")
    assert links_of(written(tmp_path, comments), threads) == ["ann op reply", "bob ann reply", "cy bob reply"]


@pytest.mark.parametrize(
    ("table", "links"),
    [
        (r"id,author,body,parent_id / c1,ann,ask u/bob\_b,t3_p", ["ann bob_b mention"]),
        (
            "id,post_id,parent_comment_id,owner.id,owner.username,text,creation_time"
            " / 91,80,,51,ann,hi,2024-01-01 / 92,80,91,52,bob,yes,2024-01-01",
            ["bob ann reply"],
        ),
        (
            "id,thread_id,author,author_fullname,body,is_comment_on_comment / 1,9,ann,A,hi,no / 2,1,bob,B,yes,yes",
            ["bob ann reply"],
        ),
        (
            "id,thread_id,author,author_full,body,is_duet / 1,1,ann,Ann,@Bob Ray and @cy.c,no / 2,2,b_r,Bob Ray,hi,no",
            ["ann b_r mention", "ann cy.c mention"],
        ),
        (
            "id,authorName,text,isReply / a,Jo,hi,0 / b,Bob Ray,@John Smith no,0 / c,Cy,+Bob Ray yes @Jo,0",
            ["Cy Bob Ray mention", "Cy Jo mention"],
        ),
        (
            "id,conversation_id,author.username,text,in_reply_to_user.name,in_reply_to_user.username"
            " / 1,1,bob,yes,Ann Lee,ann",
            ["bob ann reply"],
        ),
        (
            "did,text,reply_parent_uri / did:plc:bob,so it is,at://did:plc:ann/app.bsky.feed.post/1",
            ["did:plc:bob did:plc:ann reply"],
        ),
        (
            "author,text,type,target_user / ann,hi,post, / bob,yes,reply,ann / cy,hi,Retweet,ann / dee,so,quote,ann",
            ["bob ann reply", "cy ann repost", "dee ann quote"],
        ),
        (
            "id,author,text,ref_type,referenced_tweet_id / 91,ann,hi,, / 92,bob,yes,replied_to,91",
            ["bob ann reply"],
        ),
        (
            "post_author,post_text,comment_author,comment / op,the post,ann,hi @bob / op,the post,cy,hi @ann",
            ["ann bob mention", "cy ann mention"],
        ),
        (
            "user,text,mentions,reply_to,retweet_of / ann,hi,No mentions,Not a reply,no / bob,yes,cy,ann,no",
            ["bob ann reply", "bob cy mention"],
        ),
        (
            "username,video_description / ann,#stitch with @Bob Ray and @Cy / cy,with @dee.d",
            ["ann cy mention", "cy dee.d mention"],
        ),
        ("author,text,channel_id,reply_to / Ann Lee,hi,UC1, / Bob Ray,so,UC1,Ann Lee", ["Bob Ray Ann Lee reply"]),
        ("author,text,reply_to / Ann\xa0Lee,hi,Cy / Cy,so,Ann Lee", ["Ann Lee Cy reply", "Cy Ann Lee reply"]),
        ("user,text,full_text / ann,lo…,long @bob / cy,hi @ann,", ["ann bob mention", "cy ann mention"]),
        ("user,text,extended_tweet / ann,lo…,long @bob / cy,hi @ann,", ["ann bob mention", "cy ann mention"]),
        ("SenderScreenName,Message,ReceiverScreenName / ann,hi all, / bob,so it is,ann", ["bob ann reply"]),
        ("id,from_id.user_id,message,reply_to.reply_to_msg_id / 1,701,hi all, / 2,702,so it is,1", ["702 701 reply"]),
        (
            "Author,Full Text,X Repost of,Engagement Type / bob,look,http://twitter.com/ann/statuses/1,QUOTE"
            " / cy,RT @ann hi,http://twitter.com/ann/statuses/1,RETWEET",
            ["bob ann quote", "cy ann repost"],
        ),
        ("user,text,mentions / ann,hi,0 / bob,yes,ann", ["bob ann mention"]),
        (
            f"user,text / ann,RT @{HASH}: hi / bob,ask @{HASH} or @cy+me",
            [f"ann {HASH} repost", f"bob {HASH} mention", "bob cy mention"],
        ),
        (r"user,text / ann,one\n@bob", ["ann bob mention"]),
        (
            f"user,text / ann,RT @bob: {'word ' * 25}@ca... / cy,RT @bob: ask @dee...",
            ["ann bob repost", "cy bob repost", "cy dee mention"],
        ),
    ],
)
def test_links(tmp_path, table, links):
    assert links_of(written(tmp_path, table)) == links


@pytest.mark.parametrize("cell", ["No hashtags", "['No Hashtags Found']", "no_hashtag", "not available", "FALSE"])
def test_a_placeholder_is_no_hashtag(cell):
    rows = ("ann", "on #tea", "tea"), ("bob", "plain", cell), ("cy", "#NoHashtag", "NoHashtag")
    network = coterie.read(frame_of_posts(*rows, columns=("user", "text", "hashtags")))
    assert set(tags_in(network)) == {("ann", "#tea"), ("cy", "#NoHashtag")}


def test_minus_one_is_nobody_in_version_two(tmp_path):
    tweets = [{"author_id": f"1{n}", "text": "hi", "in_reply_to_user_id": to} for n, to in enumerate((-1, "0", "10"))]
    assert links_of(json_lines(tmp_path / "tweets.jsonl", tweets)) == ["12 10 reply"]


def test_escapes_are_undone():
    network = coterie.read(frame_of_posts(("ann", "#<U+6771><U+4EAC> #caf<U+00E9><U+0001F600> &amp;#x200B;")))
    assert set(tags_in(network)) == {("ann", "#東京"), ("ann", "#café")}


def test_brandwatchs_tags_are_an_analysts_labels(tmp_path):
    table = written(tmp_path, "Query Id,Author,Full Text,Tags / 1,ann,on #tea,checked")
    assert set(tags_in(coterie.read(table))) == {("ann", "#tea")}


def test_all_of_telegrams_chats(tmp_path):
    code = [{"type": "code", "text": "@override #define"}, " on ", {"type": "hashtag", "text": "#tea"}]
    messages = [
        {"id": 1, "type": "unsupported"},
        {"id": 2, "type": "message", "from": "Ann", "from_id": "user1", "text": code},
        {"id": 3, "type": "message", "from": "Bob", "from_id": "user2", "text": "yes", "reply_to_message_id": 2},
    ]
    chats = [{"type": "saved_messages", "id": 1, "messages": []}, {"type": "group", "id": 2, "messages": messages}]
    network = coterie.read(json_lines(tmp_path / "result.json", [{"about": "", "chats": {"list": chats}}]))
    assert (kinds_in(network), tags_in(network)) == ({("Bob", "Ann", "reply"): 1}, {("Ann", "#tea"): 1})


def test_reddits_names_with_their_mark(tmp_path):
    table = written(tmp_path, "author,text,reply_to / u/ann,hi u/bob, / /u/bob,at @home,u/cyd / u/[deleted],hi u/ann,")
    assert links_of(table) == ["ann bob mention", "bob cyd reply"]


def test_telegrams_early_ids_are_bare_numbers(tmp_path):
    mention = {"type": "mention_name", "text": "A", "user_id": 77}
    said = [("Ann", 77, "hi"), ("Bob", 78, [mention])]
    messages = [{"id": at, "type": "message", "from": name, "from_id": at, "text": text} for name, at, text in said]
    assert links_of(json_lines(tmp_path / "result.json", [{"id": 9, "messages": messages}])) == ["Bob Ann mention"]


def test_reddits_parents_in_base_10(tmp_path):
    rows = f"jabc123,ann,hi,t3_p,t3_p / 1234567,bob,yes,{int('jabc123', 36)},t3_p / k,cyd,no,1234567,t3_p"
    assert links_of(written(tmp_path, f"id,author,body,parent_id,link_id / {rows}")) == [
        "bob ann reply",
        "cyd bob reply",
    ]


@pytest.mark.parametrize(
    "rows",
    [
        "Ann Lee,#tea,, / ,,Bob Ray,yes / ,,Cy,@Bob Ray no / ,nameless,, / ,,Dee,so",
        "Ann Lee,#tea,NA,NA / NA,NA,Bob Ray,yes / NA,NA,Cy,@Bob Ray no",
        "Ann Lee,#tea,Bob Ray,yes / Ann Lee,#tea,Cy,@Bob Ray no",
    ],
)
def test_replies_in_side_columns(tmp_path, rows):
    table = written(tmp_path, f"Name,Comment,Reply Author,Reply / {rows}")
    assert links_of(table) == ["Bob Ray Ann Lee reply", "Cy Ann Lee reply", "Cy Bob Ray mention"]
    assert tags_in(coterie.read(table)) == {("Ann Lee", "#tea"): 1}


def test_a_side_reply_answers_a_comment_of_an_earlier_batch(tmp_path, monkeypatch):
    def row_by_row(frames):
        return (row for frame in frames for row in frame.iter_slices(1))

    monkeypatch.setattr(from_tables, "_gathered", row_by_row)
    table = written(tmp_path, "Name,Comment,Reply Author,Reply / ann,hi,, / ,,bob,yes / ,,cy,no")
    assert links_of(table) == ["bob ann reply", "cy ann reply"]
