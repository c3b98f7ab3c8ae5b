"""From a file in any format of manuscript to Markdown."""

import posixpath
import re
import warnings
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.parsers.expat import ExpatError
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from readerloop.core.errors import InputError
from readerloop.core.files.decoding import MAX_BYTES, decode, opened
from readerloop.core.files.manuscript.labels import heading_label

if TYPE_CHECKING:
    from bs4 import BeautifulSoup, Tag

_HTML = (".html", ".htm", ".xhtml")
READABLE = (".md", ".markdown", ".txt", ".docx", ".epub", *_HTML)
UNREADABLE = (".doc", ".odt", ".rtf", ".pdf", ".pages", ".mobi", ".azw3")
_MOST_UNPACKED = 2 * MAX_BYTES
_MOST_MEMBERS = 10_000
_DAMAGE = (BadZipFile, zlib.error, ElementTree.ParseError, ExpatError, EOFError, OSError, RuntimeError)
_ODD_CONTENT = (LookupError, ValueError, AttributeError, TypeError)
_WORD_STYLES = """
p[style-name='Title'] => h1:fresh
p[style-name^='Chapter'] => h1:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='Block Text'] => blockquote > p:fresh
r[style-name='Emphasis'] => em
"""
_NOT_STORY = re.compile(r"cover|(?:half)?title(?:page)?|copyright(?:page)?|toc|nav|colophon|imprint|dedication")
_ENDS_PARAGRAPH = re.compile(r"(?=<(?:p|div|h[1-6r]|blockquote|[ou]l|table|pre|section)[\s/>])", re.I)
_ITALIC_STYLE = re.compile(r"font-style: *italic")
_ITALIC_CLASS = re.compile(r"\.([\w-]{1,80}) *\{[^{}]{0,1000}font-style: *italic")


def markdown_of(path: str) -> str:
    """The file's text, which may be empty."""
    with opened(path) as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"too large: over {MAX_BYTES >> 20} MB", path=path, mend="Split it, or take out its pictures")
    suffix = Path(path).suffix.lower()
    if data and suffix in (".docx", ".epub"):
        with _archive(data, path) as archive:
            return _from_docx(data) if suffix == ".docx" else _from_epub(archive, path)
    text = decode(data, path)
    try:
        return _from_html(_parsed(text)) if suffix in _HTML else text
    except RecursionError:
        raise InputError("its tags are nested too deeply", path=path, mend="Close them, or save it as text") from None


@contextmanager
def _archive(data: bytes, path: str) -> Iterator[ZipFile]:
    try:
        with ZipFile(BytesIO(data)) as archive:
            members = archive.infolist()
            if len(members) > _MOST_MEMBERS or sum(member.file_size for member in members) > _MOST_UNPACKED:
                cause = f"too large: it unpacks to over {_MOST_UNPACKED >> 20} MB or {_MOST_MEMBERS:,} files"
                raise InputError(cause, path=path, mend="Split it, or take out its pictures")
            for member in members:
                if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                    raise BadZipFile
                with archive.open(member) as packed:  # in steps, since the stated size may be false
                    while packed.read(2**20):
                        pass
            yield archive
    except InputError:
        raise
    except (*_DAMAGE, *_ODD_CONTENT):
        cause = f"it is damaged, locked with a password, or no {Path(path).suffix.lower()} file"
        raise InputError(cause, path=path, mend="Save or export it again") from None


def _from_docx(data: bytes) -> str:
    import mammoth

    no_pictures = mammoth.images.img_element(lambda _: {})
    html = mammoth.convert_to_html(
        BytesIO(data), style_map=_WORD_STYLES, include_embedded_style_map=False, convert_image=no_pictures
    )
    return _from_html(_parsed(html.value))


def _parsed(html: str) -> "BeautifulSoup":
    from bs4 import BeautifulSoup, UnusualUsageWarning

    html = re.sub(r"<\?[^<>]*>", "", html)
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(_ENDS_PARAGRAPH.sub("</p>", html), "html.parser")


