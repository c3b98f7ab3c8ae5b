// A method as an HTTP service, with no dependencies.
//
//   node server.js 8000
//   readerloop audit http://127.0.0.1:8000
//
// `reset` drops every reader, so offer it only in a test build. `bench` needs it, and `audit` does not.
"use strict";
const http = require("node:http");
const { json } = require("node:stream/consumers");

let title = "the serial";
const readers = new Map(); // reader -> event id -> feedback, or null once it is retracted

const eventsOf = (reader) => readers.get(reader) ?? readers.set(reader, new Map()).get(reader);

const holds = (event, chapter, context) =>
  event !== null &&
  event.chapter < chapter &&
  (!event.scope || event.scope === context) &&
  (!event.ttl_chapters || chapter <= event.chapter + event.ttl_chapters);

const wishes = (event) => [
  ...(event.comment ? [`After chapter ${event.chapter}, the reader said: ${JSON.stringify(event.comment)}`] : []),
  ...Object.entries(event.wants ?? {}).map(([axis, way]) => `${way > 0 ? "More" : "Less"} ${axis}.`),
];

const members = {
  reset({ story }) {
    title = story?.title ?? "the serial";
    readers.clear();
  },
  observe(event) {
    const events = eventsOf(event.reader);
    if (!events.has(event.event_id)) events.set(event.event_id, event);
  },
  retract({ reader, event_id }) {
    eventsOf(reader).set(event_id, null); // the id stays, since the event may arrive late or again
  },
  forget({ reader }) {
    readers.delete(reader);
  },
  prompt({ reader, chapter, context }) {
    const live = [...(readers.get(reader)?.values() ?? [])].filter((event) => holds(event, chapter, context));
    return { prompt: [`Write chapter ${chapter} of ${title}.`, ...live.flatMap(wishes)].join("\n") };
  },
};

const server = http.createServer(async (request, response) => {
  const send = (status, body) =>
    response.writeHead(status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  const name = request.url.replace(/^\/v1\//, "");
  if (request.headers.origin) return send(403, { detail: "web pages may not call this service" });
  if (request.method !== "POST" || !Object.hasOwn(members, name)) return send(404, { detail: "no such member" });
  try {
    send(200, members[name](await json(request)) ?? {});
  } catch (error) {
    send(422, { detail: error.message });
  }
});

server.listen(Number(process.argv[2] ?? 8000), "127.0.0.1", () =>
  console.log(`Listening on http://127.0.0.1:${server.address().port}`),
);
