-- pg_dump of a store that the first release wrote. Never edit it.
CREATE TABLE public.readerloop_entries (
    stream text NOT NULL,
    number integer NOT NULL,
    event_id text NOT NULL,
    retraction boolean NOT NULL,
    feedback text,
    reading text
);
ALTER TABLE ONLY public.readerloop_entries ALTER COLUMN event_id SET STATISTICS 0;
ALTER TABLE ONLY public.readerloop_entries ALTER COLUMN feedback SET STATISTICS 0;
ALTER TABLE ONLY public.readerloop_entries ALTER COLUMN reading SET STATISTICS 0;
CREATE TABLE public.readerloop_streams (
    reader text NOT NULL,
    stream text NOT NULL,
    length integer NOT NULL
);
ALTER TABLE ONLY public.readerloop_streams ALTER COLUMN reader SET STATISTICS 0;
CREATE TABLE public.readerloop_version (
    version_num character varying(32) NOT NULL
);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 1, 'early', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 2, 'e1', false, '{"chapter": 1, "comment": "Far too slow, says ana.", "event_id": "e1", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 1, 'e1', false, '{"chapter": 1, "comment": "Far too slow, says Ольга.", "event_id": "e1", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 1, 'e1', false, '{"chapter": 1, "comment": "Far too slow, says zelda.", "event_id": "e1", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 3, 'regret1', false, '{"chapter": 1, "comment": "More romance, canary.", "event_id": "regret1", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 4, 'regret1', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 5, 'e2', false, '{"chapter": 2, "comment": "Far too slow, says ana.", "event_id": "e2", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 2, 'e2', false, '{"chapter": 2, "comment": "Far too slow, says Ольга.", "event_id": "e2", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 2, 'e2', false, '{"chapter": 2, "comment": "Far too slow, says zelda.", "event_id": "e2", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 6, 'regret2', false, '{"chapter": 2, "comment": "More romance, canary.", "event_id": "regret2", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 7, 'regret2', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 8, 'e3', false, '{"chapter": 3, "comment": "Far too slow, says ana.", "event_id": "e3", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 3, 'e3', false, '{"chapter": 3, "comment": "Far too slow, says Ольга.", "event_id": "e3", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 3, 'e3', false, '{"chapter": 3, "comment": "Far too slow, says zelda.", "event_id": "e3", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 9, 'regret3', false, '{"chapter": 3, "comment": "More romance, canary.", "event_id": "regret3", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 10, 'regret3', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 11, 'e4', false, '{"chapter": 4, "comment": "Far too slow, says ana.", "event_id": "e4", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 4, 'e4', false, '{"chapter": 4, "comment": "Far too slow, says Ольга.", "event_id": "e4", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 4, 'e4', false, '{"chapter": 4, "comment": "Far too slow, says zelda.", "event_id": "e4", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 12, 'regret4', false, '{"chapter": 4, "comment": "More romance, canary.", "event_id": "regret4", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 13, 'regret4', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 14, 'e5', false, '{"chapter": 5, "comment": "Far too slow, says ana.", "event_id": "e5", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 5, 'e5', false, '{"chapter": 5, "comment": "Far too slow, says Ольга.", "event_id": "e5", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 5, 'e5', false, '{"chapter": 5, "comment": "Far too slow, says zelda.", "event_id": "e5", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 15, 'regret5', false, '{"chapter": 5, "comment": "More romance, canary.", "event_id": "regret5", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 16, 'regret5', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 17, 'e6', false, '{"chapter": 6, "comment": "Far too slow, says ana.", "event_id": "e6", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 6, 'e6', false, '{"chapter": 6, "comment": "Far too slow, says Ольга.", "event_id": "e6", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 6, 'e6', false, '{"chapter": 6, "comment": "Far too slow, says zelda.", "event_id": "e6", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 18, 'regret6', false, '{"chapter": 6, "comment": "More romance, canary.", "event_id": "regret6", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 19, 'regret6', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 20, 'e7', false, '{"chapter": 7, "comment": "Far too slow, says ana.", "event_id": "e7", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 7, 'e7', false, '{"chapter": 7, "comment": "Far too slow, says Ольга.", "event_id": "e7", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 7, 'e7', false, '{"chapter": 7, "comment": "Far too slow, says zelda.", "event_id": "e7", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 21, 'regret7', false, '{"chapter": 7, "comment": "More romance, canary.", "event_id": "regret7", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 22, 'regret7', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 23, 'e8', false, '{"chapter": 8, "comment": "Far too slow, says ana.", "event_id": "e8", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 8, 'e8', false, '{"chapter": 8, "comment": "Far too slow, says Ольга.", "event_id": "e8", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 8, 'e8', false, '{"chapter": 8, "comment": "Far too slow, says zelda.", "event_id": "e8", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 24, 'regret8', false, '{"chapter": 8, "comment": "More romance, canary.", "event_id": "regret8", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 25, 'regret8', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 26, 'e9', false, '{"chapter": 9, "comment": "Far too slow, says ana.", "event_id": "e9", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 9, 'e9', false, '{"chapter": 9, "comment": "Far too slow, says Ольга.", "event_id": "e9", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 9, 'e9', false, '{"chapter": 9, "comment": "Far too slow, says zelda.", "event_id": "e9", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 27, 'regret9', false, '{"chapter": 9, "comment": "More romance, canary.", "event_id": "regret9", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 28, 'regret9', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 29, 'e10', false, '{"chapter": 10, "comment": "Far too slow, says ana.", "event_id": "e10", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 10, 'e10', false, '{"chapter": 10, "comment": "Far too slow, says Ольга.", "event_id": "e10", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 10, 'e10', false, '{"chapter": 10, "comment": "Far too slow, says zelda.", "event_id": "e10", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 30, 'regret10', false, '{"chapter": 10, "comment": "More romance, canary.", "event_id": "regret10", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 31, 'regret10', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 32, 'e11', false, '{"chapter": 11, "comment": "Far too slow, says ana.", "event_id": "e11", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 11, 'e11', false, '{"chapter": 11, "comment": "Far too slow, says Ольга.", "event_id": "e11", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 11, 'e11', false, '{"chapter": 11, "comment": "Far too slow, says zelda.", "event_id": "e11", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 33, 'regret11', false, '{"chapter": 11, "comment": "More romance, canary.", "event_id": "regret11", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 34, 'regret11', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 35, 'e12', false, '{"chapter": 12, "comment": "Far too slow, says ana.", "event_id": "e12", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('13c40861b4ebece94802139c', 12, 'e12', false, '{"chapter": 12, "comment": "Far too slow, says Ольга.", "event_id": "e12", "reader": "Ольга"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('1ec7c4c277ec543419d39179', 12, 'e12', false, '{"chapter": 12, "comment": "Far too slow, says zelda.", "event_id": "e12", "reader": "zelda"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 36, 'regret12', false, '{"chapter": 12, "comment": "More romance, canary.", "event_id": "regret12", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 37, 'regret12', true, NULL, NULL);
INSERT INTO public.readerloop_entries VALUES ('77c5327b4ef72cb6cb67e03b', 38, 'early', false, '{"chapter": 1, "comment": "Less humor, canary.", "event_id": "early", "reader": "ana"}', NULL);
INSERT INTO public.readerloop_streams VALUES ('Ольга', '13c40861b4ebece94802139c', 12);
INSERT INTO public.readerloop_streams VALUES ('zelda', '1ec7c4c277ec543419d39179', 12);
INSERT INTO public.readerloop_streams VALUES ('ana', '77c5327b4ef72cb6cb67e03b', 38);
INSERT INTO public.readerloop_version VALUES ('1');
ALTER TABLE ONLY public.readerloop_entries
    ADD CONSTRAINT readerloop_entries_once UNIQUE (stream, event_id, retraction);
ALTER TABLE ONLY public.readerloop_entries
    ADD CONSTRAINT readerloop_entries_pkey PRIMARY KEY (stream, number);
ALTER TABLE ONLY public.readerloop_streams
    ADD CONSTRAINT readerloop_streams_pkey PRIMARY KEY (reader);
ALTER TABLE ONLY public.readerloop_version
    ADD CONSTRAINT readerloop_version_pkc PRIMARY KEY (version_num);
