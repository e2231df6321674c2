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
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-7f478c5acea2b145', 11798525977.697407);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-7f478c5acea2b145', 'ann', 1798525977.82, 4, 1798525977.826);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798525975323}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798525975323}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798525975323}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798525975331}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_be71e33aec9013f31be8","name":"add","arguments":{"x":17,"y":28}},{"id":"call_3eaa3b8a4e8537da8a1b","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798525975347}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_be71e33aec9013f31be8","at":1798525975348}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_3eaa3b8a4e8537da8a1b","at":1798525975348}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798525975350}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_be71e33aec9013f31be8","content":"45","at":1798525975350}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_3eaa3b8a4e8537da8a1b","content":"null","at":1798525975350}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"model":"scripted","at":1798525975356}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798525975356}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798525975323}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798525975323}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798525975323}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798525975331}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_b6cd568c96ad2f5e1be9","name":"add","arguments":{"x":17,"y":28}},{"id":"call_965147e7c24dfea25769","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798525975347}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_b6cd568c96ad2f5e1be9","at":1798525975348}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_965147e7c24dfea25769","at":1798525975348}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798525975350}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_b6cd568c96ad2f5e1be9","content":"45","at":1798525975350}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_965147e7c24dfea25769","content":"null","at":1798525975350}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798525975368}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975379}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798525975380}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c5178f6bb7efb6ce0075","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798525975387}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"call_started","call_id":"call_c5178f6bb7efb6ce0075","at":1798525975388}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975399}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798525975402}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_482db6a12fd57b49b18a","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798525975403}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_482db6a12fd57b49b18a","at":1798525975403}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"kind":"goal","at":1798525975417}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","at":1798525975418}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"stopping","status":"timeout","at":1798525975520}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"run_ended","status":"timeout","at":1798525975532}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975539}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798525975544}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798525975548}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798525975555}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"run_ended","status":"error","wake_at":4000000000000,"at":1798525975555}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"kind":"think","at":1798525975592}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798525975593}');
INSERT INTO stoic.events VALUES (8, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1d188f314534f5d68cc2","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798525975594}');
INSERT INTO stoic.events VALUES (8, 4, '{"type":"call_started","call_id":"call_1d188f314534f5d68cc2","at":1798525975594}');
INSERT INTO stoic.events VALUES (8, 5, '{"type":"call_finished","call_id":"call_1d188f314534f5d68cc2","content":"Accepted.","at":1798525975599}');
INSERT INTO stoic.events VALUES (8, 6, '{"type":"run_ended","status":"completed","at":1798525975600}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975606}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798525975614}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e9546bcebcb2b738722e","name":"add","arguments":{"x":1,"y":2}},{"id":"call_5363a78547305fe6f2d6","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798525975616}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"judged","call_id":"call_5363a78547305fe6f2d6","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798525975617}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"judged","call_id":"call_e9546bcebcb2b738722e","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798525975619}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"parked","call_id":"call_e9546bcebcb2b738722e","pending":[{"id":"call_e9546bcebcb2b738722e","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"is_converted":true,"at":1798525975619}');
INSERT INTO stoic.events VALUES (9, 7, '{"type":"call_finished","call_id":"call_5363a78547305fe6f2d6","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798525975621}');
INSERT INTO stoic.events VALUES (9, 8, '{"type":"run_ended","status":"suspended","at":1798525975621}');
INSERT INTO stoic.events VALUES (9, 9, '{"type":"woken","at":1798525975633}');
INSERT INTO stoic.events VALUES (9, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_e9546bcebcb2b738722e","verdict":"approve","by":"on-call","at":1798525975625},"at":1798525975633}');
INSERT INTO stoic.events VALUES (9, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798525975633}');
INSERT INTO stoic.events VALUES (9, 12, '{"type":"judged","call_id":"call_e9546bcebcb2b738722e","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798525975636}');
INSERT INTO stoic.events VALUES (9, 13, '{"type":"call_started","call_id":"call_e9546bcebcb2b738722e","at":1798525975636}');
INSERT INTO stoic.events VALUES (9, 14, '{"type":"call_finished","call_id":"call_e9546bcebcb2b738722e","content":"3","at":1798525975637}');
INSERT INTO stoic.events VALUES (9, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798525975639}');
INSERT INTO stoic.events VALUES (9, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"model":"scripted","at":1798525975640}');
INSERT INTO stoic.events VALUES (9, 17, '{"type":"run_ended","status":"completed","at":1798525975640}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975652}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798525975653}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_234fccb96b401b783e2d","name":"add","arguments":{"x":1,"y":2}},{"id":"call_73f671caef2b13d4d763","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798525975653}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"judged","call_id":"call_73f671caef2b13d4d763","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798525975654}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"judged","call_id":"call_234fccb96b401b783e2d","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798525975655}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"parked","call_id":"call_234fccb96b401b783e2d","pending":[{"id":"call_234fccb96b401b783e2d","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"is_converted":true,"at":1798525975655}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_finished","call_id":"call_73f671caef2b13d4d763","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798525975655}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"run_ended","status":"suspended","at":1798525975656}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975658}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798525975659}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_f49bde16b3d393ae5625","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798525975664}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"call_started","call_id":"call_f49bde16b3d393ae5625","at":1798525975664}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"parked","call_id":"call_f49bde16b3d393ae5625","pending":[{"id":"call_f49bde16b3d393ae5625","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"is_converted":true,"at":1798525975665}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"received","letter":{"type":"decision","call_id":"call_f49bde16b3d393ae5625","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798525975666},"at":1798525975667}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"call_started","call_id":"call_f49bde16b3d393ae5625","at":1798525975667}');
INSERT INTO stoic.events VALUES (11, 8, '{"type":"call_finished","call_id":"call_f49bde16b3d393ae5625","content":"That one.","at":1798525975668}');
INSERT INTO stoic.events VALUES (11, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"model":"scripted","at":1798525975669}');
INSERT INTO stoic.events VALUES (11, 10, '{"type":"run_ended","status":"completed","at":1798525975669}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"kind":"goal","at":1798525975820}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798525975822}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d27b63d2bbd25f2b386b","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"model":"scripted","at":1798525975823}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"call_started","call_id":"call_d27b63d2bbd25f2b386b","at":1798525975823}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Find it.","limits":{},"kind":"goal","at":1798525975837}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","at":1798525975839}');
INSERT INTO stoic.events VALUES (12, 5, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","session":"sub-call_d27b63d2bbd25f2b386b","call_id":"call_d27b63d2bbd25f2b386b","at":1798525975841}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","at":1798525975843}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"run_ended","status":"completed","at":1798525975843}');
INSERT INTO stoic.events VALUES (12, 6, '{"type":"call_finished","call_id":"call_d27b63d2bbd25f2b386b","content":"Found.","at":1798525975847}');
INSERT INTO stoic.events VALUES (12, 7, '{"type":"run_ended","status":"max_turns","at":1798525975848}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525975860}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798525975861}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_5b78193fe268c375c8fd","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798525975861}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"call_started","call_id":"call_5b78193fe268c375c8fd","reconciles":true,"at":1798525975862}');
INSERT INTO stoic.events VALUES (14, 5, '{"type":"reconciled","call_id":"call_5b78193fe268c375c8fd","outcome":"did_not_happen","reason":"This call lost its connection: ConnectionError.","at":1798525975971}');
INSERT INTO stoic.events VALUES (14, 6, '{"type":"call_started","call_id":"call_5b78193fe268c375c8fd","reconciles":true,"at":1798525975971}');
INSERT INTO stoic.events VALUES (14, 7, '{"type":"call_finished","call_id":"call_5b78193fe268c375c8fd","content":"{\"paid\":5}","at":1798525975983}');
INSERT INTO stoic.events VALUES (14, 8, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798525975991}');
INSERT INTO stoic.events VALUES (14, 9, '{"type":"run_ended","status":"completed","at":1798525975991}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525976031}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798525976033}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c92b1a3077ac60cb1af0","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798525976033}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"call_started","call_id":"call_c92b1a3077ac60cb1af0","reconciles":true,"at":1798525976034}');
INSERT INTO stoic.events VALUES (15, 5, '{"type":"parked","call_id":"call_c92b1a3077ac60cb1af0","pending":[{"id":"call_c92b1a3077ac60cb1af0","name":"pay","arguments":{"cents":5},"reason":"This call lost its connection: ConnectionError. Did it take effect? If so, answer with its result. If not, approve, and it runs again. If you cannot tell, deny.","kind":"outcome","session":"in-doubt"}],"is_converted":true,"at":1798525976040}');
INSERT INTO stoic.events VALUES (15, 6, '{"type":"run_ended","status":"suspended","at":1798525976049}');
INSERT INTO stoic.events VALUES (16, 1, '{"type":"received","letter":{"type":"signal","kind":"a","payload":4},"at":1798525976600}');
INSERT INTO stoic.events VALUES (16, 2, '{"type":"run_started","goal":"{\"order\": \"A1\"}","limits":{},"kind":"workflow","seed":"fa7f8c54e1a40dcea647decb2634f20b","at":1798525976600}');
INSERT INTO stoic.events VALUES (16, 3, '{"type":"equipped","model":"workflow","at":1798525976601}');
INSERT INTO stoic.events VALUES (16, 4, '{"type":"step_called","call":{"id":"call_d675e5b5551934851fce","name":"int","arguments":{"args":["A1"]}},"key":"int(args=[''A1''])@b17223399863#1","at":1798525976604}');
INSERT INTO stoic.events VALUES (16, 5, '{"type":"call_started","call_id":"call_d675e5b5551934851fce","at":1798525976604}');
INSERT INTO stoic.events VALUES (16, 6, '{"type":"raised","call_id":"call_d675e5b5551934851fce","types":["builtins:ValueError","builtins:Exception"],"message":"invalid literal for int() with base 10: ''A1''","fields":{"args":["invalid literal for int() with base 10: ''A1''"]},"at":1798525976612}');
INSERT INTO stoic.events VALUES (16, 7, '{"type":"call_finished","call_id":"call_d675e5b5551934851fce","content":"ValueError: invalid literal for int() with base 10: ''A1''","is_error":true,"at":1798525976613}');
INSERT INTO stoic.events VALUES (16, 8, '{"type":"step_called","call":{"id":"call_2dc6ab0386d8da8eac8b","name":"agent","arguments":{"goal":"How many?"}},"key":"agent(goal=''How many?'')@394b65efd386#1","idempotent":true,"at":1798525976628}');
INSERT INTO stoic.events VALUES (16, 9, '{"type":"call_started","call_id":"call_2dc6ab0386d8da8eac8b","at":1798525976629}');
INSERT INTO stoic.events VALUES (17, 1, '{"type":"run_started","goal":"How many?","limits":{},"key":"call_2dc6ab0386d8da8eac8b","tries":3,"kind":"think","at":1798525976640}');
INSERT INTO stoic.events VALUES (17, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798525976647}');
INSERT INTO stoic.events VALUES (16, 10, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","session":"sub-call_2dc6ab0386d8da8eac8b","call_id":"call_2dc6ab0386d8da8eac8b","at":1798525976648}');
INSERT INTO stoic.events VALUES (17, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_922bd3a8d8e43c7e8053","name":"return_result","arguments":{"result":2}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798525976648}');
INSERT INTO stoic.events VALUES (17, 4, '{"type":"call_started","call_id":"call_922bd3a8d8e43c7e8053","at":1798525976648}');
INSERT INTO stoic.events VALUES (17, 5, '{"type":"call_finished","call_id":"call_922bd3a8d8e43c7e8053","content":"Accepted.","at":1798525976651}');
INSERT INTO stoic.events VALUES (17, 6, '{"type":"run_ended","status":"completed","at":1798525976658}');
INSERT INTO stoic.events VALUES (16, 11, '{"type":"call_finished","call_id":"call_2dc6ab0386d8da8eac8b","content":"{\"text\":\"2\",\"status\":\"completed\",\"session\":\"sub-call_2dc6ab0386d8da8eac8b\",\"turns\":1,\"usage\":{\"input_tokens\":17,\"output_tokens\":29},\"messages\":[],\"output\":2,\"error\":\"\",\"pending\":[],\"wake_at\":null,\"agent\":\"agent\"}","at":1798525976664}');
INSERT INTO stoic.events VALUES (16, 12, '{"type":"patched","name":"counted","at":1798525976665}');
INSERT INTO stoic.events VALUES (16, 13, '{"type":"step_called","call":{"id":"call_5a71c1f043a0cef14f93","name":"add","arguments":{"x":2,"y":1}},"key":"add(x=2, y=1)@c70737dd6c0d#1","at":1798525976666}');
INSERT INTO stoic.events VALUES (16, 14, '{"type":"call_started","call_id":"call_5a71c1f043a0cef14f93","at":1798525976666}');
INSERT INTO stoic.events VALUES (16, 15, '{"type":"call_finished","call_id":"call_5a71c1f043a0cef14f93","content":"3","at":1798525976675}');
INSERT INTO stoic.events VALUES (16, 16, '{"type":"wait_started","key":"wait(a)#1","signal":"a","at":1798525976677}');
INSERT INTO stoic.events VALUES (16, 17, '{"type":"wait_ended","key":"wait(a)#1","signal":{"type":"signal","kind":"a","payload":4},"at":1798525976677}');
INSERT INTO stoic.events VALUES (16, 18, '{"type":"wait_started","key":"wait(b)#1","signal":"b","at":1798525976677}');
INSERT INTO stoic.events VALUES (16, 19, '{"type":"run_ended","status":"suspended","signals":["b"],"at":1798525976678}');
INSERT INTO stoic.events VALUES (18, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525976832}');
INSERT INTO stoic.events VALUES (18, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798525976847}');
INSERT INTO stoic.events VALUES (18, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4c6f0d4e5fecae5b5d5e","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798525976849}');
INSERT INTO stoic.events VALUES (18, 4, '{"type":"judged","call_id":"call_4c6f0d4e5fecae5b5d5e","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798525976853}');
INSERT INTO stoic.events VALUES (18, 5, '{"type":"parked","call_id":"call_4c6f0d4e5fecae5b5d5e","pending":[{"id":"call_4c6f0d4e5fecae5b5d5e","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"stuck"}],"is_converted":true,"at":1798525976853}');
INSERT INTO stoic.events VALUES (18, 6, '{"type":"run_ended","status":"suspended","at":1798525976868}');
INSERT INTO stoic.events VALUES (19, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525976905}');
INSERT INTO stoic.events VALUES (19, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798525976907}');
INSERT INTO stoic.events VALUES (19, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_65114359621855fd915d","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798525976912}');
INSERT INTO stoic.events VALUES (19, 4, '{"type":"judged","call_id":"call_65114359621855fd915d","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798525976912}');
INSERT INTO stoic.events VALUES (19, 5, '{"type":"parked","call_id":"call_65114359621855fd915d","pending":[{"id":"call_65114359621855fd915d","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"replaced"}],"is_converted":true,"at":1798525976912}');
INSERT INTO stoic.events VALUES (19, 6, '{"type":"run_ended","status":"suspended","at":1798525976923}');
INSERT INTO stoic.events VALUES (19, 7, '{"type":"woken","at":1798525976948}');
INSERT INTO stoic.events VALUES (19, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_65114359621855fd915d","verdict":"approve","by":"root","at":1798525976929},"at":1798525976948}');
INSERT INTO stoic.events VALUES (19, 9, '{"type":"received","letter":{"type":"interrupt","replaces":1},"at":1798525976948}');
INSERT INTO stoic.events VALUES (19, 10, '{"type":"judged","call_id":"call_65114359621855fd915d","verdict":"allow","stage":"permission","reason":"it was approved.","converted":{"usd":5.0,"currency":"USD"},"at":1798525976952}');
INSERT INTO stoic.events VALUES (19, 11, '{"type":"call_started","call_id":"call_65114359621855fd915d","at":1798525976952}');
INSERT INTO stoic.events VALUES (19, 12, '{"type":"parked","call_id":"call_65114359621855fd915d","pending":[{"id":"call_65114359621855fd915d.2","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"Sure?","kind":"question","session":"replaced","number":1}],"is_converted":true,"at":1798525976959}');
INSERT INTO stoic.events VALUES (19, 13, '{"type":"stopping","status":"user_abort","at":1798525976971}');
INSERT INTO stoic.events VALUES (19, 14, '{"type":"call_finished","call_id":"call_65114359621855fd915d","content":"This call did not finish, because the run was stopped first.","is_error":true,"at":1798525976971}');
INSERT INTO stoic.events VALUES (19, 15, '{"type":"run_ended","status":"user_abort","at":1798525976974}');
INSERT INTO stoic.events VALUES (19, 16, '{"type":"run_started","goal":"Never mind","limits":{},"kind":"goal","at":1798525976995}');
INSERT INTO stoic.events VALUES (19, 17, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":97,"output_tokens":16},"model":"scripted","at":1798525977000}');
INSERT INTO stoic.events VALUES (19, 18, '{"type":"run_ended","status":"completed","at":1798525977000}');
INSERT INTO stoic.events VALUES (18, 7, '{"type":"woken","at":1798525977020}');
INSERT INTO stoic.events VALUES (18, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_4c6f0d4e5fecae5b5d5e","verdict":"approve","by":"root","at":1798525976891},"at":1798525977020}');
INSERT INTO stoic.events VALUES (18, 9, '{"type":"equipped","model":"scripted","at":1798525977029}');
INSERT INTO stoic.events VALUES (18, 10, '{"type":"parked","call_id":"call_4c6f0d4e5fecae5b5d5e","pending":[{"id":"call_4c6f0d4e5fecae5b5d5e","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"its tool has been renamed or removed. Unknown tool ''pay''. There are none.","kind":"approval","session":"stuck","number":1,"is_stuck":true}],"at":1798525977030}');
INSERT INTO stoic.events VALUES (18, 11, '{"type":"run_ended","status":"suspended","at":1798525977031}');
INSERT INTO stoic.events VALUES (20, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798525977072}');
INSERT INTO stoic.events VALUES (20, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798525977073}');
INSERT INTO stoic.events VALUES (20, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4348032ba3a0e8fcbc79","name":"child","arguments":{"goal":"Ask."}}]},"usage":{"input_tokens":16,"output_tokens":28},"model":"scripted","at":1798525977074}');
INSERT INTO stoic.events VALUES (20, 4, '{"type":"call_started","call_id":"call_4348032ba3a0e8fcbc79","at":1798525977074}');
INSERT INTO stoic.events VALUES (21, 1, '{"type":"run_started","goal":"Ask.","limits":{},"kind":"goal","at":1798525977095}');
INSERT INTO stoic.events VALUES (21, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798525977101}');
INSERT INTO stoic.events VALUES (20, 5, '{"type":"charged","usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","session":"sub-call_4348032ba3a0e8fcbc79","call_id":"call_4348032ba3a0e8fcbc79","at":1798525977103}');
INSERT INTO stoic.events VALUES (21, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_61f67adf47890e61762a","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798525977108}');
INSERT INTO stoic.events VALUES (21, 4, '{"type":"call_started","call_id":"call_61f67adf47890e61762a","at":1798525977108}');
INSERT INTO stoic.events VALUES (21, 5, '{"type":"parked","call_id":"call_61f67adf47890e61762a","pending":[{"id":"call_61f67adf47890e61762a","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_4348032ba3a0e8fcbc79"}],"is_converted":true,"at":1798525977112}');
INSERT INTO stoic.events VALUES (21, 6, '{"type":"run_ended","status":"suspended","at":1798525977113}');
INSERT INTO stoic.events VALUES (20, 6, '{"type":"parked","call_id":"call_4348032ba3a0e8fcbc79","pending":[{"id":"call_61f67adf47890e61762a","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_4348032ba3a0e8fcbc79"}],"at":1798525977116}');
INSERT INTO stoic.events VALUES (20, 7, '{"type":"received","letter":{"type":"decision","call_id":"call_61f67adf47890e61762a","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798525977119},"at":1798525977120}');
INSERT INTO stoic.events VALUES (20, 8, '{"type":"call_started","call_id":"call_4348032ba3a0e8fcbc79","at":1798525977123}');
INSERT INTO stoic.events VALUES (21, 7, '{"type":"woken","at":1798525977128}');
INSERT INTO stoic.events VALUES (21, 8, '{"type":"heard","letter":{"type":"decision","call_id":"call_61f67adf47890e61762a","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798525977119},"at":1798525977128}');
INSERT INTO stoic.events VALUES (21, 9, '{"type":"call_started","call_id":"call_61f67adf47890e61762a","at":1798525977131}');
INSERT INTO stoic.events VALUES (21, 10, '{"type":"call_finished","call_id":"call_61f67adf47890e61762a","content":"That one.","at":1798525977134}');
INSERT INTO stoic.events VALUES (20, 9, '{"type":"charged","usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","session":"sub-call_4348032ba3a0e8fcbc79","call_id":"call_4348032ba3a0e8fcbc79","at":1798525977135}');
INSERT INTO stoic.events VALUES (21, 11, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","at":1798525977139}');
INSERT INTO stoic.events VALUES (21, 12, '{"type":"run_ended","status":"completed","at":1798525977140}');
INSERT INTO stoic.events VALUES (20, 10, '{"type":"call_finished","call_id":"call_4348032ba3a0e8fcbc79","content":"Found.","at":1798525977141}');
INSERT INTO stoic.events VALUES (20, 11, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798525977142}');
INSERT INTO stoic.events VALUES (20, 12, '{"type":"run_ended","status":"completed","at":1798525977142}');
INSERT INTO stoic.events VALUES (22, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"kind":"goal","at":1798525977169}');
INSERT INTO stoic.events VALUES (22, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798525977170}');
INSERT INTO stoic.events VALUES (22, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c2cab22cfd16bc23d39a","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798525977170}');
INSERT INTO stoic.events VALUES (22, 4, '{"type":"call_started","call_id":"call_c2cab22cfd16bc23d39a","at":1798525977172}');
INSERT INTO stoic.events VALUES (22, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798525977173}');
INSERT INTO stoic.events VALUES (22, 6, '{"type":"call_finished","call_id":"call_c2cab22cfd16bc23d39a","content":"The plan is saved.","at":1798525977173}');
INSERT INTO stoic.events VALUES (22, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_73be146b570f1fa6ccff","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"model":"scripted","at":1798525977174}');
INSERT INTO stoic.events VALUES (22, 8, '{"type":"call_started","call_id":"call_73be146b570f1fa6ccff","at":1798525977174}');
INSERT INTO stoic.events VALUES (22, 9, '{"type":"call_finished","call_id":"call_73be146b570f1fa6ccff","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798525977175}');
INSERT INTO stoic.events VALUES (22, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_bde58c65adec04c17fb1","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"model":"scripted","at":1798525977176}');
INSERT INTO stoic.events VALUES (22, 11, '{"type":"call_started","call_id":"call_bde58c65adec04c17fb1","at":1798525977177}');
INSERT INTO stoic.events VALUES (22, 12, '{"type":"call_finished","call_id":"call_bde58c65adec04c17fb1","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798525977178}');
INSERT INTO stoic.events VALUES (22, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_c49af55235eb8af41e77","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"model":"scripted","at":1798525977178}');
INSERT INTO stoic.events VALUES (22, 14, '{"type":"call_started","call_id":"call_c49af55235eb8af41e77","at":1798525977178}');
INSERT INTO stoic.events VALUES (22, 15, '{"type":"call_finished","call_id":"call_c49af55235eb8af41e77","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798525977180}');
INSERT INTO stoic.events VALUES (22, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_82b8e8122cf802b82491","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"model":"scripted","at":1798525977180}');
INSERT INTO stoic.events VALUES (22, 17, '{"type":"call_started","call_id":"call_82b8e8122cf802b82491","at":1798525977180}');
INSERT INTO stoic.events VALUES (22, 18, '{"type":"call_finished","call_id":"call_82b8e8122cf802b82491","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798525977181}');
INSERT INTO stoic.events VALUES (22, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_ca4bc8eedad4c9ba9548","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"model":"scripted","at":1798525977182}');
INSERT INTO stoic.events VALUES (22, 20, '{"type":"call_started","call_id":"call_ca4bc8eedad4c9ba9548","at":1798525977182}');
INSERT INTO stoic.events VALUES (22, 21, '{"type":"call_finished","call_id":"call_ca4bc8eedad4c9ba9548","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798525977202}');
INSERT INTO stoic.events VALUES (22, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_ec6c3b2345fb21b6f6d5","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"model":"scripted","at":1798525977207}');
INSERT INTO stoic.events VALUES (22, 23, '{"type":"call_started","call_id":"call_ec6c3b2345fb21b6f6d5","at":1798525977208}');
INSERT INTO stoic.events VALUES (22, 24, '{"type":"call_finished","call_id":"call_ec6c3b2345fb21b6f6d5","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798525977209}');
INSERT INTO stoic.events VALUES (22, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"model":"scripted","at":1798525977210}');
INSERT INTO stoic.events VALUES (22, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798525977211}');
INSERT INTO stoic.events VALUES (22, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_061f03b8547ae62a2843","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"model":"scripted","at":1798525977213}');
INSERT INTO stoic.events VALUES (22, 28, '{"type":"call_started","call_id":"call_061f03b8547ae62a2843","at":1798525977213}');
INSERT INTO stoic.events VALUES (22, 29, '{"type":"call_finished","call_id":"call_061f03b8547ae62a2843","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798525977219}');
INSERT INTO stoic.events VALUES (22, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_651ffb3ef5dc95cb142f","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"model":"scripted","at":1798525977220}');
INSERT INTO stoic.events VALUES (22, 31, '{"type":"call_started","call_id":"call_651ffb3ef5dc95cb142f","at":1798525977221}');
INSERT INTO stoic.events VALUES (22, 32, '{"type":"call_finished","call_id":"call_651ffb3ef5dc95cb142f","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798525977222}');
INSERT INTO stoic.events VALUES (22, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_fbd1a5059b62d3b9af69","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"model":"scripted","at":1798525977222}');
INSERT INTO stoic.events VALUES (22, 34, '{"type":"call_started","call_id":"call_fbd1a5059b62d3b9af69","at":1798525977223}');
INSERT INTO stoic.events VALUES (22, 35, '{"type":"call_finished","call_id":"call_fbd1a5059b62d3b9af69","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798525977224}');
INSERT INTO stoic.events VALUES (22, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_f734242f0eeb485adf16","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"model":"scripted","at":1798525977224}');
INSERT INTO stoic.events VALUES (22, 37, '{"type":"call_started","call_id":"call_f734242f0eeb485adf16","at":1798525977225}');
INSERT INTO stoic.events VALUES (22, 38, '{"type":"call_finished","call_id":"call_f734242f0eeb485adf16","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798525977226}');
INSERT INTO stoic.events VALUES (22, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_10c27524cbbb2eb54a0a","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"model":"scripted","at":1798525977226}');
INSERT INTO stoic.events VALUES (22, 40, '{"type":"call_started","call_id":"call_10c27524cbbb2eb54a0a","at":1798525977227}');
INSERT INTO stoic.events VALUES (22, 41, '{"type":"call_finished","call_id":"call_10c27524cbbb2eb54a0a","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798525977228}');
INSERT INTO stoic.events VALUES (22, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"model":"scripted","at":1798525977229}');
INSERT INTO stoic.events VALUES (22, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_122c03ffa22c9287ca19","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"model":"scripted","at":1798525977230}');
INSERT INTO stoic.events VALUES (22, 44, '{"type":"call_started","call_id":"call_122c03ffa22c9287ca19","at":1798525977230}');
INSERT INTO stoic.events VALUES (22, 45, '{"type":"call_finished","call_id":"call_122c03ffa22c9287ca19","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798525977246}');
INSERT INTO stoic.events VALUES (22, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"model":"scripted","at":1798525977247}');
INSERT INTO stoic.events VALUES (22, 47, '{"type":"run_ended","status":"completed","at":1798525977247}');
INSERT INTO stoic.events VALUES (23, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-29, note] \"A point\"\n- [#1, 2026-12-29, https://example.com] \"Black tea\\u0000\"","kind":"message","at":1798525977820}');
INSERT INTO stoic.events VALUES (23, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798525977823}');
INSERT INTO stoic.events VALUES (23, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"model":"scripted","at":1798525977826}');
INSERT INTO stoic.events VALUES (23, 4, '{"type":"run_ended","status":"completed","at":1798525977826}');
INSERT INTO stoic.events VALUES (24, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","kind":"guest","at":1798525978528}');
INSERT INTO stoic.events VALUES (24, 2, '{"type":"equipped","model":"sandbox","at":1798525978531}');
INSERT INTO stoic.events VALUES (24, 3, '{"type":"relayed","call":{"id":"call_9bbedde7ad71f48c577f","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798525978553}');
INSERT INTO stoic.events VALUES (24, 4, '{"type":"call_started","call_id":"call_9bbedde7ad71f48c577f","at":1798525978561}');
INSERT INTO stoic.events VALUES (24, 5, '{"type":"call_finished","call_id":"call_9bbedde7ad71f48c577f","content":"0","at":1798525978576}');
INSERT INTO stoic.events VALUES (24, 6, '{"type":"relayed","call":{"id":"call_a9298e403cd7e7f14b6a","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798525978583}');
INSERT INTO stoic.events VALUES (24, 7, '{"type":"call_started","call_id":"call_a9298e403cd7e7f14b6a","at":1798525978588}');
INSERT INTO stoic.events VALUES (24, 8, '{"type":"call_finished","call_id":"call_a9298e403cd7e7f14b6a","content":"\"task-a67d7c2f692f12b8\"","at":1798525978608}');
INSERT INTO stoic.events VALUES (24, 9, '{"type":"reported","kind":"log","data":"task-a67d7c2f692f12b8","at":1798525978615}');
INSERT INTO stoic.events VALUES (24, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798525978623}');
INSERT INTO stoic.events VALUES (24, 11, '{"type":"run_ended","status":"completed","at":1798525978623}');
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
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_e9546bcebcb2b738722e","verdict":"approve","by":"on-call","at":1798525975625}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.inbox VALUES (4, 'answered', '{"type":"decision","call_id":"call_f49bde16b3d393ae5625","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798525975666}', 1);
INSERT INTO stoic.inbox VALUES (5, 'shipping', '{"type":"signal","kind":"a","payload":4}', 1);
INSERT INTO stoic.inbox VALUES (6, 'stuck', '{"type":"decision","call_id":"call_4c6f0d4e5fecae5b5d5e","verdict":"approve","by":"root","at":1798525976891}', 1);
INSERT INTO stoic.inbox VALUES (7, 'replaced', '{"type":"decision","call_id":"call_65114359621855fd915d","verdict":"approve","by":"root","at":1798525976929}', 1);
INSERT INTO stoic.inbox VALUES (8, 'replaced', '{"type":"interrupt","replaces":1}', 1);
INSERT INTO stoic.inbox VALUES (9, 'forwarded', '{"type":"decision","call_id":"call_61f67adf47890e61762a","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798525977119}', 1);
INSERT INTO stoic.mail VALUES (1, 'task-a67d7c2f692f12b8', 'reader', 'writer', '{"n":7}', 1798525978.6078792, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798525977.249213, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798525977.584664, 0.5, '[]', '{}', '', 'A point');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-7f478c5acea2b145', 'chat-7f478c5acea2b145', NULL, 1798525977.82, 0.5, '["sender"]', '{}', '', 'My name is Ann.');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-7f478c5acea2b145', 'chat-7f478c5acea2b145', NULL, 1798525977.836958, 0.5, '["agent"]', '{}', '', 'Hello.');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-7f478c5acea2b145', '', NULL, 1798525977.826, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann');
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
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_e9546bcebcb2b738722e', 1798525975.6349945);
INSERT INTO stoic.receipts VALUES ('0be50a7d-bcc6-4585-8597-0a7205a88fc5', '2026-12-29 06:33:07.390233+00');
INSERT INTO stoic.receipts VALUES ('41dd83eb-f86d-4700-8d85-dabfa5fa0a88', '2026-12-29 06:33:07.408322+00');
INSERT INTO stoic.receipts VALUES ('cf03cde1-9b04-43fe-b340-ceaa6282f2fa', '2026-12-29 06:33:07.531932+00');
INSERT INTO stoic.receipts VALUES ('b5cd2678-83b4-4be6-b06c-0f6569fbb329', '2026-12-29 06:33:07.539856+00');
INSERT INTO stoic.receipts VALUES ('538bc4b9-36f6-4584-b97a-4f71285c4bee', '2026-12-29 06:33:07.552431+00');
INSERT INTO stoic.receipts VALUES ('e1815524-650c-4254-9630-1959e016a61c', '2026-12-29 06:33:07.560572+00');
INSERT INTO stoic.receipts VALUES ('ce082d60-423c-4b2b-ab11-68daee677bd3', '2026-12-29 06:33:07.571472+00');
INSERT INTO stoic.receipts VALUES ('f19e494e-78f8-48b7-8671-6d9a39cc1a76', '2026-12-29 06:33:07.580551+00');
INSERT INTO stoic.records VALUES ('note', 1, '\x00ff');
INSERT INTO stoic.schedules VALUES ('0edf0c61f6270487', 'host', NULL, 1798531200, '{"id":"0edf0c61f6270487","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798531200.0}');
INSERT INTO stoic.schedules VALUES ('623618f221ce0b89', 'host', NULL, 4102444800, '{"id":"623618f221ce0b89","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798525975.323, 1798525975.356, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798525975.368, 1798525975.368, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (3, 'crashed', 'agent', 'unfinished', 'Go', 1798525975.379, 1798525975.379, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'interrupted', 'agent', 'unfinished', 'Go', 1798525975.399, 1798525975.399, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'late', 'agent', 'timeout', 'Go', 1798525975.417, 1798525975.532, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'failed', 'agent', 'error', 'Go', 1798525975.539, 1798525975.548, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'resting', 'agent', 'error', '', 1798525975.555, 1798525975.555, 0, '{}', NULL, NULL, NULL, NULL, 4000000000, NULL, NULL);
INSERT INTO stoic.sessions VALUES (8, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798525975.592, 1798525975.6, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'approved', 'agent', 'completed', 'Go', 1798525975.606, 1798525975.64, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'suspended', 'agent', 'suspended', 'Go', 1798525975.652, 1798525975.656, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (11, 'answered', 'agent', 'completed', 'Go', 1798525975.658, 1798525975.669, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (12, 'delegated', 'agent', 'max_turns', 'Go', 1798525975.82, 1798525975.848, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'sub-call_d27b63d2bbd25f2b386b', 'child', 'completed', 'Find it.', 1798525975.837, 1798525975.843, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'reconciled', 'agent', 'completed', 'Go', 1798525975.86, 1798525975.991, 2, '{"input_tokens":83,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'in-doubt', 'agent', 'suspended', 'Go', 1798525976.031, 1798525976.049, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (16, 'shipping', 'shipping', 'suspended', '{"order": "A1"}', 1798525976.6, 1798525976.678, 0, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (17, 'sub-call_2dc6ab0386d8da8eac8b', 'agent', 'completed', 'How many?', 1798525976.64, 1798525976.658, 1, '{"input_tokens":17,"output_tokens":29}', 'shipping', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (18, 'stuck', 'agent', 'suspended', 'Go', 1798525976.832, 1798525977.031, 1, '{"input_tokens":16,"output_tokens":26}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (19, 'replaced', 'agent', 'completed', 'Go', 1798525976.905, 1798525977, 2, '{"input_tokens":113,"output_tokens":42}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (20, 'forwarded', 'agent', 'completed', 'Go', 1798525977.072, 1798525977.142, 2, '{"input_tokens":170,"output_tokens":91}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (21, 'sub-call_4348032ba3a0e8fcbc79', 'child', 'completed', 'Ask.', 1798525977.095, 1798525977.14, 2, '{"input_tokens":87,"output_tokens":47}', 'forwarded', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (22, 'compacted', 'agent', 'completed', 'Read', 1798525977.169, 1798525977.247, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (23, 'chat-7f478c5acea2b145', 'host', 'completed', 'My name is Ann.', 1798525977.82, 1798525977.826, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (24, 'e7fa3d2fe4a80878', 'writer', 'completed', 'Run <guest>', 1798525978.528, 1798525978.623, 1, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.323, -3646509609571747817, 'scripted', 'agent', NULL, 11, 2, 1, 0.5, 1667, 24, 7, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.379, 6125094942301129360, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.399, -7514234703100238597, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.592, 6152589023222357788, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.606, 7172001882681106425, 'scripted', 'agent', NULL, 16, 2, 2, 0, 150, 53, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.652, -3675224499420368325, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 37, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.658, 1400858875975069428, 'scripted', 'agent', NULL, 9, 2, 2, 0, 86, 46, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.82, 4567882807967270608, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.837, -4815211144536600583, 'scripted', 'child', NULL, 3, 1, 1, 0, 17, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525975.86, -4046751068747264629, 'scripted', 'agent', NULL, 8, 2, 2, 0, 83, 43, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525976.031, 6265836646585851995, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 27, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525976.64, 7455347107720507882, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525976.832, 2361431876827705610, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 26, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525976.905, 1721710714924989062, 'scripted', 'agent', NULL, 17, 2, 2, 0, 113, 42, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525977.072, 2151321928498118598, 'scripted', 'agent', NULL, 11, 2, 2, 0, 83, 44, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525977.095, 1034328437748927188, 'scripted', 'child', NULL, 11, 2, 2, 0, 87, 47, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525977.169, -7914378142108730363, 'scripted', 'agent', NULL, 46, 16, 16, 0, 13930, 1407, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525977.82, 5071127349026160815, 'scripted', 'host', 'ann', 3, 1, 1, 0, 70, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798525977.9639947, -1983637539742148689, 'scripted', 'host', NULL, 1, 1, 1, 0, 154, 43, 0, 0, 0, 0);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 9, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 28, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 5, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 6, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 24, true);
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
