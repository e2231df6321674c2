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
    waits_for text,
    channel text
);
CREATE FUNCTION stoic.append_and_count(receipt uuid, name text, held bigint, added text[], info stoic.sessions, paid json) RETURNS text
    LANGUAGE plpgsql
    AS $$
    DECLARE
        is_counted BOOLEAN := paid IS NULL OR EXISTS (SELECT FROM receipts WHERE id = receipt);
        outcome TEXT := append_events(receipt, name, held, added, info);
        made spending;
    BEGIN
        IF outcome = 'done' AND NOT is_counted THEN
            FOR made IN SELECT * FROM json_populate_recordset(NULL::spending, paid) LOOP
                INSERT INTO spending (created, agent, sender, day, session, model, calls, unpriced, usd, input_tokens, output_tokens, cached_tokens, cache_write_tokens, reasoning_tokens, hidden_tokens, position) SELECT created, agent, sender, made.day, made.session, made.model, made.calls, made.unpriced, made.usd, made.input_tokens, made.output_tokens, made.cached_tokens, made.cache_write_tokens, made.reasoning_tokens, made.hidden_tokens, made.position + (SELECT max(position) FROM events WHERE events.session = sessions.key) FROM sessions WHERE id = name ON CONFLICT (day, created, session, model) DO UPDATE SET position = excluded.position,
    calls = spending.calls + excluded.calls, unpriced = spending.unpriced + excluded.unpriced, usd = spending.usd + excluded.usd, input_tokens = spending.input_tokens + excluded.input_tokens, output_tokens = spending.output_tokens + excluded.output_tokens, cached_tokens = spending.cached_tokens + excluded.cached_tokens, cache_write_tokens = spending.cache_write_tokens + excluded.cache_write_tokens, reasoning_tokens = spending.reasoning_tokens + excluded.reasoning_tokens, hidden_tokens = spending.hidden_tokens + excluded.hidden_tokens
    WHERE excluded.position > spending.position;
            END LOOP;
        END IF;
        RETURN outcome;
    END $$;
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
                INSERT INTO sessions (id, agent, status, title, created, updated, turns, usage, parent, sender, project, source, wake_at, waits_for, channel) VALUES (name, info.agent, info.status, info.title, info.created, info.updated, info.turns, info.usage, info.parent, info.sender, info.project, info.source, info.wake_at, info.waits_for, info.channel)
                ON CONFLICT (id) DO UPDATE SET (agent, status, title, created, updated, turns, usage, parent, sender, project, source, wake_at, waits_for, channel) = (info.agent, info.status, info.title, info.created, info.updated, info.turns, info.usage, info.parent, info.sender, info.project, info.source, info.wake_at, info.waits_for, info.channel);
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
CREATE TABLE stoic.spending (
    day text NOT NULL,
    created double precision NOT NULL,
    session bigint NOT NULL,
    model text NOT NULL,
    agent text NOT NULL,
    sender text,
    "position" bigint NOT NULL,
    calls bigint NOT NULL,
    unpriced bigint NOT NULL,
    usd double precision NOT NULL,
    input_tokens bigint NOT NULL,
    output_tokens bigint NOT NULL,
    cached_tokens bigint NOT NULL,
    cache_write_tokens bigint NOT NULL,
    reasoning_tokens bigint NOT NULL,
    hidden_tokens bigint NOT NULL
);
ALTER TABLE ONLY stoic.inbox ALTER COLUMN key SET DEFAULT nextval('stoic.inbox_key_seq'::regclass);
ALTER TABLE ONLY stoic.leases ALTER COLUMN epoch SET DEFAULT nextval('stoic.leases_epoch_seq'::regclass);
ALTER TABLE ONLY stoic.mail ALTER COLUMN key SET DEFAULT nextval('stoic.mail_key_seq'::regclass);
ALTER TABLE ONLY stoic.memories ALTER COLUMN id SET DEFAULT nextval('stoic.memories_id_seq'::regclass);
ALTER TABLE ONLY stoic.memory_vectors ALTER COLUMN key SET DEFAULT nextval('stoic.memory_vectors_key_seq'::regclass);
ALTER TABLE ONLY stoic.sessions ALTER COLUMN key SET DEFAULT nextval('stoic.sessions_key_seq'::regclass);
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-02c09d99f8bdb381', 11798528116.835705);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-02c09d99f8bdb381', 'ann', 1798528116.909, 4, 1798528116.919);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798528113908}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798528113908}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798528113908}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798528113919}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_cd14e40df0cf461805d3","name":"add","arguments":{"x":17,"y":28}},{"id":"call_a493b68a3aa6177da71d","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798528113927}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_cd14e40df0cf461805d3","at":1798528113928}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_a493b68a3aa6177da71d","at":1798528113928}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798528113936}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_cd14e40df0cf461805d3","content":"45","at":1798528113936}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_a493b68a3aa6177da71d","content":"null","at":1798528113936}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"model":"scripted","at":1798528113939}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798528113939}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798528113908}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798528113908}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798528113908}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798528113919}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_41645237d5c5e5fe413a","name":"add","arguments":{"x":17,"y":28}},{"id":"call_8b91d5604e68c472b502","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798528113927}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_41645237d5c5e5fe413a","at":1798528113928}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_8b91d5604e68c472b502","at":1798528113928}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798528113936}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_41645237d5c5e5fe413a","content":"45","at":1798528113936}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_8b91d5604e68c472b502","content":"null","at":1798528113936}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798528113951}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528113968}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798528113971}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_aaa3f848e7faa0934e7d","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798528113975}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"call_started","call_id":"call_aaa3f848e7faa0934e7d","at":1798528113976}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528113987}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798528113991}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_bfa94795e746dd910219","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798528113995}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_bfa94795e746dd910219","at":1798528113996}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"kind":"goal","at":1798528114012}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","at":1798528114015}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"stopping","status":"timeout","at":1798528114112}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"run_ended","status":"timeout","at":1798528114115}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114132}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798528114135}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798528114137}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798528114161}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"run_ended","status":"error","wake_at":4000000000000,"at":1798528114161}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"kind":"think","at":1798528114202}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798528114207}');
INSERT INTO stoic.events VALUES (8, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_cb6c7e495f94b6a505b3","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798528114211}');
INSERT INTO stoic.events VALUES (8, 4, '{"type":"call_started","call_id":"call_cb6c7e495f94b6a505b3","at":1798528114212}');
INSERT INTO stoic.events VALUES (8, 5, '{"type":"call_finished","call_id":"call_cb6c7e495f94b6a505b3","content":"Accepted.","at":1798528114213}');
INSERT INTO stoic.events VALUES (8, 6, '{"type":"run_ended","status":"completed","at":1798528114214}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114235}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798528114242}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_9b67a47db13277aeb21c","name":"add","arguments":{"x":1,"y":2}},{"id":"call_da577ae112932d263dcc","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798528114247}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"judged","call_id":"call_da577ae112932d263dcc","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798528114248}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"judged","call_id":"call_9b67a47db13277aeb21c","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798528114259}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"parked","call_id":"call_9b67a47db13277aeb21c","pending":[{"id":"call_9b67a47db13277aeb21c","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"is_converted":true,"at":1798528114259}');
INSERT INTO stoic.events VALUES (9, 7, '{"type":"call_finished","call_id":"call_da577ae112932d263dcc","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798528114267}');
INSERT INTO stoic.events VALUES (9, 8, '{"type":"run_ended","status":"suspended","at":1798528114267}');
INSERT INTO stoic.events VALUES (9, 9, '{"type":"woken","at":1798528114316}');
INSERT INTO stoic.events VALUES (9, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_9b67a47db13277aeb21c","verdict":"approve","by":"on-call","at":1798528114284},"at":1798528114316}');
INSERT INTO stoic.events VALUES (9, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798528114316}');
INSERT INTO stoic.events VALUES (9, 12, '{"type":"judged","call_id":"call_9b67a47db13277aeb21c","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798528114331}');
INSERT INTO stoic.events VALUES (9, 13, '{"type":"call_started","call_id":"call_9b67a47db13277aeb21c","at":1798528114331}');
INSERT INTO stoic.events VALUES (9, 14, '{"type":"call_finished","call_id":"call_9b67a47db13277aeb21c","content":"3","at":1798528114336}');
INSERT INTO stoic.events VALUES (9, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798528114347}');
INSERT INTO stoic.events VALUES (9, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"model":"scripted","at":1798528114351}');
INSERT INTO stoic.events VALUES (9, 17, '{"type":"run_ended","status":"completed","at":1798528114351}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114367}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798528114375}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4196b68f8b8a528aa794","name":"add","arguments":{"x":1,"y":2}},{"id":"call_9bfd04784d2dd88adc99","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798528114379}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"judged","call_id":"call_9bfd04784d2dd88adc99","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798528114380}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"judged","call_id":"call_4196b68f8b8a528aa794","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798528114383}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"parked","call_id":"call_4196b68f8b8a528aa794","pending":[{"id":"call_4196b68f8b8a528aa794","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"is_converted":true,"at":1798528114383}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_finished","call_id":"call_9bfd04784d2dd88adc99","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798528114391}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"run_ended","status":"suspended","at":1798528114391}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114412}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798528114423}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_06c562859353f42df929","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798528114427}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"call_started","call_id":"call_06c562859353f42df929","at":1798528114427}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"parked","call_id":"call_06c562859353f42df929","pending":[{"id":"call_06c562859353f42df929","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"is_converted":true,"at":1798528114435}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"received","letter":{"type":"decision","call_id":"call_06c562859353f42df929","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798528114440},"at":1798528114451}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"call_started","call_id":"call_06c562859353f42df929","at":1798528114451}');
INSERT INTO stoic.events VALUES (11, 8, '{"type":"call_finished","call_id":"call_06c562859353f42df929","content":"That one.","at":1798528114455}');
INSERT INTO stoic.events VALUES (11, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"model":"scripted","at":1798528114467}');
INSERT INTO stoic.events VALUES (11, 10, '{"type":"run_ended","status":"completed","at":1798528114467}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"kind":"goal","at":1798528114600}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798528114607}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_54ce5d8ffd23b61e2640","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"model":"scripted","at":1798528114611}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"call_started","call_id":"call_54ce5d8ffd23b61e2640","at":1798528114612}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Find it.","limits":{},"kind":"goal","at":1798528114627}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","at":1798528114639}');
INSERT INTO stoic.events VALUES (12, 5, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","session":"sub-call_54ce5d8ffd23b61e2640","call_id":"call_54ce5d8ffd23b61e2640","at":1798528114643}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","at":1798528114647}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"run_ended","status":"completed","at":1798528114647}');
INSERT INTO stoic.events VALUES (12, 6, '{"type":"call_finished","call_id":"call_54ce5d8ffd23b61e2640","content":"Found.","at":1798528114662}');
INSERT INTO stoic.events VALUES (12, 7, '{"type":"run_ended","status":"max_turns","at":1798528114669}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114687}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798528114695}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c2ca25bb765bd2c69ed2","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798528114699}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"call_started","call_id":"call_c2ca25bb765bd2c69ed2","reconciles":true,"at":1798528114700}');
INSERT INTO stoic.events VALUES (14, 5, '{"type":"reconciled","call_id":"call_c2ca25bb765bd2c69ed2","outcome":"did_not_happen","reason":"This call lost its connection: ConnectionError.","at":1798528114812}');
INSERT INTO stoic.events VALUES (14, 6, '{"type":"call_started","call_id":"call_c2ca25bb765bd2c69ed2","reconciles":true,"at":1798528114812}');
INSERT INTO stoic.events VALUES (14, 7, '{"type":"call_finished","call_id":"call_c2ca25bb765bd2c69ed2","content":"{\"paid\":5}","at":1798528114815}');
INSERT INTO stoic.events VALUES (14, 8, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798528114823}');
INSERT INTO stoic.events VALUES (14, 9, '{"type":"run_ended","status":"completed","at":1798528114824}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114848}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798528114851}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_dbd84dcd3ebfae0ff94d","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798528114859}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"call_started","call_id":"call_dbd84dcd3ebfae0ff94d","reconciles":true,"at":1798528114860}');
INSERT INTO stoic.events VALUES (15, 5, '{"type":"parked","call_id":"call_dbd84dcd3ebfae0ff94d","pending":[{"id":"call_dbd84dcd3ebfae0ff94d","name":"pay","arguments":{"cents":5},"reason":"This call lost its connection: ConnectionError. Did it take effect? If so, answer with its result. If not, approve, and it runs again. If you cannot tell, deny.","kind":"outcome","session":"in-doubt"}],"is_converted":true,"at":1798528114863}');
INSERT INTO stoic.events VALUES (15, 6, '{"type":"run_ended","status":"suspended","at":1798528114875}');
INSERT INTO stoic.events VALUES (16, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528114895}');
INSERT INTO stoic.events VALUES (16, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"background":true},{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"list_background_calls","description":"List your calls that go on in the background, with their ids.","parameters":{"type":"object","properties":{}},"idempotent":true},{"name":"wait_for_background_calls","description":"Wait until background calls have finished, and get their results.","parameters":{"type":"object","properties":{"ids":{"type":"array","items":{"type":"string"},"description":"By default, all of them."},"seconds":{"type":"number","minimum":0,"maximum":1000000,"description":"Wait at most this long."}}},"idempotent":true},{"name":"cancel_background_call","description":"Stop a background call whose result you no longer need.","parameters":{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]},"idempotent":true}],"at":1798528114905}');
INSERT INTO stoic.events VALUES (16, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_3d2a2dd0e58ed84a0fd5","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798528114919}');
INSERT INTO stoic.events VALUES (16, 4, '{"type":"judged","call_id":"call_3d2a2dd0e58ed84a0fd5","verdict":"allow","stage":"permission","reason":"no rule covers it, and the default is to allow.","at":1798528114919}');
INSERT INTO stoic.events VALUES (16, 5, '{"type":"detached","call_id":"call_3d2a2dd0e58ed84a0fd5","receipt":"The call call_3d2a2dd0e58ed84a0fd5 goes on in the background. Its result will come in a later message, so do not repeat the call.","at":1798528114919}');
INSERT INTO stoic.events VALUES (16, 6, '{"type":"call_started","call_id":"call_3d2a2dd0e58ed84a0fd5","at":1798528114920}');
INSERT INTO stoic.events VALUES (16, 7, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_26efaee79201e4e426db","name":"cancel_background_call","arguments":{"id":"call_3d2a2dd0e58ed84a0fd5"}}]},"usage":{"input_tokens":95,"output_tokens":37},"model":"scripted","at":1798528114927}');
INSERT INTO stoic.events VALUES (16, 8, '{"type":"judged","call_id":"call_26efaee79201e4e426db","verdict":"allow","stage":"permission","reason":"it is one of Stoic''s own harmless tools.","at":1798528114928}');
INSERT INTO stoic.events VALUES (16, 9, '{"type":"call_started","call_id":"call_26efaee79201e4e426db","at":1798528114928}');
INSERT INTO stoic.events VALUES (16, 10, '{"type":"cancelled","call_id":"call_3d2a2dd0e58ed84a0fd5","at":1798528114935}');
INSERT INTO stoic.events VALUES (16, 11, '{"type":"call_finished","call_id":"call_3d2a2dd0e58ed84a0fd5","content":"This call was cancelled. Its outcome is unknown: it may have taken effect, or still be running. Check before you try it again.","is_error":true,"at":1798528114951}');
INSERT INTO stoic.events VALUES (16, 12, '{"type":"call_finished","call_id":"call_26efaee79201e4e426db","content":"That call is over. What became of it follows.","at":1798528114963}');
INSERT INTO stoic.events VALUES (16, 13, '{"type":"delivered","at":1798528114967}');
INSERT INTO stoic.events VALUES (16, 14, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_3cd99ec8c1121a63857d","name":"add","arguments":{"x":1,"y":2}}]},"usage":{"input_tokens":238,"output_tokens":27},"model":"scripted","at":1798528114971}');
INSERT INTO stoic.events VALUES (16, 15, '{"type":"judged","call_id":"call_3cd99ec8c1121a63857d","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798528114972}');
INSERT INTO stoic.events VALUES (16, 16, '{"type":"parked","call_id":"call_3cd99ec8c1121a63857d","pending":[{"id":"call_3cd99ec8c1121a63857d","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"kept"}],"is_converted":true,"at":1798528114972}');
INSERT INTO stoic.events VALUES (16, 17, '{"type":"run_ended","status":"suspended","at":1798528114983}');
INSERT INTO stoic.events VALUES (16, 18, '{"type":"woken","at":1798528115000}');
INSERT INTO stoic.events VALUES (16, 19, '{"type":"detached","call_id":"call_3cd99ec8c1121a63857d","receipt":"The call call_3cd99ec8c1121a63857d has not finished: it waits for a person''s approval. Its result will come in a later message, so do not repeat the call.","at":1798528115000}');
INSERT INTO stoic.events VALUES (16, 20, '{"type":"run_ended","status":"suspended","at":1798528115000}');
INSERT INTO stoic.events VALUES (16, 21, '{"type":"run_started","goal":"Any news?","limits":{},"kind":"goal","at":1798528115000}');
INSERT INTO stoic.events VALUES (16, 22, '{"type":"replied","message":{"role":"assistant","content":"Not yet."},"usage":{"input_tokens":344,"output_tokens":17},"model":"scripted","at":1798528115007}');
INSERT INTO stoic.events VALUES (16, 23, '{"type":"run_ended","status":"suspended","at":1798528115008}');
INSERT INTO stoic.events VALUES (17, 1, '{"type":"received","letter":{"type":"signal","kind":"a","payload":4},"at":1798528115195}');
INSERT INTO stoic.events VALUES (17, 2, '{"type":"run_started","goal":"{\"order\": \"A1\"}","limits":{},"kind":"workflow","seed":"18a047e629e91de32f34d13cbc3da947","at":1798528115195}');
INSERT INTO stoic.events VALUES (17, 3, '{"type":"equipped","model":"workflow","at":1798528115203}');
INSERT INTO stoic.events VALUES (17, 4, '{"type":"step_called","call":{"id":"call_4a81ba05c27309e4821d","name":"int","arguments":{"args":["A1"]}},"key":"int(args=[''A1''])@b17223399863#1","at":1798528115208}');
INSERT INTO stoic.events VALUES (17, 5, '{"type":"call_started","call_id":"call_4a81ba05c27309e4821d","at":1798528115209}');
INSERT INTO stoic.events VALUES (17, 6, '{"type":"raised","call_id":"call_4a81ba05c27309e4821d","types":["builtins:ValueError","builtins:Exception"],"message":"invalid literal for int() with base 10: ''A1''","fields":{"args":["invalid literal for int() with base 10: ''A1''"]},"at":1798528115216}');
INSERT INTO stoic.events VALUES (17, 7, '{"type":"call_finished","call_id":"call_4a81ba05c27309e4821d","content":"ValueError: invalid literal for int() with base 10: ''A1''","is_error":true,"at":1798528115217}');
INSERT INTO stoic.events VALUES (17, 8, '{"type":"step_called","call":{"id":"call_8f41a36360eb70aa4892","name":"agent","arguments":{"goal":"How many?"}},"key":"agent(goal=''How many?'')@394b65efd386#1","idempotent":true,"at":1798528115229}');
INSERT INTO stoic.events VALUES (17, 9, '{"type":"call_started","call_id":"call_8f41a36360eb70aa4892","at":1798528115230}');
INSERT INTO stoic.events VALUES (18, 1, '{"type":"run_started","goal":"How many?","limits":{},"key":"call_8f41a36360eb70aa4892","tries":3,"kind":"think","at":1798528115251}');
INSERT INTO stoic.events VALUES (18, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798528115259}');
INSERT INTO stoic.events VALUES (17, 10, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","session":"sub-call_8f41a36360eb70aa4892","call_id":"call_8f41a36360eb70aa4892","at":1798528115267}');
INSERT INTO stoic.events VALUES (18, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_7ca641f7d635631228cd","name":"return_result","arguments":{"result":2}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798528115275}');
INSERT INTO stoic.events VALUES (18, 4, '{"type":"call_started","call_id":"call_7ca641f7d635631228cd","at":1798528115275}');
INSERT INTO stoic.events VALUES (18, 5, '{"type":"call_finished","call_id":"call_7ca641f7d635631228cd","content":"Accepted.","at":1798528115279}');
INSERT INTO stoic.events VALUES (18, 6, '{"type":"run_ended","status":"completed","at":1798528115287}');
INSERT INTO stoic.events VALUES (17, 11, '{"type":"call_finished","call_id":"call_8f41a36360eb70aa4892","content":"{\"text\":\"2\",\"status\":\"completed\",\"session\":\"sub-call_8f41a36360eb70aa4892\",\"turns\":1,\"usage\":{\"input_tokens\":17,\"output_tokens\":29},\"messages\":[],\"output\":2,\"error\":\"\",\"pending\":[],\"wake_at\":null,\"agent\":\"agent\"}","at":1798528115307}');
INSERT INTO stoic.events VALUES (17, 12, '{"type":"patched","name":"counted","at":1798528115312}');
INSERT INTO stoic.events VALUES (17, 13, '{"type":"step_called","call":{"id":"call_d66d33f0df8bc91e5afc","name":"add","arguments":{"x":2,"y":1}},"key":"add(x=2, y=1)@c70737dd6c0d#1","at":1798528115312}');
INSERT INTO stoic.events VALUES (17, 14, '{"type":"call_started","call_id":"call_d66d33f0df8bc91e5afc","at":1798528115312}');
INSERT INTO stoic.events VALUES (17, 15, '{"type":"call_finished","call_id":"call_d66d33f0df8bc91e5afc","content":"3","at":1798528115315}');
INSERT INTO stoic.events VALUES (17, 16, '{"type":"wait_started","key":"wait(a)#1","signal":"a","at":1798528115323}');
INSERT INTO stoic.events VALUES (17, 17, '{"type":"wait_ended","key":"wait(a)#1","signal":{"type":"signal","kind":"a","payload":4},"at":1798528115323}');
INSERT INTO stoic.events VALUES (17, 18, '{"type":"wait_started","key":"wait(b)#1","signal":"b","at":1798528115331}');
INSERT INTO stoic.events VALUES (17, 19, '{"type":"run_ended","status":"suspended","signals":["b"],"at":1798528115331}');
INSERT INTO stoic.events VALUES (19, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528115355}');
INSERT INTO stoic.events VALUES (19, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"quote","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"idempotent":true,"ends_run":true}],"at":1798528115359}');
INSERT INTO stoic.events VALUES (19, 3, '{"type":"amended","system":"Be terse.","messages":[[0,1],{"role":"user","content":"Now."}],"at":1798528115360}');
INSERT INTO stoic.events VALUES (19, 4, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_ad9c2f724c65c77e48c1","name":"quote","arguments":{}}]},"usage":{"input_tokens":34,"output_tokens":25},"model":"scripted","at":1798528115367}');
INSERT INTO stoic.events VALUES (19, 5, '{"type":"call_started","call_id":"call_ad9c2f724c65c77e48c1","at":1798528115367}');
INSERT INTO stoic.events VALUES (19, 6, '{"type":"retried","call_id":"call_ad9c2f724c65c77e48c1","reason":"ConnectionError: Down","at":1798528115380}');
INSERT INTO stoic.events VALUES (19, 7, '{"type":"call_finished","call_id":"call_ad9c2f724c65c77e48c1","content":"42","at":1798528115611}');
INSERT INTO stoic.events VALUES (19, 8, '{"type":"replied","message":{"role":"assistant","content":"42"},"usage":{},"author":"tool","at":1798528115623}');
INSERT INTO stoic.events VALUES (19, 9, '{"type":"run_ended","status":"completed","at":1798528115623}');
INSERT INTO stoic.events VALUES (20, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528115643}');
INSERT INTO stoic.events VALUES (20, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798528115651}');
INSERT INTO stoic.events VALUES (20, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_dae23233ce47185d1b36","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798528115655}');
INSERT INTO stoic.events VALUES (20, 4, '{"type":"judged","call_id":"call_dae23233ce47185d1b36","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798528115656}');
INSERT INTO stoic.events VALUES (20, 5, '{"type":"parked","call_id":"call_dae23233ce47185d1b36","pending":[{"id":"call_dae23233ce47185d1b36","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"stuck"}],"is_converted":true,"at":1798528115656}');
INSERT INTO stoic.events VALUES (20, 6, '{"type":"run_ended","status":"suspended","at":1798528115663}');
INSERT INTO stoic.events VALUES (21, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528115691}');
INSERT INTO stoic.events VALUES (21, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798528115695}');
INSERT INTO stoic.events VALUES (21, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_6df7bb296e82fadcc2ee","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798528115707}');
INSERT INTO stoic.events VALUES (21, 4, '{"type":"judged","call_id":"call_6df7bb296e82fadcc2ee","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798528115708}');
INSERT INTO stoic.events VALUES (21, 5, '{"type":"parked","call_id":"call_6df7bb296e82fadcc2ee","pending":[{"id":"call_6df7bb296e82fadcc2ee","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"replaced"}],"is_converted":true,"at":1798528115708}');
INSERT INTO stoic.events VALUES (21, 6, '{"type":"run_ended","status":"suspended","at":1798528115711}');
INSERT INTO stoic.events VALUES (21, 7, '{"type":"woken","at":1798528115747}');
INSERT INTO stoic.events VALUES (21, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_6df7bb296e82fadcc2ee","verdict":"approve","by":"root","at":1798528115724},"at":1798528115747}');
INSERT INTO stoic.events VALUES (21, 9, '{"type":"received","letter":{"type":"interrupt","replaces":1},"at":1798528115747}');
INSERT INTO stoic.events VALUES (21, 10, '{"type":"judged","call_id":"call_6df7bb296e82fadcc2ee","verdict":"allow","stage":"permission","reason":"it was approved.","converted":{"usd":5.0,"currency":"USD"},"at":1798528115755}');
INSERT INTO stoic.events VALUES (21, 11, '{"type":"call_started","call_id":"call_6df7bb296e82fadcc2ee","at":1798528115755}');
INSERT INTO stoic.events VALUES (21, 12, '{"type":"parked","call_id":"call_6df7bb296e82fadcc2ee","pending":[{"id":"call_6df7bb296e82fadcc2ee.2","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"Sure?","kind":"question","session":"replaced","number":1}],"is_converted":true,"at":1798528115764}');
INSERT INTO stoic.events VALUES (21, 13, '{"type":"stopping","status":"user_abort","at":1798528115771}');
INSERT INTO stoic.events VALUES (21, 14, '{"type":"call_finished","call_id":"call_6df7bb296e82fadcc2ee","content":"This call did not finish, because the run was stopped first.","is_error":true,"at":1798528115771}');
INSERT INTO stoic.events VALUES (21, 15, '{"type":"run_ended","status":"user_abort","at":1798528115775}');
INSERT INTO stoic.events VALUES (21, 16, '{"type":"run_started","goal":"Never mind","limits":{},"kind":"goal","at":1798528115779}');
INSERT INTO stoic.events VALUES (21, 17, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":97,"output_tokens":16},"model":"scripted","at":1798528115787}');
INSERT INTO stoic.events VALUES (21, 18, '{"type":"run_ended","status":"completed","at":1798528115787}');
INSERT INTO stoic.events VALUES (20, 7, '{"type":"woken","at":1798528115812}');
INSERT INTO stoic.events VALUES (20, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_dae23233ce47185d1b36","verdict":"approve","by":"root","at":1798528115676},"at":1798528115812}');
INSERT INTO stoic.events VALUES (20, 9, '{"type":"equipped","model":"scripted","at":1798528115819}');
INSERT INTO stoic.events VALUES (20, 10, '{"type":"parked","call_id":"call_dae23233ce47185d1b36","pending":[{"id":"call_dae23233ce47185d1b36","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"its tool has been renamed or removed, or the deps hide it. Unknown tool ''pay''. There are none.","kind":"approval","session":"stuck","number":1,"is_stuck":true}],"at":1798528115819}');
INSERT INTO stoic.events VALUES (20, 11, '{"type":"run_ended","status":"suspended","at":1798528115820}');
INSERT INTO stoic.events VALUES (22, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528115843}');
INSERT INTO stoic.events VALUES (22, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798528115851}');
INSERT INTO stoic.events VALUES (22, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_3a6bc23335a8a4e1b6cc","name":"child","arguments":{"goal":"Ask."}}]},"usage":{"input_tokens":16,"output_tokens":28},"model":"scripted","at":1798528115855}');
INSERT INTO stoic.events VALUES (22, 4, '{"type":"call_started","call_id":"call_3a6bc23335a8a4e1b6cc","at":1798528115856}');
INSERT INTO stoic.events VALUES (23, 1, '{"type":"run_started","goal":"Ask.","limits":{},"kind":"goal","at":1798528115867}');
INSERT INTO stoic.events VALUES (23, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798528115880}');
INSERT INTO stoic.events VALUES (22, 5, '{"type":"charged","usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","session":"sub-call_3a6bc23335a8a4e1b6cc","call_id":"call_3a6bc23335a8a4e1b6cc","at":1798528115883}');
INSERT INTO stoic.events VALUES (23, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_6b5ea9af9ef7dbf07df0","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798528115887}');
INSERT INTO stoic.events VALUES (23, 4, '{"type":"call_started","call_id":"call_6b5ea9af9ef7dbf07df0","at":1798528115887}');
INSERT INTO stoic.events VALUES (23, 5, '{"type":"parked","call_id":"call_6b5ea9af9ef7dbf07df0","pending":[{"id":"call_6b5ea9af9ef7dbf07df0","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_3a6bc23335a8a4e1b6cc"}],"is_converted":true,"at":1798528115895}');
INSERT INTO stoic.events VALUES (23, 6, '{"type":"run_ended","status":"suspended","at":1798528115904}');
INSERT INTO stoic.events VALUES (22, 6, '{"type":"parked","call_id":"call_3a6bc23335a8a4e1b6cc","pending":[{"id":"call_6b5ea9af9ef7dbf07df0","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_3a6bc23335a8a4e1b6cc"}],"at":1798528115915}');
INSERT INTO stoic.events VALUES (22, 7, '{"type":"received","letter":{"type":"decision","call_id":"call_6b5ea9af9ef7dbf07df0","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798528115923},"at":1798528115931}');
INSERT INTO stoic.events VALUES (22, 8, '{"type":"call_started","call_id":"call_3a6bc23335a8a4e1b6cc","at":1798528115932}');
INSERT INTO stoic.events VALUES (23, 7, '{"type":"woken","at":1798528115940}');
INSERT INTO stoic.events VALUES (23, 8, '{"type":"heard","letter":{"type":"decision","call_id":"call_6b5ea9af9ef7dbf07df0","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798528115923},"at":1798528115940}');
INSERT INTO stoic.events VALUES (23, 9, '{"type":"call_started","call_id":"call_6b5ea9af9ef7dbf07df0","at":1798528115947}');
INSERT INTO stoic.events VALUES (23, 10, '{"type":"call_finished","call_id":"call_6b5ea9af9ef7dbf07df0","content":"That one.","at":1798528115955}');
INSERT INTO stoic.events VALUES (22, 9, '{"type":"charged","usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","session":"sub-call_3a6bc23335a8a4e1b6cc","call_id":"call_3a6bc23335a8a4e1b6cc","at":1798528115959}');
INSERT INTO stoic.events VALUES (23, 11, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","at":1798528115963}');
INSERT INTO stoic.events VALUES (23, 12, '{"type":"run_ended","status":"completed","at":1798528115963}');
INSERT INTO stoic.events VALUES (22, 10, '{"type":"call_finished","call_id":"call_3a6bc23335a8a4e1b6cc","content":"Found.","at":1798528115971}');
INSERT INTO stoic.events VALUES (22, 11, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798528115975}');
INSERT INTO stoic.events VALUES (22, 12, '{"type":"run_ended","status":"completed","at":1798528115975}');
INSERT INTO stoic.events VALUES (24, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798528115995}');
INSERT INTO stoic.events VALUES (24, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"book","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"guidance":["Book early."],"at":1798528116003}');
INSERT INTO stoic.events VALUES (24, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c81b1daff904c6e3592c","name":"book","arguments":{}}]},"usage":{"input_tokens":18,"output_tokens":25},"model":"scripted","at":1798528116008}');
INSERT INTO stoic.events VALUES (24, 4, '{"type":"call_started","call_id":"call_c81b1daff904c6e3592c","at":1798528116008}');
INSERT INTO stoic.events VALUES (24, 5, '{"type":"parked","call_id":"call_c81b1daff904c6e3592c","pending":[{"id":"call_c81b1daff904c6e3592c","name":"book","arguments":{},"reason":"How many?","kind":"question","session":"form","schema":{"type":"object","properties":{"seats":{"type":"integer"}}}}],"is_converted":true,"at":1798528116020}');
INSERT INTO stoic.events VALUES (24, 6, '{"type":"run_ended","status":"suspended","at":1798528116027}');
INSERT INTO stoic.events VALUES (25, 1, '{"type":"run_started","goal":"Go","limits":{},"key":"0eb2e8c3963090ed2b12e20b Go","kind":"goal","at":1798528116120}');
INSERT INTO stoic.events VALUES (25, 2, '{"type":"equipped","model":"scripted","at":1798528116127}');
INSERT INTO stoic.events VALUES (25, 3, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}},"at":1798528116148}');
INSERT INTO stoic.events VALUES (25, 4, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}},"at":1798528116166}');
INSERT INTO stoic.events VALUES (25, 5, '{"type":"received","letter":{"type":"interrupt","run":"Dropped"},"at":1798528116171}');
INSERT INTO stoic.events VALUES (25, 6, '{"type":"replied","message":{"role":"assistant","content":"Went on."},"usage":{"input_tokens":16,"output_tokens":17},"model":"scripted","at":1798528116184}');
INSERT INTO stoic.events VALUES (25, 7, '{"type":"woken","at":1798528116204}');
INSERT INTO stoic.events VALUES (26, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"kind":"goal","at":1798528116259}');
INSERT INTO stoic.events VALUES (26, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798528116266}');
INSERT INTO stoic.events VALUES (26, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_6b1f2af2767edaa19015","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798528116275}');
INSERT INTO stoic.events VALUES (26, 4, '{"type":"call_started","call_id":"call_6b1f2af2767edaa19015","at":1798528116278}');
INSERT INTO stoic.events VALUES (26, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798528116287}');
INSERT INTO stoic.events VALUES (26, 6, '{"type":"call_finished","call_id":"call_6b1f2af2767edaa19015","content":"The plan is saved.","at":1798528116287}');
INSERT INTO stoic.events VALUES (26, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_d045e0e52bbd22691d06","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"model":"scripted","at":1798528116291}');
INSERT INTO stoic.events VALUES (26, 8, '{"type":"call_started","call_id":"call_d045e0e52bbd22691d06","at":1798528116292}');
INSERT INTO stoic.events VALUES (26, 9, '{"type":"call_finished","call_id":"call_d045e0e52bbd22691d06","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798528116300}');
INSERT INTO stoic.events VALUES (26, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_da80d4393450e8cd9df6","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"model":"scripted","at":1798528116307}');
INSERT INTO stoic.events VALUES (26, 11, '{"type":"call_started","call_id":"call_da80d4393450e8cd9df6","at":1798528116308}');
INSERT INTO stoic.events VALUES (26, 12, '{"type":"call_finished","call_id":"call_da80d4393450e8cd9df6","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798528116316}');
INSERT INTO stoic.events VALUES (26, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_6f019a1848d5bb6c961a","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"model":"scripted","at":1798528116323}');
INSERT INTO stoic.events VALUES (26, 14, '{"type":"call_started","call_id":"call_6f019a1848d5bb6c961a","at":1798528116324}');
INSERT INTO stoic.events VALUES (26, 15, '{"type":"call_finished","call_id":"call_6f019a1848d5bb6c961a","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798528116332}');
INSERT INTO stoic.events VALUES (26, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_9122c31c4434f2ccb43a","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"model":"scripted","at":1798528116340}');
INSERT INTO stoic.events VALUES (26, 17, '{"type":"call_started","call_id":"call_9122c31c4434f2ccb43a","at":1798528116340}');
INSERT INTO stoic.events VALUES (26, 18, '{"type":"call_finished","call_id":"call_9122c31c4434f2ccb43a","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798528116348}');
INSERT INTO stoic.events VALUES (26, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_bbece81e06c8be1e5c8d","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"model":"scripted","at":1798528116355}');
INSERT INTO stoic.events VALUES (26, 20, '{"type":"call_started","call_id":"call_bbece81e06c8be1e5c8d","at":1798528116356}');
INSERT INTO stoic.events VALUES (26, 21, '{"type":"call_finished","call_id":"call_bbece81e06c8be1e5c8d","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798528116364}');
INSERT INTO stoic.events VALUES (26, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_9e3c5fa43378e7fc674c","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"model":"scripted","at":1798528116371}');
INSERT INTO stoic.events VALUES (26, 23, '{"type":"call_started","call_id":"call_9e3c5fa43378e7fc674c","at":1798528116371}');
INSERT INTO stoic.events VALUES (26, 24, '{"type":"call_finished","call_id":"call_9e3c5fa43378e7fc674c","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798528116376}');
INSERT INTO stoic.events VALUES (26, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"model":"scripted","at":1798528116388}');
INSERT INTO stoic.events VALUES (26, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798528116388}');
INSERT INTO stoic.events VALUES (26, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_bdab677593d817b5cecf","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"model":"scripted","at":1798528116391}');
INSERT INTO stoic.events VALUES (26, 28, '{"type":"call_started","call_id":"call_bdab677593d817b5cecf","at":1798528116391}');
INSERT INTO stoic.events VALUES (26, 29, '{"type":"call_finished","call_id":"call_bdab677593d817b5cecf","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798528116395}');
INSERT INTO stoic.events VALUES (26, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_6eb37b6d044526a43dce","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"model":"scripted","at":1798528116403}');
INSERT INTO stoic.events VALUES (26, 31, '{"type":"call_started","call_id":"call_6eb37b6d044526a43dce","at":1798528116404}');
INSERT INTO stoic.events VALUES (26, 32, '{"type":"call_finished","call_id":"call_6eb37b6d044526a43dce","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798528116411}');
INSERT INTO stoic.events VALUES (26, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_991a2e203aee798aea58","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"model":"scripted","at":1798528116416}');
INSERT INTO stoic.events VALUES (26, 34, '{"type":"call_started","call_id":"call_991a2e203aee798aea58","at":1798528116419}');
INSERT INTO stoic.events VALUES (26, 35, '{"type":"call_finished","call_id":"call_991a2e203aee798aea58","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798528116428}');
INSERT INTO stoic.events VALUES (26, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_2af8e594448fbc759f14","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"model":"scripted","at":1798528116436}');
INSERT INTO stoic.events VALUES (26, 37, '{"type":"call_started","call_id":"call_2af8e594448fbc759f14","at":1798528116436}');
INSERT INTO stoic.events VALUES (26, 38, '{"type":"call_finished","call_id":"call_2af8e594448fbc759f14","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798528116443}');
INSERT INTO stoic.events VALUES (26, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_4c3717bd59ff37d969e6","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"model":"scripted","at":1798528116451}');
INSERT INTO stoic.events VALUES (26, 40, '{"type":"call_started","call_id":"call_4c3717bd59ff37d969e6","at":1798528116451}');
INSERT INTO stoic.events VALUES (26, 41, '{"type":"call_finished","call_id":"call_4c3717bd59ff37d969e6","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798528116459}');
INSERT INTO stoic.events VALUES (26, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"model":"scripted","at":1798528116464}');
INSERT INTO stoic.events VALUES (26, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_575e0a53b7db6fe0afb8","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"model":"scripted","at":1798528116475}');
INSERT INTO stoic.events VALUES (26, 44, '{"type":"call_started","call_id":"call_575e0a53b7db6fe0afb8","at":1798528116475}');
INSERT INTO stoic.events VALUES (26, 45, '{"type":"call_finished","call_id":"call_575e0a53b7db6fe0afb8","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798528116479}');
INSERT INTO stoic.events VALUES (26, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"model":"scripted","at":1798528116487}');
INSERT INTO stoic.events VALUES (26, 47, '{"type":"run_ended","status":"completed","at":1798528116487}');
INSERT INTO stoic.events VALUES (27, 1, '{"type":"run_started","goal":"How much?","limits":{},"kind":"goal","at":1798528116504}');
INSERT INTO stoic.events VALUES (27, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"transfer_to_billing","description":"Hand this conversation over to the agent billing, who answers from then on.","parameters":{"type":"object","properties":{}},"idempotent":true,"sequential":true,"hands_to":"billing"}],"at":1798528116511}');
INSERT INTO stoic.events VALUES (27, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_599ef32828681ed106ba","name":"transfer_to_billing","arguments":{}}]},"usage":{"input_tokens":17,"output_tokens":28},"model":"scripted","at":1798528116516}');
INSERT INTO stoic.events VALUES (27, 4, '{"type":"call_started","call_id":"call_599ef32828681ed106ba","at":1798528116517}');
INSERT INTO stoic.events VALUES (27, 5, '{"type":"call_finished","call_id":"call_599ef32828681ed106ba","content":"Transferred. billing now has this conversation, and answers from here on.","at":1798528116527}');
INSERT INTO stoic.events VALUES (27, 6, '{"type":"handed_off","agent":"billing","giver":"triage","instructions":"Bill.","messages":[{"role":"user","content":"How much?"}],"tries":3,"at":1798528116531}');
INSERT INTO stoic.events VALUES (27, 7, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798528116539}');
INSERT INTO stoic.events VALUES (27, 8, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e30d5b5920608745d36b","name":"return_result","arguments":{"result":5}}]},"usage":{"input_tokens":19,"output_tokens":29},"model":"scripted","at":1798528116543}');
INSERT INTO stoic.events VALUES (27, 9, '{"type":"call_started","call_id":"call_e30d5b5920608745d36b","at":1798528116543}');
INSERT INTO stoic.events VALUES (27, 10, '{"type":"call_finished","call_id":"call_e30d5b5920608745d36b","content":"Accepted.","at":1798528116555}');
INSERT INTO stoic.events VALUES (27, 11, '{"type":"run_ended","status":"completed","at":1798528116559}');
INSERT INTO stoic.events VALUES (28, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-29, note] \"A point\"\n- [#1, 2026-12-29, https://example.com] \"Black tea\\u0000\"","kind":"message","at":1798528116909}');
INSERT INTO stoic.events VALUES (28, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798528116915}');
INSERT INTO stoic.events VALUES (28, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"model":"scripted","at":1798528116919}');
INSERT INTO stoic.events VALUES (28, 4, '{"type":"run_ended","status":"completed","at":1798528116919}');
INSERT INTO stoic.events VALUES (29, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","kind":"guest","at":1798528117319}');
INSERT INTO stoic.events VALUES (29, 2, '{"type":"equipped","model":"sandbox","at":1798528117322}');
INSERT INTO stoic.events VALUES (29, 3, '{"type":"relayed","call":{"id":"call_28907090e23a7fc3f369","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798528117447}');
INSERT INTO stoic.events VALUES (29, 4, '{"type":"call_started","call_id":"call_28907090e23a7fc3f369","at":1798528117452}');
INSERT INTO stoic.events VALUES (29, 5, '{"type":"call_finished","call_id":"call_28907090e23a7fc3f369","content":"0","at":1798528117487}');
INSERT INTO stoic.events VALUES (29, 6, '{"type":"relayed","call":{"id":"call_888e7a86c3514b22ca9e","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798528117503}');
INSERT INTO stoic.events VALUES (29, 7, '{"type":"call_started","call_id":"call_888e7a86c3514b22ca9e","at":1798528117505}');
INSERT INTO stoic.events VALUES (29, 8, '{"type":"call_finished","call_id":"call_888e7a86c3514b22ca9e","content":"\"task-abc789aeedb6e3f6\"","at":1798528117539}');
INSERT INTO stoic.events VALUES (29, 9, '{"type":"reported","kind":"log","data":"task-abc789aeedb6e3f6","at":1798528117547}');
INSERT INTO stoic.events VALUES (29, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798528117556}');
INSERT INTO stoic.events VALUES (29, 11, '{"type":"run_ended","status":"completed","at":1798528117556}');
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
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_9b67a47db13277aeb21c","verdict":"approve","by":"on-call","at":1798528114284}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.inbox VALUES (4, 'answered', '{"type":"decision","call_id":"call_06c562859353f42df929","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798528114440}', 1);
INSERT INTO stoic.inbox VALUES (5, 'shipping', '{"type":"signal","kind":"a","payload":4}', 1);
INSERT INTO stoic.inbox VALUES (6, 'stuck', '{"type":"decision","call_id":"call_dae23233ce47185d1b36","verdict":"approve","by":"root","at":1798528115676}', 1);
INSERT INTO stoic.inbox VALUES (7, 'replaced', '{"type":"decision","call_id":"call_6df7bb296e82fadcc2ee","verdict":"approve","by":"root","at":1798528115724}', 1);
INSERT INTO stoic.inbox VALUES (8, 'replaced', '{"type":"interrupt","replaces":1}', 1);
INSERT INTO stoic.inbox VALUES (9, 'forwarded', '{"type":"decision","call_id":"call_6b5ea9af9ef7dbf07df0","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798528115923}', 1);
INSERT INTO stoic.inbox VALUES (10, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (11, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (12, 'queued', '{"type":"interrupt","run":"Dropped"}', 1);
INSERT INTO stoic.mail VALUES (1, 'task-abc789aeedb6e3f6', 'reader', 'writer', '{"n":7}', 1798528117.5316112, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798528116.571665, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798528116.807593, 0.5, '[]', '{}', '', 'A point');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-02c09d99f8bdb381', 'chat-02c09d99f8bdb381', NULL, 1798528116.909, 0.5, '["sender"]', '{}', '', 'My name is Ann.');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-02c09d99f8bdb381', 'chat-02c09d99f8bdb381', NULL, 1798528116.931602, 0.5, '["agent"]', '{}', '', 'Hello.');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-02c09d99f8bdb381', '', NULL, 1798528116.919, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann');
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
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_9b67a47db13277aeb21c', 1798528114.3240538);
INSERT INTO stoic.receipts VALUES ('4ca49465-f798-410d-9622-88ad4d800631', '2026-12-29 07:08:41.26009+00');
INSERT INTO stoic.receipts VALUES ('d0ab33a1-9bf3-4899-94bf-b8169b495aee', '2026-12-29 07:08:41.270891+00');
INSERT INTO stoic.receipts VALUES ('f2aa6e1f-0d70-4bd2-a2ed-5f451e918c69', '2026-12-29 07:08:41.337216+00');
INSERT INTO stoic.receipts VALUES ('d541ed03-f606-4954-9c68-7c5413fe51e1', '2026-12-29 07:08:41.344396+00');
INSERT INTO stoic.receipts VALUES ('e722c746-ce1d-435e-946a-1771e54358ff', '2026-12-29 07:08:41.352135+00');
INSERT INTO stoic.receipts VALUES ('dfc8311c-ad02-428d-a7c1-639f789bbcb9', '2026-12-29 07:08:41.355413+00');
INSERT INTO stoic.receipts VALUES ('54e4b1a7-5c76-4a9f-a725-dc6f63c6751d', '2026-12-29 07:08:41.360237+00');
INSERT INTO stoic.receipts VALUES ('3f46e93a-2af6-4c40-9cad-28a4839a6b78', '2026-12-29 07:08:41.368241+00');
INSERT INTO stoic.records VALUES ('note', 1, '\x00ff');
INSERT INTO stoic.schedules VALUES ('83764eec1700ed21', 'host', NULL, 1798531200, '{"id":"83764eec1700ed21","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798531200.0}');
INSERT INTO stoic.schedules VALUES ('5ba843b30005c030', 'host', NULL, 4102444800, '{"id":"5ba843b30005c030","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798528113.908, 1798528113.939, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798528113.951, 1798528113.951, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (3, 'crashed', 'agent', 'unfinished', 'Go', 1798528113.968, 1798528113.968, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'interrupted', 'agent', 'unfinished', 'Go', 1798528113.987, 1798528113.987, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'late', 'agent', 'timeout', 'Go', 1798528114.012, 1798528114.115, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'failed', 'agent', 'error', 'Go', 1798528114.132, 1798528114.137, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'resting', 'agent', 'error', '', 1798528114.161, 1798528114.161, 0, '{}', NULL, NULL, NULL, NULL, 4000000000, NULL, NULL);
INSERT INTO stoic.sessions VALUES (8, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798528114.202, 1798528114.214, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'approved', 'agent', 'completed', 'Go', 1798528114.235, 1798528114.351, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'suspended', 'agent', 'suspended', 'Go', 1798528114.367, 1798528114.391, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (11, 'answered', 'agent', 'completed', 'Go', 1798528114.412, 1798528114.467, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (12, 'delegated', 'agent', 'max_turns', 'Go', 1798528114.6, 1798528114.669, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'sub-call_54ce5d8ffd23b61e2640', 'child', 'completed', 'Find it.', 1798528114.627, 1798528114.647, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'reconciled', 'agent', 'completed', 'Go', 1798528114.687, 1798528114.824, 2, '{"input_tokens":83,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'in-doubt', 'agent', 'suspended', 'Go', 1798528114.848, 1798528114.875, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (16, 'kept', 'agent', 'suspended', 'Go', 1798528114.895, 1798528115.008, 4, '{"input_tokens":693,"output_tokens":106}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (17, 'shipping', 'shipping', 'suspended', '{"order": "A1"}', 1798528115.195, 1798528115.331, 0, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (18, 'sub-call_8f41a36360eb70aa4892', 'agent', 'completed', 'How many?', 1798528115.251, 1798528115.287, 1, '{"input_tokens":17,"output_tokens":29}', 'shipping', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (19, 'hooked', 'agent', 'completed', 'Go', 1798528115.355, 1798528115.623, 1, '{"input_tokens":34,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (20, 'stuck', 'agent', 'suspended', 'Go', 1798528115.643, 1798528115.82, 1, '{"input_tokens":16,"output_tokens":26}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (21, 'replaced', 'agent', 'completed', 'Go', 1798528115.691, 1798528115.787, 2, '{"input_tokens":113,"output_tokens":42}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (22, 'forwarded', 'agent', 'completed', 'Go', 1798528115.843, 1798528115.975, 2, '{"input_tokens":170,"output_tokens":91}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (23, 'sub-call_3a6bc23335a8a4e1b6cc', 'child', 'completed', 'Ask.', 1798528115.867, 1798528115.963, 2, '{"input_tokens":87,"output_tokens":47}', 'forwarded', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (24, 'form', 'agent', 'suspended', 'Go', 1798528115.995, 1798528116.027, 1, '{"input_tokens":18,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (25, 'queued', 'agent', 'unfinished', 'Go', 1798528116.12, 1798528116.204, 1, '{"input_tokens":16,"output_tokens":17}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (26, 'compacted', 'agent', 'completed', 'Read', 1798528116.259, 1798528116.487, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (27, 'handed', 'triage', 'completed', 'How much?', 1798528116.504, 1798528116.559, 2, '{"input_tokens":36,"output_tokens":57}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (28, 'chat-02c09d99f8bdb381', 'host', 'completed', 'My name is Ann.', 1798528116.909, 1798528116.919, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL, NULL, NULL, 'phone');
INSERT INTO stoic.sessions VALUES (29, 'ef5be184750dd59a', 'writer', 'completed', 'Run <guest>', 1798528117.319, 1798528117.556, 1, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528113.908, -3646509609571747817, 'scripted', 'agent', NULL, 11, 2, 1, 0.5, 1667, 24, 7, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528113.968, 6125094942301129360, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528113.987, -7514234703100238597, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.202, 6152589023222357788, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.235, 7172001882681106425, 'scripted', 'agent', NULL, 16, 2, 2, 0, 150, 53, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.367, -3675224499420368325, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 37, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.412, 1400858875975069428, 'scripted', 'agent', NULL, 9, 2, 2, 0, 86, 46, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.6, 4567882807967270608, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.627, -6503368048205769349, 'scripted', 'child', NULL, 3, 1, 1, 0, 17, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.687, -4046751068747264629, 'scripted', 'agent', NULL, 8, 2, 2, 0, 83, 43, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.848, 6265836646585851995, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 27, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528114.895, 5587527998735691912, 'scripted', 'agent', NULL, 22, 4, 4, 0, 693, 106, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.251, -2988035020027819435, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.355, -7553509174765361112, 'scripted', 'agent', NULL, 4, 1, 1, 0, 34, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.643, 2361431876827705610, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 26, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.691, 1721710714924989062, 'scripted', 'agent', NULL, 17, 2, 2, 0, 113, 42, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.843, 2151321928498118598, 'scripted', 'agent', NULL, 11, 2, 2, 0, 83, 44, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.867, 6813964781482933643, 'scripted', 'child', NULL, 11, 2, 2, 0, 87, 47, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528115.995, -2474295725443081472, 'scripted', 'agent', NULL, 3, 1, 1, 0, 18, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528116.12, 6067125768491221439, 'scripted', 'agent', NULL, 6, 1, 1, 0, 16, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528116.259, -7914378142108730363, 'scripted', 'agent', NULL, 46, 16, 16, 0, 13930, 1407, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528116.504, 7197716292349903650, 'scripted', 'triage', NULL, 8, 2, 2, 0, 36, 57, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528116.909, 4944741627965282234, 'scripted', 'host', 'ann', 3, 1, 1, 0, 70, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798528116.987901, -1983637539742148689, 'scripted', 'host', NULL, 1, 1, 1, 0, 154, 43, 0, 0, 0, 0);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 12, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 37, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 5, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 6, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 29, true);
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
ALTER TABLE ONLY stoic.spending
    ADD CONSTRAINT spending_pkey PRIMARY KEY (day, created, session, model);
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
CREATE INDEX spending_by_sender ON stoic.spending USING btree (sender, day) WHERE (sender IS NOT NULL);
CREATE TRIGGER drop_snapshots AFTER UPDATE ON stoic.events FOR EACH ROW EXECUTE FUNCTION stoic.drop_snapshots();
ALTER TABLE ONLY stoic.events
    ADD CONSTRAINT events_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.snapshots
    ADD CONSTRAINT snapshots_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
