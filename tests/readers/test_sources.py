import bz2
import contextlib
import gzip
import io
import lzma
import os
import threading
import zipfile

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import coterie
from coterie.errors import InputError
from coterie.readers import limits, sources
from coterie.readers.tables.delimited import DelimitedGrid
from coterie.readers.tables.table import LINE, open_table
from tests.readers.table_files import links_in, refusal, workbook, written
from tests.support import network_of

CONTENT = b"source,target\na,b\n"


def zipped(*contents):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.csv", content)
    return packed.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": sources.zstd.compress, "zip": zipped}


@pytest.mark.parametrize("extension", PACKERS)
def test_compressed_files_whole_and_cut_short(tmp_path, extension):
    packed, name = PACKERS[extension](CONTENT), f"edges.csv.{extension}"
    assert links_in(written(tmp_path, packed, name)) == ["a-b"]
    assert name in refusal(coterie.read, written(tmp_path, packed[:-6], name))


def test_zstandard_with_the_longest_window_and_several_frames(tmp_path):
    packer = sources.zstd.ZstdCompressor(options={sources.zstd.CompressionParameter.window_log: 31})
    packed = packer.compress(CONTENT) + packer.flush()  # streamed, so the frame declares the whole window
    with pytest.raises(sources.zstd.ZstdError):
        sources.zstd.decompress(packed)
    assert links_in(written(tmp_path, packed + sources.zstd.compress(b"b,c\n"), "edges.csv.zst")) == ["a-b", "b-c"]


@pytest.mark.parametrize("content", [CONTENT, gzip.compress(CONTENT, mtime=0)])
def test_standard_input(monkeypatch, content):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
    assert links_in("-") == ["a-b"]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_anew_each_time(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for content, links in ((CONTENT, ["a-b"]), (b"c,d\n", ["c-d"])):
        threading.Thread(target=(tmp_path / "pipe").write_bytes, args=[content], daemon=True).start()
        assert links_in(tmp_path / "pipe") == links


def test_what_cannot_be_opened_is_named(tmp_path):
    assert "absent.csv does not exist" in refusal(coterie.read, tmp_path / "absent.csv")
    assert "download it first" in refusal(coterie.read, "https://example.org/edges.csv")
    assert "holds 2 files" in refusal(coterie.read, written(tmp_path, zipped(CONTENT, CONTENT), "two.zip"))


@pytest.mark.parametrize("size", [4, 5, 7, 16])
def test_blocks_may_end_anywhere(tmp_path, size):
    grid = DelimitedGrid(written(tmp_path, '\ufeff# é\r\né,"x\r\n""y"""\r\n\r\n𝒳,z\rlast,row'.encode()), "utf-8")
    rows = [tuple(row) for chunk in grid.ragged_chunks(size) for row in chunk.rows(9)]
    assert rows == [(2, ["é", 'x\r\n"y"']), (5, ["𝒳", "z"]), (6, ["last", "row"])]


@pytest.mark.parametrize("size", [16, 1 << 20])
@pytest.mark.parametrize(
    ("last", "cell"), [(r'"say \"hi\", then go"', 'say "hi", then go'), (r'"C:\"', "C:\\"), (r'"a\""b"', r"a\"b")]
)
def test_a_backslash_escapes_a_quote_only_where_nothing_else_makes_sense(tmp_path, size, last, cell):
    grid = DelimitedGrid(written(tmp_path, '"a","b" / ' * 300 + f'{last},"z"'), "utf-8")
    rows = [row.cells for chunk in grid.ragged_chunks(size) for row in chunk.rows(999)]
    assert rows[-2:] == [["a", "b"], [cell, "z"]]


def test_frames_are_text_with_nulls_and_lines(tmp_path):
    table = open_table(written(tmp_path, "Posts /  / Screen Name,text,text / 007,'=x, /  / ,b,c"))
    assert (table.columns, table.find("author", "screen_name")) == (["Screen Name", "text", "text (3)"], "Screen Name")
    assert table.whole(table.columns[:2]).to_dict(as_series=False) == {
        "Screen Name": ["007", None],
        "text": ["=x", "b"],
        LINE: [4, 6],
    }


def test_limits_refuse_and_say_so(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_LINE", 1 << 20)
    monkeypatch.setattr(limits, "FREE_EXPANSION", 1 << 20)
    long = written(tmp_path, "a,b / c," + "x" * (3 << 20))
    assert "line 2: longer than the limit" in refusal(coterie.read, long)
    assert "line 2: longer than the limit" in refusal(list, sources.numbered_lines(long))
    bomb = written(tmp_path, bz2.compress(b"\n" * (2 << 20)), "edges.csv.bz2")
    assert "500 times its size" in refusal(coterie.read, bomb)
    assert "past the limit" in refusal(limits.check_size, "a header", nodes=2 * limits.MOST_NODES)
    assert "100,000 columns" in refusal(open_table, written(tmp_path, "a," * 100_001))


def test_a_sheet_with_a_stray_cell_far_away_is_refused(tmp_path):
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["a", "b"])
        sheet.write("XFD100000", "x")
    assert "stray cells" in refusal(coterie.read, tmp_path / "far.xlsx")


PIECES = ["a", "b", "1", "2", "-1", "0.5", "1,5", "é", "NA", ",", ",", ";", "\t", " ", "\n", "\n", "\n", "\r", '"', "'"]
PIECES += ["#", "% bip", "{}", "[", "]", ":", "|", "\0", "\xa0", "\ufeff", "sep=", "1E+17", "source,target", ",weight"]
PIECES += ["node", ",attribute", ",value", ",community", "members", "Id,Label", ",type", "undirected", "hashtags"]
NETWORK = network_of([("a", "b"), ("1", "2")])


def read_every_way(path):
    for read in (coterie.read, coterie.read_communities, lambda file: coterie.read(NETWORK, attributes=file)):
        with contextlib.suppress(InputError):
            assert repr(read(path))


@settings(max_examples=150)
@given(st.binary(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join).map(str.encode))
def test_no_bytes_raise_anything_but_an_input_error(tmp_path, content):
    read_every_way(written(tmp_path, content))


@pytest.fixture(scope="module")
def sound_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sound")
    pl.DataFrame({"source": ["a", "b"], "target": [1, 2]}).write_parquet(folder / "edges.parquet")
    workbook(folder / "edges.xlsx", Edges=[["source", "target"], ["a", 1]])
    for extension, pack in PACKERS.items():
        written(folder, pack(CONTENT), f"edges.csv.{extension}")
    return sorted(folder.iterdir())


@settings(max_examples=80)
@given(st.data())
def test_nor_does_damage_to_a_binary_file(tmp_path, sound_files, data):
    file = data.draw(st.sampled_from(sound_files))
    content = bytearray(file.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= data.draw(st.integers(1, 255))
    read_every_way(written(tmp_path, bytes(content), file.name))
