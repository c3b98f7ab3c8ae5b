"""`python -m readerloop`."""

from readerloop.cli import main

if __name__ == "__main__":
    main()
