"""`readerloop check`."""


def check() -> None:
    raise NotImplementedError
