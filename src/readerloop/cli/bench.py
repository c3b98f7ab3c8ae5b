"""`readerloop bench`."""


def bench() -> None:
    raise NotImplementedError
