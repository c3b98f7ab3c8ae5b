CREATE TABLE public.readerloop_erasures (
    stream text NOT NULL,
    length integer NOT NULL
);
CREATE TABLE public.readerloop_events (
    stream text NOT NULL,
    number integer NOT NULL,
    mark text NOT NULL,
    kind text NOT NULL,
    digest text NOT NULL,
    text bigint
);
ALTER TABLE ONLY public.readerloop_events ALTER COLUMN digest SET STATISTICS 0;
CREATE TABLE public.readerloop_readers (
    digest text NOT NULL,
    story text NOT NULL,
    stream text NOT NULL,
    length integer NOT NULL
);
ALTER TABLE ONLY public.readerloop_readers ALTER COLUMN digest SET STATISTICS 0;
CREATE TABLE public.readerloop_stories (
    token text NOT NULL,
    id text,
    title text
);
CREATE TABLE public.readerloop_texts (
    id bigint NOT NULL,
    body text NOT NULL
);
ALTER TABLE ONLY public.readerloop_texts ALTER COLUMN body SET STATISTICS 0;
CREATE SEQUENCE public.readerloop_texts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.readerloop_texts_id_seq OWNED BY public.readerloop_texts.id;
CREATE TABLE public.readerloop_version (
    version_num character varying(32) NOT NULL
);
ALTER TABLE ONLY public.readerloop_texts ALTER COLUMN id SET DEFAULT nextval('public.readerloop_texts_id_seq'::regclass);
INSERT INTO public.readerloop_events VALUES
	('92bbecd40300ef98da0eacb2', 1, 'c77495e039b072ab641964a6', 'feedback', 'aa36d2c6b11899eb3e052be277375ba9', 1),
	('92bbecd40300ef98da0eacb2', 2, '33e5906c710eefa286771ab5', 'feedback', '829d47392a58d488e48e3f91c9672b58', 2),
	('92bbecd40300ef98da0eacb2', 3, '9d5393b5f0db7003c3337f1a', 'feedback', '10843d9c90aed3c39b5a7de60b6dd78e', 3),
	('92bbecd40300ef98da0eacb2', 4, '1ecf102bf8c032e5878bedcf', 'feedback', '439f34089d554b2a846878633791527c', 4),
	('92bbecd40300ef98da0eacb2', 5, 'c15b73cb4c4a6dc132856482', 'feedback', 'b45a7c033915db3dfed23550d6787305', 5),
	('92bbecd40300ef98da0eacb2', 6, '62bc062e3e542534dec60467', 'feedback', 'd5eb13ca1c88693f8eeb431bd15b9f45', 6),
	('92bbecd40300ef98da0eacb2', 7, '70936a984abe3862da35e633', 'feedback', 'e8a010e947c44f1ca0600dc8398fe1b8', 7),
	('92bbecd40300ef98da0eacb2', 8, 'f35dcf9ed3305cdb193df7a2', 'feedback', '3ba9dd5deafd2e3d0153793e93a92d98', 8),
	('92bbecd40300ef98da0eacb2', 9, 'cbca4652e899ca4397537220', 'feedback', 'e1a8b34299c5a29973fb86e3ca577a79', 9),
	('92bbecd40300ef98da0eacb2', 10, '702c9b94e92eb89852db4a49', 'feedback', '553e8ae3789c34746ede880c7f0ef5a4', 10),
	('92bbecd40300ef98da0eacb2', 11, '2d56eb762b51d06dabb91f9c', 'feedback', '8a7a092e03eb959097ae90bbb2d50fd5', 11),
	('92bbecd40300ef98da0eacb2', 12, 'a8c0886b01f43fa1ae2717bf', 'feedback', '85e12a0a56fc04bccaabe083671e3d4b', 12),
	('90a76c0140cedbdcabdf6fb2', 1, 'd8251225dab1b37ac7675e77', 'feedback', '7099a623b67d5b7182775af6d4260544', 13),
	('90a76c0140cedbdcabdf6fb2', 2, 'f732187c706aca4b65d9d2f5', 'feedback', '145834e11777be805be47e8629517785', 14),
	('90a76c0140cedbdcabdf6fb2', 3, '4d55f6fdb8a0cbe77f907652', 'feedback', '2f233eaa6a7fd2728559eb33d1220665', 15),
	('90a76c0140cedbdcabdf6fb2', 4, 'b986bf5fbe3c31be883d56fa', 'feedback', 'e0bb5a3c856c3628eb1ece1906434bf6', 16),
	('90a76c0140cedbdcabdf6fb2', 5, '6de1b74a36b272e386dd441e', 'feedback', '2b73abf6078a4ba0f551879f6b96da2e', 17),
	('90a76c0140cedbdcabdf6fb2', 6, '6315c73f24a06f5bd8930d9f', 'feedback', '05fd05d8c2507a891fc900f85c04eec8', 18),
	('90a76c0140cedbdcabdf6fb2', 7, '9ead09c55a1a637ad685abb0', 'feedback', '3282021a0f46a8c8d515b9b7fbb0c14c', 19),
	('90a76c0140cedbdcabdf6fb2', 8, '1d13c6f4b7e1b77a1dc48e92', 'feedback', '4319aa4dc929c51bcaa345b61b172a60', 20),
	('90a76c0140cedbdcabdf6fb2', 9, '68aaf501d22c7187bd436543', 'feedback', '7d1b0c5b07f30c73aa36d1463f797ef0', 21),
	('90a76c0140cedbdcabdf6fb2', 10, '47d9e15fad6874e37f0f8862', 'feedback', '60f4247b62a2c9da8ed73eee72b1492d', 22),
	('90a76c0140cedbdcabdf6fb2', 11, '01dd66d8ff7d5ad91823f3bf', 'feedback', '251ce833f942cd8bf7ac5414a7471733', 23),
	('90a76c0140cedbdcabdf6fb2', 12, 'df95c9ebb0a3967cca9844f9', 'feedback', '2766f4d3ac33adcedd6320985a67774b', 24),
	('61663d94220c702315a77550', 1, 'eef7a91976379f421655439b', 'feedback', '8383fb5b643049b5a6b1ba23f6a489bd', 25),
	('61663d94220c702315a77550', 2, 'cd90f86808babe35abe07c2b', 'feedback', '18e00fcc4f0478a6853e777360118127', 26),
	('61663d94220c702315a77550', 3, '7cc34158a2d277e2d4db94fc', 'feedback', '22917dd951b279cea48156f4e63e2cd9', 27),
	('61663d94220c702315a77550', 4, 'ed0d20a1a9e4a0dd7c372cd4', 'feedback', '0fcda5cbaf737e2585f029a2413e6e4a', 28),
	('61663d94220c702315a77550', 5, '70ec7cd5d463462c6b90bb1c', 'feedback', '5f563ff29d9d20950cd8a604dff26164', 29),
	('61663d94220c702315a77550', 6, '0597ca39e81f7fe8d8cd24a6', 'feedback', 'f4b1b468de940e803fbe960fe62c15b3', 30),
	('61663d94220c702315a77550', 7, 'fbe98da49dd6fb51791de2f8', 'feedback', '615ab29a1f0a40d578b500848d505125', 31),
	('61663d94220c702315a77550', 8, 'c9da0abceaa7f7badeaff759', 'feedback', 'c6de4cd94458a05e32864d4c84153f53', 32),
	('61663d94220c702315a77550', 9, 'd99b376f6f39687eb6089df4', 'feedback', '8e68f94a3844af62bbeba954442551f8', 33),
	('61663d94220c702315a77550', 10, '2b8c08696980227c207fad92', 'feedback', '7cf8de486a85574c2632584ba7cd9d50', 34),
	('61663d94220c702315a77550', 11, 'a73710380f19a65ad5d41401', 'feedback', 'aac7b7236d0552b31d5a2296b740f175', 35),
	('61663d94220c702315a77550', 12, '99d35c435e6e95599ab45057', 'feedback', '99b6a568468d8f32e8f7723d56b83183', 36),
	('92bbecd40300ef98da0eacb2', 13, 'fb011df5a17bca3aa8a23ca7', 'retraction', '9eed31717c7171d8e7af77bb01514959', 37),
	('92bbecd40300ef98da0eacb2', 14, 'e8f294329e88f156ef68b5e1', 'feedback', '7dfcec943d6c9c42081d77d22d0ad885', NULL),
	('92bbecd40300ef98da0eacb2', 15, '0cdee7c06690a7f2cd853ccb', 'retraction', '7dfcec943d6c9c42081d77d22d0ad885', 39),
	('92bbecd40300ef98da0eacb2', 16, '60634051702d70cfe153d1e2', 'feedback', 'a9eebf316fa64ca5c432d7515ae519b0', NULL),
	('92bbecd40300ef98da0eacb2', 17, '5b7777ece65d8649098036be', 'retraction', 'a9eebf316fa64ca5c432d7515ae519b0', 41),
	('92bbecd40300ef98da0eacb2', 18, '491c7693d9753f84c29a58ba', 'feedback', 'a6ba97b0fa8e3eea060df04eed313137', NULL),
	('92bbecd40300ef98da0eacb2', 19, '72f13b27fa8054e906a8e0ae', 'retraction', 'a6ba97b0fa8e3eea060df04eed313137', 43),
	('92bbecd40300ef98da0eacb2', 20, 'cdcea4d134c417ed0343e545', 'feedback', 'df4628a2f30282a5f58635f40fff5eb1', NULL),
	('92bbecd40300ef98da0eacb2', 21, '2d9db18c6739a2ad7f992ee0', 'retraction', 'df4628a2f30282a5f58635f40fff5eb1', 45),
	('92bbecd40300ef98da0eacb2', 22, '4688a66cfc15bf5780235f64', 'feedback', '00baebda23db802f8e3b8832ba271419', NULL),
	('92bbecd40300ef98da0eacb2', 23, '7f6cb100bafc2df519e03cb2', 'retraction', '00baebda23db802f8e3b8832ba271419', 47),
	('92bbecd40300ef98da0eacb2', 24, '33ee187362641f6b77e066b7', 'feedback', 'f12687af1e0bc5827b6feae8fc6b776c', NULL),
	('92bbecd40300ef98da0eacb2', 25, '49320069c5a2cbd25411e401', 'retraction', 'f12687af1e0bc5827b6feae8fc6b776c', 49),
	('92bbecd40300ef98da0eacb2', 26, '0471fa374c0b56a107f5dafb', 'feedback', '3306a4325275d03ce475a629c98504a3', NULL),
	('92bbecd40300ef98da0eacb2', 27, '676b19be065c1e7fa13c449d', 'retraction', '3306a4325275d03ce475a629c98504a3', 51),
	('92bbecd40300ef98da0eacb2', 28, '6b1c6f56c5e92a3daa2eeda8', 'feedback', '212719d256767652fd1dc6a2ba33b5c6', NULL),
	('92bbecd40300ef98da0eacb2', 29, '1cab15f8777f8ef00f18347c', 'retraction', '212719d256767652fd1dc6a2ba33b5c6', 53),
	('92bbecd40300ef98da0eacb2', 30, '0124d026d74978f5f95cc8f3', 'feedback', '3cf227c5664e3d9098bee696c494fcb6', NULL),
	('92bbecd40300ef98da0eacb2', 31, '688c52da5e41cc5cd9301d82', 'retraction', '3cf227c5664e3d9098bee696c494fcb6', 55),
	('92bbecd40300ef98da0eacb2', 32, '4ef22b535e73c6ce595c560f', 'feedback', 'ad355a9b8480ad613214ea1b0148e707', NULL),
	('92bbecd40300ef98da0eacb2', 33, '39d36b1635499bd004fb3b3b', 'retraction', 'ad355a9b8480ad613214ea1b0148e707', 57),
	('92bbecd40300ef98da0eacb2', 34, 'ca71849dc8f99391dc45e703', 'feedback', '5987c006894b1d2ba1489b1bdf839654', NULL),
	('92bbecd40300ef98da0eacb2', 35, '94154c1f1fac44f86d8227c3', 'retraction', '5987c006894b1d2ba1489b1bdf839654', 59),
	('92bbecd40300ef98da0eacb2', 36, '76763e86fb278dbc3950f494', 'feedback', '4381de7d234982fba14f3b877f75bba8', NULL),
	('92bbecd40300ef98da0eacb2', 37, '51e307ef31fc54b6d53c2c5e', 'retraction', '4381de7d234982fba14f3b877f75bba8', 61);
