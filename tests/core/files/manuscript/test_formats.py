from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from readerloop.core.errors import InputError
from readerloop.core.files.manuscript import formats, read_manuscript

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def zipped(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return path


def paragraph(text, style="Normal", run=""):
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr><w:r><w:rPr>{run}</w:rPr><w:t>{text}</w:t></w:r></w:p>'


def docx(path, *paragraphs):
    styles = '<w:style w:type="paragraph" w:styleId="Quote"><w:name w:val="Quote"/></w:style>'
    document = f"<w:document {WORD}><w:body>{''.join(paragraphs)}</w:body></w:document>"
    return zipped(path, {"word/document.xml": document, "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>"})


def epub(path, documents, **more):
    items = "".join(f'<item id="{name}" href="{name}.xhtml" media-type="application/xhtml+xml"/>' for name in documents)
    items += '<item id="n" href="n.xhtml" properties="nav"/>' * ("n" in more)
    spine = "".join(f'<itemref idref="{name}"/>' for name in documents)
    members = {
        f"OPS/{name}.xhtml": f'<?xml version="1.0"?><html><head><title>Book</title></head><body>{body}</body></html>'
        for name, body in sorted((documents | more).items())
    }
    members["META-INF/container.xml"] = '<container><rootfile full-path="OPS/book.opf"/></container>'
    members["OPS/book.opf"] = f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>"
    return zipped(path, members)


def read(path):
    chapters = read_manuscript([path]).chapters
    return [(each.number, each.title, [row for row in each.text.split("\n") if row]) for each in chapters]


def test_docx_keeps_headings_italics_breaks_and_quotes(tmp_path):
    first = [paragraph("Rain", "Heading1"), paragraph("She was six then.", run="<w:i/>"), paragraph("* * *")]
    second = [paragraph("Sun", "Heading1"), paragraph("Dear Mara.", "Quote"), paragraph("She read it twice.")]
    assert read(docx(tmp_path / "book.docx", *first, *second)) == [
        (1, "Rain", ["*She was six then.*", "* * *"]),
        (2, "Sun", ["> Dear Mara.", "She read it twice."]),
    ]


def test_docx_with_bold_lines_for_headings(tmp_path):
    lines = [paragraph("Chapter One", run="<w:b/>"), paragraph("Rain."), paragraph("Chapter Two", run="<w:b/>")]
    assert read(docx(tmp_path / "book.docx", *lines)) == [(1, "Chapter One", ["Rain."]), (2, "Chapter Two", [])]


def test_html_as_editors_export_it(tmp_path):
    (tmp_path / "book.html").write_text(
        "<title>Book</title><style>.c1{font-style:italic}</style><script>go()</script><h2><a id=a>Ch. 1</a></h2>"
        "<p>Caf&eacute;\n doors.<p><span class=c1>Long ago. </span>Now.<hr><h2>Ch. 2<br>Sun</h2>"
        "<blockquote><p>Dear Mara.</p></blockquote><pre>It rained.</pre>"
    )
    assert read(tmp_path / "book.html") == [
        (1, "Ch. 1", ["Café doors.", "*Long ago.* Now.", "---"]),
        (2, "Ch. 2 Sun", ["> Dear Mara.", "It rained."]),
    ]


def test_html_may_leave_its_paragraphs_open(tmp_path):
    (tmp_path / "ch1.html").write_text("<p>It rained." * 1200)
    assert read(tmp_path / "ch1.html") == [(1, "", ["It rained."] * 1200)]


def test_epub_follows_its_spine_and_takes_titles_from_its_contents(tmp_path):
    rain, sun = "It rained on the quay.", "The sun came out again."
    documents = {"titlepage": "<h1>Book</h1><p>A tale of the sea.</p>", "z": f"<p>{rain}</p>", "a": f"<p>{sun}</p>"}
    contents = '<nav><a href="z.xhtml">Rain</a><a href="a.xhtml#top">Sun</a></nav>'
    assert read(epub(tmp_path / "book.epub", documents, n=contents)) == [(1, "Rain", [rain]), (2, "Sun", [sun])]
    assert read(epub(tmp_path / "bare.epub", documents)) == [(1, "z", [rain]), (2, "a", [sun])]


@pytest.mark.parametrize("name", ["book.docx", "book.epub"])
def test_a_broken_archive_is_refused(tmp_path, name):
    whole = docx(tmp_path / name, "<w:p>").read_bytes()
    for data in (whole, whole[:-30], b"Plain text"):
        (tmp_path / name).write_bytes(data)
        with pytest.raises(InputError, match="damaged"):
            read(tmp_path / name)


def test_an_archive_that_unpacks_to_too_much_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(formats, "_MOST_UNPACKED", 2**20)
    with pytest.raises(InputError, match="unpacks to over 1 MB"):
        read(docx(tmp_path / "book.docx", paragraph("a" * 2**20)))