def _from_html(page: "BeautifulSoup") -> str:
    from markdownify import MarkdownConverter

    italic = {name for style in page.find_all("style") for name in _ITALIC_CLASS.findall(style.get_text())}
    for tag in page.find_all(["title", "script", "style", "nav", "template", "img", "svg"]):
        tag.extract()
    for tag in page.find_all(["span", "p"]):
        if _ITALIC_STYLE.search(str(tag.get("style"))) or italic.intersection(tag.get_attribute_list("class")):
            if tag.name == "p":
                tag.wrap(page.new_tag("p"))
            tag.name = "em"
    for tag in page.find_all("pre"):
        tag.replace_with(*(_paragraph(page, text) for text in tag.get_text().split("\n\n")))
    converter = MarkdownConverter(
        heading_style="atx", strip=["a"], escape_asterisks=False, escape_underscores=False, wrap=True, wrap_width=None
    )
    return str(converter.convert_soup(page)).strip().replace("\xa0", " ") + "\n"


def _paragraph(page: "BeautifulSoup", text: str) -> "Tag":
    return page.new_tag("p", string=text)


def _from_epub(archive: ZipFile, path: str) -> str:
    """The documents of the spine. One with no heading takes its title from the table of contents."""
    container = ElementTree.fromstring(archive.read("META-INF/container.xml"))
    root = container.findall(".//{*}rootfile")[0].attrib["full-path"]
    package = ElementTree.fromstring(archive.read(root))
    items = {item.get("id"): item for item in package.iterfind(".//{*}item")}
    spine = [items[each.get("idref")] for each in package.iterfind(".//{*}itemref")]
    names = [_beside(root, item.attrib["href"]) for item in spine if "html" in item.get("media-type", "html")]
    if "META-INF/encryption.xml" in archive.namelist():
        locked = ElementTree.fromstring(archive.read("META-INF/encryption.xml")).iterfind(".//{*}CipherReference")
        if {unquote(each.get("URI", "")) for each in locked}.intersection(names):
            raise InputError("its text is encrypted", path=path, mend="Export it without copy protection")
    titles = {name: title for item in items.values() for name, title in _contents(archive, root, item, path)}
    texts = {name: _from_html(_parsed(decode(archive.read(name), path))) for name in dict.fromkeys(names)}
    matter = {name for name in texts if _NOT_STORY.fullmatch(re.sub("[^a-z]", "", Path(name).stem.lower()))}
    marks = Counter(text.split()[0] for name, text in texts.items() if name not in matter and re.match("#+ ", text))
    mark = marks.most_common(1)[0][0] if marks else "#"
    for name, text in texts.items():
        if name in matter:
            texts[name] = "# Front matter\n\n" + re.sub(r"(?m)^(?=\S)", "> ", text)
        elif text.strip() and not text.startswith("#") and heading_label(text.split("\n")[0]).kind == "title":
            title = titles.get(name, "" if titles or marks else Path(name).stem)
            texts[name] = f"{mark} {title}\n\n{text}" if title else text
    return "\n".join(texts.values())


def _contents(archive: ZipFile, root: str, item: ElementTree.Element, path: str) -> list[tuple[str, str]]:
    """The documents and titles that this item lists, last first, if it is a table of contents."""
    name = _beside(root, item.get("href", ""))
    links = []
    if "nav" in item.get("properties", "").split():
        page = _parsed(decode(archive.read(name), path))
        links = [(str(link.get("href")), link.get_text()) for link in (page.nav or page).find_all("a")]
    elif name.endswith(".ncx"):
        points = ElementTree.fromstring(archive.read(name)).iterfind(".//{*}navPoint")
        links = [(each.findall("{*}content")[0].attrib["src"], each.findtext(".//{*}text", "")) for each in points]
    return [(_beside(name, link), " ".join(title.split())) for link, title in reversed(links)]


def _beside(name: str, link: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link.partition("#")[0])))
