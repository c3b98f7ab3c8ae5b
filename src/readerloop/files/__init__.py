"""Reading files as people and models really write them, and writing files safely."""

from readerloop.files.atomic import write_atomic
from readerloop.files.decoding import read_text
from readerloop.files.document import Document, Unreadable
from readerloop.files.formats import parse_documents
from readerloop.files.model_output import extract_json
from readerloop.files.sources import read_document, read_documents

__all__ = [
    "Document",
    "Unreadable",
    "extract_json",
    "parse_documents",
    "read_document",
    "read_documents",
    "read_text",
    "write_atomic",
]
