"""One scene in each tool's layout: ann posts #tea, and then bob answers, cy reposts and dee quotes her, if they can."""

# ruff: noqa: E501

import json

import pytest

import coterie
from coterie.readers.posts.columns.layouts import LAYOUTS
from tests.posts_support import frame_of_posts, json_lines, kinds_in, tags_in

ANSWER, REPOST, QUOTE = ("bob", "ann", "reply"), ("cy", "ann", "repost"), ("dee", "ann", "quote")
POST = "1400000000000000"
CUT = "RT @ann: Some thoughts on…"
WHOLE = "Some thoughts on #tea"
USER = "\"{'id': %s, 'screen_name': '%s', 'created_at': datetime.datetime(2020, 1, 1)}\""
SAMPLES = {
    "Coterie's posts": f"""id,author,author_id,time,text,hashtags,repost_of,reply_to,quote_of,mentions
        1,ann,,,{WHOLE},#tea,,,,
        2,bob,,,yes,,,ann,,
        3,cy,,,{WHOLE},#tea,ann,,,
        4,dee,,,look,,,,ann,""",
    "NodeXL": f"""Vertex 1,Vertex 2,Relationship,Tweet,Imported ID
        ann,ann,Tweet,{WHOLE},'{POST}001
        bob,ann,Replies to,@ann yes,'{POST}002
        cy,ann,Retweet,{WHOLE},'{POST}003""",
    "academictwitteR": f"""tweet_id,user_username,text,author_id,in_reply_to_user_id,sourcetweet_type,sourcetweet_text,sourcetweet_author_id
        {POST}001,ann,{WHOLE},11,NA,NA,NA,NA
        {POST}002,bob,@ann yes,12,11,NA,NA,NA
        {POST}003,cy,{CUT},13,NA,retweeted,{WHOLE},11
        {POST}004,dee,look,14,NA,quoted,{WHOLE},11""",
    "twarc-csv": f'''id,conversation_id,author_id,author.username,text,in_reply_to_user_id,referenced_tweets
        {POST}001,1,11,ann,Some thoughts\\n#tea,,
        {POST}002,1,12,bob,yes,11.0,
        {POST}003,3,13,cy,{CUT},,"[{{""type"": ""retweeted"", ""author_id"": ""11"", ""text"": ""{WHOLE}""}}]"
        {POST}004,4,14,dee,look,,"[{{""type"": ""quoted"", ""id"": ""{POST}001""}}]"''',
    "twarc's json2csv": f"""id,user_screen_name,text,tweet_type,in_reply_to_screen_name,retweet_or_quote_id,retweet_or_quote_screen_name
        {POST}001,ann,{WHOLE},original,,,
        {POST}002,bob,yes,reply,ann,,
        {POST}003,cy,{CUT},retweet,,{POST}001,ann
        {POST}004,dee,look,quote,,{POST}001,ann""",
    "rtweet": f'''user_id,status_id,screen_name,text,reply_to_user_id,mentions_user_id,mentions_screen_name,retweet_screen_name,retweet_text,quoted_screen_name
        x110001,x{POST}001,ann,{WHOLE},NA,NA,NA,NA,NA,NA
        x110002,x{POST}002,bob,@ann @bob yes,x110001,"c(""x110001"", ""x110002"")","c(""ann"", ""bob"")",NA,NA,NA
        x110003,x{POST}003,cy,{CUT},NA,x110001,ann,ann,{WHOLE},NA
        x110004,x{POST}004,dee,look,NA,NA,NA,NA,NA,"ann"''',
    "twitteR": f"""text,replyToSN,id,replyToUID,screenName
        {WHOLE},NA,{POST}001,NA,ann
        yes,ann,{POST}002,1.1e+17,bob
        {CUT},NA,{POST}003,NA,cy""",
    "TAGS": f"""id_str,from_user,text,in_reply_to_user_id_str,in_reply_to_screen_name,from_user_id_str,user_followers_count,user_friends_count
        1.4E+18,cy,{CUT},,,1.2E+18,5,6
        1.4E+18,bob,yes,1.2E+18,ann,1.2E+18,5,6
        1.4E+18,ann,{WHOLE},,,1.2E+18,5,6""",
    "DMI-TCAT": f"""id,from_user_name,text,to_user_name,quoted_status_id,from_user_id,from_user_realname,hashtags
        {POST}001,ann,{WHOLE},,,11,Ann A,tea
        {POST}002,bob,yes,ann,,12,Bob B,
        {POST}003,cy,RT @ann: {WHOLE},,,13,Cy C,tea
        {POST}004,dee,look,,{POST}001,14,Dee D,""",
    "minet (Twitter)": f"""id,user_screen_name,text,to_username,user_name,retweeted_user,quoted_user,mentioned_names,hashtags
        {POST}001,ann,{WHOLE},,Ann A,,,,tea
        {POST}002,bob,yes,ann,Bob B,,,,
        {POST}003,cy,RT @ann: {WHOLE},,Cy C,ann,,,tea
        {POST}004,dee,look « ann: {WHOLE} — https://twitter.com/ann/status/1 »,,Dee D,,ann,,""",
    "minet (Bluesky)": f"""did,uri,user_did,user_handle,text,to_user_did,repost_by_user_did,repost_by_user_handle,quoted_user_did
        1,at://did:plc:a/p/1,did:plc:a,ann,{WHOLE},,,,
        2,at://did:plc:b/p/2,did:plc:b,bob,yes,did:plc:a,,,
        1,at://did:plc:a/p/1,did:plc:a,ann,{WHOLE},,did:plc:c,cy,
        4,at://did:plc:d/p/4,did:plc:d,dee,look,,,,did:plc:a""",
    "twint": f'''id,user_id,username,tweet,mentions,quote_url,user_rt_id,user_rt,reply_to
        {POST}001,11,ann,{WHOLE},[],,,,"[{{'user_id': '11', 'username': 'ann'}}]"
        {POST}002,12,bob,yes,[],,,,"[{{'user_id': '12', 'username': 'bob'}}, {{'user_id': '11', 'username': 'ann'}}]"
        {POST}003,13,cy,{CUT},[],,11,{WHOLE},[]
        {POST}004,14,dee,look,[],https://twitter.com/ann/status/{POST}001,,,"[]"''',
    "snscrape": f"""id,user,rawContent,retweetedTweet,quotedTweet,inReplyToUser,mentionedUsers
        {POST}001,https://twitter.com/ann,{WHOLE},,,,
        {POST}002,https://twitter.com/bob,yes,,,https://twitter.com/ann,
        {POST}003,https://twitter.com/cy,{CUT},https://twitter.com/ann/status/{POST}001,,,
        {POST}004,https://twitter.com/dee,look,,https://twitter.com/ann/status/{POST}001,,""",
    "tweepy": f"""id_str,text,user,in_reply_to_user_id,retweeted_status,quoted_status
        {POST}001,{WHOLE},{USER % (1278401163373707321, "ann")},,,
        {POST}002,yes,{USER % (12, "bob")},1.2784011633737073e+18,,
        {POST}003,{CUT},{USER % (13, "cy")},,"{{'text': '{WHOLE}', 'user': {{'screen_name': 'ann'}}}}",
        {POST}004,look,{USER % (14, "dee")},,,"{{'user': {{'screen_name': 'ann'}}}}\"""",
    "X's research sets": f"""tweetid,userid,user_screen_name,tweet_text,in_reply_to_userid,quoted_tweet_tweetid,retweet_tweetid,hashtags,user_mentions
        {POST}001,11,ann,{WHOLE},,,,[tea],[]
        {POST}002,12,bob,@ann yes,11,,,[],"[11]"
        {POST}003,13,cy,{CUT},,,{POST}001,[],[11]
        {POST}004,14,dee,look,,{POST}001,,[],""",
    "Brandwatch": f"""Report:,Bulk Mentions Download
        Brand:,Tea

        Query Id,Query Name,Url,Author,Full Name,Full Text,Mentioned Authors,Twitter Reply to,Twitter Retweet of
        7,Tea,http://twitter.com/ann/statuses/{POST}001,ann,Ann A,{WHOLE},,,
        7,Tea,http://twitter.com/bob/statuses/{POST}002,bob,Bob B,yes,"@ann, @bob",http://twitter.com/ann/statuses/{POST}001,
        7,Tea,http://twitter.com/cy/statuses/{POST}003,cy,Cy C,RT @ann {WHOLE},@ann,,http://twitter.com/ann/statuses/{POST}001""",
    "vosonSML (Reddit)": f"""id,structure,comm_id,author,user,comment,thread_id
        1,1,k1,ann,ann,{WHOLE},t
        2,1_1,k2,ann,bob,yes,t
        1,1_1,k3,eve,eve,@home,u""",
    "RedditExtractoR": f"""url,author,golds,comment,comment_id
        https://www.reddit.com/r/x/comments/a/,ann,0,{WHOLE},1
        https://www.reddit.com/r/x/comments/b/,eve,0,@home,1
        https://www.reddit.com/r/x/comments/a/,bob,0,yes,1_1""",
    "Telegram Desktop's messages": f"""id,type,actor,text,from,from_id,reply_to_message_id,forwarded_from
        1,service,eve,,,,,
        2,message,,"['Some thoughts on ', {{'type': 'hashtag', 'text': '#tea'}}]",ann,user71,,
        3,message,,yes,bob,user72,2.0,
        4,message,,{WHOLE},cy,user73,,ann""",
    "4CAT (TikTok)": f"""id,thread_id,author,author_full,body,is_duet,hashtags
        {POST}001,{POST}001,ann,Ann A,{WHOLE} @Nobody Here,no,tea""",
    "Zeeschuimer (TikTok's comments)": [
        {"data": {"cid": f"7{n}", "aweme_id": "9", "text": text, "reply_id": parent, "user": {"unique_id": name}}}
        for n, (name, text, parent) in enumerate([("ann", WHOLE, "0"), ("bob", "yes", "70")])
    ],
    "youtube-comment-downloader": [
        {"cid": "Ug1", "text": WHOLE, "time": "1 year ago", "author": "ann", "channel": "UCa"},
        {"cid": "Ug1.9b", "text": "yes", "time": "1 year ago", "author": "bob", "channel": "UCb"},
    ],
    "YouTube's comments": f"""video_id,comment_id,author,text
        v,UgxAAAAAAAAAAAAAAAA4AaABAg,ann,{WHOLE}
        v,UgxAAAAAAAAAAAAAAAA4AaABAg.9bbbbbbbbbb9ccccccccc,bob,yes""",
    "Reddit (dumps, PRAW)": f"""comment_id,author,body,parent_id
        k2,bob,yes,t1_k1
        k1,ann,{WHOLE},t3_a
        k3,None,[deleted],t1_k1
        k4,cy,@home now,t1_k3""",
    "4CAT (Telegram)": f"""id,thread_id,chat,author,author_username,body,reply_to,author_forwarded_from_username
        a-1,a,a,71,ann,{WHOLE},,
        b-1,b,b,75,eve,hello,,
        a-2,a,a,72,bob,yes,1.0,
        a-3,a,a,73,cy,{WHOLE},,ann""",
    "4CAT": f"""id,thread_id,body,author,author_fullname,retweeted_user,quoted_user,replied_user,hashtags
        {POST}001,1,{WHOLE},ann,Ann A,,,,tea
        {POST}002,1,yes,bob,Bob B,,,ann,
        {POST}003,1,RT @ann: {WHOLE},cy,Cy C,ann,,,tea
        {POST}004,1,look,dee,Dee D,,ann,,""",
    "Zeeschuimer (TikTok)": [
        {"source_platform": "tiktok.com", "data": {"id": "1", "desc": WHOLE, "author": {"uniqueId": "ann"}}}
    ],
    "Zeeschuimer (Instagram)": [
        {"source_platform": "instagram.com", "data": {"caption": {"text": WHOLE}, "user": {"username": "ann"}}}
    ],
    "Reddit's names": f"""id,author,text,parent
        c1,u/ann,{WHOLE},
        c2,/u/bob,@home yes,c1""",
    "comments with replies beside them": f"""Name,Comment,Time,Likes,Reply Count,Reply Author,Reply,Published,Updated
        ann,{WHOLE},2020-01-01T10:00:00Z,1,1,,,,
        ,,,,,bob,yes,2020-01-02T10:00:00Z,2020-01-02T10:00:00Z""",
    "YouTube Data Tools": """id,authorName,text,authorChannelId,isReply,isReplyTo,isReplyToName
        Ug1,ann,"Some thoughts<br><a href=""http://www.youtube.com/results?search_query=%23tea"">#tea</a>",UCa,0,,
        Ug1.a,bob,@ann yes,UCb,1,Ug1,ann""",
    "vosonSML (YouTube)": f"""Comment,AuthorDisplayName,AuthorChannelID,CommentID,ParentID
        {WHOLE},ann,UCa,Ug1,NA
        @Nobody Here no,Eve Elm,UCe,Ug2,NA
        yes,bob,UCb,Ug1.a,Ug1""",
    "YouTube's interface": [
        {
            "id": "Ug1",
            "snippet": {"topLevelComment": {"snippet": {"authorDisplayName": "ann", "textDisplay": WHOLE}}},
            "replies": {"comments": [{"snippet": {"authorDisplayName": "bob", "textDisplay": "a", "parentId": "Ug1"}}]},
        }
    ],
    "TikTok's research interface": [
        {"data": {"videos": [{"id": 1, "username": "ann", "video_description": "", "hashtag_names": ["tea"]}]}}
    ],
    "Meta's Content Library": f"""id,post_owner.id,post_owner.name,post_owner.username,shared_post_id,text
        {POST}003,53,Cy C,cy,{POST}001,well said
        {POST}001,51,Ann A,ann,,{WHOLE}""",
}
EVERY = {ANSWER, REPOST, QUOTE}
LINKS = {
    **dict.fromkeys(("NodeXL", "twitteR", "TAGS", "Brandwatch", "4CAT (Telegram)"), frozenset({ANSWER, REPOST})),
    "Telegram Desktop's messages": {ANSWER, REPOST},
    **{name: set() for name in SAMPLES if "TikTok" in name or "Instagram" in name},
    **{name: {ANSWER} for name in SAMPLES if "Reddit" in name or "YouTube" in name or "comment" in name},
    "Meta's Content Library": {REPOST},
}


