"""Readers' chapters in a database."""

import time
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.engine.interfaces import DBAPICursor

from readerloop.engine.stores.contract import ChapterStatus, Lease, StoredChapter, new_token
from readerloop.engine.stores.schema import chapters, events, readers, texts
from readerloop.engine.stores.statements import ONE, ZERO, compiler, upsert, wiper

if TYPE_CHECKING:
    from readerloop.engine.stores.database import DatabaseStore

_ERASED_AT_ONCE = 20


class ChapterTable:
    """Every change but a renewal first takes its reader's row, as an event does, and so comes before or after each."""

    def __init__(self, store: "DatabaseStore") -> None:
        self._store, self._sql = store, _Statements(store.dialect)

    def listed(self, reader: str) -> list[StoredChapter]:
        return self._rows(self._sql.listed, reader)

    def read(self, reader: str, first: int, last: int) -> list[StoredChapter]:
        return self._rows(self._sql.read, reader, first=first, last=last)

    def claim(self, reader: str, number: int, attempts: int, seconds: float) -> Lease | None:
        def work(cursor: DBAPICursor) -> Lease | None:
            stream, _ = self._store.begin_for(cursor, reader)
            now, token = time.time(), new_token()
            values = {"stream": stream, "number": number, "token": token, "until": now + seconds}
            cursor.execute(self._sql.claim, values | {"seen": attempts, "now": now})
            if cursor.fetchall() != [(attempts,)]:
                return None
            cursor.execute("COMMIT")
            return Lease(reader, number, token)

        return self._store.run(work, writes=True)

    def renew(self, leases: Collection[Lease], seconds: float) -> None:
        def work(cursor: DBAPICursor) -> None:
            cursor.execute(self._store.BEGIN)
            until = {"until": time.time() + seconds}
            cursor.executemany(self._sql.renew, [self._leased(each) | until for each in leases])
            cursor.execute("COMMIT")

        self._store.run(work, writes=True)

    def finish(self, lease: Lease, status: ChapterStatus, body: str) -> bool:
        def work(cursor: DBAPICursor) -> bool:
            _, length = self._store.begin_for(cursor, lease.reader)
            cursor.execute(self._sql.wipe_draft, self._leased(lease))
            values = {"ended": status, "length": length, "now": time.time(), "new": self._store.add_text(cursor, body)}
            cursor.execute(self._sql.finish, self._leased(lease) | values)
            if not cursor.fetchall():
                return False
            cursor.execute("COMMIT")
            return True

        return self._store.run(work, writes=True)

    def hold(self, reader: str, number: int, attempts: int, body: str) -> None:
        def work(cursor: DBAPICursor) -> None:
            stream, length = self._store.begin_for(cursor, reader)
            which = {"within": stream, "chapter": number, "seen": attempts}
            cursor.execute(self._sql.wipe_unread, which)
            cursor.execute(self._sql.hold, which | {"length": length, "new": self._store.add_text(cursor, body)})
            if cursor.fetchall():
                cursor.execute("COMMIT")

        self._store.run(work, writes=True)

    def release(self, lease: Lease) -> None:
        self._store.run(lambda cursor: cursor.execute(self._sql.renew, self._leased(lease) | {"until": 0}), writes=True)

    def open(self, reader: str, number: int) -> None:
        def work(cursor: DBAPICursor) -> None:
            if self.open_in(cursor, self._store.begin_for(cursor, reader)[0], number):
                cursor.execute("COMMIT")

        self._store.run(work, writes=True)

    def open_in(self, cursor: DBAPICursor, stream: str, number: int) -> bool:
        cursor.execute(self._sql.open, {"within": stream, "last": number, "now": time.time()})
        return bool(cursor.fetchall())

    def drop_unread(self, cursor: DBAPICursor, stream: str, digest: str, spared: int) -> None:
        """Those after `spared` whose writer may have heard the event with this digest."""
        for statement in self._sql.drop_unread:
            cursor.execute(statement, {"within": stream, "digest": digest, "spared": spared})

    def erase_some(self, cursor: DBAPICursor, stream: str) -> bool:
        """Whether there were any."""
        for statement in self._sql.erase_some:
            cursor.execute(statement, {"within": stream})
        return bool(cursor.fetchall())

    def _leased(self, lease: Lease) -> dict[str, Any]:
        return {"reader": self._store.key(lease.reader), "chapter": lease.number, "token": lease.token}

    def _rows(self, statement: str, reader: str, **values: int) -> list[StoredChapter]:
        def work(cursor: DBAPICursor) -> list[StoredChapter]:
            cursor.execute(statement, {"reader": self._store.key(reader), **values})
            return [StoredChapter(*row) for row in cursor.fetchall()]

        return self._store.run(work)


