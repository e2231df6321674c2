SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA stoic;
CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA stoic;
COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE stoic.sessions (
    key bigint NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    status text NOT NULL,
    title text NOT NULL,
    created double precision NOT NULL,
    updated double precision NOT NULL,
    turns bigint NOT NULL,
    usage text NOT NULL,
    parent text,
    sender text,
    project text,
    source text,
    wake_at double precision,
    waits_for text
);
CREATE FUNCTION stoic.append_events(receipt uuid, name text, held bigint, added text[], info stoic.sessions) RETURNS text
    LANGUAGE plpgsql
    AS $$
        DECLARE
            own BIGINT;
        BEGIN
            INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RETURN 'done'; END IF;
            -- This lock holds off a takeover, and lets a renewal pass.
            PERFORM FROM leases WHERE session = name AND epoch = held FOR KEY SHARE;
            IF NOT FOUND THEN
                DELETE FROM receipts WHERE id = receipt;
                RETURN 'lost';
            END IF;
            IF info.id IS NOT NULL THEN
                INSERT INTO sessions (id, agent, status, title, created, updated, turns, usage, parent, sender, project, source, wake_at, waits_for) VALUES (name, info.agent, info.status, info.title, info.created, info.updated, info.turns, info.usage, info.parent, info.sender, info.project, info.source, info.wake_at, info.waits_for)
                ON CONFLICT (id) DO UPDATE SET (agent, status, title, created, updated, turns, usage, parent, sender, project, source, wake_at, waits_for) = (info.agent, info.status, info.title, info.created, info.updated, info.turns, info.usage, info.parent, info.sender, info.project, info.source, info.wake_at, info.waits_for);
            END IF;
            SELECT key INTO own FROM sessions WHERE id = name FOR NO KEY UPDATE;
            IF NOT FOUND THEN
                DELETE FROM receipts WHERE id = receipt;
                RETURN 'unlisted';
            END IF;
            INSERT INTO events
            SELECT own, (SELECT coalesce(max(position), 0) FROM events WHERE session = own) + place, event
            FROM unnest(added) WITH ORDINALITY AS new (event, place);
            RETURN 'done';
        END $$;
CREATE FUNCTION stoic.drop_snapshots() RETURNS trigger
    LANGUAGE plpgsql
    AS $$ BEGIN DELETE FROM stoic.snapshots WHERE session = OLD.session; RETURN NULL; END $$;
CREATE FUNCTION stoic.is_live(expires timestamp with time zone) RETURNS boolean
    LANGUAGE sql STABLE
    RETURN ((expires > now()) OR ((now() < (pg_postmaster_start_time() + '00:00:03'::interval)) AND (expires > (now() - '00:01:00'::interval))));
CREATE FUNCTION stoic.post_letter(receipt uuid, name text, number bigint, letter text) RETURNS void
    LANGUAGE plpgsql
    AS $$
        BEGIN
            INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN RETURN; END IF;
            -- Readers count letters, so a session's must commit in the order of their keys.
            PERFORM pg_advisory_xact_lock(number);
            INSERT INTO inbox (session, data) VALUES (name, letter);
            PERFORM pg_notify('stoic_letters', number::TEXT);
        END $$;
CREATE FUNCTION stoic.vector_of(data bytea) RETURNS stoic.vector
    LANGUAGE sql IMMUTABLE
    RETURN (ARRAY(SELECT ((((1 - (2 * (number.bits >> 31))))::double precision * (((number.bits & (8388607)::bigint))::double precision + (sign((part.exponent)::double precision) * (8388608)::double precision))) * ((2)::double precision ^ ((GREATEST(part.exponent, (1)::bigint) - 150))::double precision)) FROM generate_series(0, (length(vector_of.data) - 4), 4) at(at), LATERAL (SELECT (((get_byte(vector_of.data, at.at) + (get_byte(vector_of.data, (at.at + 1)) << 8)) + (get_byte(vector_of.data, (at.at + 2)) << 16)) + ((get_byte(vector_of.data, (at.at + 3)))::bigint << 24)) AS bits OFFSET 0) number, LATERAL (SELECT ((number.bits >> 23) & (255)::bigint) AS exponent) part ORDER BY at.at))::stoic.vector;
CREATE TEXT SEARCH DICTIONARY stoic.memory_stems (
    TEMPLATE = pg_catalog.snowball,
    language = 'english' );