@pytest.mark.parametrize("layout", [layout.name for layout in LAYOUTS])
def test_each_layout(tmp_path, layout):
    if isinstance(sample := SAMPLES[layout], list):
        file = json_lines(tmp_path / "posts.ndjson", sample)
    else:
        (file := tmp_path / "posts.csv").write_text("\n".join(map(str.strip, sample.splitlines())), encoding="utf-8")
    network, links = coterie.read(file), LINKS.get(layout, EVERY)
    assert f"Layout: {layout}." in network.notes
    assert kinds_in(network) == dict.fromkeys(links, 1)
    assert tags_in(network) == {(author, "#tea"): 1 for author in ("ann", "cy")[: 1 + (REPOST in links)]}


def test_rtweets_lists_stop_where_a_tweet_once_did():
    columns = "status_id", "screen_name", "text", "hashtags", "mentions_screen_name"
    network = coterie.read(
        frame_of_posts(("x1", "ann", "#tea with @bob, and #cake with @cy", "tea", "bob"), columns=columns)
    )
    assert (network.nodes, set(tags_in(network))) == (["ann", "bob", "cy"], {("ann", "#tea"), ("ann", "#cake")})


def test_twarcs_json_and_its_table_agree(tmp_path):
    users = [{"id": str(11 + n), "username": name} for n, name in enumerate(("ann", "bob", "cy", "eve"))]
    entities = {"hashtags": [{"tag": "tea"}], "mentions": [users[3]]}
    original = {"id": POST + "001", "author_id": "11", "text": WHOLE + " @eve", "entities": entities}
    retweet = {"id": POST + "003", "author_id": "13", "text": CUT, "entities": {"mentions": users[:1]}}
    retweet["referenced_tweets"] = [{"type": "retweeted", "id": original["id"]}]
    reply = {"id": POST + "002", "author_id": "12", "text": "@ann @gone", "in_reply_to_user_id": "11"}
    reply["entities"] = {"mentions": users[:1]}
    page = {"data": [retweet, reply], "includes": {"users": users, "tweets": [original]}}
    (table := tmp_path / "tweets.csv").write_text(
        "id,conversation_id,author_id,author.username,in_reply_to_user_id,retweeted_user_id,retweeted_username,"
        "text,entities.hashtags,entities.mentions\n"
        f'{POST}003,3,13,cy,,11,ann,{WHOLE} @eve,"[""#tea""]","[""@eve""]"\n'
        f'{POST}002,1,12,bob,11,,,@ann @gone,,"[""@ann""]"\n'
    )
    (data := tmp_path / "data_1.json").write_text(json.dumps(page["data"]))
    (included := tmp_path / "users_1.json").write_text(json.dumps(page["includes"]))
    for given in json_lines(tmp_path / "pages.jsonl", [page]), table, [data, included]:
        network = coterie.read(given)
        assert kinds_in(network) == {ANSWER: 1, REPOST: 1, ("cy", "eve", "mention"): 1}
        assert tags_in(network) == {("cy", "#tea"): 1}
