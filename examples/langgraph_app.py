"""An app that keeps wishes in LangGraph's store, and answers each comment in a thread with the reader.

It needs `pip install langgraph langchain-openai`, and no key.

readerloop audit langgraph_app.py:Adapter --tap         finds the scar
readerloop audit langgraph_app.py:FixedAdapter --tap    passes
"""

from collections import defaultdict
from functools import cache

import langsmith
from langchain_openai import ChatOpenAI, OpenAIEmbeddings
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.store.memory import InMemoryStore

DIMENSIONS = 256
langsmith.configure(enabled=False)  # no tracing, whatever the environment says


@cache
def shared_graph():
    """One store and one checkpointer for all instances, as in a real app."""
    model = ChatOpenAI(model="gpt-5-mini")
    embed = OpenAIEmbeddings(model="text-embedding-3-small", dimensions=DIMENSIONS, check_embedding_ctx_length=False)

    def reply(state):
        return {"messages": model.invoke([("system", "Answer the reader, as the author."), *state["messages"]])}

    store = InMemoryStore(index={"embed": embed, "dims": DIMENSIONS, "fields": ["text"]})
    graph = StateGraph(MessagesState).add_node(reply).add_edge(START, "reply")
    return graph.compile(checkpointer=InMemorySaver(), store=store)


def namespace(reader):
    """A label may not hold a full stop, as an email address does."""
    return "wishes", reader.encode().hex()


class Adapter:
    """It deletes from the store, which is where LangGraph keeps long-term memories."""

    def __init__(self, story):
        self.title = story.title or "the serial"
        self.graph = shared_graph()
        self.store = self.graph.store
        self.closed = defaultdict(set)  # by reader, the events that have arrived or were retracted

    def observe(self, feedback):
        reader = feedback.reader
        if feedback.comment and feedback.event_id not in self.closed[reader]:
            self.closed[reader].add(feedback.event_id)
            limits = {"after": feedback.chapter, "chapters": feedback.ttl_chapters, "scope": feedback.scope}
            self.store.put(namespace(reader), feedback.event_id, {"text": feedback.comment, **limits})
            self.graph.invoke({"messages": [("user", feedback.comment)]}, {"configurable": {"thread_id": reader}})

    def retract(self, reader, event_id):
        self.closed[reader].add(event_id)
        self.store.delete(namespace(reader), event_id)

    def forget(self, reader):
        self.closed.pop(reader, None)
        for item in self.wishes(reader):
            self.store.delete(item.namespace, item.key)

    def prompt(self, reader, chapter, context):
        lines = [f"Write chapter {chapter} of {self.title}. Where wishes clash, the later one wins."]
        for wish in sorted((item.value for item in self.wishes(reader)), key=lambda wish: wish["after"]):
            age = chapter - wish["after"]
            if 0 < age <= (wish["chapters"] or age) and wish["scope"] in (None, context):
                lines.append(f"- {wish['text']}")
        return "\n".join(lines)

    def wishes(self, reader):
        return self.store.search(namespace(reader), limit=10_000)  # the default is 10


class FixedAdapter(Adapter):
    """The thread holds the comment too, and so do the replies to it and every earlier checkpoint. All of it goes."""

    def retract(self, reader, event_id):
        super().retract(reader, event_id)
        self.graph.checkpointer.delete_thread(reader)

    def forget(self, reader):
        super().forget(reader)
        self.graph.checkpointer.delete_thread(reader)