INSERT INTO public.readerloop_readers VALUES
	('a982e78e56a12735fbac91f831aa1b88', '11c3c3e0221800aa01c49a54', '90a76c0140cedbdcabdf6fb2', 12),
	('8b227b3a84ce8714024e67a7284b60dc', '11c3c3e0221800aa01c49a54', '61663d94220c702315a77550', 12),
	('218b5cada2884f2d28263415f7a14076', '11c3c3e0221800aa01c49a54', '92bbecd40300ef98da0eacb2', 37);
INSERT INTO public.readerloop_stories VALUES
	('11c3c3e0221800aa01c49a54', NULL, 'The Salt Ledger');
INSERT INTO public.readerloop_texts VALUES
	(1, 'e1

{"chapter": 1, "comment": "Far too slow, says ana.", "event_id": "e1", "reader": "ana"}'),
	(2, 'e2

{"chapter": 2, "comment": "Far too slow, says ana.", "event_id": "e2", "reader": "ana"}'),
	(3, 'e3

{"chapter": 3, "comment": "Far too slow, says ana.", "event_id": "e3", "reader": "ana"}'),
	(4, 'e4

{"chapter": 4, "comment": "Far too slow, says ana.", "event_id": "e4", "reader": "ana"}'),
	(5, 'e5

{"chapter": 5, "comment": "Far too slow, says ana.", "event_id": "e5", "reader": "ana"}'),
	(6, 'e6

{"chapter": 6, "comment": "Far too slow, says ana.", "event_id": "e6", "reader": "ana"}'),
	(7, 'e7

{"chapter": 7, "comment": "Far too slow, says ana.", "event_id": "e7", "reader": "ana"}'),
	(8, 'e8

{"chapter": 8, "comment": "Far too slow, says ana.", "event_id": "e8", "reader": "ana"}'),
	(9, 'e9

{"chapter": 9, "comment": "Far too slow, says ana.", "event_id": "e9", "reader": "ana"}'),
	(10, 'e10

{"chapter": 10, "comment": "Far too slow, says ana.", "event_id": "e10", "reader": "ana"}'),
	(11, 'e11

{"chapter": 11, "comment": "Far too slow, says ana.", "event_id": "e11", "reader": "ana"}'),
	(12, 'e12

{"chapter": 12, "comment": "Far too slow, says ana.", "event_id": "e12", "reader": "ana"}'),
	(13, 'e1

{"chapter": 1, "comment": "Far too slow, says Ольга.", "event_id": "e1", "reader": "Ольга"}'),
	(14, 'e2

{"chapter": 2, "comment": "Far too slow, says Ольга.", "event_id": "e2", "reader": "Ольга"}'),
	(15, 'e3

{"chapter": 3, "comment": "Far too slow, says Ольга.", "event_id": "e3", "reader": "Ольга"}'),
	(16, 'e4

{"chapter": 4, "comment": "Far too slow, says Ольга.", "event_id": "e4", "reader": "Ольга"}'),
	(17, 'e5

{"chapter": 5, "comment": "Far too slow, says Ольга.", "event_id": "e5", "reader": "Ольга"}'),
	(18, 'e6

{"chapter": 6, "comment": "Far too slow, says Ольга.", "event_id": "e6", "reader": "Ольга"}'),
	(19, 'e7

{"chapter": 7, "comment": "Far too slow, says Ольга.", "event_id": "e7", "reader": "Ольга"}'),
	(20, 'e8

{"chapter": 8, "comment": "Far too slow, says Ольга.", "event_id": "e8", "reader": "Ольга"}'),
	(21, 'e9

{"chapter": 9, "comment": "Far too slow, says Ольга.", "event_id": "e9", "reader": "Ольга"}'),
	(22, 'e10

{"chapter": 10, "comment": "Far too slow, says Ольга.", "event_id": "e10", "reader": "Ольга"}'),
	(23, 'e11

{"chapter": 11, "comment": "Far too slow, says Ольга.", "event_id": "e11", "reader": "Ольга"}'),
	(24, 'e12

{"chapter": 12, "comment": "Far too slow, says Ольга.", "event_id": "e12", "reader": "Ольга"}'),
	(25, 'e1

{"chapter": 1, "comment": "Far too slow, says zelda.", "event_id": "e1", "reader": "zelda"}'),
	(26, 'e2

{"chapter": 2, "comment": "Far too slow, says zelda.", "event_id": "e2", "reader": "zelda"}'),
	(27, 'e3

{"chapter": 3, "comment": "Far too slow, says zelda.", "event_id": "e3", "reader": "zelda"}'),
	(28, 'e4

{"chapter": 4, "comment": "Far too slow, says zelda.", "event_id": "e4", "reader": "zelda"}'),
	(29, 'e5

{"chapter": 5, "comment": "Far too slow, says zelda.", "event_id": "e5", "reader": "zelda"}'),
	(30, 'e6

{"chapter": 6, "comment": "Far too slow, says zelda.", "event_id": "e6", "reader": "zelda"}'),
	(31, 'e7

{"chapter": 7, "comment": "Far too slow, says zelda.", "event_id": "e7", "reader": "zelda"}'),
	(32, 'e8

{"chapter": 8, "comment": "Far too slow, says zelda.", "event_id": "e8", "reader": "zelda"}'),
	(33, 'e9

{"chapter": 9, "comment": "Far too slow, says zelda.", "event_id": "e9", "reader": "zelda"}'),
	(34, 'e10

{"chapter": 10, "comment": "Far too slow, says zelda.", "event_id": "e10", "reader": "zelda"}'),
	(35, 'e11

{"chapter": 11, "comment": "Far too slow, says zelda.", "event_id": "e11", "reader": "zelda"}'),
	(36, 'e12

{"chapter": 12, "comment": "Far too slow, says zelda.", "event_id": "e12", "reader": "zelda"}'),
	(37, 'early

'),
	(39, 'regret1

'),
	(41, 'regret2

'),
	(43, 'regret3

'),
	(45, 'regret4

'),
	(47, 'regret5

'),
	(49, 'regret6

'),
	(51, 'regret7

'),
	(53, 'regret8

'),
	(55, 'regret9

'),
	(57, 'regret10

'),
	(59, 'regret11

'),
	(61, 'regret12

');
INSERT INTO public.readerloop_version VALUES
	('2');
SELECT pg_catalog.setval('public.readerloop_texts_id_seq', 61, true);
ALTER TABLE ONLY public.readerloop_erasures
    ADD CONSTRAINT readerloop_erasures_pkey PRIMARY KEY (stream);
ALTER TABLE ONLY public.readerloop_events
    ADD CONSTRAINT readerloop_events_once UNIQUE (stream, digest, kind);
ALTER TABLE ONLY public.readerloop_events
    ADD CONSTRAINT readerloop_events_pkey PRIMARY KEY (stream, number);
ALTER TABLE ONLY public.readerloop_readers
    ADD CONSTRAINT readerloop_readers_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY public.readerloop_stories
    ADD CONSTRAINT readerloop_stories_pkey PRIMARY KEY (token);
ALTER TABLE ONLY public.readerloop_texts
    ADD CONSTRAINT readerloop_texts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY public.readerloop_version
    ADD CONSTRAINT readerloop_version_pkc PRIMARY KEY (version_num);
