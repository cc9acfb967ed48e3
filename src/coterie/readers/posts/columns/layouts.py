"""The exports of known tools. A new one is a row here and a sample in the tests.

Names are compared in any letter case and spacing, and `a.b` is also the field `b` of the records in column `a`.

`signs` are alternatives, separated by `|`. Each lists columns that must all be there; `name=PATTERN` must also have
cells that match. In `roles`, each row takes the first of the columns in which it has a value, and `name?other=PATTERN`
counts only in rows where the cell of `other` matches. The roles are:

    id, time, text                 whole_text: that of a repost's original
    author (a handle), author_id   author_name: a display name
    hashtags, mentions             mention_ids; also_mentioned: besides those of the text
    repost_of, reply_to, quote_of  the account; with `_id`, its id; with `_post`, the id of its post
    side_author, side_text, side_time: those of a reply to the comment in the same row, or else to the last one above

Any other is for the layout's `habit`. A role that a layout does not find is guessed, as in any other table.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import polars as pl

from coterie.readers.posts.columns import habits
from coterie.readers.posts.rows import FIELDS, Recall


@dataclass(frozen=True)
class Layout:
    name: str
    signs: str
    roles: Mapping[str, str]
    habit: Callable[[pl.DataFrame], pl.DataFrame] | None = None
    recall: Recall = Recall.TAGGED_TEXT
    lists_links: bool = False  # the rows are links, each with the post that made it


def _roles(**roles: str) -> Mapping[str, str]:
    return roles


def _of_comments(field: str) -> str:
    return f"{field} snippet.{field} {_TOP_COMMENT}.{field}"


def _of_data(fields: str) -> str:
    """Zeeschuimer keeps a platform's record under `data`, and 4CAT takes it out."""
    return " ".join(f"data.{field} {field}" for field in fields.split())


