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
    channel text,
    tenant text,
    metadata text,
    forked_from text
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
                INSERT INTO spending (created, agent, sender, tenant, day, session, model, calls, unpriced, usd, input_tokens, output_tokens, cached_tokens, cache_write_tokens, reasoning_tokens, hidden_tokens, position) SELECT created, agent, sender, tenant, made.day, made.session, made.model, made.calls, made.unpriced, made.usd, made.input_tokens, made.output_tokens, made.cached_tokens, made.cache_write_tokens, made.reasoning_tokens, made.hidden_tokens, made.position + (SELECT max(position) FROM events WHERE events.session = sessions.key) FROM sessions WHERE id = name ON CONFLICT (day, created, session, model) DO UPDATE SET position = excluded.position,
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
                INSERT INTO sessions (id, agent, status, title, created, updated, turns, usage, parent, sender, project, source, wake_at, waits_for, channel, tenant, metadata, forked_from) VALUES (name, info.agent, info.status, info.title, info.created, info.updated, info.turns, info.usage, info.parent, info.sender, info.project, info.source, info.wake_at, info.waits_for, info.channel, info.tenant, info.metadata, info.forked_from)
                ON CONFLICT (id) DO UPDATE SET (agent, status, title, created, updated, turns, usage, parent, sender, project, source, wake_at, waits_for, channel, tenant, metadata, forked_from) = (info.agent, info.status, info.title, info.created, info.updated, info.turns, info.usage, info.parent, info.sender, info.project, info.source, info.wake_at, info.waits_for, info.channel, info.tenant, info.metadata, info.forked_from);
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
CREATE FUNCTION stoic.erase_session(name text, held bigint, number bigint) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
    BEGIN
        PERFORM FROM leases WHERE session = name AND epoch = held FOR KEY SHARE;
        IF NOT FOUND THEN RETURN false; END IF;
        -- This holds off letters, so that one goes or stays together with its files.
        PERFORM pg_advisory_xact_lock(number);
        DELETE FROM sessions WHERE id = name;
        DELETE FROM inbox WHERE session = name;
        PERFORM release_files(name);
        RETURN true;
    END $$;
CREATE FUNCTION stoic.hold_files(receipt uuid, name text, hashes text[], contents bytea[]) RETURNS void
    LANGUAGE plpgsql
    AS $$
    BEGIN
        INSERT INTO receipts VALUES (receipt) ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN RETURN; END IF;
        PERFORM pg_advisory_xact_lock_shared(1400139625, 1718185061);
        INSERT INTO files SELECT * FROM unnest(hashes, contents) AS new (hash, content)
        WHERE content <> '' ORDER BY hash ON CONFLICT DO NOTHING;
        INSERT INTO file_holders SELECT name, hash FROM unnest(hashes) AS hash
        ORDER BY hash ON CONFLICT DO NOTHING;
    END $$;
CREATE FUNCTION stoic.index_again() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'stoic'
    AS $$ BEGIN DELETE FROM log_words WHERE session = OLD.session; DELETE FROM log_runs WHERE session = OLD.session; UPDATE indexed_logs SET position = 0, changes = changes + 1 WHERE session = OLD.session; RETURN NULL; END $$;
CREATE FUNCTION stoic.index_more() RETURNS trigger
    LANGUAGE plpgsql
    SET search_path TO 'stoic'
    AS $$ BEGIN INSERT INTO indexed_logs VALUES (NEW.key, 0, 1)
    ON CONFLICT (session) DO UPDATE SET changes = indexed_logs.changes + 1; RETURN NULL; END $$;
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
CREATE FUNCTION stoic.release_files(name text) RETURNS void
    LANGUAGE plpgsql
    AS $$
    DECLARE
        hashes TEXT[] := ARRAY(SELECT sha256 FROM file_holders WHERE session = name);
    BEGIN
        IF cardinality(hashes) = 0 THEN RETURN; END IF;
        PERFORM pg_advisory_xact_lock(1400139625, 1718185061);
        DELETE FROM file_holders WHERE session = name;
        DELETE FROM files WHERE sha256 = ANY(hashes) AND NOT EXISTS (SELECT 1 FROM file_holders WHERE file_holders.sha256 = files.sha256);
    END $$;
CREATE FUNCTION stoic.vector_of(data bytea) RETURNS stoic.vector
    LANGUAGE sql IMMUTABLE
    RETURN (ARRAY(SELECT ((((1 - (2 * (number.bits >> 31))))::double precision * (((number.bits & (8388607)::bigint))::double precision + (sign((part.exponent)::double precision) * (8388608)::double precision))) * ((2)::double precision ^ ((GREATEST(part.exponent, (1)::bigint) - 150))::double precision)) FROM generate_series(0, (length(vector_of.data) - 4), 4) at(at), LATERAL (SELECT (((get_byte(vector_of.data, at.at) + (get_byte(vector_of.data, (at.at + 1)) << 8)) + (get_byte(vector_of.data, (at.at + 2)) << 16)) + ((get_byte(vector_of.data, (at.at + 3)))::bigint << 24)) AS bits OFFSET 0) number, LATERAL (SELECT ((number.bits >> 23) & (255)::bigint) AS exponent) part ORDER BY at.at))::stoic.vector;
