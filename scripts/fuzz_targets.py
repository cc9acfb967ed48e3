"""What `fuzz.py` fuzzes: for each parser, the file that reaches it, the call, and inputs to start from."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

PAIRS = [("a", "b"), ("b", "c"), ("1", "2")]


def _network(path: Path, **options: Any) -> Any:
    import coterie

    network = coterie.read(path, **options)
    return network, network.attributes and network.attributes.names  # a graph's attributes wait until they are used


def _ego_parts(path: Path) -> Any:
    """The input is the five files of an ego network, with form feeds between."""
    parts = path.read_bytes().split(b"\f") + [b""] * 5
    for suffix, part in zip((".edges", ".feat", ".egofeat", ".featnames", ".circles"), parts, strict=False):
        path.with_name(f"0{suffix}").write_bytes(part)
    return _network(path.parent), _communities(path.parent)


def _manifest(path: Path) -> Any:
    (path.parent / "edges.csv").write_text("source,target\na,b\n")
    return _network(path.parent)


def _attributes(path: Path) -> Any:
    import coterie

    return coterie.read(PAIRS, attributes=path)


def _communities(path: Path) -> Any:
    import coterie

    return coterie.read_communities(path)


def _record(path: Path) -> Any:
    import coterie

    groups = path.with_name("groups.csv")
    groups.write_text("node,community\na,0\nb,0\n")
    return coterie.read_communities(groups, coterie.read(PAIRS))


def _cell(path: Path) -> Any:
    """The input is one cell of a table of posts, which may hold a list or a record as Python, R or JSON spell them."""
    import polars as pl

    from coterie.readers.posts.columns import nested, values

    cell = path.read_bytes().decode(errors="replace")
    cells = pl.Series([cell])
    return nested.fields_in(cell), values.hashtags(cells), values.accounts(cells, several=True, spaced=True)


def _dated(path: Path) -> Any:
    return _network(path, since="2001-01-01")


class Target(NamedTuple):
    file: str
    read: Callable[[Path], Any]
    seeds: list[str]

    def run(self, content: bytes, folder: Path) -> Any:
        (folder / self.file).write_bytes(content)
        return self.read(folder / self.file)


def _lines(*records: Any) -> str:
    return "".join(json.dumps(record) + "\n" for record in records)


_LINKS = [
    "source,target,weight,type\na,b,1.5,Undirected\nb,c,2,retweet\nsource,target,weight,type\n",
    'Title\n\nsep=;\nfrom;to;count\n"a ""x""";b;1.250\nb;\'=c;0,5\n',
    '"V1" "V2" "note"\n"1" "a" "b" "say \\"hi\\""\n',
    "% bip posweighted\n% 2 2 2\n1 1 3\n2 1 4\n",
    "# Undirected graph\n# FromNodeId\tToNodeId\n1\t2.0\n2\t3.0\n",
    "a b {'weight': 1.5}\nb c {}\n",
    ",a,b,c\na,0,1,0\nb,1,0,2\nc,0,2,0\n",
    "a;b;c\nb;c;d\nc;d\nd\n",
    "id,created_at,likes,bio\n1,2024-01-01,3,one two three four five\n2,2024-01-02,4,#tag\n",
    "Id,Label,party\na,Zoë,D\n",
]
_ATTRIBUTES = [
    "node,attribute,value,numeric\na,#ai,2,false\nb,age,-3.5,true\nc,party,D,false\n",
    "id;name;age;tags;ok;zip\na;Ann;1,5;['x', 'y'];yes;007\nb;Bob;2;#a #b;no;NA\n",
    "a x 1\na y 2\n",
]
_COMMUNITIES = [
    "node,community,audience_of\na,0,\nb,-1,0\n",
    "community,members\nleft,a;b\nright,\"['c']\"\n",
    "left: 1 2 3\nright: 4 5 6\n",
    "1\t0 3\n2\t1\n",
    '[{"node": "a", "community": 1}]',
    '{\n "communities": [[1, 2], ["a"]]}',
]
_GRAPHML = (
    '<graphml><key id="w" for="edge" attr.name="weight"><default>2</default></key><key id="n" for="node" '
    'attr.name="name"/><graph edgedefault="directed"><node id="n0"><data key="n">a</data><graph><node id="n1"/></graph>'
    '</node><edge source="n0" target="n1" directed="false"><data key="w">1.5</data></edge></graph></graphml>'
)
_GEXF = (
    '<gexf><graph defaultedgetype="directed"><attributes class="node"><attribute id="0" title="t" type="liststring">'
    '<default>x</default></attribute></attributes><node id="a" label="A"><attvalue for="0" value="[p, q]"/></node>'
    '<edge source="a" target="b" type="mutual" weight="2"><attvalue for="weight" value="3"/></edge></graph></gexf>'
)
_GML = [
    'graph [ directed 1 node [ id 0 label "a&#233;" age 1.E-07 ] node [ id 1 label b x NaN ] # note\n'
    "edge [ source 0 target 1 value 2 directed 0 ] ]",
    'graph\n[\nCreator "Gephi"\nnode\n[\nid A B\nlabel "a "b""\nIn-Degree "1"\n]\nedge\n[\nsource A B\ntarget 1\n]\n]',
]
_PAJEK = [
    '*Network n\n*Vertices 3\n1 "a "b"" 0.1 0.2 box party "D" [1-2]\n*Arcs\n1: 1 2 3 c Blue\n*Edgeslist\n1 -2 3\n',
    "*Vertices 3 2\n*Matrix\n1\n2.5\n*Partition p\n*Vertices 3\n1\n",
    '# Infomap\n*Vertices 2\n0 "a"\n1 "b"\n*Bipartite 1\n0 1\n*Links\n1 5\n',
]
_GDF = "nodedef>name VARCHAR,age INT default 3\n'a,b',4\nedgedef>node1,node2,weight DOUBLE,directed BOOL\na,b,2,true\n"
_MATRIX = [
    "%%MatrixMarket matrix coordinate real symmetric\n% note\n3 3 2\n2 1 1.5\n3 2 1e0\n",
    "%%MatrixMarket matrix array integer general\n2 2\n0\n1\n2\n0\n",
]
_POST_TABLES = [
    "user_id,status_id,created_at,screen_name,text,reply_to_screen_name,is_retweet,retweet_screen_name,hashtags\n"
    'x1,x9,2020-01-02 10:00:00,ann,"RT @bob: hi #İstanbul #话题#",NA,TRUE,bob,"c(""a"", ""b"")"\n',
    "id,author,parent_id,link_id,body,created_utc\nc1,ann,t3_p,t3_p,u/bob,1600000000\nc2,[deleted],t1_c1,t3_p,ok,1\n",
    "id,conversation_id,date,username,tweet,mentions,reply_to\n1,1,1/2/2020,ann,hi,\"[{'screen_name': 'bob'}]\",[]\n",
    "Vertex 1,Vertex 2,Relationship,Tweet\nann,bob,Mentions,hi @bob #x\n",
    "who,key,above,said\nann,1,,this is a rather long thought\nbob,2,1,and this is the answer to it @ann\n",
    "did,time_us,commit.collection,commit_rkey,commit.record.text,commit/record/facets/0/features,commit.record.reply\n"
    "did:plc:ann,1.0,app.bsky.feed.post,1,hi,[{'tag': 'x'}],"
    "{'parent': {'uri': 'at://did:plc:bob/app.bsky.feed.post/1'}}\n",
    "Name,Comment,Reply Author,Reply\nAnn Lee,hi,,\n,,Bob,@Ann Lee yes\n",
    "author,text,mention1,mention2,hashtags/0/text\nann,hi ＠dee,bob,NA,x\n",
]
_CELLS = [
    "[User(username='ann', id=1, created=datetime.datetime(2020, 1, 2)), 'https://twitter.com/bob']",
    "{'user': {'screen_name': 'ann', 'id': -1.5}, 'hashtags': [{'text': 'x'}], 'ok': None}",
    '[{"type": "quoted", "id": "1", "username": "ann", "tag": "x"}]',
    'c("ann", "bob")',
    "@ann|#x, y",
]
_DATES = ["2020-01-02T03:04:05.6+01:00", "Wed Oct 10 20:19:24 +0000 2018", "13/02/2020 1:05 PM", "1600000000000"]
_USER = {"id_str": "1", "screen_name": "ann", "name": "Ann"}
_TWEET = {"id_str": "9", "created_at": _DATES[1], "full_text": "hi @bob #x", "user": _USER}
_ENTITIES = {"hashtags": [{"text": "x", "tag": "x"}], "mentions": [{"id": "2", "username": "bob"}]}
_V2 = {"id": "9", "author_id": "1", "text": "hi", "referenced_tweets": [{"type": "retweeted", "id": "8"}]}
_INCLUDES = {"users": [{"id": "1", "username": "ann"}], "tweets": [{"id": "8", "author_id": "2", "text": "#x"}]}
_WEB = {"rest_id": "9", "legacy": _TWEET, "core": {"user_results": {"result": {"rest_id": "1", "legacy": _USER}}}}
_TWITTER = [
    _lines({**_TWEET, "retweeted_status": _TWEET, "in_reply_to_screen_name": "cy", "entities": _ENTITIES}),
    _lines({"data": [{**_V2, "entities": _ENTITIES}], "includes": _INCLUDES}),
    _lines({"source_platform": "twitter.com", "item_id": "9", "data": _WEB}),
    "window.YTD.tweets.part0 = " + json.dumps([{"tweet": _TWEET}]),
]
_URI = "at://did:plc:bob/app.bsky.feed.post/1"
_FACETS = [{"features": [{"$type": "app.bsky.richtext.facet#mention", "did": "did:plc:cy"}, {"tag": "x"}]}]
_SKEET = {"text": "hi", "createdAt": _DATES[0], "facets": _FACETS, "reply": {"parent": {"uri": _URI}}}
_COMMIT = {"operation": "create", "collection": "app.bsky.feed.repost", "record": {"subject": {"uri": _URI}}}
_TOOT = {"id": "1", "account": {"id": "1", "acct": "ann"}, "content": "<p>hi</p>", "mentions": [{"acct": "bob@x.org"}]}
_MESSAGE = {"id": 2, "type": "message", "from": "Ann", "from_id": "user1", "reply_to_message_id": 1, "date": _DATES[0]}
_OTHER_JSON = [
    json.dumps(
        {"feed": [{"post": {"uri": _URI, "author": {"did": "did:plc:bob", "handle": "b.x"}, "record": _SKEET}}]}
    ),
    _lines({"did": "did:plc:ann", "time_us": 1, "kind": "commit", "commit": _COMMIT}),
    json.dumps([{**_TOOT, "reblog": _TOOT, "tags": [{"name": "x"}], "in_reply_to_account_id": "1"}], indent=1),
    _lines({"author": "ann", "body": "hi", "id": "c", "parent_id": "t1_c", "link_id": "t3_p", "created_utc": 1}),
    json.dumps({"name": "chat", "messages": [{**_MESSAGE, "text": ["hi ", {"type": "hashtag", "text": "#x"}]}]}),
]
_RECORD = {
    "kind": "coterie communities",
    "format_version": 1,
    "method": "flow",
    "options": {"size": [4, 150]},
    "choices": {},
}
_RECORD |= {"fingerprint": None, "per_person": [], "per_community": {"name": ["x"]}, "ids": [0], "files": {}}
_RECORD |= {"reading": {"links": "any", "min_weight": 2, "exclude": ["a"]}}

