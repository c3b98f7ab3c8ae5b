import gzip
import io
import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from readerloop.core.errors import InputError
from readerloop.logs.reading import formats, read_log

CSV = "reader,chapter,rating,reread\n007,1,4.5,true\n007,2,,false\nNA,1,2,false\nZoë,1,3,true\n"
EVENTS = pl.read_csv(CSV.encode(), schema_overrides={"reader": pl.String})
HEADER, *ROWS = CSV.splitlines(keepends=True)


def parquet(frame):
    frame.write_parquet(buffer := io.BytesIO())
    return buffer.getvalue()


def database(*tables):
    with closing(sqlite3.connect(":memory:")) as connection:
        for table in tables:
            connection.execute(f"CREATE TABLE [{table}] (reader, chapter, rating, reread)")
            connection.executemany(f"INSERT INTO [{table}] VALUES (?, ?, ?, ?)", EVENTS.rows())
        connection.commit()
        return connection.serialize()


SAME = {
    "csv": CSV,
    "tsv": CSV.replace(",", "\t"),
    "jsonl": EVENTS.write_ndjson(),
    "json": EVENTS.write_json(),
    "jsonl with remarks": f"// views\n{EVENTS.write_ndjson()}\n# end\n",
    "fenced": f"```csv\n{CSV}```\n",
    "wide digits": CSV.replace("4.5", "４.５"),
    "parquet": parquet(EVENTS),
    "parquet with nan": parquet(EVENTS.with_columns(pl.col("rating").fill_null(float("nan")))),
    "sqlite": database('my "events"'),
    "bom": CSV.encode("utf-8-sig"),
    "utf-16": CSV.encode("utf-16"),
    "cp1252": CSV.encode("cp1252"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last newline": CSV.strip(),
    "decimal commas": "sep=;\n" + CSV.replace(",", ";").replace(".", ","),
    "quoted": EVENTS.write_csv(quote_style="always"),
    "spaces": CSV.replace(",", " , "),
    "header case": " Reader,CHAPTER ,Rating,Re-read\n" + "".join(ROWS),
    "title": "Views, by reader\n\n" + CSV,
    "empty rows": CSV.replace("\nNA", "\n\n,,,\nNA") + ",,,\n\n",
    "totals": CSV + "Total,5,9.5,\n",
    "footer": CSV + "\nExported on 4 May\n",
    "repeated header": CSV.replace("\nNA", f"\n{HEADER}NA"),
    "trailing delimiters": CSV.replace("\n", ",\n"),
    "flags": CSV.replace("true", "Yes").replace("false", "0.0"),
    "blanks": CSV.replace(",,", ",N/A,"),
}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_gives_the_same_log(read, name, packed):
    content = SAME[name].encode() if isinstance(SAME[name], str) else SAME[name]
    log = read(gzip.compress(content) if packed else content)
    expected = pl.DataFrame(
        [
            pl.Series("reader", ["007", "007", "NA", "Zoë"]),
            pl.Series("stream", [0, 0, 1, 2], pl.UInt32),
            pl.Series("chapter", [1, 2, 1, 1], pl.Int32),
            pl.Series("continued", [True, None, False, False]),
            pl.Series("rating", [4.5, None, 2, 3], pl.Float32),
            pl.Series("reread", [True, False, False, True]),
        ]
    )
    assert_frame_equal(log.rows, expected)
    assert json.loads(json.dumps(log.provenance))["rows"] == 4


@pytest.mark.parametrize(
    ("content", "said"),
    [
        ("", "empty"),
        (HEADER, "no rows"),
        (CSV + "b,1,4,5,true\n" + ROWS[0], "row 6 has more cells"),
        (CSV + "b,1,4,\nb,2,1\n" + ROWS[0], "row 7 has fewer cells"),
        (CSV + "b,1", "row 6, the last"),
        (CSV + '"b,1,4,true\n' + ROWS[0], "row 6 has a quote"),
        ("Title\n\n" + CSV + "\nb,1,9,true\n", "'rating', row 9 has 9"),
        ('{"reader": "a", "chapter": 1}\n\n{"reader": "a", "cha', ":3: this is not JSON"),
        ('{"reader": "a", "chapter": 1}\n[1]', "line 2 is not a JSON object"),
        ('{"reader": "a", "chapter": 1, "chapter": 2}', "two values"),
        (gzip.compress(CSV.encode(), mtime=0)[:-9], "cut off"),
        (parquet(EVENTS)[:-9], "cannot read"),
        (database("a")[:200], "SQLite cannot read"),
        (database("a", "b"), "--table"),
        (b"PK\x03\x04", "workbook"),
        (b"\x01\x02\x00\x00\x00\x03", "binary"),
        ("reader,chapter" + ",x" * 2000, "too many columns"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_broken_file_is_refused_by_name(refusal, content, said):
    message = refusal(content)
    assert said in message
    assert "log [1].dat" in message


def test_what_was_skipped_is_counted(read):
    log = read(f"Title\n{CSV}\n{HEADER}b,1\nc,1,2,no\nTotal,1,2,\n")
    assert log.provenance["skipped"] == {"title_rows": 1, "empty_rows": 1, "repeated_headers": 1, "footer_rows": 1}
    assert any(f.severity == "warning" and "first row 9" in f.message for f in log.findings)


def test_quoted_cells_may_hold_separators_and_lines(read):
    log = read('reader,comment,chapter\n"a,b","one\n""two""",1\nc,a 5" nail,2\n')
    assert log.rows.select("reader", "chapter").rows() == [("a,b", 1), ("c", 2)]


def test_a_table_is_chosen_by_name(read, refusal):
    assert read(database("views", "other"), table="views").provenance["table"] == "views"
    assert "Did you mean 'views'" in refusal(database("views"), table="view")
    assert "for SQLite" in refusal(CSV, table="views")


def test_a_gzip_bomb_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(formats, "_ANY_RATIO_UP_TO", 1000)
    assert "unpacks to over" in refusal(gzip.compress(b"a" * 10**6))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_log(str(tmp_path / "none.csv"))


def test_nested_axes_and_wants_read_alike_in_each_format(read):
    events = [
        {"reader": 12345678901234567, "chapter": 1, "axes": {"pace": 0.5}, "wants": {"pace": -1}},
        {"reader": 12345678901234567, "chapter": 2, "axes": {"pace": 0.25}},
    ]
    frame = pl.DataFrame(events)
    flat = frame.with_columns(pl.col("axes", "wants").struct.json_encode())
    for content in ("\n".join(map(json.dumps, events)), parquet(frame), flat.write_csv()):
        rows = read(content).rows.select("reader", "axis_pace", "want_pace")
        assert rows.rows() == [("12345678901234567", 0.5, -1), ("12345678901234567", 0.25, None)]
        assert rows.dtypes == [pl.String, pl.Float32, pl.Int8]


def test_parquet_types_are_taken_at_their_word(read):
    frame = pl.DataFrame(
        {"reader": [7.0], "time": [datetime(2022, 5, 4, tzinfo=UTC)], "continued": [1], "item": [None]}
    )
    frame = frame.with_columns(pl.col("time").dt.convert_time_zone("Asia/Tokyo"), dwell_ms=pl.duration(seconds=90))
    rows = read(parquet(frame)).rows
    assert rows.drop("stream", "chapter").rows() == [("7", True, 90, 1651622400)]


@pytest.mark.parametrize("stray", ["\0", "\x01", "\x08", "\x0b", "\x1a", "\x1b", "\x7f", "\u2028"])
def test_a_control_character_in_a_comment_is_only_text(read, stray):
    csv = f"reader,chapter,comment\na,1,so{stray} good\na,2,\n"
    jsonl = f'{{"reader": "a", "chapter": 1, "comment": "so{stray} good"}}\n{{"reader": "a", "chapter": 2}}\n'
    for content in (csv, f"Title\n\n{csv}\n,,\n", csv.encode("utf-16"), jsonl):
        assert read(content).rows["commented"].to_list() == [True, False]


def test_half_an_emoji_in_a_comment_is_only_text(read):
    assert read('{"reader": "a", "chapter": 1, "comment": "wow \\ud83d"}').rows["commented"].to_list() == [True]
