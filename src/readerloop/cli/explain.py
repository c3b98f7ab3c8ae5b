"""`readerloop explain`."""


def explain() -> None:
    raise NotImplementedError
