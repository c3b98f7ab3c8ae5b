"""Invitations to a story, and what is counted for the readers who came in by them."""

import secrets
import time
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPICursor

from readerloop.core.errors import InputError
from readerloop.engine.stores.contract import Store
from readerloop.engine.stores.database import DatabaseStore
from readerloop.engine.stores.schema import counts, invitations
from readerloop.engine.stores.statements import ONE, compiler

_ADMITTED = "admitted"
_EVERYONE = ""


@dataclass(frozen=True, slots=True)
class Invitation:
    """Times are seconds since 1970. A seat is never given back, not even by a reader who is erased."""

    secret: str
    label: str | None
    seats: int
    taken: int
    made: float
    revoked: float | None

    @property
    def free(self) -> int:
        return 0 if self.revoked else self.seats - self.taken

    def link(self, url: str) -> str:
        return f"{url.rstrip('/')}/join/{self.secret}"


@dataclass(frozen=True, slots=True)
class Cap:
    """How often something may be done in a day: by one reader, and by all the readers of the store."""

    name: str
    each: int
    in_all: int | None = None


def today() -> str:
    return time.strftime("%Y-%m-%d", time.gmtime())


class Invitations:
    """A reader's admission and counts are rows of `counts` under their digest, and so are erased with them."""

    def __init__(self, store: Store) -> None:
        if not isinstance(store, DatabaseStore):
            raise InputError("a store in memory cannot keep invitations", mend="Give --store a file or a database")
        self._store, self._sql = store, _Statements(store.dialect)

    def make(self, seats: int, label: str | None = None) -> Invitation:
        made = Invitation(secrets.token_hex(16), label, seats, 0, time.time(), None)
        row = asdict(made) | {"story": self._store.story}
        self._store.run(lambda cursor: cursor.execute(self._sql.add, row), writes=True)
        return made

    def listed(self) -> list[Invitation]:
        return self._invitations(self._sql.listed)

    def find(self, secret: str) -> Invitation | None:
        return next(iter(self._invitations(self._sql.find, given=secret)), None)

    def revoke(self, secret: str) -> bool:
        """Whether the story has this invitation. Those who came in by it stay."""
        return bool(self._invitations(self._sql.revoke, writes=True, given=secret, now=time.time()))

    def admit(self, secret: str, reader: str, spent: Mapping[str, int]) -> bool:
        """Take a seat and make the reader, who starts today with these counts. Asked twice, it takes one seat."""

        def work(cursor: DBAPICursor) -> bool:
            if self._begin(cursor, reader):
                return True
            cursor.execute(self._sql.take_seat, {"within": self._store.story, "given": secret})
            if not cursor.fetchall():
                return False
            key = self._store.key(reader)
            rows = [(_ADMITTED, "", 1), *((name, today(), count) for name, count in spent.items())]
            for name, period, count in rows:
                cursor.execute(self._sql.add_count, {"owner": key, "name": name, "period": period, "count": count})
            cursor.execute("COMMIT")
            return True

        return self._store.run(work, writes=True)

    def is_admitted(self, reader: str) -> bool:
        return _ADMITTED in self._counts(self._store.key(reader))

    def erase_again(self, reader: str) -> None:
        """Erase what came in after the reader's erasure, which a trial has already counted."""
        self._store.erase(reader, counted=False)

    def spend(self, reader: str, cap: Cap) -> bool:
        """Count one more, for the reader and for all. If either would pass its cap, neither is counted."""

        def work(cursor: DBAPICursor) -> bool:
            count, day = self._store.count, today()
            if not self._begin(cursor, reader) or count(cursor, self._store.key(reader), cap.name, day) > cap.each:
                return False
            if cap.in_all is not None and count(cursor, _EVERYONE, cap.name, day) > cap.in_all:
                return False
            cursor.execute("COMMIT")
            return True

        return self._store.run(work, writes=True)

    def spent(self, reader: str | None) -> dict[str, int]:
        """Today's counts of one reader, or of all."""
        rows = self._counts(_EVERYONE if reader is None else self._store.key(reader))
        return {name: count for name, (period, count) in rows.items() if period == today()}

    def _begin(self, cursor: DBAPICursor, reader: str) -> bool:
        """Take the reader's row, and say whether they are admitted."""
        self._store.begin_for(cursor, reader)
        cursor.execute(self._sql.counts, {"owner": self._store.key(reader)})
        return any(row[0] == _ADMITTED for row in cursor.fetchall())

    def _counts(self, owner: str) -> dict[str, tuple[str, int]]:
        def work(cursor: DBAPICursor) -> dict[str, tuple[str, int]]:
            cursor.execute(self._sql.counts, {"owner": owner})
            return {name: (period, count) for name, period, count in cursor.fetchall()}

        return self._store.run(work)

    def _invitations(self, statement: str, *, writes: bool = False, **values: Any) -> list[Invitation]:
        def work(cursor: DBAPICursor) -> list[Invitation]:
            cursor.execute(statement, {"within": self._store.story, **values})
            return [Invitation(*row) for row in cursor.fetchall()]

        return self._store.run(work, writes=writes)


class _Statements:
    def __init__(self, dialect: sa.Dialect) -> None:
        sql, column, value = compiler(dialect), invitations.c, sa.bindparam
        fields = column["secret", "label", "seats", "taken", "made", "revoked"]
        own = column.story == value("within")
        given = own & (column.secret == value("given"))
        update = sa.update(invitations).where(given).returning(*fields)
        self.add = sql(sa.insert(invitations))
        self.listed = sql(sa.select(*fields).where(own).order_by(column.made))
        self.find = sql(sa.select(*fields).where(given))
        self.revoke = sql(update.values(revoked=sa.func.coalesce(column.revoked, value("now"))))
        has_seat = column.revoked.is_(None) & (column.taken < column.seats)
        self.take_seat = sql(update.where(has_seat).values(taken=column.taken + ONE))
        self.add_count = sql(sa.insert(counts))
        self.counts = sql(sa.select(*counts.c["name", "period", "count"]).where(counts.c.owner == value("owner")))