class _Statements:
    def __init__(self, dialect: sa.Dialect) -> None:
        sql, wipe, column, value = compiler(dialect), wiper(dialect, chapters), chapters.c, sa.bindparam
        own = column.stream == sa.select(readers.c.stream).where(readers.c.digest == value("reader")).scalar_subquery()
        within = column.stream == value("within")
        leased = own & (column.number == value("chapter")) & (column.lease == value("token"))
        ready = column.status == sa.literal_column("'ready'")
        update: Callable[..., sa.Update] = sa.update(chapters).where

        fields = column.number, column.status, column.attempts, column.expires, column.written, column.opened
        listed = sa.select(*fields).where(own).order_by(column.number)
        body = sa.select(texts.c.body).where(texts.c.id == column.text).scalar_subquery()
        self.listed = sql(listed)
        self.read = sql(listed.add_columns(body).where(column.number.between(value("first"), value("last"))))

        lease: dict[str, Any] = {"lease": value("token"), "expires": value("until")}
        is_free = (column.attempts == value("seen")) & (column.expires < value("now"))
        self.claim = sql(
            upsert(dialect, chapters)
            .values(stream=value("stream"), number=value("number"), attempts=ZERO, **lease)
            .on_conflict_do_update(index_elements=["stream", "number"], set_=lease, where=is_free)
            .returning(column.attempts)
        )
        self.renew = sql(update(leased & (column.expires > ZERO)).values(expires=value("until")))
        self.wipe_draft = sql(wipe(leased))
        ended: dict[str, Any] = {
            "status": value("ended"),
            "heard": value("length"),
            "written": value("now"),
            "text": value("new"),
        }
        finish = update(leased).values(**ended, attempts=column.attempts + ONE, lease=sa.null(), expires=ZERO)
        self.finish = sql(finish.returning(column.number))
        unopened = within & column.opened.is_(None)
        opening = update(unopened & ready & (column.number <= value("last"))).values(opened=value("now"))
        self.open = sql(opening.returning(column.number))
        unread = unopened & ready & (column.number == value("chapter")) & (column.attempts == value("seen"))
        holding = update(unread).values(status=sa.literal_column("'held'"), heard=value("length"), text=value("new"))
        self.wipe_unread, self.hold = sql(wipe(unread)), sql(holding.returning(column.number))

        event = (events.c.stream == value("within")) & (events.c.digest == value("digest"))
        arrival = sa.select(sa.func.min(events.c.number)).where(event).scalar_subquery()
        heard = column.lease.is_not(None) | (column.heard >= arrival)
        dropped = unopened & (column.number > value("spared")) & heard
        self.drop_unread = sql(wipe(dropped)), sql(sa.delete(chapters).where(dropped))

        other = chapters.alias("other")
        last = sa.select(other.c.number).where(other.c.stream == value("within")).order_by(other.c.number.desc())
        last = last.limit(sa.literal_column(str(_ERASED_AT_ONCE))).offset(ZERO)
        erased = within & column.number.in_(last)
        self.erase_some = sql(wipe(erased)), sql(sa.delete(chapters).where(erased).returning(column.number))
