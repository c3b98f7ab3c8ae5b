"""All that one reader of the page can see and do. Its methods wait for the store, so they run on threads."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from hashlib import sha256
from typing import Any

from readerloop.comments import reader_for
from readerloop.core.errors import ConflictError, ServerError
from readerloop.core.records import Feedback, Wish
from readerloop.core.results import LIMITS_UNCHECKED
from readerloop.engine.model import reasons
from readerloop.engine.model.subjects import words_of
from readerloop.engine.stores.contract import StoredChapter, StreamEntry
from readerloop.engine.stores.invitations import Cap, Invitations
from readerloop.engine.writing.draft import outlined_context
from readerloop.service.calls import EngineCalls
from readerloop.service.reading import wording
from readerloop.service.reading.browser import RefusalError
from readerloop.service.reading.caps import REWRITES, CapError, Caps
from readerloop.service.reading.limits import limits_in
from readerloop.service.reading.prose import words_in

_REACTION_FIELDS = {"rating", "dwell_seconds", "words", "continued"}
_TRIES = 5
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n+")


class PageReader:
    def __init__(self, reader: str, calls: EngineCalls, invitations: Invitations, caps: Caps) -> None:
        self.id, self._engine, self._story = reader, calls.engine, calls.story
        self._calls, self._invitations, self._caps = calls, invitations, caps

    def position(self) -> tuple[int, StoredChapter | None]:
        """Their place, which is the last chapter that they opened, and what is stored of the one after it."""
        rows = self._engine.store.chapters.listed(self.id)
        place = max((row.number for row in rows if row.opened is not None), default=0)
        return place, next((row for row in rows if row.number == place + 1), None)

    def progress(self, number: int) -> str | None:
        """How the chapter after their place stands, or `None` if it was not asked for."""
        is_in_hand = self._calls.is_writing(self.id, number)  # asked first, since it ends after the store has changed
        row = next((each for each in self._engine.store.chapters.listed(self.id) if each.number == number), None)
        if row and row.status == "ready":
            return "ready"
        if is_in_hand or (row and row.is_being_written):
            return "writing"
        if row is None:
            return None
        cap = self._caps.chapters
        if row.attempts <= REWRITES:
            if self._invitations.spent(self.id).get(cap.name, 0) >= cap.each:
                return "capped"
            if self._invitations.spent(None).get(cap.name, 0) >= (cap.in_all or 0):
                return "capped in all"
        return row.status or "failed"

    def drafts_left(self) -> int:
        """Today, under both caps."""
        cap, spent = self._caps.chapters, self._invitations.spent
        return min(cap.each - spent(self.id).get(cap.name, 0), (cap.in_all or 0) - spent(None).get(cap.name, 0))

    def is_unchecked(self, number: int) -> bool:
        """Whether the chapter is held only because the check of its limits could not be made."""
        chapter = self._engine.chapter(self.id, number)
        errors = {each.rule for each in chapter.findings if each.severity == "error"} if chapter else set()
        return errors == {LIMITS_UNCHECKED}

    def permit(self, attempts: int) -> None:
        """Count a draft of the next chapter, which has had this many. Called under its lease, before the model."""
        _, row = self.position()
        if (row.attempts if row else 0) != attempts or not self._invitations.spend(self.id, self._caps.chapters):
            self._stay_erased()
            raise CapError

    def notes(self, chapter: int, prefix: str | tuple[str, ...] = "") -> list[wording.Note]:
        """The receipts of what they said about a chapter."""
        heard = self._engine.history(self.id)
        about = [each for each in heard if each[0].chapter == chapter and each[0].event_id.startswith(prefix)]
        return wording.notes(about, self._ids(), self._story)

    def reaction(self, chapter: int) -> dict[str, Any]:
        """Their stars, dwell and going on."""
        return _latest(self._reactions(chapter))

    def react(self, chapter: int, rating: int | None, dwell: float | None, *, continued: bool = False) -> None:
        """A chapter has one event for all of these, which a change replaces. Dwell only grows, until they go on.

        The next chapter stays, or only adapted readers would lose theirs, and wait again, for a change of stars.
        """
        for _ in range(_TRIES):
            entries = self._reactions(chapter)
            for replaced in [each for each in entries if each.feedback][:-1]:
                self._engine.retract_replaced(self.id, replaced.event_id)
                self._stay_erased()
            known = _latest(entries)
            wanted = known | ({"rating": rating} if rating else {}) | ({"continued": True} if continued else {})
            if dwell and dwell > known.get("dwell_seconds", 0) and not known.get("continued"):
                stored = self._engine.chapter(self.id, chapter)
                wanted |= {"dwell_seconds": dwell, "words": words_in(stored.text) if stored else None}
            if wanted == known:
                return
            if wanted.get("continued") == known.get("continued"):  # going on is bounded by the chapters
                self._spend(self._caps.timings if wanted.get("rating") == known.get("rating") else self._caps.events)
            with suppress(ConflictError):  # another request came first, and the next turn adds to that
                self._observe(f"reaction-{chapter}-{len(entries)}", chapter, by_rules=True, **wanted)
        raise ServerError("a reader's feedback kept changing while it was stored.")

    def comment(self, chapter: int, text: str, once: str, kind: str = "comment") -> None:
        """`once` is the form's own random name, so that a form that is sent twice counts once."""
        if event_id := self._new_id(kind, chapter, once, text):
            by_rules = not self._invitations.spend(self.id, self._caps.comments)
            self._observe(event_id, chapter, comment=text, by_rules=by_rules)

    def answer(self, wants: Mapping[str, int], once: str) -> None:
        """Each has its own event. One that was answered before is not asked, and so is not taken again."""
        for axis in self._engine.ask(self.id, 1, outlined_context(self._story, 1)):
            if axis in wants and (event_id := self._new_id("answer", 0, once, axis)):
                self._observe(event_id, 0, wants={axis: wants[axis]})

    def questions(self) -> list[wording.Question]:
        return [wording.question(axis) for axis in self._engine.ask(self.id, 1, outlined_context(self._story, 1))]

    def set_limits(self, answer: str, once: str) -> bool:
        """Whether the answer says more than "nothing"."""
        place, (subjects, sentences) = self.position()[0], limits_in(answer)
        if subjects and (event_id := self._new_id(wording.LIMITS, place, once, "\n".join(subjects))):
            self._observe(event_id, place, wishes=[{"kind": "limit", "subject": each} for each in subjects])
        for sentence in sentences:
            self.comment(place, sentence, once, wording.LIMITS)
        return bool(subjects or sentences)

    def confirm(self, key: str) -> bool:
        """Whether they have such a suggestion."""
        for event, receipt in self._engine.history(self.id):
            for wish in receipt.wishes:
                if wish.status == "suggested" and wording.key_of(wish) == key:
                    if (event_id := wording.confirmation_id(wish)) not in self._ids():
                        self._spend(self._caps.events)
                        self._observe(event_id, event.chapter, wishes=[wish])
                    return True
        return False

    def wishes(self) -> list[Wish]:
        """Those that hold for the next chapter, in any context."""
        chapter = self.position()[0] + 1
        heard = [wish for _, receipt in self._engine.history(self.id) for wish in receipt.wishes]
        contexts = [None, *(each for each in self._story.contexts if any(wish.scope == each for wish in heard))]
        states = [self._engine.state(self.id, chapter, context) for context in contexts]
        awaited = {thread for state in states for thread in state.expectations or ()}
        threads = {wish.subject: wish for wish in heard if wish.reason == reasons.THREAD and wish.subject in awaited}
        live = [*(wish for state in states for wish in state.wishes or ()), *threads.values()]
        return list({wording.key_of(wish): wish for wish in live}.values())

    def undo(self, key: str) -> None:
        """Each time that they made this wish is undone, or an earlier one would take its place."""
        heard = self._engine.history(self.id)
        undone = {_gist(wish) for _, receipt in heard for wish in receipt.wishes if wording.key_of(wish) == key}
        for turn, (event, receipt) in enumerate(heard):
            if any(_gist(wish) in undone and wish.status == "applied" for wish in receipt.wishes):
                later = (wish for _, each in heard[turn + 1 :] for wish in each.wishes if wish.status == "applied")
                overruled = {_gist(wish, -1) for wish in later if not wish.expiry}  # given again, they would win
                self._replace(event, [wish for wish in receipt.wishes if _gist(wish) not in undone | overruled], key)

    def export(self) -> dict[str, Any]:
        """Without held drafts, the author's outline or the reader's arm."""
        whole = self._engine.export(self.id)
        chapters = []
        for chapter in whole["chapters"]:
            shown = {name: chapter.get(name) for name in ("chapter", "status", "attempts", "written", "opened")}
            if chapter["status"] == "ready":
                plan = {name: chapter["plan"][name] for name in ("axes", "limits", "wishes", "sources")}
                shown |= {"text": chapter["text"], "plan": plan}
            chapters.append(shown)
        own = {name: whole[name] for name in ("format_version", "reader", "events", "retracted")}
        return own | {"story": self._story.title, "chapters": chapters}

    def _replace(self, event: Feedback, wishes: list[Wish], key: str) -> None:
        """Retract the event, once these wishes of it have been given again without its words."""
        kept = [wish for wish in wishes if wish.status == "applied" or _may_wait(wish)]
        reports = " ".join(self._reports(event)) if any(wish.kind == "report" for wish in wishes) else ""
        if kept or reports:
            event_id = f"kept-{sha256(f'{event.event_id} {key}'.encode()).hexdigest()[:24]}"
            with suppress(ConflictError):  # the same undo, sent twice
                self._observe(event_id, event.chapter, by_rules=True, wishes=kept or None, comment=reports or None)
        self._engine.retract(self.id, event.event_id)
        self._stay_erased()

    def _reports(self, event: Feedback) -> Iterator[str]:
        """The sentences that are for the author, and ask for nothing."""
        for sentence in _SENTENCE_END.split(event.comment or ""):
            read = reader_for(self._story).read(sentence)
            if {each.kind for each in read.requests} == {"report"} and not (
                read.wishes or read.threads or read.demands
            ):
                yield sentence

    def _reactions(self, chapter: int) -> list[StreamEntry]:
        """One entry for each id that has been used: its event, or its retraction."""
        entries = self._engine.store.read(self.id).entries
        return [each for each in entries if each.event_id.startswith(f"reaction-{chapter}-")]

    def _ids(self) -> set[str]:
        return {entry.event_id for entry in self._engine.store.read(self.id).entries}

    def _new_id(self, kind: str, chapter: int, once: str, content: str) -> str | None:
        """Counts an event, unless it is a repeat. `once` is stored nowhere, so the id gives no retracted text away."""
        event_id = f"{kind}-{chapter}-{sha256(f'{once} {content}'.encode()).hexdigest()[:24]}"
        if event_id in self._ids():
            return None
        self._spend(self._caps.events)
        return event_id

    def _spend(self, cap: Cap) -> None:
        if not self._invitations.spend(self.id, cap):
            raise CapError

    def _observe(self, event_id: str, chapter: int, *, by_rules: bool = False, **fields: Any) -> None:
        self._engine.observe({"event_id": event_id, "reader": self.id, "chapter": chapter, **fields}, by_rules=by_rules)
        self._stay_erased()

    def _stay_erased(self) -> None:
        """What was under way while the reader was erased must not bring them back, nor count them as erased twice."""
        if not self._invitations.is_admitted(self.id):
            self._invitations.erase_again(self.id)
            self._engine.forget(self.id)  # for what it has cached
            raise RefusalError(410, "Everything is erased", "So this was not kept.")


def _latest(reactions: list[StreamEntry]) -> dict[str, Any]:
    live = [each.feedback for each in reactions if each.feedback]
    return (
        Feedback.model_validate_json(live[-1]).model_dump(include=_REACTION_FIELDS, exclude_none=True) if live else {}
    )


def _gist(wish: Wish, sign: int = 1) -> tuple[object, ...]:
    """What a wish asks for, in whatever case or number. With a `sign` of -1, its opposite."""
    return wish.kind, words_of(wish.subject or ""), words_of(wish.detail or ""), wish.scope, sign * wish.direction


def _may_wait(wish: Wish) -> bool:
    """One that a limit overrules holds again when that ends."""
    return wish.status == "declined" and wish.kind in ("axis", "focus", "pairing")
