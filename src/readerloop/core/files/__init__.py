"""Reading files as people and models really write them, and writing files safely."""

from readerloop.core.files.decoding import read_text
from readerloop.core.files.document import Document, Unreadable
from readerloop.core.files.model_output import extract_json
from readerloop.core.files.outputs import write_atomic
from readerloop.core.files.sources import parse_documents, read_document, read_documents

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