CREATE TABLE stoic.balances (
    payer text NOT NULL,
    period text NOT NULL,
    usd double precision DEFAULT 0 NOT NULL,
    calls_past integer DEFAULT 0 NOT NULL,
    next_sum_at double precision DEFAULT 0 NOT NULL
);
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
CREATE TABLE stoic.ended_schedules (
    id text NOT NULL,
    agent text NOT NULL,
    sender text,
    next_at double precision NOT NULL,
    data text NOT NULL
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
CREATE TABLE stoic.file_holders (
    session text NOT NULL,
    sha256 text NOT NULL
);
CREATE TABLE stoic.files (
    sha256 text NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE stoic.format (
    version integer
);
CREATE TABLE stoic.guest_databases (
    agent text NOT NULL,
    image bytea NOT NULL
);
CREATE TABLE stoic.holds (
    payer text NOT NULL,
    id text NOT NULL,
    usd double precision NOT NULL,
    expires double precision NOT NULL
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
CREATE TABLE stoic.indexed_logs (
    session bigint NOT NULL,
    "position" bigint NOT NULL,
    changes bigint NOT NULL
);
CREATE TABLE stoic.knowledge_files (
    folder text NOT NULL,
    file text NOT NULL,
    stamp text NOT NULL,
    digest text NOT NULL,
    problem text NOT NULL
);
CREATE TABLE stoic.knowledge_passages (
    entry bigint NOT NULL,
    folder text NOT NULL,
    file text NOT NULL,
    number integer NOT NULL,
    line integer NOT NULL,
    page integer NOT NULL,
    headings text NOT NULL
);
CREATE TABLE stoic.leases (
    epoch bigint NOT NULL,
    session text NOT NULL,
    holder text NOT NULL,
    expires timestamp with time zone NOT NULL,
    format integer,
    CONSTRAINT "the store has a newer format, so upgrade Stoic" CHECK ((format IS NOT NULL))
)
WITH (fillfactor='50');
CREATE SEQUENCE stoic.leases_epoch_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.leases_epoch_seq OWNED BY stoic.leases.epoch;
CREATE TABLE stoic.log_runs (
    session bigint NOT NULL,
    "position" bigint NOT NULL,
    day text NOT NULL,
    last_day text NOT NULL,
    model text NOT NULL,
    failures smallint NOT NULL,
    waits bigint NOT NULL
);
CREATE TABLE stoic.log_words (
    session bigint NOT NULL,
    word text NOT NULL COLLATE pg_catalog."C",
    is_said smallint NOT NULL
);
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
    text text NOT NULL,
    author text DEFAULT ''::text NOT NULL
);
CREATE SEQUENCE stoic.memories_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.memories_id_seq OWNED BY stoic.memories.id;
CREATE TABLE stoic.memory_documents (
    entry bigint NOT NULL,
    earlier bigint,
    later bigint,
    length integer NOT NULL,
    terms text NOT NULL
);
CREATE TABLE stoic.memory_embedders (
    agent text NOT NULL,
    space text NOT NULL
);
CREATE TABLE stoic.memory_postings (
    journal bigint NOT NULL,
    term text NOT NULL,
    entry bigint NOT NULL,
    times integer NOT NULL,
    length integer NOT NULL
);
CREATE TABLE stoic.memory_signs (
    vector bigint NOT NULL,
    signs bytea NOT NULL
);
CREATE TABLE stoic.memory_tags (
    entry bigint NOT NULL,
    tag text NOT NULL
);
CREATE TABLE stoic.memory_totals (
    id bigint NOT NULL,
    agent text NOT NULL,
    entries bigint NOT NULL,
    length bigint NOT NULL
);
CREATE SEQUENCE stoic.memory_totals_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE stoic.memory_totals_id_seq OWNED BY stoic.memory_totals.id;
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
    tenant text,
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
CREATE TABLE stoic.tokens (
    hash text NOT NULL,
    id text NOT NULL,
    role text NOT NULL,
    tenant text,
    sender text,
    created double precision NOT NULL,
    expires double precision,
    revoked double precision
);
ALTER TABLE ONLY stoic.inbox ALTER COLUMN key SET DEFAULT nextval('stoic.inbox_key_seq'::regclass);
ALTER TABLE ONLY stoic.leases ALTER COLUMN epoch SET DEFAULT nextval('stoic.leases_epoch_seq'::regclass);
ALTER TABLE ONLY stoic.mail ALTER COLUMN key SET DEFAULT nextval('stoic.mail_key_seq'::regclass);
ALTER TABLE ONLY stoic.memories ALTER COLUMN id SET DEFAULT nextval('stoic.memories_id_seq'::regclass);
ALTER TABLE ONLY stoic.memory_totals ALTER COLUMN id SET DEFAULT nextval('stoic.memory_totals_id_seq'::regclass);
ALTER TABLE ONLY stoic.memory_vectors ALTER COLUMN key SET DEFAULT nextval('stoic.memory_vectors_key_seq'::regclass);
ALTER TABLE ONLY stoic.sessions ALTER COLUMN key SET DEFAULT nextval('stoic.sessions_key_seq'::regclass);
INSERT INTO stoic.balances VALUES ('0fa72bcf4cb6983fa2ca2882f0ff367e', 'month 2026-12-01', 0.25, 0, 0);
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-d53b38475e2c3714', 11798730591.507769);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-d53b38475e2c3714', 'ann', 1798730591.631, 4, 1798730591.639);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798730588634}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798730588634}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798730588634}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798730588647}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_fcfa42b167c76c17814f","name":"add","arguments":{"x":17,"y":28}},{"id":"call_a43c37a5a6120e09a572","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798730588652}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_fcfa42b167c76c17814f","at":1798730588652}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_a43c37a5a6120e09a572","at":1798730588652}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798730588671}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_fcfa42b167c76c17814f","content":"45","at":1798730588671}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_a43c37a5a6120e09a572","content":"null","at":1798730588671}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"model":"scripted","at":1798730588679}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798730588679}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798730588634}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798730588634}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798730588634}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798730588647}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_185ec32b744639bad8f1","name":"add","arguments":{"x":17,"y":28}},{"id":"call_d4df5d2f5c5f4e64ed36","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798730588652}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_185ec32b744639bad8f1","at":1798730588652}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_d4df5d2f5c5f4e64ed36","at":1798730588652}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798730588671}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_185ec32b744639bad8f1","content":"45","at":1798730588671}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_d4df5d2f5c5f4e64ed36","content":"null","at":1798730588671}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798730588704}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":["Read",{"media_type":"text/csv","name":"a.csv","sha256":"492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470","size":8},{"media_type":"audio/mpeg","seconds":1,"sha256":"041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771","size":3}],"limits":{},"kind":"goal","at":1798730588723}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","at":1798730588731}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","content":"Read."},"usage":{"input_tokens":48,"output_tokens":16},"model":"scripted","at":1798730588735}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"run_ended","status":"completed","at":1798730588735}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730588756}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798730588763}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e00994a49d9fca5660a1","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798730588771}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_e00994a49d9fca5660a1","at":1798730588772}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730588800}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798730588803}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d020c9e1e95388fc5c07","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798730588811}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"call_started","call_id":"call_d020c9e1e95388fc5c07","at":1798730588812}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"kind":"goal","at":1798730588835}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798730588847}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"stopping","status":"timeout","at":1798730588936}');
INSERT INTO stoic.events VALUES (6, 4, '{"type":"run_ended","status":"timeout","at":1798730588947}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730588967}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"equipped","model":"scripted","at":1798730588975}');
INSERT INTO stoic.events VALUES (7, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798730588983}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798730589007}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"run_ended","status":"error","wake_at":4000000000000,"at":1798730589007}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"kind":"think","at":1798730589035}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798730589044}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_823ebc69bc33fa6bb02c","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798730589047}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"call_started","call_id":"call_823ebc69bc33fa6bb02c","at":1798730589047}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"call_finished","call_id":"call_823ebc69bc33fa6bb02c","content":"Accepted.","at":1798730589059}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"run_ended","status":"completed","at":1798730589063}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589087}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798730589093}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_7f41f6db43d205ce6fb0","name":"add","arguments":{"x":1,"y":2}},{"id":"call_3a45956187998cd2727a","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798730589103}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"judged","call_id":"call_3a45956187998cd2727a","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798730589104}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"judged","call_id":"call_7f41f6db43d205ce6fb0","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798730589119}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"parked","call_id":"call_7f41f6db43d205ce6fb0","pending":[{"id":"call_7f41f6db43d205ce6fb0","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"is_converted":true,"at":1798730589119}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_finished","call_id":"call_3a45956187998cd2727a","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798730589127}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"run_ended","status":"suspended","at":1798730589127}');
INSERT INTO stoic.events VALUES (10, 9, '{"type":"woken","at":1798730589163}');
INSERT INTO stoic.events VALUES (10, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_7f41f6db43d205ce6fb0","verdict":"approve","by":"on-call","at":1798730589144},"at":1798730589163}');
INSERT INTO stoic.events VALUES (10, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798730589163}');
INSERT INTO stoic.events VALUES (10, 12, '{"type":"judged","call_id":"call_7f41f6db43d205ce6fb0","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798730589179}');
INSERT INTO stoic.events VALUES (10, 13, '{"type":"call_started","call_id":"call_7f41f6db43d205ce6fb0","at":1798730589179}');
INSERT INTO stoic.events VALUES (10, 14, '{"type":"call_finished","call_id":"call_7f41f6db43d205ce6fb0","content":"3","at":1798730589185}');
INSERT INTO stoic.events VALUES (10, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798730589191}');
INSERT INTO stoic.events VALUES (10, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"model":"scripted","at":1798730589195}');
INSERT INTO stoic.events VALUES (10, 17, '{"type":"run_ended","status":"completed","at":1798730589195}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589215}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798730589223}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_f9bdb19ef89d0252a831","name":"add","arguments":{"x":1,"y":2}},{"id":"call_90973c04ecf72a5a6c3c","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798730589231}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"judged","call_id":"call_90973c04ecf72a5a6c3c","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798730589232}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"judged","call_id":"call_f9bdb19ef89d0252a831","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798730589232}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"parked","call_id":"call_f9bdb19ef89d0252a831","pending":[{"id":"call_f9bdb19ef89d0252a831","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"is_converted":true,"at":1798730589232}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"call_finished","call_id":"call_90973c04ecf72a5a6c3c","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798730589239}');
INSERT INTO stoic.events VALUES (11, 8, '{"type":"run_ended","status":"suspended","at":1798730589239}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589263}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}}],"at":1798730589271}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_9c1f5ab12a8992827213","name":"add","arguments":{"x":1,"y":2}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798730589279}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"judged","call_id":"call_9c1f5ab12a8992827213","verdict":"ask","stage":"permission","reason":"it matches the confirm rule add.","at":1798730589280}');
INSERT INTO stoic.events VALUES (12, 5, '{"type":"parked","call_id":"call_9c1f5ab12a8992827213","pending":[{"id":"call_9c1f5ab12a8992827213","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the confirm rule add.","kind":"approval","session":"unconfirmed","is_confirm":true}],"is_converted":true,"at":1798730589280}');
INSERT INTO stoic.events VALUES (12, 6, '{"type":"run_ended","status":"suspended","at":1798730589284}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589307}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798730589315}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_eeb9bd30f5040881198f","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798730589319}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"call_started","call_id":"call_eeb9bd30f5040881198f","needs":["user:read"],"at":1798730589320}');
INSERT INTO stoic.events VALUES (13, 5, '{"type":"parked","call_id":"call_eeb9bd30f5040881198f","pending":[{"id":"call_eeb9bd30f5040881198f","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"is_converted":true,"at":1798730589331}');
INSERT INTO stoic.events VALUES (13, 6, '{"type":"received","letter":{"type":"decision","call_id":"call_eeb9bd30f5040881198f","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798730589339},"at":1798730589343}');
INSERT INTO stoic.events VALUES (13, 7, '{"type":"call_started","call_id":"call_eeb9bd30f5040881198f","needs":["user:read"],"at":1798730589344}');
INSERT INTO stoic.events VALUES (13, 8, '{"type":"call_finished","call_id":"call_eeb9bd30f5040881198f","content":"That one.","at":1798730589355}');
INSERT INTO stoic.events VALUES (13, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"model":"scripted","at":1798730589363}');
INSERT INTO stoic.events VALUES (13, 10, '{"type":"run_ended","status":"completed","at":1798730589363}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"kind":"goal","at":1798730589487}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798730589495}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1a264502d8b0f8a65079","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"model":"scripted","at":1798730589503}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"call_started","call_id":"call_1a264502d8b0f8a65079","at":1798730589503}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Find it.","limits":{},"kind":"goal","at":1798730589519}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"scripted","at":1798730589523}');
INSERT INTO stoic.events VALUES (14, 5, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","session":"sub-call_1a264502d8b0f8a65079","call_id":"call_1a264502d8b0f8a65079","at":1798730589535}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","at":1798730589543}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"run_ended","status":"completed","at":1798730589543}');
INSERT INTO stoic.events VALUES (14, 6, '{"type":"call_finished","call_id":"call_1a264502d8b0f8a65079","content":"Found.","at":1798730589555}');
INSERT INTO stoic.events VALUES (14, 7, '{"type":"run_ended","status":"max_turns","at":1798730589563}');
INSERT INTO stoic.events VALUES (16, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589579}');
INSERT INTO stoic.events VALUES (16, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798730589585}');
INSERT INTO stoic.events VALUES (16, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e2d958c1d0964bbd5ba2","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798730589591}');
INSERT INTO stoic.events VALUES (16, 4, '{"type":"call_started","call_id":"call_e2d958c1d0964bbd5ba2","reconciles":true,"at":1798730589591}');
INSERT INTO stoic.events VALUES (16, 5, '{"type":"reconciled","call_id":"call_e2d958c1d0964bbd5ba2","outcome":"did_not_happen","reason":"This call lost its connection: ConnectionError.","at":1798730589700}');
INSERT INTO stoic.events VALUES (16, 6, '{"type":"call_started","call_id":"call_e2d958c1d0964bbd5ba2","reconciles":true,"at":1798730589700}');
INSERT INTO stoic.events VALUES (16, 7, '{"type":"call_finished","call_id":"call_e2d958c1d0964bbd5ba2","content":"{\"paid\":5}","at":1798730589701}');
INSERT INTO stoic.events VALUES (16, 8, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798730589703}');
INSERT INTO stoic.events VALUES (16, 9, '{"type":"run_ended","status":"completed","at":1798730589703}');
INSERT INTO stoic.events VALUES (17, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589747}');
INSERT INTO stoic.events VALUES (17, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798730589752}');
INSERT INTO stoic.events VALUES (17, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_9156feac968cd46965e6","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798730589759}');
INSERT INTO stoic.events VALUES (17, 4, '{"type":"call_started","call_id":"call_9156feac968cd46965e6","reconciles":true,"at":1798730589759}');
INSERT INTO stoic.events VALUES (17, 5, '{"type":"parked","call_id":"call_9156feac968cd46965e6","pending":[{"id":"call_9156feac968cd46965e6","name":"pay","arguments":{"cents":5},"reason":"This call lost its connection: ConnectionError. Did it take effect? If so, answer with its result. If not, approve, and it runs again. If you cannot tell, deny.","kind":"outcome","session":"in-doubt"}],"is_converted":true,"at":1798730589763}');
INSERT INTO stoic.events VALUES (17, 6, '{"type":"run_ended","status":"suspended","at":1798730589767}');
INSERT INTO stoic.events VALUES (18, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730589796}');
INSERT INTO stoic.events VALUES (18, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"background":true},{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"list_background_calls","description":"List your calls that go on in the background, with their ids.","parameters":{"type":"object","properties":{}},"idempotent":true},{"name":"wait_for_background_calls","description":"Wait until background calls have finished, and get their results.","parameters":{"type":"object","properties":{"ids":{"type":"array","items":{"type":"string"},"description":"By default, all of them."},"seconds":{"type":"number","minimum":0,"maximum":1000000,"description":"Wait at most this long."}}},"idempotent":true},{"name":"cancel_background_call","description":"Stop a background call whose result you no longer need.","parameters":{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]},"idempotent":true}],"at":1798730589810}');
INSERT INTO stoic.events VALUES (18, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_f2692f92c78b0adc8cd8","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798730589819}');
INSERT INTO stoic.events VALUES (18, 4, '{"type":"judged","call_id":"call_f2692f92c78b0adc8cd8","verdict":"allow","stage":"permission","reason":"no rule covers it, and the default is to allow.","at":1798730589820}');
INSERT INTO stoic.events VALUES (18, 5, '{"type":"detached","call_id":"call_f2692f92c78b0adc8cd8","receipt":"The call call_f2692f92c78b0adc8cd8 goes on in the background. Its result will come in a later message, so do not repeat the call.","at":1798730589820}');
INSERT INTO stoic.events VALUES (18, 6, '{"type":"call_started","call_id":"call_f2692f92c78b0adc8cd8","at":1798730589820}');
INSERT INTO stoic.events VALUES (18, 7, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_ced56589bc22eef547a4","name":"cancel_background_call","arguments":{"id":"call_f2692f92c78b0adc8cd8"}}]},"usage":{"input_tokens":95,"output_tokens":37},"model":"scripted","at":1798730589827}');
INSERT INTO stoic.events VALUES (18, 8, '{"type":"judged","call_id":"call_ced56589bc22eef547a4","verdict":"allow","stage":"permission","reason":"it is one of Stoic''s own harmless tools.","at":1798730589828}');
INSERT INTO stoic.events VALUES (18, 9, '{"type":"call_started","call_id":"call_ced56589bc22eef547a4","at":1798730589828}');
INSERT INTO stoic.events VALUES (18, 10, '{"type":"cancelled","call_id":"call_f2692f92c78b0adc8cd8","at":1798730589835}');
INSERT INTO stoic.events VALUES (18, 11, '{"type":"call_finished","call_id":"call_f2692f92c78b0adc8cd8","content":"This call was cancelled. Its outcome is unknown: it may have taken effect, or still be running. Check before you try it again.","is_error":true,"at":1798730589843}');
INSERT INTO stoic.events VALUES (18, 12, '{"type":"call_finished","call_id":"call_ced56589bc22eef547a4","content":"That call is over. What became of it follows.","at":1798730589851}');
INSERT INTO stoic.events VALUES (18, 13, '{"type":"delivered","at":1798730589859}');
INSERT INTO stoic.events VALUES (18, 14, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_369693a6b3ee19a0ba09","name":"add","arguments":{"x":1,"y":2}}]},"usage":{"input_tokens":238,"output_tokens":27},"model":"scripted","at":1798730589867}');
INSERT INTO stoic.events VALUES (18, 15, '{"type":"judged","call_id":"call_369693a6b3ee19a0ba09","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798730589868}');
INSERT INTO stoic.events VALUES (18, 16, '{"type":"parked","call_id":"call_369693a6b3ee19a0ba09","pending":[{"id":"call_369693a6b3ee19a0ba09","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"kept"}],"is_converted":true,"at":1798730589868}');
INSERT INTO stoic.events VALUES (18, 17, '{"type":"run_ended","status":"suspended","at":1798730589875}');
INSERT INTO stoic.events VALUES (18, 18, '{"type":"woken","at":1798730589900}');
INSERT INTO stoic.events VALUES (18, 19, '{"type":"detached","call_id":"call_369693a6b3ee19a0ba09","receipt":"The call call_369693a6b3ee19a0ba09 has not finished: it waits for a person''s approval. Its result will come in a later message, so do not repeat the call.","at":1798730589901}');
INSERT INTO stoic.events VALUES (18, 20, '{"type":"run_ended","status":"suspended","at":1798730589901}');
INSERT INTO stoic.events VALUES (18, 21, '{"type":"run_started","goal":"Any news?","limits":{},"kind":"goal","at":1798730589901}');
INSERT INTO stoic.events VALUES (18, 22, '{"type":"replied","message":{"role":"assistant","content":"Not yet."},"usage":{"input_tokens":344,"output_tokens":17},"model":"scripted","at":1798730589903}');
INSERT INTO stoic.events VALUES (18, 23, '{"type":"run_ended","status":"suspended","at":1798730589904}');
INSERT INTO stoic.events VALUES (19, 1, '{"type":"received","letter":{"type":"signal","kind":"a","payload":4},"at":1798730590047}');
INSERT INTO stoic.events VALUES (19, 2, '{"type":"run_started","goal":"{\"order\": \"A1\"}","limits":{},"kind":"workflow","seed":"6779e3f8a64c8d41d580af12ba132fc2","at":1798730590047}');
INSERT INTO stoic.events VALUES (19, 3, '{"type":"equipped","model":"workflow","at":1798730590051}');
INSERT INTO stoic.events VALUES (19, 4, '{"type":"step_called","call":{"id":"call_f2bf2fb2dd49fa9d8f90","name":"int","arguments":{"args":["A1"]}},"key":"int(args=[''A1''])@b17223399863#1","at":1798730590053}');
INSERT INTO stoic.events VALUES (19, 5, '{"type":"call_started","call_id":"call_f2bf2fb2dd49fa9d8f90","at":1798730590054}');
INSERT INTO stoic.events VALUES (19, 6, '{"type":"raised","call_id":"call_f2bf2fb2dd49fa9d8f90","types":["builtins:ValueError","builtins:Exception"],"message":"invalid literal for int() with base 10: ''A1''","fields":{"args":["invalid literal for int() with base 10: ''A1''"]},"at":1798730590060}');
INSERT INTO stoic.events VALUES (19, 7, '{"type":"call_finished","call_id":"call_f2bf2fb2dd49fa9d8f90","content":"ValueError: invalid literal for int() with base 10: ''A1''","is_error":true,"at":1798730590061}');
INSERT INTO stoic.events VALUES (19, 8, '{"type":"step_called","call":{"id":"call_20560f7247dc7daac409","name":"agent","arguments":{"goal":"How many?"}},"key":"agent(goal=''How many?'')@394b65efd386#1","idempotent":true,"at":1798730590068}');
INSERT INTO stoic.events VALUES (19, 9, '{"type":"call_started","call_id":"call_20560f7247dc7daac409","at":1798730590069}');
INSERT INTO stoic.events VALUES (20, 1, '{"type":"run_started","goal":"How many?","limits":{},"key":"call_20560f7247dc7daac409","tries":3,"kind":"think","at":1798730590081}');
INSERT INTO stoic.events VALUES (20, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798730590083}');
INSERT INTO stoic.events VALUES (19, 10, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","session":"sub-call_20560f7247dc7daac409","call_id":"call_20560f7247dc7daac409","at":1798730590087}');
INSERT INTO stoic.events VALUES (20, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_cf979067ee17466c80d0","name":"return_result","arguments":{"result":2}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798730590092}');
INSERT INTO stoic.events VALUES (20, 4, '{"type":"call_started","call_id":"call_cf979067ee17466c80d0","at":1798730590092}');
INSERT INTO stoic.events VALUES (20, 5, '{"type":"call_finished","call_id":"call_cf979067ee17466c80d0","content":"Accepted.","at":1798730590099}');
INSERT INTO stoic.events VALUES (20, 6, '{"type":"run_ended","status":"completed","at":1798730590110}');
INSERT INTO stoic.events VALUES (19, 11, '{"type":"call_finished","call_id":"call_20560f7247dc7daac409","content":"{\"text\":\"2\",\"status\":\"completed\",\"session\":\"sub-call_20560f7247dc7daac409\",\"turns\":1,\"usage\":{\"input_tokens\":17,\"output_tokens\":29},\"messages\":[],\"output\":2,\"error\":\"\",\"pending\":[],\"wake_at\":null,\"agent\":\"agent\",\"citations\":[]}","at":1798730590120}');
INSERT INTO stoic.events VALUES (19, 12, '{"type":"patched","name":"counted","at":1798730590124}');
INSERT INTO stoic.events VALUES (19, 13, '{"type":"step_called","call":{"id":"call_e6bb47cb81dc18f5f21d","name":"add","arguments":{"x":2,"y":1}},"key":"add(x=2, y=1)@c70737dd6c0d#1","at":1798730590125}');
INSERT INTO stoic.events VALUES (19, 14, '{"type":"call_started","call_id":"call_e6bb47cb81dc18f5f21d","at":1798730590125}');
INSERT INTO stoic.events VALUES (19, 15, '{"type":"call_finished","call_id":"call_e6bb47cb81dc18f5f21d","content":"3","at":1798730590137}');
INSERT INTO stoic.events VALUES (19, 16, '{"type":"wait_started","key":"wait(a)#1","signal":"a","at":1798730590139}');
INSERT INTO stoic.events VALUES (19, 17, '{"type":"wait_ended","key":"wait(a)#1","signal":{"type":"signal","kind":"a","payload":4},"at":1798730590139}');
INSERT INTO stoic.events VALUES (19, 18, '{"type":"wait_started","key":"wait(b)#1","signal":"b","at":1798730590151}');
INSERT INTO stoic.events VALUES (19, 19, '{"type":"run_ended","status":"suspended","signals":["b"],"at":1798730590151}');
INSERT INTO stoic.events VALUES (21, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730590167}');
INSERT INTO stoic.events VALUES (21, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"quote","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"idempotent":true,"ends_run":true}],"at":1798730590175}');
INSERT INTO stoic.events VALUES (21, 3, '{"type":"amended","system":"Be terse.","messages":[[0,1],{"role":"user","content":"Now."}],"at":1798730590175}');
INSERT INTO stoic.events VALUES (21, 4, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_31b90151e026fe7cb1d9","name":"quote","arguments":{}}]},"usage":{"input_tokens":34,"output_tokens":25},"model":"scripted","at":1798730590183}');
INSERT INTO stoic.events VALUES (21, 5, '{"type":"call_started","call_id":"call_31b90151e026fe7cb1d9","at":1798730590183}');
INSERT INTO stoic.events VALUES (21, 6, '{"type":"retried","call_id":"call_31b90151e026fe7cb1d9","reason":"ConnectionError: Down","at":1798730590195}');
INSERT INTO stoic.events VALUES (21, 7, '{"type":"call_finished","call_id":"call_31b90151e026fe7cb1d9","content":"42","at":1798730590418}');
INSERT INTO stoic.events VALUES (21, 8, '{"type":"replied","message":{"role":"assistant","content":"42"},"usage":{},"author":"tool","at":1798730590419}');
INSERT INTO stoic.events VALUES (21, 9, '{"type":"run_ended","status":"completed","at":1798730590419}');
INSERT INTO stoic.events VALUES (22, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730590440}');
INSERT INTO stoic.events VALUES (22, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798730590451}');
INSERT INTO stoic.events VALUES (22, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1b6c49f2b895c0954f5f","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798730590453}');
INSERT INTO stoic.events VALUES (22, 4, '{"type":"judged","call_id":"call_1b6c49f2b895c0954f5f","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798730590454}');
INSERT INTO stoic.events VALUES (22, 5, '{"type":"parked","call_id":"call_1b6c49f2b895c0954f5f","pending":[{"id":"call_1b6c49f2b895c0954f5f","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"stuck"}],"is_converted":true,"at":1798730590454}');
INSERT INTO stoic.events VALUES (22, 6, '{"type":"run_ended","status":"suspended","at":1798730590464}');
INSERT INTO stoic.events VALUES (23, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730590479}');
INSERT INTO stoic.events VALUES (23, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798730590483}');
INSERT INTO stoic.events VALUES (23, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c3eb8bb40d599c11b857","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798730590487}');
INSERT INTO stoic.events VALUES (23, 4, '{"type":"judged","call_id":"call_c3eb8bb40d599c11b857","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798730590487}');
INSERT INTO stoic.events VALUES (23, 5, '{"type":"parked","call_id":"call_c3eb8bb40d599c11b857","pending":[{"id":"call_c3eb8bb40d599c11b857","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"replaced"}],"is_converted":true,"at":1798730590487}');
INSERT INTO stoic.events VALUES (23, 6, '{"type":"run_ended","status":"suspended","at":1798730590489}');
INSERT INTO stoic.events VALUES (23, 7, '{"type":"woken","at":1798730590510}');
INSERT INTO stoic.events VALUES (23, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_c3eb8bb40d599c11b857","verdict":"approve","by":"root","at":1798730590496},"at":1798730590510}');
INSERT INTO stoic.events VALUES (23, 9, '{"type":"received","letter":{"type":"interrupt","replaces":1},"at":1798730590510}');
INSERT INTO stoic.events VALUES (23, 10, '{"type":"judged","call_id":"call_c3eb8bb40d599c11b857","verdict":"allow","stage":"permission","reason":"it was approved.","converted":{"usd":5.0,"currency":"USD"},"at":1798730590515}');
INSERT INTO stoic.events VALUES (23, 11, '{"type":"call_started","call_id":"call_c3eb8bb40d599c11b857","at":1798730590515}');
INSERT INTO stoic.events VALUES (23, 12, '{"type":"parked","call_id":"call_c3eb8bb40d599c11b857","pending":[{"id":"call_c3eb8bb40d599c11b857.2","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"Sure?","kind":"question","session":"replaced","number":1}],"is_converted":true,"at":1798730590520}');
INSERT INTO stoic.events VALUES (23, 13, '{"type":"stopping","status":"user_abort","at":1798730590520}');
INSERT INTO stoic.events VALUES (23, 14, '{"type":"call_finished","call_id":"call_c3eb8bb40d599c11b857","content":"This call did not finish, because the run was stopped first.","is_error":true,"at":1798730590520}');
INSERT INTO stoic.events VALUES (23, 15, '{"type":"run_ended","status":"user_abort","at":1798730590526}');
INSERT INTO stoic.events VALUES (23, 16, '{"type":"run_started","goal":"Never mind","limits":{},"kind":"goal","at":1798730590531}');
INSERT INTO stoic.events VALUES (23, 17, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":97,"output_tokens":16},"model":"scripted","at":1798730590536}');
INSERT INTO stoic.events VALUES (23, 18, '{"type":"run_ended","status":"completed","at":1798730590536}');
INSERT INTO stoic.events VALUES (22, 7, '{"type":"woken","at":1798730590542}');
INSERT INTO stoic.events VALUES (22, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_1b6c49f2b895c0954f5f","verdict":"approve","by":"root","at":1798730590472},"at":1798730590542}');
INSERT INTO stoic.events VALUES (22, 9, '{"type":"equipped","model":"scripted","at":1798730590547}');
INSERT INTO stoic.events VALUES (22, 10, '{"type":"parked","call_id":"call_1b6c49f2b895c0954f5f","pending":[{"id":"call_1b6c49f2b895c0954f5f","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"its tool has been renamed or removed, or the deps hide it. Unknown tool ''pay''. There are none.","kind":"approval","session":"stuck","number":1,"is_stuck":true}],"at":1798730590547}');
INSERT INTO stoic.events VALUES (22, 11, '{"type":"run_ended","status":"suspended","at":1798730590547}');
INSERT INTO stoic.events VALUES (24, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730590562}');
INSERT INTO stoic.events VALUES (24, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798730590567}');
INSERT INTO stoic.events VALUES (24, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_17e407a0bf5a7530cb56","name":"child","arguments":{"goal":"Ask."}}]},"usage":{"input_tokens":16,"output_tokens":28},"model":"scripted","at":1798730590571}');
INSERT INTO stoic.events VALUES (24, 4, '{"type":"call_started","call_id":"call_17e407a0bf5a7530cb56","at":1798730590571}');
INSERT INTO stoic.events VALUES (25, 1, '{"type":"run_started","goal":"Ask.","limits":{},"kind":"goal","at":1798730590577}');
INSERT INTO stoic.events VALUES (25, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798730590582}');
INSERT INTO stoic.events VALUES (24, 5, '{"type":"charged","usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","session":"sub-call_17e407a0bf5a7530cb56","call_id":"call_17e407a0bf5a7530cb56","at":1798730590587}');
INSERT INTO stoic.events VALUES (25, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_2fb11c7776475393f7c4","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798730590591}');
INSERT INTO stoic.events VALUES (25, 4, '{"type":"call_started","call_id":"call_2fb11c7776475393f7c4","needs":["user:read"],"at":1798730590591}');
INSERT INTO stoic.events VALUES (25, 5, '{"type":"parked","call_id":"call_2fb11c7776475393f7c4","pending":[{"id":"call_2fb11c7776475393f7c4","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_17e407a0bf5a7530cb56"}],"is_converted":true,"at":1798730590593}');
INSERT INTO stoic.events VALUES (25, 6, '{"type":"run_ended","status":"suspended","at":1798730590595}');
INSERT INTO stoic.events VALUES (24, 6, '{"type":"parked","call_id":"call_17e407a0bf5a7530cb56","pending":[{"id":"call_2fb11c7776475393f7c4","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_17e407a0bf5a7530cb56"}],"at":1798730590603}');
INSERT INTO stoic.events VALUES (24, 7, '{"type":"received","letter":{"type":"decision","call_id":"call_2fb11c7776475393f7c4","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798730590607},"at":1798730590609}');
INSERT INTO stoic.events VALUES (24, 8, '{"type":"call_started","call_id":"call_17e407a0bf5a7530cb56","at":1798730590609}');
INSERT INTO stoic.events VALUES (25, 7, '{"type":"woken","at":1798730590620}');
INSERT INTO stoic.events VALUES (25, 8, '{"type":"heard","letter":{"type":"decision","call_id":"call_2fb11c7776475393f7c4","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798730590607},"at":1798730590620}');
INSERT INTO stoic.events VALUES (25, 9, '{"type":"call_started","call_id":"call_2fb11c7776475393f7c4","needs":["user:read"],"at":1798730590623}');
INSERT INTO stoic.events VALUES (25, 10, '{"type":"call_finished","call_id":"call_2fb11c7776475393f7c4","content":"That one.","at":1798730590624}');
INSERT INTO stoic.events VALUES (24, 9, '{"type":"charged","usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","session":"sub-call_17e407a0bf5a7530cb56","call_id":"call_17e407a0bf5a7530cb56","at":1798730590629}');
INSERT INTO stoic.events VALUES (25, 11, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","at":1798730590634}');
INSERT INTO stoic.events VALUES (25, 12, '{"type":"run_ended","status":"completed","at":1798730590634}');
INSERT INTO stoic.events VALUES (24, 10, '{"type":"call_finished","call_id":"call_17e407a0bf5a7530cb56","content":"Found.","at":1798730590643}');
INSERT INTO stoic.events VALUES (24, 11, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798730590645}');
INSERT INTO stoic.events VALUES (24, 12, '{"type":"run_ended","status":"completed","at":1798730590645}');
INSERT INTO stoic.events VALUES (26, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730590659}');
INSERT INTO stoic.events VALUES (26, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"book","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"guidance":["Book early."],"at":1798730590663}');
INSERT INTO stoic.events VALUES (26, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_b59668841a5009168d34","name":"book","arguments":{}}]},"usage":{"input_tokens":18,"output_tokens":25},"model":"scripted","at":1798730590665}');
INSERT INTO stoic.events VALUES (26, 4, '{"type":"call_started","call_id":"call_b59668841a5009168d34","at":1798730590665}');
INSERT INTO stoic.events VALUES (26, 5, '{"type":"parked","call_id":"call_b59668841a5009168d34","pending":[{"id":"call_b59668841a5009168d34","name":"book","arguments":{},"reason":"How many?","kind":"question","session":"form","schema":{"type":"object","properties":{"seats":{"type":"integer"}}}}],"is_converted":true,"at":1798730590671}');
INSERT INTO stoic.events VALUES (26, 6, '{"type":"run_ended","status":"suspended","at":1798730590675}');
INSERT INTO stoic.events VALUES (27, 1, '{"type":"run_started","goal":"Go","limits":{},"tries":3,"kind":"goal","client_tools":[{"name":"locate","description":"","parameters":{"type":"object","properties":{}},"idempotent":true,"for_client":true}],"output_schema":{"type":"string"},"at":1798730590699}');
INSERT INTO stoic.events VALUES (27, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"string"}},"required":["result"]},"idempotent":true,"sequential":true},{"name":"locate","description":"","parameters":{"type":"object","properties":{}},"idempotent":true,"for_client":true}],"at":1798730590701}');
INSERT INTO stoic.events VALUES (27, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_a707aa388d2be4f1779c","name":"locate","arguments":{}},{"id":"call_a00f61ac4d4509bc1f18","name":"locate","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798730590703}');
INSERT INTO stoic.events VALUES (27, 4, '{"type":"call_started","call_id":"call_a707aa388d2be4f1779c","at":1798730590705}');
INSERT INTO stoic.events VALUES (27, 5, '{"type":"call_started","call_id":"call_a00f61ac4d4509bc1f18","at":1798730590706}');
INSERT INTO stoic.events VALUES (27, 6, '{"type":"parked","call_id":"call_a707aa388d2be4f1779c","pending":[{"id":"call_a707aa388d2be4f1779c","name":"locate","arguments":{},"reason":"The client runs this call. What is its result?","kind":"question","session":"client","for_client":true}],"is_converted":true,"at":1798730590716}');
INSERT INTO stoic.events VALUES (27, 7, '{"type":"parked","call_id":"call_a00f61ac4d4509bc1f18","pending":[{"id":"call_a00f61ac4d4509bc1f18","name":"locate","arguments":{},"reason":"The client runs this call. What is its result?","kind":"question","session":"client","for_client":true}],"is_converted":true,"at":1798730590717}');
INSERT INTO stoic.events VALUES (27, 8, '{"type":"run_ended","status":"suspended","at":1798730590722}');
INSERT INTO stoic.events VALUES (27, 9, '{"type":"woken","at":1798730590738}');
INSERT INTO stoic.events VALUES (27, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_a707aa388d2be4f1779c","verdict":"answer","value":{"result":"Oslo"},"by":"ann","at":1798730590732},"at":1798730590738}');
INSERT INTO stoic.events VALUES (27, 11, '{"type":"call_started","call_id":"call_a707aa388d2be4f1779c","at":1798730590744}');
INSERT INTO stoic.events VALUES (27, 12, '{"type":"call_finished","call_id":"call_a707aa388d2be4f1779c","content":"Oslo","at":1798730590747}');
INSERT INTO stoic.events VALUES (27, 13, '{"type":"run_ended","status":"suspended","at":1798730590751}');
INSERT INTO stoic.events VALUES (28, 1, '{"type":"run_started","goal":"Go","limits":{},"key":"0eb2e8c3963090ed2b12e20b Go","kind":"goal","at":1798730590835}');
INSERT INTO stoic.events VALUES (28, 2, '{"type":"equipped","model":"scripted","at":1798730590839}');
INSERT INTO stoic.events VALUES (28, 3, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}},"at":1798730590848}');
INSERT INTO stoic.events VALUES (28, 4, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}},"at":1798730590863}');
INSERT INTO stoic.events VALUES (28, 5, '{"type":"received","letter":{"type":"interrupt","run":"Dropped"},"at":1798730590867}');
INSERT INTO stoic.events VALUES (28, 6, '{"type":"replied","message":{"role":"assistant","content":"Went on."},"usage":{"input_tokens":16,"output_tokens":17},"model":"scripted","at":1798730590876}');
INSERT INTO stoic.events VALUES (28, 7, '{"type":"run_ended","status":"completed","at":1798730590876}');
INSERT INTO stoic.events VALUES (29, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"kind":"goal","at":1798730590904}');
INSERT INTO stoic.events VALUES (29, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798730590907}');
INSERT INTO stoic.events VALUES (29, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_8ce65a874825de647d77","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798730590911}');
INSERT INTO stoic.events VALUES (29, 4, '{"type":"call_started","call_id":"call_8ce65a874825de647d77","at":1798730590913}');
INSERT INTO stoic.events VALUES (29, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798730590919}');
INSERT INTO stoic.events VALUES (29, 6, '{"type":"call_finished","call_id":"call_8ce65a874825de647d77","content":"The plan is saved.","at":1798730590919}');
INSERT INTO stoic.events VALUES (29, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_32398fead50f56e3b88d","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"model":"scripted","at":1798730590924}');
INSERT INTO stoic.events VALUES (29, 8, '{"type":"call_started","call_id":"call_32398fead50f56e3b88d","at":1798730590924}');
INSERT INTO stoic.events VALUES (29, 9, '{"type":"call_finished","call_id":"call_32398fead50f56e3b88d","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798730590927}');
INSERT INTO stoic.events VALUES (29, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_9a81c2e8397bb91ce016","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"model":"scripted","at":1798730590932}');
INSERT INTO stoic.events VALUES (29, 11, '{"type":"call_started","call_id":"call_9a81c2e8397bb91ce016","at":1798730590932}');
INSERT INTO stoic.events VALUES (29, 12, '{"type":"call_finished","call_id":"call_9a81c2e8397bb91ce016","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798730590935}');
INSERT INTO stoic.events VALUES (29, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_12c343ebf3d9b1d1e283","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"model":"scripted","at":1798730590940}');
INSERT INTO stoic.events VALUES (29, 14, '{"type":"call_started","call_id":"call_12c343ebf3d9b1d1e283","at":1798730590940}');
INSERT INTO stoic.events VALUES (32, 5, '{"type":"call_finished","call_id":"call_ac0c448199474a8e876b","content":"Transferred. billing now has this conversation, and answers from here on.","at":1798730591127}');
INSERT INTO stoic.events VALUES (32, 6, '{"type":"handed_off","agent":"billing","giver":"triage","instructions":"Bill.","messages":[{"role":"user","content":"How much?"}],"tries":3,"at":1798730591132}');
INSERT INTO stoic.events VALUES (32, 7, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798730591134}');
INSERT INTO stoic.events VALUES (29, 15, '{"type":"call_finished","call_id":"call_12c343ebf3d9b1d1e283","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798730590943}');
INSERT INTO stoic.events VALUES (29, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_d0fc4cc6d99a8ea9f360","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"model":"scripted","at":1798730590947}');
INSERT INTO stoic.events VALUES (29, 17, '{"type":"call_started","call_id":"call_d0fc4cc6d99a8ea9f360","at":1798730590948}');
INSERT INTO stoic.events VALUES (29, 18, '{"type":"call_finished","call_id":"call_d0fc4cc6d99a8ea9f360","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798730590951}');
INSERT INTO stoic.events VALUES (29, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_0b91fecabcada4eaaff3","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"model":"scripted","at":1798730590955}');
INSERT INTO stoic.events VALUES (29, 20, '{"type":"call_started","call_id":"call_0b91fecabcada4eaaff3","at":1798730590955}');
INSERT INTO stoic.events VALUES (29, 21, '{"type":"call_finished","call_id":"call_0b91fecabcada4eaaff3","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798730590959}');
INSERT INTO stoic.events VALUES (29, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_c87153ea273d3f662030","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"model":"scripted","at":1798730590964}');
INSERT INTO stoic.events VALUES (29, 23, '{"type":"call_started","call_id":"call_c87153ea273d3f662030","at":1798730590964}');
INSERT INTO stoic.events VALUES (29, 24, '{"type":"call_finished","call_id":"call_c87153ea273d3f662030","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798730590967}');
INSERT INTO stoic.events VALUES (29, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"model":"scripted","at":1798730590972}');
INSERT INTO stoic.events VALUES (29, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798730590972}');
INSERT INTO stoic.events VALUES (29, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_8453d99274c154c77adb","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"model":"scripted","at":1798730590975}');
INSERT INTO stoic.events VALUES (29, 28, '{"type":"call_started","call_id":"call_8453d99274c154c77adb","at":1798730590976}');
INSERT INTO stoic.events VALUES (29, 29, '{"type":"call_finished","call_id":"call_8453d99274c154c77adb","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798730590979}');
INSERT INTO stoic.events VALUES (29, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_3fa288df627270a7f72e","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"model":"scripted","at":1798730590983}');
INSERT INTO stoic.events VALUES (29, 31, '{"type":"call_started","call_id":"call_3fa288df627270a7f72e","at":1798730590984}');
INSERT INTO stoic.events VALUES (29, 32, '{"type":"call_finished","call_id":"call_3fa288df627270a7f72e","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798730590987}');
INSERT INTO stoic.events VALUES (29, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_8e6b0d69fa6db9bd686e","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"model":"scripted","at":1798730590992}');
INSERT INTO stoic.events VALUES (29, 34, '{"type":"call_started","call_id":"call_8e6b0d69fa6db9bd686e","at":1798730590992}');
INSERT INTO stoic.events VALUES (29, 35, '{"type":"call_finished","call_id":"call_8e6b0d69fa6db9bd686e","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798730590995}');
INSERT INTO stoic.events VALUES (29, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_3fa233d2b47cb8c3d643","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"model":"scripted","at":1798730590997}');
INSERT INTO stoic.events VALUES (29, 37, '{"type":"call_started","call_id":"call_3fa233d2b47cb8c3d643","at":1798730590997}');
INSERT INTO stoic.events VALUES (29, 38, '{"type":"call_finished","call_id":"call_3fa233d2b47cb8c3d643","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798730591000}');
INSERT INTO stoic.events VALUES (29, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_3b87da814ce4f554100f","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"model":"scripted","at":1798730591005}');
INSERT INTO stoic.events VALUES (29, 40, '{"type":"call_started","call_id":"call_3b87da814ce4f554100f","at":1798730591005}');
INSERT INTO stoic.events VALUES (29, 41, '{"type":"call_finished","call_id":"call_3b87da814ce4f554100f","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798730591009}');
INSERT INTO stoic.events VALUES (29, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"model":"scripted","at":1798730591016}');
INSERT INTO stoic.events VALUES (29, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_0243f46e6f209bca518d","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"model":"scripted","at":1798730591019}');
INSERT INTO stoic.events VALUES (29, 44, '{"type":"call_started","call_id":"call_0243f46e6f209bca518d","at":1798730591020}');
INSERT INTO stoic.events VALUES (29, 45, '{"type":"call_finished","call_id":"call_0243f46e6f209bca518d","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798730591031}');
INSERT INTO stoic.events VALUES (29, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"model":"scripted","at":1798730591036}');
INSERT INTO stoic.events VALUES (29, 47, '{"type":"run_ended","status":"completed","at":1798730591036}');
INSERT INTO stoic.events VALUES (30, 1, '{"type":"run_started","goal":"Oslo?","limits":{},"kind":"goal","at":1798730591048}');
INSERT INTO stoic.events VALUES (30, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"web_search","description":"Search the web.","parameters":{"type":"object","properties":{"query":{"type":"string"},"queries":{"type":"string"},"url":{"type":"string"}}},"hosted":{"max_uses":2}}],"withheld":{"code_execution":"it matches the deny rule code_execution."},"at":1798730591051}');
INSERT INTO stoic.events VALUES (30, 3, '{"type":"replied","message":{"role":"assistant","content":"Cold.","native":{"source":"scripted","container":"container_1"},"hosted":[{"id":"s1","name":"web_search","arguments":{"query":"oslo"},"result":"Oslo https://a.example/"},{"id":"s2","name":"web_search","arguments":{"query":"bergen"},"result":"unavailable","is_error":true}],"citations":[{"url":"https://a.example/","title":"Oslo","text":"It is cold."}]},"usage":{"input_tokens":9,"output_tokens":2},"model":"scripted","at":1798730591060}');
INSERT INTO stoic.events VALUES (30, 4, '{"type":"run_ended","status":"completed","at":1798730591060}');
INSERT INTO stoic.events VALUES (31, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798730591073}');
INSERT INTO stoic.events VALUES (31, 2, '{"type":"traced","calls":{"net:read":[],"page":[]},"at":1798730591075}');
INSERT INTO stoic.events VALUES (31, 3, '{"type":"traced","calls":{"net:read":[],"page":[]},"is_whole":true,"at":1798730591082}');
INSERT INTO stoic.events VALUES (31, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}}],"at":1798730591082}');
INSERT INTO stoic.events VALUES (31, 5, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e99e9cff08cfb7f401e0","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798730591085}');
INSERT INTO stoic.events VALUES (31, 6, '{"type":"judged","call_id":"call_e99e9cff08cfb7f401e0","verdict":"allow","stage":"permission","reason":"no rule covers it, and the default is to allow.","at":1798730591086}');
INSERT INTO stoic.events VALUES (31, 7, '{"type":"call_started","call_id":"call_e99e9cff08cfb7f401e0","needs":["net:read"],"at":1798730591086}');
INSERT INTO stoic.events VALUES (31, 8, '{"type":"traced","calls":{"net:read":[{"id":"call_e99e9cff08cfb7f401e0","name":"page","at":1798730591086,"position":6}],"page":[{"id":"call_e99e9cff08cfb7f401e0","name":"page","at":1798730591086,"position":6}]},"at":1798730591086}');
INSERT INTO stoic.events VALUES (31, 9, '{"type":"call_finished","call_id":"call_e99e9cff08cfb7f401e0","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798730591095}');
INSERT INTO stoic.events VALUES (31, 10, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e3a80fa5ac411c71ec63","name":"add","arguments":{"x":1,"y":2}}]},"usage":{"input_tokens":265,"output_tokens":27},"model":"scripted","at":1798730591097}');
INSERT INTO stoic.events VALUES (31, 11, '{"type":"judged","call_id":"call_e3a80fa5ac411c71ec63","verdict":"deny","stage":"permission","reason":"it matches the deny rule add after net:read, because of the call of page (call_e99e9cff08cfb7f401e0).","at":1798730591097}');
INSERT INTO stoic.events VALUES (31, 12, '{"type":"call_finished","call_id":"call_e3a80fa5ac411c71ec63","content":"This call was denied: it matches the deny rule add after net:read, because of the call of page (call_e99e9cff08cfb7f401e0).","is_error":true,"at":1798730591100}');
INSERT INTO stoic.events VALUES (31, 13, '{"type":"replied","message":{"role":"assistant","content":"No."},"usage":{"input_tokens":345,"output_tokens":16},"model":"scripted","at":1798730591104}');
INSERT INTO stoic.events VALUES (31, 14, '{"type":"run_ended","status":"completed","at":1798730591104}');
INSERT INTO stoic.events VALUES (32, 1, '{"type":"run_started","goal":"How much?","limits":{},"kind":"goal","at":1798730591120}');
INSERT INTO stoic.events VALUES (32, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"transfer_to_billing","description":"Hand this conversation over to the agent billing, who answers from then on.","parameters":{"type":"object","properties":{}},"idempotent":true,"sequential":true,"hands_to":"billing"}],"at":1798730591122}');
INSERT INTO stoic.events VALUES (32, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_ac0c448199474a8e876b","name":"transfer_to_billing","arguments":{}}]},"usage":{"input_tokens":17,"output_tokens":28},"model":"scripted","at":1798730591123}');
INSERT INTO stoic.events VALUES (32, 4, '{"type":"call_started","call_id":"call_ac0c448199474a8e876b","at":1798730591124}');
INSERT INTO stoic.events VALUES (32, 8, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_886be3582fc77e32e249","name":"return_result","arguments":{"result":5}}]},"usage":{"input_tokens":19,"output_tokens":29},"model":"scripted","at":1798730591136}');
INSERT INTO stoic.events VALUES (32, 9, '{"type":"call_started","call_id":"call_886be3582fc77e32e249","at":1798730591136}');
INSERT INTO stoic.events VALUES (32, 10, '{"type":"call_finished","call_id":"call_886be3582fc77e32e249","content":"Accepted.","at":1798730591139}');
INSERT INTO stoic.events VALUES (32, 11, '{"type":"run_ended","status":"completed","at":1798730591141}');
INSERT INTO stoic.events VALUES (33, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-31, note] \"A point\"\n- [#1, 2026-12-31, https://example.com] \"Black tea\\u0000\"","kind":"message","at":1798730591631}');
INSERT INTO stoic.events VALUES (33, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798730591635}');
INSERT INTO stoic.events VALUES (33, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"model":"scripted","at":1798730591639}');
INSERT INTO stoic.events VALUES (33, 4, '{"type":"run_ended","status":"completed","at":1798730591639}');
INSERT INTO stoic.events VALUES (34, 1, '{"type":"run_started","goal":"Dream","limits":{},"provider":"dream","kind":"dream","at":1798730591692}');
INSERT INTO stoic.events VALUES (34, 2, '{"type":"equipped","model":"dream","at":1798730591699}');
INSERT INTO stoic.events VALUES (34, 3, '{"type":"charged","usage":{"input_tokens":162,"output_tokens":43},"model":"scripted","session":"a1c9210340759962","at":1798730591753}');
INSERT INTO stoic.events VALUES (34, 4, '{"type":"reported","kind":"read","data":{"title":"chat-d53b38475e2c3714","sender":"ann"},"at":1798730591799}');
INSERT INTO stoic.events VALUES (34, 5, '{"type":"reported","kind":"added","data":{"title":"Their name is Ann","id":5,"kind":"fact","sender":"ann","session":"chat-d53b38475e2c3714","quote":"my name is Ann"},"at":1798730591799}');
INSERT INTO stoic.events VALUES (34, 6, '{"type":"replied","message":{"role":"assistant","content":"Sessions read: 1. Memories added: 1, changed: 0, removed: 0, dropped: 0."},"usage":{},"at":1798730591799}');
INSERT INTO stoic.events VALUES (34, 7, '{"type":"run_ended","status":"completed","at":1798730591799}');
INSERT INTO stoic.events VALUES (35, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","kind":"guest","at":1798730592115}');
INSERT INTO stoic.events VALUES (35, 2, '{"type":"equipped","model":"sandbox","at":1798730592119}');
INSERT INTO stoic.events VALUES (35, 3, '{"type":"relayed","call":{"id":"call_9a82f4d7004dba0d383c","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798730592158}');
INSERT INTO stoic.events VALUES (35, 4, '{"type":"call_started","call_id":"call_9a82f4d7004dba0d383c","needs":["database:write"],"at":1798730592165}');
INSERT INTO stoic.events VALUES (35, 5, '{"type":"call_finished","call_id":"call_9a82f4d7004dba0d383c","content":"0","at":1798730592191}');
INSERT INTO stoic.events VALUES (35, 6, '{"type":"relayed","call":{"id":"call_b1bb7c00faf6cbb4f97a","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798730592197}');
INSERT INTO stoic.events VALUES (35, 7, '{"type":"call_started","call_id":"call_b1bb7c00faf6cbb4f97a","needs":["mail:send"],"at":1798730592204}');
INSERT INTO stoic.events VALUES (35, 8, '{"type":"call_finished","call_id":"call_b1bb7c00faf6cbb4f97a","content":"\"task-53b16fadcc73ed07\"","at":1798730592219}');
INSERT INTO stoic.events VALUES (35, 9, '{"type":"reported","kind":"log","data":"task-53b16fadcc73ed07","at":1798730592225}');
INSERT INTO stoic.events VALUES (35, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798730592232}');
INSERT INTO stoic.events VALUES (35, 11, '{"type":"run_ended","status":"completed","at":1798730592232}');
INSERT INTO stoic.events VALUES (36, 1, '{"type":"run_started","goal":"Hello.","limits":{},"kind":"goal","at":1798730592316}');
INSERT INTO stoic.events VALUES (36, 2, '{"type":"equipped","model":"scripted","at":1798730592319}');
INSERT INTO stoic.events VALUES (36, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello, Acme."},"usage":{"input_tokens":17,"output_tokens":18},"model":"scripted","at":1798730592323}');
INSERT INTO stoic.events VALUES (36, 4, '{"type":"run_ended","status":"completed","at":1798730592323}');
INSERT INTO stoic.features VALUES ('a journal', 3);
INSERT INTO stoic.features VALUES ('knowledge', 1);
INSERT INTO stoic.features VALUES ('conversations', 1);
INSERT INTO stoic.features VALUES ('mailboxes', 1);
INSERT INTO stoic.features VALUES ('a server''s indexes', 1);
INSERT INTO stoic.features VALUES ('rate limits', 1);
INSERT INTO stoic.features VALUES ('records', 1);
INSERT INTO stoic.features VALUES ('schedules', 2);
INSERT INTO stoic.features VALUES ('tokens', 1);
INSERT INTO stoic.features VALUES ('budgets', 1);
INSERT INTO stoic.features VALUES ('the index of logs', 1);
INSERT INTO stoic.features VALUES ('guests'' databases', 1);
INSERT INTO stoic.file_holders VALUES ('with-files', '041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771');
INSERT INTO stoic.file_holders VALUES ('with-files', '492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470');
INSERT INTO stoic.files VALUES ('492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470', '\x612c620a312c320a');
INSERT INTO stoic.files VALUES ('041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771', '\x494433');
INSERT INTO stoic.format VALUES (2);
INSERT INTO stoic.guest_databases VALUES ('writer', '\x53514c69746520666f726d61742033001000010100402020000000010000000200000000000000000000000100000004000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000001002e63010d000000010fd6000fd6000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000028010617151501357461626c657365656e7365656e02435245415445205441424c45207365656e286e290d000000010ffb000ffb000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000301020107');
INSERT INTO stoic.inbox VALUES (1, 'interrupted', '{"type":"interrupt"}', 1);
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_7f41f6db43d205ce6fb0","verdict":"approve","by":"on-call","at":1798730589144}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.inbox VALUES (4, 'answered', '{"type":"decision","call_id":"call_eeb9bd30f5040881198f","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798730589339}', 1);
INSERT INTO stoic.inbox VALUES (5, 'shipping', '{"type":"signal","kind":"a","payload":4}', 1);
INSERT INTO stoic.inbox VALUES (6, 'stuck', '{"type":"decision","call_id":"call_1b6c49f2b895c0954f5f","verdict":"approve","by":"root","at":1798730590472}', 1);
INSERT INTO stoic.inbox VALUES (7, 'replaced', '{"type":"decision","call_id":"call_c3eb8bb40d599c11b857","verdict":"approve","by":"root","at":1798730590496}', 1);
INSERT INTO stoic.inbox VALUES (8, 'replaced', '{"type":"interrupt","replaces":1}', 1);
INSERT INTO stoic.inbox VALUES (9, 'forwarded', '{"type":"decision","call_id":"call_2fb11c7776475393f7c4","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798730590607}', 1);
INSERT INTO stoic.inbox VALUES (10, 'client', '{"type":"decision","call_id":"call_a707aa388d2be4f1779c","verdict":"answer","value":{"result":"Oslo"},"by":"ann","at":1798730590732}', 1);
INSERT INTO stoic.inbox VALUES (11, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (12, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (13, 'queued', '{"type":"interrupt","run":"Dropped"}', 1);
INSERT INTO stoic.indexed_logs VALUES (1, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (2, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (3, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (4, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (5, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (6, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (7, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (8, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (9, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (10, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (11, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (12, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (13, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (14, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (15, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (16, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (17, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (18, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (19, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (20, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (21, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (22, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (23, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (24, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (25, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (26, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (27, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (28, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (29, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (30, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (31, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (32, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (33, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (34, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (35, 0, 1);
INSERT INTO stoic.indexed_logs VALUES (36, 0, 1);
INSERT INTO stoic.knowledge_files VALUES ('knowledge d3e0e6986075815a function:bag', 'a.md', '1798730591813414683 1798730591813414683 6 2154697', 'e58a49bfc1d4da26ff822e504f57fd8dd225dc578c8031b02206332a6cce3d58', '');
INSERT INTO stoic.knowledge_passages VALUES (6, 'knowledge d3e0e6986075815a function:bag', 'a.md', 0, 1, 0, '');
INSERT INTO stoic.mail VALUES (1, 'task-53b16fadcc73ed07', 'reader', 'writer', '{"n":7}', 1798730592.2156446, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798730591.151444, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea', '');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798730591.460621, 0.5, '[]', '{}', '', 'A point', 'Ann');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-d53b38475e2c3714', 'chat-d53b38475e2c3714', NULL, 1798730591.631, 0.5, '["sender"]', '{}', '', 'My name is Ann.', '');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-d53b38475e2c3714', 'chat-d53b38475e2c3714', NULL, 1798730591.643439, 0.5, '["agent"]', '{}', '', 'Hello.', '');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-d53b38475e2c3714', '', NULL, 1798730591.639, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann', '');
INSERT INTO stoic.memories VALUES (6, 'knowledge d3e0e6986075815a function:bag', 'summary', '', '', '', '', NULL, 0, 0.5, '[]', '{}', '', 'a
A fox.', '');
INSERT INTO stoic.memory_documents VALUES (2, NULL, NULL, 3, '{"a":1,"point":1,"ann":1,"@31":1,"@december":1,"@2026":1}');
INSERT INTO stoic.memory_documents VALUES (5, NULL, NULL, 4, '{"their":1,"name":1,"is":1,"ann":1,"@31":1,"@december":1,"@2026":1}');
INSERT INTO stoic.memory_documents VALUES (1, NULL, NULL, 2, '{"black":1,"tea":1,"@31":1,"@december":1,"@2026":1}');
INSERT INTO stoic.memory_documents VALUES (3, NULL, 4, 4, '{"my":1,"name":1,"is":1,"ann":1,"@31":1,"@december":1,"@2026":1}');
INSERT INTO stoic.memory_documents VALUES (4, 3, NULL, 1, '{"hello":1,"@31":1,"@december":1,"@2026":1}');
INSERT INTO stoic.memory_documents VALUES (6, NULL, NULL, 3, '{"a":2,"fox":1}');
INSERT INTO stoic.memory_embedders VALUES ('host', 'function:bag (64 dimensions)');
INSERT INTO stoic.memory_embedders VALUES ('knowledge d3e0e6986075815a function:bag', 'function:bag (64 dimensions)');
INSERT INTO stoic.memory_postings VALUES (6, '@2026', 1, 1, 2);
INSERT INTO stoic.memory_postings VALUES (6, '@2026', 2, 1, 3);
INSERT INTO stoic.memory_postings VALUES (6, '@2026', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, '@2026', 4, 1, 1);
INSERT INTO stoic.memory_postings VALUES (6, '@2026', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, '@31', 1, 1, 2);
INSERT INTO stoic.memory_postings VALUES (6, '@31', 2, 1, 3);
INSERT INTO stoic.memory_postings VALUES (6, '@31', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, '@31', 4, 1, 1);
INSERT INTO stoic.memory_postings VALUES (6, '@31', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, '@december', 1, 1, 2);
INSERT INTO stoic.memory_postings VALUES (6, '@december', 2, 1, 3);
INSERT INTO stoic.memory_postings VALUES (6, '@december', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, '@december', 4, 1, 1);
INSERT INTO stoic.memory_postings VALUES (6, '@december', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'a', 2, 1, 3);
INSERT INTO stoic.memory_postings VALUES (6, 'ann', 2, 1, 3);
INSERT INTO stoic.memory_postings VALUES (6, 'ann', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'ann', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'black', 1, 1, 2);
INSERT INTO stoic.memory_postings VALUES (6, 'hello', 4, 1, 1);
INSERT INTO stoic.memory_postings VALUES (6, 'is', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'is', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'my', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'name', 3, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'name', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (6, 'point', 2, 1, 3);
INSERT INTO stoic.memory_postings VALUES (6, 'tea', 1, 1, 2);
INSERT INTO stoic.memory_postings VALUES (6, 'their', 5, 1, 4);
INSERT INTO stoic.memory_postings VALUES (7, 'a', 6, 2, 3);
INSERT INTO stoic.memory_postings VALUES (7, 'fox', 6, 1, 3);
INSERT INTO stoic.memory_tags VALUES (1, 'drink');
INSERT INTO stoic.memory_tags VALUES (3, 'sender');
INSERT INTO stoic.memory_tags VALUES (4, 'agent');
INSERT INTO stoic.memory_totals VALUES (6, 'host', 5, 14);
INSERT INTO stoic.memory_totals VALUES (7, 'knowledge d3e0e6986075815a function:bag', 1, 3);
INSERT INTO stoic.memory_vectors VALUES (1, 1, 'host', 'function:bag (64 dimensions)', '\x00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000f304353f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000f304353f0000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (2, 2, 'host', 'function:bag (64 dimensions)', '\x000000000000000000000000f304353f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000f304353f000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (3, 2, 'host', 'caller:2', '\x9a99193fcdcc4c3f', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (4, 3, 'host', 'function:bag (64 dimensions)', '\x0000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (5, 4, 'host', 'function:bag (64 dimensions)', '\x000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000803f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (6, 5, 'host', 'function:bag (64 dimensions)', '\x0000000000000000000000000000000000000000000000000000003f000000000000000000000000000000000000003f00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f0000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000003f000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.memory_vectors VALUES (7, 6, 'knowledge d3e0e6986075815a function:bag', 'function:bag (64 dimensions)', '\x0000000000000000000000002ef9643f000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000002ef9e43e00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000', DEFAULT);
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_7f41f6db43d205ce6fb0', 1798730589.1719866);
INSERT INTO stoic.receipts VALUES ('bed0674c-c2e9-47c2-be3c-f85e10196415', '2026-12-31 15:23:16.087459+00');
INSERT INTO stoic.receipts VALUES ('3320d0c1-12b7-411f-adbd-81d12ca72261', '2026-12-31 15:23:16.151229+00');
INSERT INTO stoic.receipts VALUES ('523608d0-425b-4943-b11e-bee66581148b', '2026-12-31 15:23:16.158051+00');
INSERT INTO stoic.receipts VALUES ('6df1aaee-5257-41dc-a1bf-7fc1ae5e860a', '2026-12-31 15:23:16.169226+00');
INSERT INTO stoic.receipts VALUES ('00948d0c-378f-432f-a90f-5c26175a0f5b', '2026-12-31 15:23:16.175906+00');
INSERT INTO stoic.receipts VALUES ('aad4d7ff-9aa8-4682-8e96-8998664cb483', '2026-12-31 15:23:16.184266+00');
INSERT INTO stoic.receipts VALUES ('5cf5ae9f-75db-430b-8c15-7e47a1421842', '2026-12-31 15:23:16.186993+00');
INSERT INTO stoic.receipts VALUES ('c4470421-54be-49bc-be18-3072e915d1f9', '2026-12-31 15:23:16.19155+00');
INSERT INTO stoic.receipts VALUES ('1396b49e-fb21-465b-8b31-4b8f70c5c2f6', '2026-12-31 15:23:16.201557+00');
INSERT INTO stoic.receipts VALUES ('d0ed9521-252d-44a1-b68c-f05dc9310863', '2026-12-31 15:23:16.208905+00');
INSERT INTO stoic.receipts VALUES ('74ea2cf6-a7f5-4fdc-8b48-49004762c878', '2026-12-31 15:23:16.21825+00');
INSERT INTO stoic.receipts VALUES ('44a8ce0d-ccbf-4ed7-8f99-449a94f5762d', '2026-12-31 15:23:16.233829+00');
INSERT INTO stoic.records VALUES ('note', 1, '\x00ff');
INSERT INTO stoic.schedules VALUES ('89602cfdd4ed2c26', 'host', NULL, 1798790400, '{"id":"89602cfdd4ed2c26","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798790400.0,"tenant":null,"owner":null,"firings":[]}');
INSERT INTO stoic.schedules VALUES ('a93794b6cb057b8b', 'host', NULL, 4102444800, '{"id":"a93794b6cb057b8b","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0,"tenant":null,"owner":null,"firings":[]}');
INSERT INTO stoic.schedules VALUES ('0f0313088ec23242', 'acmehost', 'ann', 4133980800, '{"id":"0f0313088ec23242","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4133980800.0,"tenant":"acme","owner":"ann","firings":[]}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798730588.634, 1798730588.679, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798730588.704, 1798730588.704, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'finished');
INSERT INTO stoic.sessions VALUES (3, 'with-files', 'agent', 'completed', 'Read [document: a.csv] [audio]', 1798730588.723, 1798730588.735, 1, '{"input_tokens":48,"output_tokens":16}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'crashed', 'agent', 'unfinished', 'Go', 1798730588.756, 1798730588.756, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'interrupted', 'agent', 'unfinished', 'Go', 1798730588.8, 1798730588.8, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'late', 'agent', 'timeout', 'Go', 1798730588.835, 1798730588.947, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'failed', 'agent', 'error', 'Go', 1798730588.967, 1798730588.983, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (8, 'resting', 'agent', 'error', '', 1798730589.007, 1798730589.007, 0, '{}', NULL, NULL, NULL, NULL, 4000000000, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798730589.035, 1798730589.063, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'approved', 'agent', 'completed', 'Go', 1798730589.087, 1798730589.195, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (11, 'suspended', 'agent', 'suspended', 'Go', 1798730589.215, 1798730589.239, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (12, 'unconfirmed', 'agent', 'suspended', 'Go', 1798730589.263, 1798730589.284, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'answered', 'agent', 'completed', 'Go', 1798730589.307, 1798730589.363, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'delegated', 'agent', 'max_turns', 'Go', 1798730589.487, 1798730589.563, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'sub-call_1a264502d8b0f8a65079', 'child', 'completed', 'Find it.', 1798730589.519, 1798730589.543, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (16, 'reconciled', 'agent', 'completed', 'Go', 1798730589.579, 1798730589.703, 2, '{"input_tokens":83,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (17, 'in-doubt', 'agent', 'suspended', 'Go', 1798730589.747, 1798730589.767, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (18, 'kept', 'agent', 'suspended', 'Go', 1798730589.796, 1798730589.904, 4, '{"input_tokens":693,"output_tokens":106}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (19, 'shipping', 'shipping', 'suspended', '{"order": "A1"}', 1798730590.047, 1798730590.151, 0, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (20, 'sub-call_20560f7247dc7daac409', 'agent', 'completed', 'How many?', 1798730590.081, 1798730590.11, 1, '{"input_tokens":17,"output_tokens":29}', 'shipping', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (21, 'hooked', 'agent', 'completed', 'Go', 1798730590.167, 1798730590.419, 1, '{"input_tokens":34,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (22, 'stuck', 'agent', 'suspended', 'Go', 1798730590.44, 1798730590.547, 1, '{"input_tokens":16,"output_tokens":26}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (23, 'replaced', 'agent', 'completed', 'Go', 1798730590.479, 1798730590.536, 2, '{"input_tokens":113,"output_tokens":42}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (24, 'forwarded', 'agent', 'completed', 'Go', 1798730590.562, 1798730590.645, 2, '{"input_tokens":170,"output_tokens":91}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (25, 'sub-call_17e407a0bf5a7530cb56', 'child', 'completed', 'Ask.', 1798730590.577, 1798730590.634, 2, '{"input_tokens":87,"output_tokens":47}', 'forwarded', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (26, 'form', 'agent', 'suspended', 'Go', 1798730590.659, 1798730590.675, 1, '{"input_tokens":18,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (27, 'client', 'agent', 'suspended', 'Go', 1798730590.699, 1798730590.751, 1, '{"input_tokens":16,"output_tokens":35}', NULL, NULL, NULL, NULL, NULL, 'person', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (28, 'queued', 'agent', 'completed', 'Go', 1798730590.835, 1798730590.876, 1, '{"input_tokens":16,"output_tokens":17}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (29, 'compacted', 'agent', 'completed', 'Read', 1798730590.904, 1798730591.036, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (30, 'hosted', 'agent', 'completed', 'Oslo?', 1798730591.048, 1798730591.06, 1, '{"input_tokens":9,"output_tokens":2}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (31, 'after', 'agent', 'completed', 'Go', 1798730591.073, 1798730591.104, 3, '{"input_tokens":626,"output_tokens":70}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (32, 'handed', 'triage', 'completed', 'How much?', 1798730591.12, 1798730591.141, 2, '{"input_tokens":36,"output_tokens":57}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (33, 'chat-d53b38475e2c3714', 'host', 'completed', 'My name is Ann.', 1798730591.631, 1798730591.639, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL, NULL, NULL, 'phone', NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (34, 'dream-aa4c3b4c192fe956', 'host', 'completed', 'Dream', 1798730591.692, 1798730591.799, 1, '{"input_tokens":162,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (35, 'f4916b82dbe2ed4a', 'writer', 'completed', 'Run <guest>', 1798730592.115, 1798730592.232, 1, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (36, 'acmefailed', 'agent', 'completed', 'Hello.', 1798730592.316, 1798730592.323, 1, '{"input_tokens":17,"output_tokens":18}', NULL, 'ann', NULL, NULL, NULL, NULL, NULL, 'acme', '{"plan":"pro"}', NULL);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730588.634, -3646509609571747817, 'scripted', 'agent', NULL, NULL, 11, 2, 1, 0.5, 1667, 24, 7, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730588.723, 8945676106428908463, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 48, 16, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730588.756, 6125094942301129360, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730588.8, -7514234703100238597, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.035, 6152589023222357788, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.087, 7172001882681106425, 'scripted', 'agent', NULL, NULL, 16, 2, 2, 0, 150, 53, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.215, -3675224499420368325, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 37, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.263, -2947213565707180130, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 27, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.307, 1400858875975069428, 'scripted', 'agent', NULL, NULL, 9, 2, 2, 0, 86, 46, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.487, 4567882807967270608, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.519, 3694374428906134898, 'scripted', 'child', NULL, NULL, 3, 1, 1, 0, 17, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.579, -4046751068747264629, 'scripted', 'agent', NULL, NULL, 8, 2, 2, 0, 83, 43, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.747, 6265836646585851995, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 27, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730589.796, 5587527998735691912, 'scripted', 'agent', NULL, NULL, 22, 4, 4, 0, 693, 106, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.081, 642748450372722292, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.167, -7553509174765361112, 'scripted', 'agent', NULL, NULL, 4, 1, 1, 0, 34, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.44, 2361431876827705610, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 26, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.479, 1721710714924989062, 'scripted', 'agent', NULL, NULL, 17, 2, 2, 0, 113, 42, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.562, 2151321928498118598, 'scripted', 'agent', NULL, NULL, 11, 2, 2, 0, 83, 44, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.577, -5730285281716744948, 'scripted', 'child', NULL, NULL, 11, 2, 2, 0, 87, 47, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.659, -2474295725443081472, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 18, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.699, 7077948986975940120, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 16, 35, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.835, 6067125768491221439, 'scripted', 'agent', NULL, NULL, 6, 1, 1, 0, 16, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730590.904, -7914378142108730363, 'scripted', 'agent', NULL, NULL, 46, 16, 16, 0, 13930, 1407, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730591.048, 8432288595910988968, 'scripted', 'agent', NULL, NULL, 3, 1, 1, 0, 9, 2, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730591.073, 2595249274413402099, 'scripted', 'agent', NULL, NULL, 13, 3, 3, 0, 626, 70, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730591.12, 7197716292349903650, 'scripted', 'triage', NULL, NULL, 8, 2, 2, 0, 36, 57, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730591.631, 35082861310760384, 'scripted', 'host', 'ann', NULL, 3, 1, 1, 0, 70, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730591.772285, -1983637539742148689, 'scripted', 'host', NULL, NULL, 1, 1, 1, 0, 162, 43, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-31', 1798730592.316, 4994896560432337039, 'scripted', 'agent', 'ann', 'acme', 3, 1, 1, 0, 17, 18, 0, 0, 0, 0);
INSERT INTO stoic.tokens VALUES ('6e6d0ad78de6389b198e8b1ce0b255d4d5509dad33a7a8f96db3d40bc64d582d', 'dad2a749fac3', 'user', 'acme', 'ann', 1798730592.251471, NULL, NULL);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 13, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 44, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 6, true);
SELECT pg_catalog.setval('stoic.memory_totals_id_seq', 7, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 7, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 36, true);
ALTER TABLE ONLY stoic.balances
    ADD CONSTRAINT balances_pkey PRIMARY KEY (payer, period);
ALTER TABLE ONLY stoic.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (agent, sender, place);
ALTER TABLE ONLY stoic.dream_cursors
    ADD CONSTRAINT dream_cursors_pkey PRIMARY KEY (agent, session);
ALTER TABLE ONLY stoic.ended_schedules
    ADD CONSTRAINT ended_schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stoic.events
    ADD CONSTRAINT events_pkey PRIMARY KEY (session, "position");
ALTER TABLE ONLY stoic.features
    ADD CONSTRAINT features_pkey PRIMARY KEY (name);
ALTER TABLE ONLY stoic.file_holders
    ADD CONSTRAINT file_holders_pkey PRIMARY KEY (session, sha256);
ALTER TABLE ONLY stoic.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (sha256);
ALTER TABLE ONLY stoic.guest_databases
    ADD CONSTRAINT guest_databases_pkey PRIMARY KEY (agent);
ALTER TABLE ONLY stoic.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (payer, id);
ALTER TABLE ONLY stoic.inbox
    ADD CONSTRAINT inbox_pkey PRIMARY KEY (key);
ALTER TABLE ONLY stoic.indexed_logs
    ADD CONSTRAINT indexed_logs_pkey PRIMARY KEY (session);
ALTER TABLE ONLY stoic.knowledge_files
    ADD CONSTRAINT knowledge_files_pkey PRIMARY KEY (folder, file);
ALTER TABLE ONLY stoic.knowledge_passages
    ADD CONSTRAINT knowledge_passages_folder_file_number_key UNIQUE (folder, file, number);
ALTER TABLE ONLY stoic.knowledge_passages
    ADD CONSTRAINT knowledge_passages_pkey PRIMARY KEY (entry);
ALTER TABLE ONLY stoic.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (epoch);
ALTER TABLE ONLY stoic.leases
    ADD CONSTRAINT leases_session_key UNIQUE (session);
ALTER TABLE ONLY stoic.log_runs
    ADD CONSTRAINT log_runs_pkey PRIMARY KEY (session, "position");
ALTER TABLE ONLY stoic.log_words
    ADD CONSTRAINT log_words_pkey PRIMARY KEY (session, word);
ALTER TABLE ONLY stoic.mail
    ADD CONSTRAINT mail_id_key UNIQUE (id);
ALTER TABLE ONLY stoic.mail
    ADD CONSTRAINT mail_pkey PRIMARY KEY (key);
ALTER TABLE ONLY stoic.memories
    ADD CONSTRAINT memories_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stoic.memory_documents
    ADD CONSTRAINT memory_documents_pkey PRIMARY KEY (entry);
ALTER TABLE ONLY stoic.memory_embedders
    ADD CONSTRAINT memory_embedders_pkey PRIMARY KEY (agent);
ALTER TABLE ONLY stoic.memory_postings
    ADD CONSTRAINT memory_postings_pkey PRIMARY KEY (journal, term, entry);
ALTER TABLE ONLY stoic.memory_signs
    ADD CONSTRAINT memory_signs_pkey PRIMARY KEY (vector);
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_pkey PRIMARY KEY (entry, tag);
ALTER TABLE ONLY stoic.memory_totals
    ADD CONSTRAINT memory_totals_agent_key UNIQUE (agent);
ALTER TABLE ONLY stoic.memory_totals
    ADD CONSTRAINT memory_totals_pkey PRIMARY KEY (id);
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
ALTER TABLE ONLY stoic.tokens
    ADD CONSTRAINT tokens_id_key UNIQUE (id);
ALTER TABLE ONLY stoic.tokens
    ADD CONSTRAINT tokens_pkey PRIMARY KEY (hash);
CREATE INDEX conversations_by_idleness ON stoic.conversations USING btree (agent, idle_at);
CREATE INDEX ended_schedules_by_time ON stoic.ended_schedules USING btree (next_at);
CREATE INDEX holders_by_file ON stoic.file_holders USING btree (sha256);
CREATE INDEX inbox_by_news ON stoic.inbox USING btree (session) WHERE (is_new = 1);
CREATE INDEX inbox_by_session ON stoic.inbox USING btree (session, key);
CREATE INDEX indexed_logs_by_news ON stoic.indexed_logs USING btree (session) WHERE (changes > 0);
CREATE INDEX log_runs_by_day ON stoic.log_runs USING btree (day);
CREATE INDEX log_runs_by_model ON stoic.log_runs USING btree (model, day);
CREATE INDEX log_words_by_word ON stoic.log_words USING btree (word);
CREATE INDEX mail_by_agent ON stoic.mail USING btree (agent, key);
CREATE INDEX memories_by_kind ON stoic.memories USING btree (agent, kind, at, id);
CREATE INDEX memories_by_sender ON stoic.memories USING btree (agent, sender, kind, at, id);
CREATE INDEX memories_by_thread ON stoic.memories USING btree (agent, thread, sender, project, at, id) WHERE (superseded_by IS NULL);
CREATE INDEX memory_tags_by_tag ON stoic.memory_tags USING btree (tag, entry);
CREATE INDEX memory_vectors_by_space ON stoic.memory_vectors USING btree (agent, space, key);
CREATE INDEX receipts_by_time ON stoic.receipts USING btree (at);
CREATE INDEX schedules_by_agent ON stoic.schedules USING btree (agent, sender);
CREATE INDEX schedules_by_time ON stoic.schedules USING btree (next_at);
CREATE INDEX sessions_by_agent ON stoic.sessions USING btree (agent, updated);
CREATE INDEX sessions_by_parent ON stoic.sessions USING btree (parent) WHERE (parent IS NOT NULL);
CREATE INDEX sessions_by_project ON stoic.sessions USING btree (project, updated) WHERE (project IS NOT NULL);
CREATE INDEX sessions_by_sender ON stoic.sessions USING btree (sender, updated) WHERE (sender IS NOT NULL);
CREATE INDEX sessions_by_status ON stoic.sessions USING btree (status, updated);
CREATE INDEX sessions_by_tenant ON stoic.sessions USING btree (tenant, updated) WHERE (tenant IS NOT NULL);
CREATE INDEX sessions_by_tenant_status ON stoic.sessions USING btree (tenant, status, updated) WHERE (tenant IS NOT NULL);
CREATE INDEX sessions_by_time ON stoic.sessions USING btree (updated);
CREATE INDEX sessions_by_user ON stoic.sessions USING btree (tenant, sender, updated) WHERE (tenant IS NOT NULL);
CREATE INDEX sessions_by_wait ON stoic.sessions USING btree (waits_for, updated) WHERE (waits_for IS NOT NULL);
CREATE INDEX sessions_by_wake_time ON stoic.sessions USING btree (status, agent, wake_at) WHERE ((wake_at IS NOT NULL) AND (parent IS NULL));
CREATE INDEX spending_by_sender ON stoic.spending USING btree (sender, day) WHERE (sender IS NOT NULL);
CREATE INDEX spending_by_tenant ON stoic.spending USING btree (tenant, day) WHERE (tenant IS NOT NULL);
CREATE INDEX tokens_revoked ON stoic.tokens USING btree (revoked) WHERE (revoked IS NOT NULL);
CREATE TRIGGER drop_snapshots AFTER UPDATE ON stoic.events FOR EACH ROW EXECUTE FUNCTION stoic.drop_snapshots();
CREATE TRIGGER index_again AFTER UPDATE ON stoic.events FOR EACH ROW EXECUTE FUNCTION stoic.index_again();
CREATE TRIGGER index_more AFTER INSERT OR UPDATE ON stoic.sessions FOR EACH ROW EXECUTE FUNCTION stoic.index_more();
ALTER TABLE ONLY stoic.events
    ADD CONSTRAINT events_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.file_holders
    ADD CONSTRAINT file_holders_sha256_fkey FOREIGN KEY (sha256) REFERENCES stoic.files(sha256);
ALTER TABLE ONLY stoic.indexed_logs
    ADD CONSTRAINT indexed_logs_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.knowledge_passages
    ADD CONSTRAINT knowledge_passages_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.log_runs
    ADD CONSTRAINT log_runs_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.log_words
    ADD CONSTRAINT log_words_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_signs
    ADD CONSTRAINT memory_signs_vector_fkey FOREIGN KEY (vector) REFERENCES stoic.memory_vectors(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.snapshots
    ADD CONSTRAINT snapshots_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