_TOP_COMMENT = "snippet.topLevelComment.snippet"
OWN = Layout(
    "Coterie's posts", " ".join(FIELDS), {name: name for name in (*FIELDS, "in_sample")}, recall=Recall.NOTHING
)
LAYOUTS = (
    OWN,
    Layout(
        "NodeXL",
        "vertex_1 vertex_2 tweet",
        _roles(
            id="imported_id",
            author="vertex_1",
            time="tweet_date_utc relationship_date_utc",
            text="tweet",
            hashtags="hashtags_in_tweet",
            repost_of="vertex_2?relationship=^Retweet$",
            reply_to="vertex_2?relationship=^Replies",
            quote_of="vertex_2?relationship=^Quote$",
        ),
        habits.nodexl,
        lists_links=True,
    ),
    Layout(
        "academictwitteR",
        "sourcetweet_type | tweet_id user_username author_id",
        _roles(
            id="tweet_id",
            author="user_username",
            author_id="author_id",
            author_name="user_name",
            time="created_at",
            text="text",
            whole_text="sourcetweet_text?sourcetweet_type=retweeted",
            repost_of_id="sourcetweet_author_id?sourcetweet_type=retweeted",
            repost_of_post="sourcetweet_id?sourcetweet_type=retweeted",
            quote_of_id="sourcetweet_author_id?sourcetweet_type=quoted",
            quote_of_post="sourcetweet_id?sourcetweet_type=quoted",
            reply_to_id="in_reply_to_user_id",
        ),
    ),
    Layout(
        "twarc-csv",
        "conversation_id author.username | author_id referenced_tweets | referenced_tweets.retweeted.id",
        _roles(
            id="id",
            author="author.username",
            author_id="author_id author.id",
            author_name="author.name",
            time="created_at",
            text="text",
            whole_text="referenced_tweets.retweeted.text",
            hashtags="entities.hashtags",
            mentions="entities.mentions",
            entities="entities.urls entities.hashtags entities.mentions entities.annotations entities.cashtags",
            repost_of="retweeted_username referenced_tweets.retweeted.author.username",
            repost_of_id="retweeted_user_id referenced_tweets.retweeted.author_id",
            repost_of_post="referenced_tweets.retweeted.id",
            reply_to="in_reply_to_user.username in_reply_to_username",
            reply_to_id="in_reply_to_user_id",
            reply_to_post="referenced_tweets.replied_to.id",
            quote_of="quoted_username referenced_tweets.quoted.author.username",
            quote_of_id="quoted_user_id referenced_tweets.quoted.author_id",
            quote_of_post="referenced_tweets.quoted.id",
        ),
        habits.twarc_csv,
    ),
    Layout(
        "twarc's json2csv",
        "retweet_or_quote_screen_name | reweet_id",
        _roles(
            id="id",
            author="user_screen_name",
            author_id="user_id",
            author_name="user_name",
            time="created_at",
            text="text",
            hashtags="hashtags",
            repost_of="retweet_or_quote_screen_name?tweet_type=retweet retweet_screen_name",
            repost_of_id="retweet_or_quote_user_id?tweet_type=retweet",
            repost_of_post="retweet_or_quote_id?tweet_type=retweet reweet_id",
            quote_of="retweet_or_quote_screen_name?tweet_type=quote|reply",
            quote_of_id="retweet_or_quote_user_id?tweet_type=quote|reply",
            reply_to="in_reply_to_screen_name",
            reply_to_id="in_reply_to_user_id",
        ),
    ),
    Layout(
        "rtweet",
        "status_id screen_name",
        _roles(
            id="status_id",
            author="screen_name",
            author_id="user_id",
            author_name="name",
            time="created_at",
            text="text",
            whole_text="retweet_text",
            hashtags="hashtags",
            mentions="mentions_screen_name",
            mention_ids="mentions_user_id",
            repost_of="retweet_screen_name",
            repost_of_id="retweet_user_id",
            repost_of_post="retweet_status_id",
            reply_to="reply_to_screen_name in_reply_to_status_screen_name",
            reply_to_id="reply_to_user_id in_reply_to_status_user_id",
            reply_to_post="reply_to_status_id",
            quote_of="quoted_screen_name",
            quote_of_id="quoted_user_id",
            quote_of_post="quoted_status_id quote_status_id",
        ),
        habits.rtweet,
    ),
    Layout(
        "twitteR",
        "replyToSN | statusSource screenName",
        _roles(
            id="id", author="screenName", time="created", text="text", reply_to="replyToSN", reply_to_id="replyToUID"
        ),
    ),
    Layout(
        "TAGS",
        "id_str from_user",
        _roles(
            id="id_str",
            author="from_user",
            author_id="from_user_id_str",
            time="created_at time",
            text="text",
            also_mentioned="entities_str.user_mentions",
            reply_to="in_reply_to_screen_name to_user",
            reply_to_id="in_reply_to_user_id_str to_user_id_str",
        ),
    ),
    Layout(
        "DMI-TCAT",
        "from_user_name to_user_name text | from_user_name from_user_realname",
        _roles(
            id="id",
            author="from_user_name",
            author_id="from_user_id",
            author_name="from_user_realname",
            time="time created_at",
            text="text",
            hashtags="hashtags",
            mentions="mentions",
            repost_of_post="retweet_id",
            reply_to="to_user_name",
            reply_to_id="to_user_id",
            reply_to_post="in_reply_to_status_id",
            quote_of_post="quoted_status_id",
        ),
    ),
    Layout(
        "minet (Twitter)",
        "user_screen_name to_username | user_screen_name mentioned_names",
        _roles(
            id="id",
            author="user_screen_name",
            author_id="user_id",
            author_name="user_name",
            time="timestamp_utc local_time",
            text="text",
            hashtags="hashtags",
            mentions="mentioned_names",
            mention_ids="mentioned_ids",
            repost_of="retweeted_user",
            repost_of_id="retweeted_user_id",
            reply_to="to_username",
            reply_to_id="to_userid",
            quote_of="quoted_user",
            quote_of_id="quoted_user_id",
        ),
        habits.minet,
    ),
    Layout(
        "minet (Bluesky)",
        "user_did user_handle",
        _roles(  # a repost is the post's own row again, with the reposter beside it
            id="uri",
            author="repost_by_user_handle?repost_by_user_handle=. user_handle",
            author_id="repost_by_user_did user_did?repost_by_user_handle=^$",
            author_name="user_display_name?repost_by_user_handle=^$",
            time="repost_timestamp_utc timestamp_utc local_time",
            text="original_text text",
            hashtags="hashtags",
            mentions="mentioned_user_handles",
            mention_ids="mentioned_user_dids",
            repost_of="user_handle?repost_by_user_handle=.",
            repost_of_id="user_did?repost_by_user_handle=.",
            reply_to_id="to_user_did",
            quote_of="quoted_user_handle",
            quote_of_id="quoted_user_did",
        ),
        habits.minet_bluesky,
        Recall.NOTHING,
    ),
    Layout(
        "twint",
        "tweet trans_src | tweet user_rt | username tweet cashtags | username tweet mentions reply_to",
        _roles(  # `user_rt` was at first the retweeter, on the original's row, and later the original's text
            id="id",
            author=r"user_rt?user_rt=^\w{1,15}$ username",
            author_id=r"user_rt_id?user_rt=^\w{1,15}$ user_id_str user_id",
            time="created_at date",
            day="date",
            clock="time",
            zone="timezone",
            text="tweet",
            whole_text=r"user_rt?user_rt=\W",
            also_mentioned="mentions",
            repost_of=r"username?user_rt=^\w{1,15}$",
            repost_of_id=r"user_rt_id?user_rt=\W",
            reply_to="reply_to",
            quote_of="quote_url",
        ),
        habits.twint,
    ),
    Layout(
        "snscrape",
        "renderedContent | inReplyToUser mentionedUsers | rawContent mentionedUsers | retweetedTweet | quotedTweet",
        _roles(
            id="id",
            author="username user.username user",
            author_id="user.id",
            author_name="user.displayname",
            time="date",
            text="rawContent content renderedContent",
            whole_text="retweetedTweet.rawContent retweetedTweet.content",
            hashtags="hashtags",
            mentions="mentionedUsers",
            repost_of="retweetedTweet.user.username retweetedTweet",
            repost_of_id="retweetedTweet.user.id",
            reply_to="inReplyToUser.username inReplyToUser",
            reply_to_id="inReplyToUser.id",
            reply_to_post="inReplyToTweetId",
            quote_of="quotedTweet.user.username quotedTweet",
            quote_of_id="quotedTweet.user.id",
        ),
    ),
    Layout(
        "tweepy",
        "id_str user.screen_name",
        _roles(
            id="id_str",
            author="user.screen_name",
            author_id="user.id_str user.id",
            author_name="user.name",
            time="created_at",
            text="extended_tweet.full_text full_text text",
            whole_text="retweeted_status.extended_tweet.full_text retweeted_status.full_text retweeted_status.text",
            hashtags="extended_tweet.entities.hashtags entities.hashtags",
            mentions="extended_tweet.entities.user_mentions entities.user_mentions",
            repost_of="retweeted_status.user.screen_name",
            repost_of_id="retweeted_status.user.id_str",
            reply_to="in_reply_to_screen_name",
            reply_to_id="in_reply_to_user_id_str in_reply_to_user_id",
            quote_of="quoted_status.user.screen_name",
            quote_of_id="quoted_status.user.id_str",
        ),
    ),
    Layout(
        "X's research sets",
        "tweetid userid tweet_text user_screen_name | tweetid userid retweet_userid",
        _roles(
            id="tweetid",
            author="user_screen_name",
            author_id="userid",
            author_name="user_display_name",
            time="tweet_time",
            text="tweet_text",
            hashtags="hashtags",
            mention_ids="user_mentions",
            repost_of_id="retweet_userid",
            repost_of_post="retweet_tweetid",
            reply_to_id="in_reply_to_userid",
            reply_to_post="in_reply_to_tweetid",
            quote_of_post="quoted_tweet_tweetid",
        ),
    ),
    Layout(
        "Brandwatch",
        "query_name author | query_id author | thread_entry_type | twitter_retweet_of | x_repost_of",
        _roles(
            id="url resource_id",
            author="author",
            author_id="twitter_author_id x_author_id",
            author_name="full_name",
            time="date",
            text="full_text snippet",
            hashtags="hashtags insights_hashtag",
            mentions="mentioned_authors insights_mentioned",
            repost_of="twitter_retweet_of x_repost_of thread_author?thread_entry_type=share",
            reply_to="twitter_reply_to x_reply_to thread_author?thread_entry_type=reply|comment",
            engagement="engagement_type",
        ),
        habits.brandwatch,
    ),
    Layout(
        "vosonSML (Reddit)",
        "structure comm_id user comment | structure comm_date user comment",
        _roles(
            author="user",
            time="comm_date_unix comm_date",
            text="comment",
            place="structure",
            thread="thread_id url",
            reply_to="author",
        ),
        habits.reddit_outline,
        Recall.AUTHOR,
    ),
    Layout(
        "RedditExtractoR",
        r"url comment comment_id=^\d+_\d | url comment comment_id golds | url title text golds cross_posts",
        _roles(
            author="author", time="timestamp date", text="comment text", title="title", place="comment_id", thread="url"
        ),
        habits.reddit_outline,
        Recall.AUTHOR,
    ),
    Layout(
        "Reddit (dumps, PRAW)",
        "parent_id=^t[13]_ | parent=^t[13]_ | comment_parent_id=^t[13]_ | link_id parent_id"
        " | subreddit body | subreddit selftext | created_utc selftext",
        _roles(
            id="comment_id id fullname",
            author="author.name",
            time="comment_created_utc created_utc",
            text="comment_body comment_text comment body selftext",
            title="title",
            thread="link_id submission_id?id=. submission_id?comment_id=. post_id?comment_id=.",
            starter="link_author submission_author post_author author?comment_author=.",
            reply_to_post="parent_id parent comment_parent_id",
        ),
        habits.reddit,
        Recall.AUTHOR,
    ),
    Layout("Reddit's names", "author=^/?u/ | username=^/?u/ | user=^/?u/", _roles(), habits.reddit, Recall.AUTHOR),
    Layout(
        "Telegram Desktop's messages",
        "from from_id=^(user|channel)[0-9] text | from from_id text reply_to_message_id",
        _roles(
            author_name="from",
            author_id="from_id",
            time="date_unixtime date",
            text="text",
            repost_of="forwarded_from",
            repost_of_id="forwarded_from_id",
            reply_to_post="reply_to_message_id?reply_to_peer_id=^$",
        ),
        habits.telegram,
        Recall.AUTHOR,
    ),
    Layout(
        "4CAT (Telegram)",
        "thread_id chat author_username | author_forwarded_from_username",
        _roles(
            id="id",
            author="author_username",
            author_id="author",
            author_name="author_name",
            time="unix_timestamp timestamp",
            text="body",
            repost_of="author_forwarded_from_username author_forwarded_from_name?author_forwarded_from_id=^$",
            repost_of_id="author_forwarded_from_id",
            reply_to_post="reply_to",
        ),
        habits.fourcat_telegram,
        Recall.AUTHOR,
    ),
    Layout(
        "4CAT (TikTok)",
        "thread_id author author_full body is_duet | thread_id author author_full body music_id",
        _roles(
            id="id",
            author="author",
            author_name="author_full",
            time="unix_timestamp timestamp",
            text="body",
            hashtags="hashtags",
        ),
        habits.tiktok,
        Recall.NOTHING,
    ),
    Layout(
        "4CAT",
        "id thread_id author body timestamp unix_timestamp | thread_id body author_fullname | body replied_author",
        _roles(
            id="id",
            author="author",
            author_id="author_id",
            author_name="author_fullname author_full author_display_name",
            time="unix_timestamp timestamp",
            text="body",
            hashtags="hashtags tags",
            mentions="mentions",
            repost_of="retweeted_user",
            reply_to="replied_author replied_user replied_to_user",
            reply_to_post="thread_id?is_comment_on_comment=yes",
            quote_of="quote_author quoted_user",
            quote_of_post="quote_tweet_id",
        ),
    ),
    Layout(
        "Zeeschuimer (TikTok)",
        "source_platform data.desc data.author | data.desc data.author.uniqueId | desc author.uniqueId",
        _roles(
            id=_of_data("id"),
            author=_of_data("author.uniqueId author"),
            author_id=_of_data("author.id authorId"),
            author_name=_of_data("author.nickname"),
            time=_of_data("createTime"),
            text=_of_data("desc"),
            mentions=_of_data("textExtra"),  # the text has display names
        ),
        recall=Recall.NOTHING,
    ),
    Layout(
        "Zeeschuimer (TikTok's comments)",
        "data.cid data.aweme_id data.user.unique_id | cid aweme_id user.unique_id",
        _roles(
            id=_of_data("cid"),
            author=_of_data("user.unique_id"),
            author_id=_of_data("user.uid"),
            author_name=_of_data("user.nickname"),
            time=_of_data("create_time"),
            text=_of_data("text"),
            reply_to_post="data.reply_to_reply_id?data.reply_to_reply_id=.. reply_to_reply_id?reply_to_reply_id=.. "
            + _of_data("reply_id"),
        ),
        recall=Recall.AUTHOR,
    ),
    Layout(
        "Zeeschuimer (Instagram)",
        "source_platform data.caption data.user.username | source_platform data.caption data.owner.username",
        _roles(
            id="data.code",
            author="data.user.username data.owner.username",
            author_id="data.user.id data.user.pk data.owner.id data.owner.pk",
            author_name="data.user.full_name data.owner.full_name",
            time="data.taken_at",
            text="data.caption.text",
        ),
        recall=Recall.NOTHING,
    ),
    Layout(
        "YouTube Data Tools",
        "authorName isReply | isReplyToName",
        _roles(
            id="id",
            author_name="authorName",
            author_id="authorChannelId",
            time="publishedAt",
            text="text",
            reply_to="isReplyToName",
            reply_to_post="isReplyTo isReplyToId",
        ),
        habits.youtube,
        Recall.AUTHOR,
    ),
    Layout(
        "vosonSML (YouTube)",
        "AuthorDisplayName CommentID Comment",
        _roles(
            id="CommentID",
            author_name="AuthorDisplayName",
            author_id="AuthorChannelID",
            time="PublishedAt",
            text="Comment",
            reply_to_post="ParentID",
        ),
        habits.youtube,
        Recall.AUTHOR,
    ),
    Layout(
        "YouTube's interface",
        f"authorDisplayName textOriginal | snippet.authorDisplayName | {_TOP_COMMENT}.authorDisplayName",
        _roles(
            id="id",
            author_name=_of_comments("authorDisplayName"),
            author_id=_of_comments("authorChannelId.value"),
            time=_of_comments("publishedAt"),
            text=f"{_of_comments('textOriginal')} {_of_comments('textDisplay')}",
            reply_to_post=_of_comments("parentId"),
        ),
        habits.youtube,
        Recall.AUTHOR,
    ),
    Layout(
        "youtube-comment-downloader",
        "cid text author channel",
        _roles(id="cid", author_name="author", author_id="channel", time="time_parsed", text="text"),
        habits.youtube,
        Recall.AUTHOR,
    ),
    Layout(
        "comments with replies beside them",
        r"name comment reply_author reply | author comment reply_author reply=\s"
        " | comment_author comment_text reply_author reply_text",
        _roles(
            author_name="comment_author author name",
            text="comment comment_text",
            time="time",
            side_author="reply_author",
            side_text="reply reply_text",
            side_time="reply_time reply_date published?time=^$",
        ),
        habits.youtube,
        Recall.AUTHOR,
    ),
    Layout(
        "YouTube's comments",
        r"cid=^Ug[\w-]{18,} | comment_id=^Ug[\w-]{18,} | id=^Ug[\w-]{18,}",
        _roles(),
        habits.youtube,
        Recall.AUTHOR,
    ),
    Layout(
        "TikTok's research interface",
        "video_description username",
        _roles(
            id="id video_id",
            author="username",
            time="create_time",
            text="video_description",
            hashtags="hashtag_names",
            mentions="video_mention_list",
        ),
        habits.tiktok,
        Recall.NOTHING,
    ),
    Layout(
        "Meta's Content Library",
        "post_owner.id | post_owner.username | owner.id creation_time",
        _roles(
            id="id",
            author="post_owner.username owner.username",
            author_id="post_owner.id owner.id",
            author_name="post_owner.name owner.name",
            time="creation_time",
            text="text",
            repost_of_post="shared_post_id",
            reply_to_post="parent_comment_id parent_id post_id",
        ),
    ),
)
