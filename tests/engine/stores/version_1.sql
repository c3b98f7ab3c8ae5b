-- A store as version 1 wrote it. Every later version must open it whole, so never edit this file.
BEGIN TRANSACTION;
CREATE TABLE readerloop_entries (
	stream TEXT NOT NULL,
	number INTEGER NOT NULL,
	event_id TEXT NOT NULL,
	retraction BOOLEAN NOT NULL,
	feedback TEXT,
	reading TEXT,
	PRIMARY KEY (stream, number),
	CONSTRAINT readerloop_entries_once UNIQUE (stream, event_id, retraction)
);
INSERT INTO "readerloop_entries" VALUES('0c48c2a3c8aef67bd593a6de',1,'e1',FALSE,'{"chapter": 1, "comment": "Far too slow.", "event_id": "e1", "reader": "ana"}',NULL);
INSERT INTO "readerloop_entries" VALUES('f86f5de47507bab690ac7c4f',1,'e1',FALSE,'{"chapter": 1, "event_id": "e1", "reader": "Ольга", "ttl_chapters": 2, "wants": {"dialogue": 1}}',NULL);
INSERT INTO "readerloop_entries" VALUES('0c48c2a3c8aef67bd593a6de',2,'e2',FALSE,'{"chapter": 2, "event_id": "e2", "reader": "ana", "wants": {"pace": -1}}',NULL);
INSERT INTO "readerloop_entries" VALUES('0c48c2a3c8aef67bd593a6de',3,'e2',TRUE,NULL,NULL);
INSERT INTO "readerloop_entries" VALUES('0c48c2a3c8aef67bd593a6de',4,'e3',TRUE,NULL,NULL);
INSERT INTO "readerloop_entries" VALUES('0c48c2a3c8aef67bd593a6de',5,'e3',FALSE,'{"chapter": 3, "continued": true, "dwell_seconds": 310.0, "event_id": "e3", "rating": 2.0, "reader": "ana", "words": 1500}',NULL);
CREATE TABLE readerloop_streams (
	reader TEXT NOT NULL,
	stream TEXT NOT NULL,
	length INTEGER NOT NULL,
	PRIMARY KEY (reader)
)
 WITHOUT ROWID

;
INSERT INTO "readerloop_streams" VALUES('ana','0c48c2a3c8aef67bd593a6de',5);
INSERT INTO "readerloop_streams" VALUES('Ольга','f86f5de47507bab690ac7c4f',1);
CREATE TABLE readerloop_version (
	version_num VARCHAR(32) NOT NULL,
	CONSTRAINT readerloop_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "readerloop_version" VALUES('1');
COMMIT;
