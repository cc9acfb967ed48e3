"""Tables with too few rows for counts to show what they are."""

import pytest

import coterie
from tests.readers.table_files import links_in, refusal, written


@pytest.mark.parametrize(
    "header",
    [
        "author,parent_author",
        "screen_name,retweet_screen_name",
        "Quelle,Ziel",
        "origen,destino",
        "who,whom",
        "caller,callee",
        "mentor,mentee",
        "pid,qid",
        "giver_id,TakerID",
        "col1,col2",
        "A,B",
    ],
)
def test_words_for_people_are_a_header(tmp_path, header):
    assert links_in(written(tmp_path, f"{header} / ann,bob / bob,cy")) == ["ann-bob", "bob-cy"]


@pytest.mark.parametrize("ids", [("p1", "p2", "p3"), ("a@x", "b@x", "c@x"), ("Al Ray", "Bo Lee", "Cy Fox")])
def test_words_that_lack_the_mark_of_every_id_are_a_header(tmp_path, ids):
    content = "giver,taker / {0},{1} / {1},{2}".format(*ids)
    assert coterie.read(written(tmp_path, content)).nodes == list(ids)


@pytest.mark.parametrize("first", ["david,sid", "a,b"])
def test_a_lone_pair_of_names_is_a_link(tmp_path, first):
    assert len(links_in(written(tmp_path, f"{first} / ann,c / c,bob"))) == 3


@pytest.mark.parametrize(
    ("rows", "links"),
    [
        ("ann,bob / cy,NA / bob,NA", ["ann-bob"]),
        ("ann,bob / cy,NA", ["NA-cy", "ann-bob"]),
        ("ann,None / bob,ann / cy,None", ["ann-bob"]),
        ("ann,bob / cy,No Mentions", ["ann-bob"]),
        ("1,2 / 3,-1 / 2,-1", ["1-2"]),
        ("90001,0 / 90002,90001 / 90003,0", ["90001-90002"]),
        ("1,0 / 2,1 / 3,0", ["0-1", "0-3", "1-2"]),
        ("ZA,BW / ZA,NA / BW,NA", ["BW-NA", "BW-ZA", "NA-ZA"]),
        ("ann,nan / nan,bob", ["ann-nan", "bob-nan"]),
    ],
)
def test_a_word_for_nobody_that_is_only_a_target_makes_no_link(tmp_path, rows, links):
    assert links_in(written(tmp_path, f"source,target / {rows}")) == links


def test_from_and_to_within_names(tmp_path):
    assert links_in(written(tmp_path, "tweet_id,user_from_id,user_to_id / 901,1,2 / 902,2,3")) == ["1-2", "2-3"]


def test_ids_that_end_like_such_words_are_people(tmp_path):
    assert len(links_in(written(tmp_path, "a_user,b_user / c_user,d_user"))) == 2


@pytest.mark.parametrize(
    "content",
    [
        "wer,was / ann,hi @bob / bob,hi @cy / cy,ok",
        "screen_name,source,target,text / ann,Web App,bob,hi @bob / bob,iPhone,cy,hi @cy",
    ],
)
def test_short_posts_are_no_ends_of_links(tmp_path, content):
    assert "text=" in refusal(coterie.read, written(tmp_path, content))


@pytest.mark.parametrize(
    ("content", "named"), [("c two / p edge 3 2 / e 1 2 / e 2 3", "DIMACS"), ("1 ann / 2 bob / # / 1 2", "Trivial")]
)
def test_other_graph_formats_are_named(tmp_path, content, named):
    assert named in refusal(coterie.read, written(tmp_path, content, "graph.txt"))


def test_an_adjacency_list_with_one_long_line(tmp_path):
    assert links_in(written(tmp_path, "1 2 3 4 / 2 3 / 3 4", "graph.txt")) == ["1-2", "1-3", "1-4", "2-3", "3-4"]


def test_a_code_fence_is_no_row(tmp_path):
    assert links_in(written(tmp_path, "```csv / source,target / ann,bob / ```")) == ["ann-bob"]


def test_deleted_accounts_are_no_hub(tmp_path):
    assert links_in(written(tmp_path, "source,target / ann,bob / [deleted],ann / cy,[deleted]")) == ["ann-bob"]


def test_the_summary_says_that_a_doubtful_first_row_is_a_link(tmp_path):
    def said(table, **options):
        return " ".join(coterie.read(written(tmp_path, table), **options).notes)

    doubtful = "giver,taker / ann,bob / bob,cy"
    assert "taken as a link, from 'giver' to 'taker'; if it names the columns, give header=True" in said(doubtful)
    assert "first row" not in said(doubtful, header=False) + said("ann,bob / bob,cy") + said("1,2 / 3,4")


def test_the_summary_names_every_word_for_nobody(tmp_path):
    network = coterie.read(written(tmp_path, "source,target / ann,bob / bob,NA / ann,NA / cy,-1 / bob,-1"))
    assert "4 rows with '-1' or 'NA' for nobody made no link." in network.notes
