import pytest

from readerloop import InputError
from readerloop.core.files import read_text
from readerloop.core.files.decoding import MAX_BYTES

TEXT = "title: L’été d’Élodie\nthemes: [amère]\n"
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_encoding_and_line_end_reads_the_same(tmp_path, encoding, newline):
    (tmp_path / "a").write_bytes(TEXT.replace("\n", newline).encode(encoding))
    assert read_text(tmp_path / "a") == TEXT


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "binary"),
        (b"PK\x03\x04\x14", "binary"),
        ("a: été\nb: ".encode() + b"\xff", "a:2: the text is damaged"),
        ("title: Ольга".encode("cp1251"), "not UTF-8"),
        ("abc".encode("utf-16")[:-1], "damaged"),
        ("abc".encode("utf-16-le"), "without its byte order mark"),
        (("The café was shut. " * 50).encode() + b"\xe9", "damaged"),
        ("他使用魔法了，然后回家。".encode("gbk"), "not UTF-8"),
    ],
)
def test_what_is_not_text_is_refused(tmp_path, data, cause):
    (tmp_path / "a").write_bytes(data)
    with pytest.raises(InputError, match=cause):
        read_text(tmp_path / "a")


def test_missing_files_folders_and_huge_files_are_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    for name, cause in {"gone": "no such file", ".": "folder", "huge": "too large", "x" * 999: "cannot read"}.items():
        with pytest.raises(InputError, match=cause):
            read_text(tmp_path / name)


@pytest.mark.parametrize("text", ["Mara →", "door ✨", "encoding: cp1252\nname: Élodie", "œuvre — ½ ★★★"])
def test_valid_utf8_is_never_taken_for_another_encoding(tmp_path, text):
    (tmp_path / "a").write_bytes(text.encode())
    assert read_text(tmp_path / "a") == text