TARGETS = {
    "links": Target("edges.csv", _network, _LINKS),
    "attributes": Target("people.csv", _attributes, _ATTRIBUTES),
    "communities": Target("groups.txt", _communities, _COMMUNITIES),
    "graphml": Target("net.graphml", _network, [_GRAPHML]),
    "gexf": Target("net.gexf", _network, [_GEXF]),
    "gml": Target("net.gml", _network, _GML),
    "pajek": Target("net.net", _network, _PAJEK),
    "gdf": Target("net.gdf", _network, [_GDF]),
    "metis": Target("net.metis", _network, ["% note\n3 2\n2\n1 3\n2\n", "2 1 111 2\n1 1 1 2 5\n1 1 1 1 5\n"]),
    "matrix-market": Target("net.mtx", _network, _MATRIX),
    "ego": Target("parts", _ego_parts, ["1 2\n2 1\n\f1 0 1\n2 1 0\n\f1 1\n\f0 school;7\n1 #tag\n\fcircle0\t1\t2\n"]),
    "manifest": Target("manifest.json", _manifest, ['{"format_version": 1, "directed": false, "caseless": true}']),
    "record": Target("groups.csv.record.json", _record, [json.dumps(_RECORD | {"format_version": n}) for n in (1, 2)]),
    "post-tables": Target("posts.csv", _network, _POST_TABLES),
    "post-cells": Target("cell", _cell, _CELLS),
    "post-dates": Target("posts.csv", _dated, [f"author,text,date\nann,@bob,{date}\n" for date in _DATES]),
    "twitter-json": Target("posts.json", _network, _TWITTER),
    "other-json": Target("posts.json", _network, _OTHER_JSON),
}