CREATE TABLE stoic.conversations (
    agent text NOT NULL,
    sender text NOT NULL,
    place text NOT NULL,
    session text NOT NULL,
    idle_at double precision NOT NULL
);
CREATE TABLE stoic.dream_cursors (
    agent text NOT NULL,
    session text NOT NULL,
    sender text,
    created double precision NOT NULL,
    "position" bigint NOT NULL,
    at double precision NOT NULL
);
CREATE TABLE stoic.events (
    session bigint NOT NULL,
    "position" bigint NOT NULL,
    data text NOT NULL
);
CREATE TABLE stoic.features (
    name text NOT NULL,
    version integer NOT NULL
);
CREATE TABLE stoic.format (
    version integer
);
CREATE TABLE stoic.guest_databases (
    agent text NOT NULL,
    image bytea NOT NULL
);
CREATE TABLE stoic.inbox (
    key bigint NOT NULL,
    session text NOT NULL,
    data text NOT NULL,
    is_new integer DEFAULT 1 NOT NULL
);
CREATE SEQUENCE stoic.inbox_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.inbox_key_seq OWNED BY stoic.inbox.key;
CREATE TABLE stoic.leases (
    epoch bigint NOT NULL,
    session text NOT NULL,
    holder text NOT NULL,
    expires timestamp with time zone NOT NULL
)
WITH (fillfactor='50');
CREATE SEQUENCE stoic.leases_epoch_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.leases_epoch_seq OWNED BY stoic.leases.epoch;
CREATE TABLE stoic.mail (
    key bigint NOT NULL,
    id text NOT NULL,
    agent text NOT NULL,
    sender text NOT NULL,
    payload text NOT NULL,
    at double precision NOT NULL,
    deliveries integer DEFAULT 0 NOT NULL,
    holder text
);
CREATE SEQUENCE stoic.mail_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.mail_key_seq OWNED BY stoic.mail.key;
CREATE TABLE stoic.memories (
    id bigint NOT NULL,
    agent text NOT NULL,
    kind text NOT NULL,
    sender text NOT NULL,
    project text NOT NULL,
    session text NOT NULL,
    thread text NOT NULL,
    superseded_by bigint,
    at double precision NOT NULL,
    importance double precision NOT NULL,
    tags text NOT NULL,
    provenance text NOT NULL,
    quote text NOT NULL,
    text text NOT NULL
);
CREATE SEQUENCE stoic.memories_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.memories_id_seq OWNED BY stoic.memories.id;
CREATE TABLE stoic.memory_embedders (
    agent text NOT NULL,
    space text NOT NULL
);
CREATE TABLE stoic.memory_lengths (
    entry bigint NOT NULL,
    agent text NOT NULL,
    length integer NOT NULL
);
CREATE TABLE stoic.memory_tags (
    entry bigint NOT NULL,
    tag text NOT NULL
);
CREATE TABLE stoic.memory_vectors (
    key bigint NOT NULL,
    entry bigint NOT NULL,
    agent text NOT NULL,
    space text NOT NULL,
    vector bytea NOT NULL,
    embedding stoic.vector GENERATED ALWAYS AS (stoic.vector_of(vector)) STORED
);
ALTER TABLE ONLY stoic.memory_vectors ALTER COLUMN embedding SET STORAGE MAIN;
CREATE SEQUENCE stoic.memory_vectors_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.memory_vectors_key_seq OWNED BY stoic.memory_vectors.key;
CREATE TABLE stoic.memory_words (
    entry bigint NOT NULL,
    length integer NOT NULL,
    own integer NOT NULL,
    beside integer NOT NULL,
    agent text NOT NULL COLLATE pg_catalog."C",
    word text NOT NULL COLLATE pg_catalog."C"
);
CREATE TABLE stoic.rate_uses (
    bucket text NOT NULL,
    user_id text NOT NULL,
    at double precision NOT NULL
);
CREATE TABLE stoic.receipts (
    id uuid NOT NULL,
    at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE stoic.records (
    name text NOT NULL,
    version bigint NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE stoic.schedules (
    id text NOT NULL,
    agent text NOT NULL,
    sender text,
    next_at double precision NOT NULL,
    data text NOT NULL
);
CREATE SEQUENCE stoic.sessions_key_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.sessions_key_seq OWNED BY stoic.sessions.key;
CREATE TABLE stoic.snapshots (
    session bigint NOT NULL,
    "position" bigint NOT NULL,
    checksum bigint NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY stoic.inbox ALTER COLUMN key SET DEFAULT nextval('stoic.inbox_key_seq'::regclass);
ALTER TABLE ONLY stoic.leases ALTER COLUMN epoch SET DEFAULT nextval('stoic.leases_epoch_seq'::regclass);
ALTER TABLE ONLY stoic.mail ALTER COLUMN key SET DEFAULT nextval('stoic.mail_key_seq'::regclass);
ALTER TABLE ONLY stoic.memories ALTER COLUMN id SET DEFAULT nextval('stoic.memories_id_seq'::regclass);
ALTER TABLE ONLY stoic.memory_vectors ALTER COLUMN key SET DEFAULT nextval('stoic.memory_vectors_key_seq'::regclass);
ALTER TABLE ONLY stoic.sessions ALTER COLUMN key SET DEFAULT nextval('stoic.sessions_key_seq'::regclass);
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-77a149dcc1aceb18', 11798522617.249638);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-77a149dcc1aceb18', 'ann', 1798522617.353, 4, 1798522617.374);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798522615430}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798522615430}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798522615430}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798522615432}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_90e3ab7f5adad63bffbc","name":"add","arguments":{"x":17,"y":28}},{"id":"call_4515c0bb142a4a6aadb1","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798522615440}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_90e3ab7f5adad63bffbc","at":1798522615440}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_4515c0bb142a4a6aadb1","at":1798522615440}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798522615449}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_90e3ab7f5adad63bffbc","content":"45","at":1798522615449}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_4515c0bb142a4a6aadb1","content":"null","at":1798522615449}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"model":"scripted","at":1798522615450}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798522615450}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798522615430}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798522615430}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798522615430}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798522615432}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_6f5b17fe02aea6d65366","name":"add","arguments":{"x":17,"y":28}},{"id":"call_8d64a21508cdbff0629b","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798522615440}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_6f5b17fe02aea6d65366","at":1798522615440}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_8d64a21508cdbff0629b","at":1798522615440}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798522615449}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_6f5b17fe02aea6d65366","content":"45","at":1798522615449}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_8d64a21508cdbff0629b","content":"null","at":1798522615449}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798522615456}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522615465}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798522615471}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_ee4e958c3304b94bea83","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798522615473}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"call_started","call_id":"call_ee4e958c3304b94bea83","at":1798522615473}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522615478}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798522615479}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_88e5615f0844704a5720","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798522615480}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_88e5615f0844704a5720","at":1798522615480}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"kind":"goal","at":1798522615496}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","at":1798522615497}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"stopping","status":"timeout","at":1798522615597}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"run_ended","status":"timeout","at":1798522615597}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522615615}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798522615619}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798522615623}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798522615629}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"run_ended","status":"error","wake_at":4000000000000,"at":1798522615629}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"kind":"think","at":1798522615653}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798522615659}');
INSERT INTO stoic.events VALUES (8, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d07f0bd53bd97c462ce4","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798522615661}');
INSERT INTO stoic.events VALUES (8, 4, '{"type":"call_started","call_id":"call_d07f0bd53bd97c462ce4","at":1798522615661}');
INSERT INTO stoic.events VALUES (8, 5, '{"type":"call_finished","call_id":"call_d07f0bd53bd97c462ce4","content":"Accepted.","at":1798522615662}');
INSERT INTO stoic.events VALUES (8, 6, '{"type":"run_ended","status":"completed","at":1798522615663}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522615678}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798522615688}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_3514907ce8e5005af61c","name":"add","arguments":{"x":1,"y":2}},{"id":"call_bf804e60523b74551148","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798522615695}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"judged","call_id":"call_bf804e60523b74551148","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798522615697}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"judged","call_id":"call_3514907ce8e5005af61c","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798522615706}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"parked","call_id":"call_3514907ce8e5005af61c","pending":[{"id":"call_3514907ce8e5005af61c","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"is_converted":true,"at":1798522615706}');
INSERT INTO stoic.events VALUES (9, 7, '{"type":"call_finished","call_id":"call_bf804e60523b74551148","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798522615707}');
INSERT INTO stoic.events VALUES (9, 8, '{"type":"run_ended","status":"suspended","at":1798522615707}');
INSERT INTO stoic.events VALUES (9, 9, '{"type":"woken","at":1798522615721}');
INSERT INTO stoic.events VALUES (9, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_3514907ce8e5005af61c","verdict":"approve","by":"on-call","at":1798522615713},"at":1798522615721}');
INSERT INTO stoic.events VALUES (9, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798522615721}');
INSERT INTO stoic.events VALUES (9, 12, '{"type":"judged","call_id":"call_3514907ce8e5005af61c","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798522615729}');
INSERT INTO stoic.events VALUES (9, 13, '{"type":"call_started","call_id":"call_3514907ce8e5005af61c","at":1798522615729}');
INSERT INTO stoic.events VALUES (9, 14, '{"type":"call_finished","call_id":"call_3514907ce8e5005af61c","content":"3","at":1798522615731}');
INSERT INTO stoic.events VALUES (9, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798522615733}');
INSERT INTO stoic.events VALUES (9, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"model":"scripted","at":1798522615739}');
INSERT INTO stoic.events VALUES (9, 17, '{"type":"run_ended","status":"completed","at":1798522615739}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522615755}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798522615759}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d1ac94f0440f22393b44","name":"add","arguments":{"x":1,"y":2}},{"id":"call_5dd3448507343d6418b6","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798522615761}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"judged","call_id":"call_5dd3448507343d6418b6","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798522615762}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"judged","call_id":"call_d1ac94f0440f22393b44","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798522615765}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"parked","call_id":"call_d1ac94f0440f22393b44","pending":[{"id":"call_d1ac94f0440f22393b44","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"is_converted":true,"at":1798522615765}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_finished","call_id":"call_5dd3448507343d6418b6","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798522615771}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"run_ended","status":"suspended","at":1798522615772}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522615784}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798522615789}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_b24d6d197ec6f18d190a","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798522615791}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"call_started","call_id":"call_b24d6d197ec6f18d190a","at":1798522615791}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"parked","call_id":"call_b24d6d197ec6f18d190a","pending":[{"id":"call_b24d6d197ec6f18d190a","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"is_converted":true,"at":1798522615793}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"received","letter":{"type":"decision","call_id":"call_b24d6d197ec6f18d190a","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798522615796},"at":1798522615799}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"call_started","call_id":"call_b24d6d197ec6f18d190a","at":1798522615800}');
INSERT INTO stoic.events VALUES (11, 8, '{"type":"call_finished","call_id":"call_b24d6d197ec6f18d190a","content":"That one.","at":1798522615803}');
INSERT INTO stoic.events VALUES (11, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"model":"scripted","at":1798522615805}');
INSERT INTO stoic.events VALUES (11, 10, '{"type":"run_ended","status":"completed","at":1798522615805}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"kind":"goal","at":1798522615986}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798522615987}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_5cd6ecfe8a8f4e857c5e","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"model":"scripted","at":1798522615988}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"call_started","call_id":"call_5cd6ecfe8a8f4e857c5e","at":1798522615988}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Find it.","limits":{},"kind":"goal","at":1798522615996}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","at":1798522615999}');
INSERT INTO stoic.events VALUES (12, 5, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","session":"sub-call_5cd6ecfe8a8f4e857c5e","call_id":"call_5cd6ecfe8a8f4e857c5e","at":1798522616003}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","at":1798522616005}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"run_ended","status":"completed","at":1798522616005}');
INSERT INTO stoic.events VALUES (12, 6, '{"type":"call_finished","call_id":"call_5cd6ecfe8a8f4e857c5e","content":"Found.","at":1798522616009}');
INSERT INTO stoic.events VALUES (12, 7, '{"type":"run_ended","status":"max_turns","at":1798522616012}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522616023}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798522616032}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1737420454de4b6ec425","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798522616043}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"call_started","call_id":"call_1737420454de4b6ec425","reconciles":true,"at":1798522616044}');
INSERT INTO stoic.events VALUES (14, 5, '{"type":"reconciled","call_id":"call_1737420454de4b6ec425","outcome":"did_not_happen","reason":"This call lost its connection: ConnectionError.","at":1798522616148}');
INSERT INTO stoic.events VALUES (14, 6, '{"type":"call_started","call_id":"call_1737420454de4b6ec425","reconciles":true,"at":1798522616148}');
INSERT INTO stoic.events VALUES (14, 7, '{"type":"call_finished","call_id":"call_1737420454de4b6ec425","content":"{\"paid\":5}","at":1798522616155}');
INSERT INTO stoic.events VALUES (14, 8, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798522616160}');
INSERT INTO stoic.events VALUES (14, 9, '{"type":"run_ended","status":"completed","at":1798522616160}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798522616171}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798522616173}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1541d1db4a6205e13eda","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798522616175}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"call_started","call_id":"call_1541d1db4a6205e13eda","reconciles":true,"at":1798522616175}');
INSERT INTO stoic.events VALUES (15, 5, '{"type":"parked","call_id":"call_1541d1db4a6205e13eda","pending":[{"id":"call_1541d1db4a6205e13eda","name":"pay","arguments":{"cents":5},"reason":"This call lost its connection: ConnectionError. Did it take effect? If so, answer with its result. If not, approve, and it runs again. If you cannot tell, deny.","kind":"outcome","session":"in-doubt"}],"is_converted":true,"at":1798522616180}');
INSERT INTO stoic.events VALUES (15, 6, '{"type":"run_ended","status":"suspended","at":1798522616184}');
INSERT INTO stoic.events VALUES (16, 1, '{"type":"received","letter":{"type":"signal","kind":"a","payload":4},"at":1798522616194}');
INSERT INTO stoic.events VALUES (16, 2, '{"type":"run_started","goal":"{\"order\": \"A1\"}","limits":{},"kind":"workflow","seed":"f8b11d8687e559fcde947f05fd4ed4f0","at":1798522616195}');
INSERT INTO stoic.events VALUES (16, 3, '{"type":"equipped","model":"workflow","at":1798522616203}');
INSERT INTO stoic.events VALUES (16, 4, '{"type":"step_called","call":{"id":"call_a5faf50c1f63df1e3ae6","name":"int","arguments":{"args":["A1"]}},"key":"int(args=[''A1''])@b17223399863#1","at":1798522616207}');
INSERT INTO stoic.events VALUES (16, 5, '{"type":"call_started","call_id":"call_a5faf50c1f63df1e3ae6","at":1798522616208}');
INSERT INTO stoic.events VALUES (16, 6, '{"type":"raised","call_id":"call_a5faf50c1f63df1e3ae6","types":["builtins:ValueError","builtins:Exception"],"message":"invalid literal for int() with base 10: ''A1''","fields":{"args":["invalid literal for int() with base 10: ''A1''"]},"at":1798522616217}');
INSERT INTO stoic.events VALUES (16, 7, '{"type":"call_finished","call_id":"call_a5faf50c1f63df1e3ae6","content":"ValueError: invalid literal for int() with base 10: ''A1''","is_error":true,"at":1798522616217}');
INSERT INTO stoic.events VALUES (16, 8, '{"type":"step_called","call":{"id":"call_5b28b9ec37b4df4a63a5","name":"agent","arguments":{"goal":"How many?"}},"key":"agent(goal=''How many?'')@394b65efd386#1","idempotent":true,"at":1798522616220}');
INSERT INTO stoic.events VALUES (16, 9, '{"type":"call_started","call_id":"call_5b28b9ec37b4df4a63a5","at":1798522616222}');
INSERT INTO stoic.events VALUES (17, 1, '{"type":"run_started","goal":"How many?","limits":{},"key":"call_5b28b9ec37b4df4a63a5","tries":3,"kind":"think","at":1798522616228}');
INSERT INTO stoic.events VALUES (17, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798522616233}');
INSERT INTO stoic.events VALUES (16, 10, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","session":"sub-call_5b28b9ec37b4df4a63a5","call_id":"call_5b28b9ec37b4df4a63a5","at":1798522616235}');
INSERT INTO stoic.events VALUES (17, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_fd6ecdefb529e9b2efa8","name":"return_result","arguments":{"result":2}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798522616236}');
INSERT INTO stoic.events VALUES (17, 4, '{"type":"call_started","call_id":"call_fd6ecdefb529e9b2efa8","at":1798522616238}');
INSERT INTO stoic.events VALUES (17, 5, '{"type":"call_finished","call_id":"call_fd6ecdefb529e9b2efa8","content":"Accepted.","at":1798522616240}');
INSERT INTO stoic.events VALUES (17, 6, '{"type":"run_ended","status":"completed","at":1798522616242}');
INSERT INTO stoic.events VALUES (16, 11, '{"type":"call_finished","call_id":"call_5b28b9ec37b4df4a63a5","content":"{\"text\":\"2\",\"status\":\"completed\",\"session\":\"sub-call_5b28b9ec37b4df4a63a5\",\"turns\":1,\"usage\":{\"input_tokens\":17,\"output_tokens\":29},\"messages\":[],\"output\":2,\"error\":\"\",\"pending\":[],\"wake_at\":null}","at":1798522616248}');
INSERT INTO stoic.events VALUES (16, 12, '{"type":"patched","name":"counted","at":1798522616250}');
INSERT INTO stoic.events VALUES (16, 13, '{"type":"step_called","call":{"id":"call_b15d7b7150e0bc650a7e","name":"add","arguments":{"x":2,"y":1}},"key":"add(x=2, y=1)@c70737dd6c0d#1","at":1798522616253}');
INSERT INTO stoic.events VALUES (16, 14, '{"type":"call_started","call_id":"call_b15d7b7150e0bc650a7e","at":1798522616253}');
INSERT INTO stoic.events VALUES (16, 15, '{"type":"call_finished","call_id":"call_b15d7b7150e0bc650a7e","content":"3","at":1798522616264}');
INSERT INTO stoic.events VALUES (16, 16, '{"type":"wait_started","key":"wait(a)#1","signal":"a","at":1798522616267}');
INSERT INTO stoic.events VALUES (16, 17, '{"type":"wait_ended","key":"wait(a)#1","signal":{"type":"signal","kind":"a","payload":4},"at":1798522616267}');
INSERT INTO stoic.events VALUES (16, 18, '{"type":"wait_started","key":"wait(b)#1","signal":"b","at":1798522616270}');
INSERT INTO stoic.events VALUES (16, 19, '{"type":"run_ended","status":"suspended","signals":["b"],"at":1798522616270}');
INSERT INTO stoic.events VALUES (18, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"kind":"goal","at":1798522616619}');
INSERT INTO stoic.events VALUES (18, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798522616635}');
INSERT INTO stoic.events VALUES (18, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_0628e7288e4d8b59c95d","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798522616645}');
INSERT INTO stoic.events VALUES (18, 4, '{"type":"call_started","call_id":"call_0628e7288e4d8b59c95d","at":1798522616647}');
INSERT INTO stoic.events VALUES (18, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798522616655}');
INSERT INTO stoic.events VALUES (18, 6, '{"type":"call_finished","call_id":"call_0628e7288e4d8b59c95d","content":"The plan is saved.","at":1798522616655}');
INSERT INTO stoic.events VALUES (18, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_c7ddaf66f0dcccb33584","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"model":"scripted","at":1798522616660}');
INSERT INTO stoic.events VALUES (18, 8, '{"type":"call_started","call_id":"call_c7ddaf66f0dcccb33584","at":1798522616660}');
INSERT INTO stoic.events VALUES (18, 9, '{"type":"call_finished","call_id":"call_c7ddaf66f0dcccb33584","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798522616676}');
INSERT INTO stoic.events VALUES (18, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_a3d5edaf9194beb9d1ea","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"model":"scripted","at":1798522616686}');
INSERT INTO stoic.events VALUES (18, 11, '{"type":"call_started","call_id":"call_a3d5edaf9194beb9d1ea","at":1798522616687}');
INSERT INTO stoic.events VALUES (18, 12, '{"type":"call_finished","call_id":"call_a3d5edaf9194beb9d1ea","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798522616696}');
INSERT INTO stoic.events VALUES (18, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_30bc8b0663b65de10756","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"model":"scripted","at":1798522616703}');
INSERT INTO stoic.events VALUES (18, 14, '{"type":"call_started","call_id":"call_30bc8b0663b65de10756","at":1798522616703}');
INSERT INTO stoic.events VALUES (18, 15, '{"type":"call_finished","call_id":"call_30bc8b0663b65de10756","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798522616708}');
INSERT INTO stoic.events VALUES (18, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_e764504161df8f7b6740","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"model":"scripted","at":1798522616720}');
INSERT INTO stoic.events VALUES (18, 17, '{"type":"call_started","call_id":"call_e764504161df8f7b6740","at":1798522616720}');
INSERT INTO stoic.events VALUES (18, 18, '{"type":"call_finished","call_id":"call_e764504161df8f7b6740","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798522616721}');
INSERT INTO stoic.events VALUES (18, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_bd855b89c2000a1d8210","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"model":"scripted","at":1798522616722}');
INSERT INTO stoic.events VALUES (18, 20, '{"type":"call_started","call_id":"call_bd855b89c2000a1d8210","at":1798522616722}');
INSERT INTO stoic.events VALUES (18, 21, '{"type":"call_finished","call_id":"call_bd855b89c2000a1d8210","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798522616723}');
INSERT INTO stoic.events VALUES (18, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_cc7aead695013394c38a","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"model":"scripted","at":1798522616725}');
INSERT INTO stoic.events VALUES (18, 23, '{"type":"call_started","call_id":"call_cc7aead695013394c38a","at":1798522616725}');
INSERT INTO stoic.events VALUES (18, 24, '{"type":"call_finished","call_id":"call_cc7aead695013394c38a","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798522616731}');
INSERT INTO stoic.events VALUES (18, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"model":"scripted","at":1798522616733}');
INSERT INTO stoic.events VALUES (18, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798522616734}');
INSERT INTO stoic.events VALUES (18, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_0e6eba892b752b47debb","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"model":"scripted","at":1798522616740}');
INSERT INTO stoic.events VALUES (18, 28, '{"type":"call_started","call_id":"call_0e6eba892b752b47debb","at":1798522616740}');
INSERT INTO stoic.events VALUES (18, 29, '{"type":"call_finished","call_id":"call_0e6eba892b752b47debb","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798522616743}');
INSERT INTO stoic.events VALUES (18, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_7124953a2a4e0bfdad1e","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"model":"scripted","at":1798522616764}');
INSERT INTO stoic.events VALUES (18, 31, '{"type":"call_started","call_id":"call_7124953a2a4e0bfdad1e","at":1798522616764}');
INSERT INTO stoic.events VALUES (18, 32, '{"type":"call_finished","call_id":"call_7124953a2a4e0bfdad1e","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798522616767}');
INSERT INTO stoic.events VALUES (18, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_8a7db77b04e3eb196b5a","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"model":"scripted","at":1798522616776}');
INSERT INTO stoic.events VALUES (18, 34, '{"type":"call_started","call_id":"call_8a7db77b04e3eb196b5a","at":1798522616776}');
INSERT INTO stoic.events VALUES (18, 35, '{"type":"call_finished","call_id":"call_8a7db77b04e3eb196b5a","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798522616784}');
INSERT INTO stoic.events VALUES (18, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_1a07a639187d056cf5dd","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"model":"scripted","at":1798522616786}');
INSERT INTO stoic.events VALUES (18, 37, '{"type":"call_started","call_id":"call_1a07a639187d056cf5dd","at":1798522616786}');
INSERT INTO stoic.events VALUES (18, 38, '{"type":"call_finished","call_id":"call_1a07a639187d056cf5dd","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798522616791}');
INSERT INTO stoic.events VALUES (18, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_6751a90c3fae91a311f9","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"model":"scripted","at":1798522616793}');
INSERT INTO stoic.events VALUES (18, 40, '{"type":"call_started","call_id":"call_6751a90c3fae91a311f9","at":1798522616793}');
INSERT INTO stoic.events VALUES (18, 41, '{"type":"call_finished","call_id":"call_6751a90c3fae91a311f9","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798522616799}');
INSERT INTO stoic.events VALUES (18, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"model":"scripted","at":1798522616804}');
INSERT INTO stoic.events VALUES (18, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_259ca26fc3df06825e62","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"model":"scripted","at":1798522616806}');
INSERT INTO stoic.events VALUES (18, 44, '{"type":"call_started","call_id":"call_259ca26fc3df06825e62","at":1798522616806}');
INSERT INTO stoic.events VALUES (18, 45, '{"type":"call_finished","call_id":"call_259ca26fc3df06825e62","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798522616813}');
INSERT INTO stoic.events VALUES (18, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"model":"scripted","at":1798522616814}');
INSERT INTO stoic.events VALUES (18, 47, '{"type":"run_ended","status":"completed","at":1798522616814}');
INSERT INTO stoic.events VALUES (19, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-29, note] \"A point\"\n- [#1, 2026-12-29, https://example.com] \"Black tea\\u0000\"","kind":"message","at":1798522617353}');
INSERT INTO stoic.events VALUES (19, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798522617371}');
INSERT INTO stoic.events VALUES (19, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"model":"scripted","at":1798522617374}');
INSERT INTO stoic.events VALUES (19, 4, '{"type":"run_ended","status":"completed","at":1798522617374}');
INSERT INTO stoic.events VALUES (20, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","kind":"guest","at":1798522617750}');
INSERT INTO stoic.events VALUES (20, 2, '{"type":"equipped","model":"sandbox","at":1798522617755}');
INSERT INTO stoic.events VALUES (20, 3, '{"type":"relayed","call":{"id":"call_4c5892e248ecc50c88f1","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798522617780}');
INSERT INTO stoic.events VALUES (20, 4, '{"type":"call_started","call_id":"call_4c5892e248ecc50c88f1","at":1798522617968}');
INSERT INTO stoic.events VALUES (20, 5, '{"type":"call_finished","call_id":"call_4c5892e248ecc50c88f1","content":"0","at":1798522618004}');
INSERT INTO stoic.events VALUES (20, 6, '{"type":"relayed","call":{"id":"call_852f456c3dfd54801554","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798522618008}');
INSERT INTO stoic.events VALUES (20, 7, '{"type":"call_started","call_id":"call_852f456c3dfd54801554","at":1798522618015}');
INSERT INTO stoic.events VALUES (20, 8, '{"type":"call_finished","call_id":"call_852f456c3dfd54801554","content":"\"task-9a8fd40eed26f162\"","at":1798522618028}');
INSERT INTO stoic.events VALUES (20, 9, '{"type":"reported","kind":"log","data":"task-9a8fd40eed26f162","at":1798522618040}');
INSERT INTO stoic.events VALUES (20, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798522618045}');
INSERT INTO stoic.events VALUES (20, 11, '{"type":"run_ended","status":"completed","at":1798522618045}');
INSERT INTO stoic.features VALUES ('rate limits', 1);
INSERT INTO stoic.features VALUES ('a journal', 2);
INSERT INTO stoic.features VALUES ('conversations', 1);
INSERT INTO stoic.features VALUES ('schedules', 1);
INSERT INTO stoic.features VALUES ('mailboxes', 1);
INSERT INTO stoic.features VALUES ('a server''s indexes', 1);
INSERT INTO stoic.features VALUES ('records', 1);
INSERT INTO stoic.features VALUES ('guests'' databases', 1);
INSERT INTO stoic.format VALUES (2);
INSERT INTO stoic.guest_databases VALUES ('writer', '\x53514c69746520666f726d61742033001000010100402020000000010000000200000000000000000000000100000004000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000001002e63010d000000010fd6000fd6000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000028010617151501357461626c657365656e7365656e02435245415445205441424c45207365656e286e290d000000010ffb000ffb000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000301020107');
INSERT INTO stoic.inbox VALUES (1, 'interrupted', '{"type":"interrupt"}', 1);
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_3514907ce8e5005af61c","verdict":"approve","by":"on-call","at":1798522615713}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.inbox VALUES (4, 'answered', '{"type":"decision","call_id":"call_b24d6d197ec6f18d190a","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798522615796}', 1);
INSERT INTO stoic.inbox VALUES (5, 'shipping', '{"type":"signal","kind":"a","payload":4}', 1);
INSERT INTO stoic.mail VALUES (1, 'task-9a8fd40eed26f162', 'reader', 'writer', '{"n":7}', 1798522618.027723, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798522616.821307, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798522617.15562, 0.5, '[]', '{}', '', 'A point');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-77a149dcc1aceb18', 'chat-77a149dcc1aceb18', NULL, 1798522617.353, 0.5, '["sender"]', '{}', '', 'My name is Ann.');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-77a149dcc1aceb18', 'chat-77a149dcc1aceb18', NULL, 1798522617.384594, 0.5, '["agent"]', '{}', '', 'Hello.');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-77a149dcc1aceb18', '', NULL, 1798522617.374, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann');
INSERT INTO stoic.memory_embedders VALUES ('host', 'function:bag (64 dimensions)');
INSERT INTO stoic.memory_lengths VALUES (1, 'host', 5);
INSERT INTO stoic.memory_lengths VALUES (2, 'host', 5);
INSERT INTO stoic.memory_lengths VALUES (3, 'host', 8);
INSERT INTO stoic.memory_lengths VALUES (4, 'host', 8);
INSERT INTO stoic.memory_lengths VALUES (5, 'host', 7);
INSERT INTO stoic.memory_tags VALUES (1, 'drink');
INSERT INTO stoic.memory_tags VALUES (3, 'sender');
INSERT INTO stoic.memory_tags VALUES (4, 'agent');
INSERT INTO stoic.memory_vectors VALUES (1, 1, 'host', 'function:bag (64 dimensions)', '\x00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000f304353f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000f304353f0000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (2, 2, 'host', 'function:bag (64 dimensions)', '\x000000000000000000000000f304353f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000f304353f000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (3, 2, 'host', 'caller:2', '\x9a99193fcdcc4c3f', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (4, 3, 'host', 'function:bag (64 dimensions)', '\x0000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (5, 4, 'host', 'function:bag (64 dimensions)', '\x000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (6, 5, 'host', 'function:bag (64 dimensions)', '\x0000000000000000000000000000000000000000000000000000003f000000000000000000000000000000000000003f00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'ann');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', 'hello');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', 'a');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'is');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'is');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', '29');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', 'tea');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'name');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'ann');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'my');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'name');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', '29');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', 'point');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'is');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', 'black');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'their');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'ann');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', '29');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'name');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', '29');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', '29');
INSERT INTO stoic.memory_words VALUES (3, 8, 0, 1, 'host', 'hello');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'my');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', 'decemb');
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_3514907ce8e5005af61c', 1798522615.7289584);
INSERT INTO stoic.receipts VALUES ('2c44c13d-e02b-4827-9da4-bf2a734259d3', '2026-12-29 05:37:04.331744+00');
INSERT INTO stoic.receipts VALUES ('d2f65428-1aae-453c-8e06-b45215e76e50', '2026-12-29 05:37:04.362963+00');
INSERT INTO stoic.receipts VALUES ('e6773e26-6eb0-4566-9252-696f7736a823', '2026-12-29 05:37:04.658064+00');
INSERT INTO stoic.receipts VALUES ('6dda0bb5-a783-462f-abfd-23273900e163', '2026-12-29 05:37:04.668947+00');
INSERT INTO stoic.receipts VALUES ('ac30864e-64f4-4707-8848-24fd32a5cf11', '2026-12-29 05:37:04.677717+00');
INSERT INTO stoic.receipts VALUES ('a5f66227-cf40-4433-b446-60c1fa1f7fce', '2026-12-29 05:37:04.692867+00');
INSERT INTO stoic.receipts VALUES ('694a4b76-b0af-4b00-a44b-26fdb11bdce4', '2026-12-29 05:37:04.704366+00');
INSERT INTO stoic.receipts VALUES ('9bc121d1-0e80-4c50-9b57-bfbe5301d888', '2026-12-29 05:37:04.709046+00');
INSERT INTO stoic.records VALUES ('note', 1, '\x00ff');
INSERT INTO stoic.schedules VALUES ('336b53e0dc7c88c5', 'host', NULL, 1798531200, '{"id":"336b53e0dc7c88c5","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798531200.0}');
INSERT INTO stoic.schedules VALUES ('a00baad5bf6733e8', 'host', NULL, 4102444800, '{"id":"a00baad5bf6733e8","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798522615.43, 1798522615.45, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798522615.456, 1798522615.456, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (3, 'crashed', 'agent', 'unfinished', 'Go', 1798522615.465, 1798522615.465, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'interrupted', 'agent', 'unfinished', 'Go', 1798522615.478, 1798522615.478, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'late', 'agent', 'timeout', 'Go', 1798522615.496, 1798522615.597, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'failed', 'agent', 'error', 'Go', 1798522615.615, 1798522615.623, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'resting', 'agent', 'error', '', 1798522615.629, 1798522615.629, 0, '{}', NULL, NULL, NULL, NULL, 4000000000, NULL);
INSERT INTO stoic.sessions VALUES (8, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798522615.653, 1798522615.663, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'approved', 'agent', 'completed', 'Go', 1798522615.678, 1798522615.739, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'suspended', 'agent', 'suspended', 'Go', 1798522615.755, 1798522615.772, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL, NULL, 'person');
INSERT INTO stoic.sessions VALUES (11, 'answered', 'agent', 'completed', 'Go', 1798522615.784, 1798522615.805, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (12, 'delegated', 'agent', 'max_turns', 'Go', 1798522615.986, 1798522616.012, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'sub-call_5cd6ecfe8a8f4e857c5e', 'child', 'completed', 'Find it.', 1798522615.996, 1798522616.005, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'reconciled', 'agent', 'completed', 'Go', 1798522616.023, 1798522616.16, 2, '{"input_tokens":83,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'in-doubt', 'agent', 'suspended', 'Go', 1798522616.171, 1798522616.184, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person');
INSERT INTO stoic.sessions VALUES (16, 'shipping', 'shipping', 'suspended', '{"order": "A1"}', 1798522616.195, 1798522616.27, 0, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (17, 'sub-call_5b28b9ec37b4df4a63a5', 'agent', 'completed', 'How many?', 1798522616.228, 1798522616.242, 1, '{"input_tokens":17,"output_tokens":29}', 'shipping', NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (18, 'compacted', 'agent', 'completed', 'Read', 1798522616.619, 1798522616.814, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (19, 'chat-77a149dcc1aceb18', 'host', 'completed', 'My name is Ann.', 1798522617.353, 1798522617.374, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (20, 'ab813f0af120c84d', 'writer', 'completed', 'Run <guest>', 1798522617.75, 1798522618.045, 1, '{}', NULL, NULL, NULL, NULL, NULL, NULL);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 5, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 21, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 5, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 6, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 20, true);
ALTER TABLE ONLY stoic.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (agent, sender, place);
ALTER TABLE ONLY stoic.dream_cursors
    ADD CONSTRAINT dream_cursors_pkey PRIMARY KEY (agent, session);
ALTER TABLE ONLY stoic.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (session, "position");
ALTER TABLE ONLY stoic.features
    ADD CONSTRAINT features_pkey PRIMARY KEY (name);
ALTER TABLE ONLY stoic.guest_databases
    ADD CONSTRAINT guest_databases_pkey PRIMARY KEY (agent);
ALTER TABLE ONLY stoic.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (key);
ALTER TABLE ONLY stoic.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY stoic.leases
    ADD CONSTRAINT leases_session_key UNIQUE (session);
ALTER TABLE ONLY stoic.mail
    ADD CONSTRAINT mail_id_key UNIQUE (id);
ALTER TABLE ONLY stoic.mail
    ADD CONSTRAINT mail_pkey PRIMARY KEY (key);
ALTER TABLE ONLY stoic.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stoic.memory_embedders
    ADD CONSTRAINT memory_embedders_pkey PRIMARY KEY (agent);
ALTER TABLE ONLY stoic.memory_lengths
    ADD CONSTRAINT memory_lengths_pkey PRIMARY KEY (entry);
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_pkey PRIMARY KEY (entry, tag);
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_entry_space_key UNIQUE (entry, space);
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_pkey PRIMARY KEY (key);
ALTER TABLE ONLY stoic.rate_uses
    ADD CONSTRAINT rate_uses_pkey PRIMARY KEY (bucket, user_id);
ALTER TABLE ONLY stoic.receipts
    ADD CONSTRAINT receipts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stoic.records
    ADD CONSTRAINT records_pkey PRIMARY KEY (name);
ALTER TABLE ONLY stoic.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stoic.sessions
    ADD CONSTRAINT sessions_id_key UNIQUE (id);
ALTER TABLE ONLY stoic.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (key);
ALTER TABLE ONLY stoic.snapshots
    ADD CONSTRAINT snapshots_pkey PRIMARY KEY (session, "position");
CREATE INDEX conversations_by_idleness ON stoic.conversations USING btree (agent, idle_at);
CREATE INDEX inbox_by_news ON stoic.inbox USING btree (session) WHERE (is_new = 1);
CREATE INDEX inbox_by_session ON stoic.inbox USING btree (session, key);
CREATE INDEX mail_by_agent ON stoic.mail USING btree (agent, key);
CREATE INDEX memories_by_kind ON stoic.memories USING btree (agent, kind, at, id);
CREATE INDEX memories_by_sender ON stoic.memories USING btree (agent, sender, kind, at, id);
CREATE INDEX memories_by_thread ON stoic.memories USING btree (agent, thread, sender, project, at, id) WHERE (superseded_by IS NULL);
CREATE INDEX memory_lengths_by_agent ON stoic.memory_lengths USING btree (agent) INCLUDE (length);
CREATE INDEX memory_tags_by_tag ON stoic.memory_tags USING btree (tag, entry);
CREATE INDEX memory_vectors_by_space ON stoic.memory_vectors USING btree (agent, space, key);
CREATE INDEX memory_words_by_entry ON stoic.memory_words USING btree (entry);
CREATE INDEX memory_words_by_word ON stoic.memory_words USING btree (word, agent);
CREATE INDEX receipts_by_time ON stoic.receipts USING btree (at);
CREATE INDEX schedules_by_agent ON stoic.schedules USING btree (agent, sender);
CREATE INDEX schedules_by_time ON stoic.schedules USING btree (next_at);
CREATE INDEX sessions_by_agent ON stoic.sessions USING btree (agent, updated);
CREATE INDEX sessions_by_parent ON stoic.sessions USING btree (parent) WHERE (parent IS NOT NULL);
CREATE INDEX sessions_by_project ON stoic.sessions USING btree (project, updated) WHERE (project IS NOT NULL);
CREATE INDEX sessions_by_sender ON stoic.sessions USING btree (sender, updated) WHERE (sender IS NOT NULL);
CREATE INDEX sessions_by_status ON stoic.sessions USING btree (status, updated);
CREATE INDEX sessions_by_time ON stoic.sessions USING btree (updated);
CREATE INDEX sessions_by_wait ON stoic.sessions USING btree (waits_for, updated) WHERE (waits_for IS NOT NULL);
CREATE INDEX sessions_by_wake_time ON stoic.sessions USING btree (status, agent, wake_at) WHERE ((wake_at IS NOT NULL) AND (parent IS NULL));
CREATE TRIGGER drop_snapshots AFTER UPDATE ON stoic.events FOR EACH ROW EXECUTE FUNCTION stoic.drop_snapshots();
ALTER TABLE ONLY stoic.events
    ADD CONSTRAINT events_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.snapshots
    ADD CONSTRAINT snapshots_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
