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
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-874b09b3c496b0cb', 11798529316.729525);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-874b09b3c496b0cb', 'ann', 1798529316.759, 4, 1798529316.765);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798529315501}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798529315502}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798529315502}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798529315503}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_8e4fcd215d991e7bf16f","name":"add","arguments":{"x":17,"y":28}},{"id":"call_bb6ec2156d9a1eba82bf","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798529315504}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_8e4fcd215d991e7bf16f","at":1798529315504}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_bb6ec2156d9a1eba82bf","at":1798529315504}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798529315505}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_8e4fcd215d991e7bf16f","content":"45","at":1798529315506}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_bb6ec2156d9a1eba82bf","content":"null","at":1798529315506}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"model":"scripted","at":1798529315506}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798529315506}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798529315501}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798529315502}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798529315502}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798529315503}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_4ef89287f6ca6501eb8e","name":"add","arguments":{"x":17,"y":28}},{"id":"call_c5bc99faff85d1ae8928","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798529315504}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_4ef89287f6ca6501eb8e","at":1798529315504}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_c5bc99faff85d1ae8928","at":1798529315504}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798529315505}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_4ef89287f6ca6501eb8e","content":"45","at":1798529315506}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_c5bc99faff85d1ae8928","content":"null","at":1798529315506}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798529315509}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":["Read",{"media_type":"text/csv","name":"a.csv","sha256":"492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470","size":8},{"media_type":"audio/mpeg","seconds":1,"sha256":"041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771","size":3}],"limits":{},"kind":"goal","at":1798529315511}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","at":1798529315512}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","content":"Read."},"usage":{"input_tokens":48,"output_tokens":16},"model":"scripted","at":1798529315512}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"run_ended","status":"completed","at":1798529315512}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315514}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798529315515}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_2b38911529d02460da30","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798529315515}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_2b38911529d02460da30","at":1798529315515}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315517}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798529315518}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e763143ba080c5b099d2","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798529315519}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"call_started","call_id":"call_e763143ba080c5b099d2","at":1798529315519}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"kind":"goal","at":1798529315521}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798529315522}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"stopping","status":"timeout","at":1798529315623}');
INSERT INTO stoic.events VALUES (6, 4, '{"type":"run_ended","status":"timeout","at":1798529315624}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315627}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"equipped","model":"scripted","at":1798529315629}');
INSERT INTO stoic.events VALUES (7, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798529315630}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798529315633}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"run_ended","status":"error","wake_at":4000000000000,"at":1798529315633}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"kind":"think","at":1798529315646}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798529315648}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d5414f456ce555942820","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798529315649}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"call_started","call_id":"call_d5414f456ce555942820","at":1798529315650}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"call_finished","call_id":"call_d5414f456ce555942820","content":"Accepted.","at":1798529315651}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"run_ended","status":"completed","at":1798529315652}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315659}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798529315660}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_cf41ff1e45576bb3de79","name":"add","arguments":{"x":1,"y":2}},{"id":"call_81e6d5bba0af0c6d0a9b","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798529315661}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"judged","call_id":"call_81e6d5bba0af0c6d0a9b","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798529315662}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"judged","call_id":"call_cf41ff1e45576bb3de79","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798529315666}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"parked","call_id":"call_cf41ff1e45576bb3de79","pending":[{"id":"call_cf41ff1e45576bb3de79","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"is_converted":true,"at":1798529315666}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_finished","call_id":"call_81e6d5bba0af0c6d0a9b","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798529315669}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"run_ended","status":"suspended","at":1798529315671}');
INSERT INTO stoic.events VALUES (10, 9, '{"type":"woken","at":1798529315680}');
INSERT INTO stoic.events VALUES (10, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_cf41ff1e45576bb3de79","verdict":"approve","by":"on-call","at":1798529315674},"at":1798529315680}');
INSERT INTO stoic.events VALUES (10, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798529315681}');
INSERT INTO stoic.events VALUES (10, 12, '{"type":"judged","call_id":"call_cf41ff1e45576bb3de79","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798529315685}');
INSERT INTO stoic.events VALUES (10, 13, '{"type":"call_started","call_id":"call_cf41ff1e45576bb3de79","at":1798529315685}');
INSERT INTO stoic.events VALUES (10, 14, '{"type":"call_finished","call_id":"call_cf41ff1e45576bb3de79","content":"3","at":1798529315686}');
INSERT INTO stoic.events VALUES (10, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798529315687}');
INSERT INTO stoic.events VALUES (10, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"model":"scripted","at":1798529315689}');
INSERT INTO stoic.events VALUES (10, 17, '{"type":"run_ended","status":"completed","at":1798529315689}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315694}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798529315694}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_b2983ba493d1de8c7b94","name":"add","arguments":{"x":1,"y":2}},{"id":"call_49aba52ac43bcfb8287b","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798529315696}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"judged","call_id":"call_49aba52ac43bcfb8287b","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798529315696}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"judged","call_id":"call_b2983ba493d1de8c7b94","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798529315697}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"parked","call_id":"call_b2983ba493d1de8c7b94","pending":[{"id":"call_b2983ba493d1de8c7b94","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"is_converted":true,"at":1798529315697}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"call_finished","call_id":"call_49aba52ac43bcfb8287b","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798529315699}');
INSERT INTO stoic.events VALUES (11, 8, '{"type":"run_ended","status":"suspended","at":1798529315699}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315702}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798529315703}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1c56439a99110cac3fad","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798529315704}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"call_started","call_id":"call_1c56439a99110cac3fad","at":1798529315704}');
INSERT INTO stoic.events VALUES (12, 5, '{"type":"parked","call_id":"call_1c56439a99110cac3fad","pending":[{"id":"call_1c56439a99110cac3fad","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"is_converted":true,"at":1798529315705}');
INSERT INTO stoic.events VALUES (12, 6, '{"type":"received","letter":{"type":"decision","call_id":"call_1c56439a99110cac3fad","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798529315706},"at":1798529315707}');
INSERT INTO stoic.events VALUES (12, 7, '{"type":"call_started","call_id":"call_1c56439a99110cac3fad","at":1798529315708}');
INSERT INTO stoic.events VALUES (12, 8, '{"type":"call_finished","call_id":"call_1c56439a99110cac3fad","content":"That one.","at":1798529315708}');
INSERT INTO stoic.events VALUES (12, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"model":"scripted","at":1798529315709}');
INSERT INTO stoic.events VALUES (12, 10, '{"type":"run_ended","status":"completed","at":1798529315709}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"kind":"goal","at":1798529315746}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798529315747}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_aac5a8684010b6318819","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"model":"scripted","at":1798529315748}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"call_started","call_id":"call_aac5a8684010b6318819","at":1798529315748}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"Find it.","limits":{},"kind":"goal","at":1798529315749}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","at":1798529315750}');
INSERT INTO stoic.events VALUES (13, 5, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","session":"sub-call_aac5a8684010b6318819","call_id":"call_aac5a8684010b6318819","at":1798529315750}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","at":1798529315751}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"run_ended","status":"completed","at":1798529315751}');
INSERT INTO stoic.events VALUES (13, 6, '{"type":"call_finished","call_id":"call_aac5a8684010b6318819","content":"Found.","at":1798529315752}');
INSERT INTO stoic.events VALUES (13, 7, '{"type":"run_ended","status":"max_turns","at":1798529315752}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315754}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798529315755}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4e7464d2d493fdb61cfe","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798529315755}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"call_started","call_id":"call_4e7464d2d493fdb61cfe","reconciles":true,"at":1798529315755}');
INSERT INTO stoic.events VALUES (15, 5, '{"type":"reconciled","call_id":"call_4e7464d2d493fdb61cfe","outcome":"did_not_happen","reason":"This call lost its connection: ConnectionError.","at":1798529315858}');
INSERT INTO stoic.events VALUES (15, 6, '{"type":"call_started","call_id":"call_4e7464d2d493fdb61cfe","reconciles":true,"at":1798529315858}');
INSERT INTO stoic.events VALUES (15, 7, '{"type":"call_finished","call_id":"call_4e7464d2d493fdb61cfe","content":"{\"paid\":5}","at":1798529315859}');
INSERT INTO stoic.events VALUES (15, 8, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798529315860}');
INSERT INTO stoic.events VALUES (15, 9, '{"type":"run_ended","status":"completed","at":1798529315860}');
INSERT INTO stoic.events VALUES (16, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315864}');
INSERT INTO stoic.events VALUES (16, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798529315865}');
INSERT INTO stoic.events VALUES (16, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_8babc9a9d004ca604fa0","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798529315866}');
INSERT INTO stoic.events VALUES (16, 4, '{"type":"call_started","call_id":"call_8babc9a9d004ca604fa0","reconciles":true,"at":1798529315866}');
INSERT INTO stoic.events VALUES (16, 5, '{"type":"parked","call_id":"call_8babc9a9d004ca604fa0","pending":[{"id":"call_8babc9a9d004ca604fa0","name":"pay","arguments":{"cents":5},"reason":"This call lost its connection: ConnectionError. Did it take effect? If so, answer with its result. If not, approve, and it runs again. If you cannot tell, deny.","kind":"outcome","session":"in-doubt"}],"is_converted":true,"at":1798529315867}');
INSERT INTO stoic.events VALUES (16, 6, '{"type":"run_ended","status":"suspended","at":1798529315869}');
INSERT INTO stoic.events VALUES (17, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315873}');
INSERT INTO stoic.events VALUES (17, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"background":true},{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"list_background_calls","description":"List your calls that go on in the background, with their ids.","parameters":{"type":"object","properties":{}},"idempotent":true},{"name":"wait_for_background_calls","description":"Wait until background calls have finished, and get their results.","parameters":{"type":"object","properties":{"ids":{"type":"array","items":{"type":"string"},"description":"By default, all of them."},"seconds":{"type":"number","minimum":0,"maximum":1000000,"description":"Wait at most this long."}}},"idempotent":true},{"name":"cancel_background_call","description":"Stop a background call whose result you no longer need.","parameters":{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]},"idempotent":true}],"at":1798529315876}');
INSERT INTO stoic.events VALUES (17, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_a1a9fd17a6bf6d917ca7","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798529315877}');
INSERT INTO stoic.events VALUES (17, 4, '{"type":"judged","call_id":"call_a1a9fd17a6bf6d917ca7","verdict":"allow","stage":"permission","reason":"no rule covers it, and the default is to allow.","at":1798529315877}');
INSERT INTO stoic.events VALUES (17, 5, '{"type":"detached","call_id":"call_a1a9fd17a6bf6d917ca7","receipt":"The call call_a1a9fd17a6bf6d917ca7 goes on in the background. Its result will come in a later message, so do not repeat the call.","at":1798529315877}');
INSERT INTO stoic.events VALUES (17, 6, '{"type":"call_started","call_id":"call_a1a9fd17a6bf6d917ca7","at":1798529315877}');
INSERT INTO stoic.events VALUES (17, 7, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_9de038733f4af2b48962","name":"cancel_background_call","arguments":{"id":"call_a1a9fd17a6bf6d917ca7"}}]},"usage":{"input_tokens":95,"output_tokens":37},"model":"scripted","at":1798529315878}');
INSERT INTO stoic.events VALUES (17, 8, '{"type":"judged","call_id":"call_9de038733f4af2b48962","verdict":"allow","stage":"permission","reason":"it is one of Stoic''s own harmless tools.","at":1798529315879}');
INSERT INTO stoic.events VALUES (17, 9, '{"type":"call_started","call_id":"call_9de038733f4af2b48962","at":1798529315879}');
INSERT INTO stoic.events VALUES (17, 10, '{"type":"cancelled","call_id":"call_a1a9fd17a6bf6d917ca7","at":1798529315880}');
INSERT INTO stoic.events VALUES (17, 11, '{"type":"call_finished","call_id":"call_a1a9fd17a6bf6d917ca7","content":"This call was cancelled. Its outcome is unknown: it may have taken effect, or still be running. Check before you try it again.","is_error":true,"at":1798529315881}');
INSERT INTO stoic.events VALUES (17, 12, '{"type":"call_finished","call_id":"call_9de038733f4af2b48962","content":"That call is over. What became of it follows.","at":1798529315882}');
INSERT INTO stoic.events VALUES (17, 13, '{"type":"delivered","at":1798529315882}');
INSERT INTO stoic.events VALUES (17, 14, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_5d7514a07dcf111779bb","name":"add","arguments":{"x":1,"y":2}}]},"usage":{"input_tokens":238,"output_tokens":27},"model":"scripted","at":1798529315883}');
INSERT INTO stoic.events VALUES (17, 15, '{"type":"judged","call_id":"call_5d7514a07dcf111779bb","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798529315883}');
INSERT INTO stoic.events VALUES (17, 16, '{"type":"parked","call_id":"call_5d7514a07dcf111779bb","pending":[{"id":"call_5d7514a07dcf111779bb","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"kept"}],"is_converted":true,"at":1798529315883}');
INSERT INTO stoic.events VALUES (17, 17, '{"type":"run_ended","status":"suspended","at":1798529315884}');
INSERT INTO stoic.events VALUES (17, 18, '{"type":"woken","at":1798529315886}');
INSERT INTO stoic.events VALUES (17, 19, '{"type":"detached","call_id":"call_5d7514a07dcf111779bb","receipt":"The call call_5d7514a07dcf111779bb has not finished: it waits for a person''s approval. Its result will come in a later message, so do not repeat the call.","at":1798529315886}');
INSERT INTO stoic.events VALUES (17, 20, '{"type":"run_ended","status":"suspended","at":1798529315886}');
INSERT INTO stoic.events VALUES (17, 21, '{"type":"run_started","goal":"Any news?","limits":{},"kind":"goal","at":1798529315886}');
INSERT INTO stoic.events VALUES (17, 22, '{"type":"replied","message":{"role":"assistant","content":"Not yet."},"usage":{"input_tokens":344,"output_tokens":17},"model":"scripted","at":1798529315887}');
INSERT INTO stoic.events VALUES (17, 23, '{"type":"run_ended","status":"suspended","at":1798529315890}');
INSERT INTO stoic.events VALUES (18, 1, '{"type":"received","letter":{"type":"signal","kind":"a","payload":4},"at":1798529315961}');
INSERT INTO stoic.events VALUES (18, 2, '{"type":"run_started","goal":"{\"order\": \"A1\"}","limits":{},"kind":"workflow","seed":"7923a8fd306c2bc0849491f4dbb1bf71","at":1798529315961}');
INSERT INTO stoic.events VALUES (18, 3, '{"type":"equipped","model":"workflow","at":1798529315961}');
INSERT INTO stoic.events VALUES (18, 4, '{"type":"step_called","call":{"id":"call_94b163d5079ffe07b57d","name":"int","arguments":{"args":["A1"]}},"key":"int(args=[''A1''])@b17223399863#1","at":1798529315964}');
INSERT INTO stoic.events VALUES (18, 5, '{"type":"call_started","call_id":"call_94b163d5079ffe07b57d","at":1798529315964}');
INSERT INTO stoic.events VALUES (18, 6, '{"type":"raised","call_id":"call_94b163d5079ffe07b57d","types":["builtins:ValueError","builtins:Exception"],"message":"invalid literal for int() with base 10: ''A1''","fields":{"args":["invalid literal for int() with base 10: ''A1''"]},"at":1798529315966}');
INSERT INTO stoic.events VALUES (18, 7, '{"type":"call_finished","call_id":"call_94b163d5079ffe07b57d","content":"ValueError: invalid literal for int() with base 10: ''A1''","is_error":true,"at":1798529315966}');
INSERT INTO stoic.events VALUES (18, 8, '{"type":"step_called","call":{"id":"call_1fb105d55a6c77a12b73","name":"agent","arguments":{"goal":"How many?"}},"key":"agent(goal=''How many?'')@394b65efd386#1","idempotent":true,"at":1798529315968}');
INSERT INTO stoic.events VALUES (18, 9, '{"type":"call_started","call_id":"call_1fb105d55a6c77a12b73","at":1798529315968}');
INSERT INTO stoic.events VALUES (19, 1, '{"type":"run_started","goal":"How many?","limits":{},"key":"call_1fb105d55a6c77a12b73","tries":3,"kind":"think","at":1798529315971}');
INSERT INTO stoic.events VALUES (19, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798529315973}');
INSERT INTO stoic.events VALUES (18, 10, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","session":"sub-call_1fb105d55a6c77a12b73","call_id":"call_1fb105d55a6c77a12b73","at":1798529315974}');
INSERT INTO stoic.events VALUES (19, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_857d0dc1eceb67b23e4c","name":"return_result","arguments":{"result":2}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798529315974}');
INSERT INTO stoic.events VALUES (19, 4, '{"type":"call_started","call_id":"call_857d0dc1eceb67b23e4c","at":1798529315975}');
INSERT INTO stoic.events VALUES (19, 5, '{"type":"call_finished","call_id":"call_857d0dc1eceb67b23e4c","content":"Accepted.","at":1798529315976}');
INSERT INTO stoic.events VALUES (19, 6, '{"type":"run_ended","status":"completed","at":1798529315977}');
INSERT INTO stoic.events VALUES (18, 11, '{"type":"call_finished","call_id":"call_1fb105d55a6c77a12b73","content":"{\"text\":\"2\",\"status\":\"completed\",\"session\":\"sub-call_1fb105d55a6c77a12b73\",\"turns\":1,\"usage\":{\"input_tokens\":17,\"output_tokens\":29},\"messages\":[],\"output\":2,\"error\":\"\",\"pending\":[],\"wake_at\":null,\"agent\":\"agent\",\"citations\":[]}","at":1798529315979}');
INSERT INTO stoic.events VALUES (18, 12, '{"type":"patched","name":"counted","at":1798529315980}');
INSERT INTO stoic.events VALUES (18, 13, '{"type":"step_called","call":{"id":"call_bc7d3cd66a202db53c33","name":"add","arguments":{"x":2,"y":1}},"key":"add(x=2, y=1)@c70737dd6c0d#1","at":1798529315981}');
INSERT INTO stoic.events VALUES (18, 14, '{"type":"call_started","call_id":"call_bc7d3cd66a202db53c33","at":1798529315981}');
INSERT INTO stoic.events VALUES (18, 15, '{"type":"call_finished","call_id":"call_bc7d3cd66a202db53c33","content":"3","at":1798529315984}');
INSERT INTO stoic.events VALUES (18, 16, '{"type":"wait_started","key":"wait(a)#1","signal":"a","at":1798529315985}');
INSERT INTO stoic.events VALUES (18, 17, '{"type":"wait_ended","key":"wait(a)#1","signal":{"type":"signal","kind":"a","payload":4},"at":1798529315985}');
INSERT INTO stoic.events VALUES (18, 18, '{"type":"wait_started","key":"wait(b)#1","signal":"b","at":1798529315986}');
INSERT INTO stoic.events VALUES (18, 19, '{"type":"run_ended","status":"suspended","signals":["b"],"at":1798529315987}');
INSERT INTO stoic.events VALUES (20, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529315991}');
INSERT INTO stoic.events VALUES (20, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"quote","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"idempotent":true,"ends_run":true}],"at":1798529315992}');
INSERT INTO stoic.events VALUES (20, 3, '{"type":"amended","system":"Be terse.","messages":[[0,1],{"role":"user","content":"Now."}],"at":1798529315992}');
INSERT INTO stoic.events VALUES (20, 4, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_16d22eee6743cbd32f3e","name":"quote","arguments":{}}]},"usage":{"input_tokens":34,"output_tokens":25},"model":"scripted","at":1798529315993}');
INSERT INTO stoic.events VALUES (20, 5, '{"type":"call_started","call_id":"call_16d22eee6743cbd32f3e","at":1798529315994}');
INSERT INTO stoic.events VALUES (20, 6, '{"type":"retried","call_id":"call_16d22eee6743cbd32f3e","reason":"ConnectionError: Down","at":1798529315996}');
INSERT INTO stoic.events VALUES (20, 7, '{"type":"call_finished","call_id":"call_16d22eee6743cbd32f3e","content":"42","at":1798529316235}');
INSERT INTO stoic.events VALUES (20, 8, '{"type":"replied","message":{"role":"assistant","content":"42"},"usage":{},"author":"tool","at":1798529316237}');
INSERT INTO stoic.events VALUES (20, 9, '{"type":"run_ended","status":"completed","at":1798529316237}');
INSERT INTO stoic.events VALUES (21, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529316251}');
INSERT INTO stoic.events VALUES (21, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798529316259}');
INSERT INTO stoic.events VALUES (21, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_11cd29c89ea7bca88674","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798529316263}');
INSERT INTO stoic.events VALUES (21, 4, '{"type":"judged","call_id":"call_11cd29c89ea7bca88674","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798529316264}');
INSERT INTO stoic.events VALUES (21, 5, '{"type":"parked","call_id":"call_11cd29c89ea7bca88674","pending":[{"id":"call_11cd29c89ea7bca88674","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"stuck"}],"is_converted":true,"at":1798529316264}');
INSERT INTO stoic.events VALUES (21, 6, '{"type":"run_ended","status":"suspended","at":1798529316267}');
INSERT INTO stoic.events VALUES (22, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529316283}');
INSERT INTO stoic.events VALUES (22, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798529316286}');
INSERT INTO stoic.events VALUES (22, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_a7372b621d73cd62a65a","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798529316287}');
INSERT INTO stoic.events VALUES (22, 4, '{"type":"judged","call_id":"call_a7372b621d73cd62a65a","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798529316288}');
INSERT INTO stoic.events VALUES (22, 5, '{"type":"parked","call_id":"call_a7372b621d73cd62a65a","pending":[{"id":"call_a7372b621d73cd62a65a","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"replaced"}],"is_converted":true,"at":1798529316288}');
INSERT INTO stoic.events VALUES (22, 6, '{"type":"run_ended","status":"suspended","at":1798529316289}');
INSERT INTO stoic.events VALUES (22, 7, '{"type":"woken","at":1798529316299}');
INSERT INTO stoic.events VALUES (22, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_a7372b621d73cd62a65a","verdict":"approve","by":"root","at":1798529316293},"at":1798529316299}');
INSERT INTO stoic.events VALUES (22, 9, '{"type":"received","letter":{"type":"interrupt","replaces":1},"at":1798529316299}');
INSERT INTO stoic.events VALUES (22, 10, '{"type":"judged","call_id":"call_a7372b621d73cd62a65a","verdict":"allow","stage":"permission","reason":"it was approved.","converted":{"usd":5.0,"currency":"USD"},"at":1798529316302}');
INSERT INTO stoic.events VALUES (22, 11, '{"type":"call_started","call_id":"call_a7372b621d73cd62a65a","at":1798529316302}');
INSERT INTO stoic.events VALUES (22, 12, '{"type":"parked","call_id":"call_a7372b621d73cd62a65a","pending":[{"id":"call_a7372b621d73cd62a65a.2","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"Sure?","kind":"question","session":"replaced","number":1}],"is_converted":true,"at":1798529316307}');
INSERT INTO stoic.events VALUES (22, 13, '{"type":"stopping","status":"user_abort","at":1798529316309}');
INSERT INTO stoic.events VALUES (22, 14, '{"type":"call_finished","call_id":"call_a7372b621d73cd62a65a","content":"This call did not finish, because the run was stopped first.","is_error":true,"at":1798529316309}');
INSERT INTO stoic.events VALUES (22, 15, '{"type":"run_ended","status":"user_abort","at":1798529316311}');
INSERT INTO stoic.events VALUES (22, 16, '{"type":"run_started","goal":"Never mind","limits":{},"kind":"goal","at":1798529316313}');
INSERT INTO stoic.events VALUES (22, 17, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":97,"output_tokens":16},"model":"scripted","at":1798529316315}');
INSERT INTO stoic.events VALUES (22, 18, '{"type":"run_ended","status":"completed","at":1798529316315}');
INSERT INTO stoic.events VALUES (21, 7, '{"type":"woken","at":1798529316322}');
INSERT INTO stoic.events VALUES (21, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_11cd29c89ea7bca88674","verdict":"approve","by":"root","at":1798529316276},"at":1798529316322}');
INSERT INTO stoic.events VALUES (21, 9, '{"type":"equipped","model":"scripted","at":1798529316323}');
INSERT INTO stoic.events VALUES (21, 10, '{"type":"parked","call_id":"call_11cd29c89ea7bca88674","pending":[{"id":"call_11cd29c89ea7bca88674","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"its tool has been renamed or removed, or the deps hide it. Unknown tool ''pay''. There are none.","kind":"approval","session":"stuck","number":1,"is_stuck":true}],"at":1798529316324}');
INSERT INTO stoic.events VALUES (21, 11, '{"type":"run_ended","status":"suspended","at":1798529316325}');
INSERT INTO stoic.events VALUES (23, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529316331}');
INSERT INTO stoic.events VALUES (23, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798529316339}');
INSERT INTO stoic.events VALUES (23, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_23f0e0a377c67c74539f","name":"child","arguments":{"goal":"Ask."}}]},"usage":{"input_tokens":16,"output_tokens":28},"model":"scripted","at":1798529316343}');
INSERT INTO stoic.events VALUES (23, 4, '{"type":"call_started","call_id":"call_23f0e0a377c67c74539f","at":1798529316344}');
INSERT INTO stoic.events VALUES (24, 1, '{"type":"run_started","goal":"Ask.","limits":{},"kind":"goal","at":1798529316351}');
INSERT INTO stoic.events VALUES (24, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798529316354}');
INSERT INTO stoic.events VALUES (23, 5, '{"type":"charged","usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","session":"sub-call_23f0e0a377c67c74539f","call_id":"call_23f0e0a377c67c74539f","at":1798529316359}');
INSERT INTO stoic.events VALUES (24, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_df07ebcb1c81a631a5af","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798529316363}');
INSERT INTO stoic.events VALUES (24, 4, '{"type":"call_started","call_id":"call_df07ebcb1c81a631a5af","at":1798529316364}');
INSERT INTO stoic.events VALUES (24, 5, '{"type":"parked","call_id":"call_df07ebcb1c81a631a5af","pending":[{"id":"call_df07ebcb1c81a631a5af","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_23f0e0a377c67c74539f"}],"is_converted":true,"at":1798529316365}');
INSERT INTO stoic.events VALUES (24, 6, '{"type":"run_ended","status":"suspended","at":1798529316371}');
INSERT INTO stoic.events VALUES (23, 6, '{"type":"parked","call_id":"call_23f0e0a377c67c74539f","pending":[{"id":"call_df07ebcb1c81a631a5af","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_23f0e0a377c67c74539f"}],"at":1798529316376}');
INSERT INTO stoic.events VALUES (23, 7, '{"type":"received","letter":{"type":"decision","call_id":"call_df07ebcb1c81a631a5af","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798529316382},"at":1798529316384}');
INSERT INTO stoic.events VALUES (23, 8, '{"type":"call_started","call_id":"call_23f0e0a377c67c74539f","at":1798529316385}');
INSERT INTO stoic.events VALUES (24, 7, '{"type":"woken","at":1798529316391}');
INSERT INTO stoic.events VALUES (24, 8, '{"type":"heard","letter":{"type":"decision","call_id":"call_df07ebcb1c81a631a5af","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798529316382},"at":1798529316391}');
INSERT INTO stoic.events VALUES (24, 9, '{"type":"call_started","call_id":"call_df07ebcb1c81a631a5af","at":1798529316393}');
INSERT INTO stoic.events VALUES (24, 10, '{"type":"call_finished","call_id":"call_df07ebcb1c81a631a5af","content":"That one.","at":1798529316395}');
INSERT INTO stoic.events VALUES (23, 9, '{"type":"charged","usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","session":"sub-call_23f0e0a377c67c74539f","call_id":"call_23f0e0a377c67c74539f","at":1798529316396}');
INSERT INTO stoic.events VALUES (24, 11, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","at":1798529316398}');
INSERT INTO stoic.events VALUES (24, 12, '{"type":"run_ended","status":"completed","at":1798529316398}');
INSERT INTO stoic.events VALUES (23, 10, '{"type":"call_finished","call_id":"call_23f0e0a377c67c74539f","content":"Found.","at":1798529316403}');
INSERT INTO stoic.events VALUES (23, 11, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798529316407}');
INSERT INTO stoic.events VALUES (23, 12, '{"type":"run_ended","status":"completed","at":1798529316407}');
INSERT INTO stoic.events VALUES (25, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798529316413}');
INSERT INTO stoic.events VALUES (25, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"book","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"guidance":["Book early."],"at":1798529316414}');
INSERT INTO stoic.events VALUES (25, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_e2f18720436cba771b67","name":"book","arguments":{}}]},"usage":{"input_tokens":18,"output_tokens":25},"model":"scripted","at":1798529316418}');
INSERT INTO stoic.events VALUES (25, 4, '{"type":"call_started","call_id":"call_e2f18720436cba771b67","at":1798529316418}');
INSERT INTO stoic.events VALUES (25, 5, '{"type":"parked","call_id":"call_e2f18720436cba771b67","pending":[{"id":"call_e2f18720436cba771b67","name":"book","arguments":{},"reason":"How many?","kind":"question","session":"form","schema":{"type":"object","properties":{"seats":{"type":"integer"}}}}],"is_converted":true,"at":1798529316422}');
INSERT INTO stoic.events VALUES (25, 6, '{"type":"run_ended","status":"suspended","at":1798529316424}');
INSERT INTO stoic.events VALUES (26, 1, '{"type":"run_started","goal":"Go","limits":{},"tries":3,"kind":"goal","client_tools":[{"name":"locate","description":"","parameters":{"type":"object","properties":{}},"idempotent":true,"for_client":true}],"output_schema":{"type":"string"},"at":1798529316439}');
INSERT INTO stoic.events VALUES (26, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"string"}},"required":["result"]},"idempotent":true,"sequential":true},{"name":"locate","description":"","parameters":{"type":"object","properties":{}},"idempotent":true,"for_client":true}],"at":1798529316441}');
INSERT INTO stoic.events VALUES (26, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_39c10ebfa04c49e5177b","name":"locate","arguments":{}},{"id":"call_93e7bceca0736ee00150","name":"locate","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798529316443}');
INSERT INTO stoic.events VALUES (26, 4, '{"type":"call_started","call_id":"call_39c10ebfa04c49e5177b","at":1798529316444}');
INSERT INTO stoic.events VALUES (26, 5, '{"type":"call_started","call_id":"call_93e7bceca0736ee00150","at":1798529316444}');
INSERT INTO stoic.events VALUES (26, 6, '{"type":"parked","call_id":"call_39c10ebfa04c49e5177b","pending":[{"id":"call_39c10ebfa04c49e5177b","name":"locate","arguments":{},"reason":"The client runs this call. What is its result?","kind":"question","session":"client","for_client":true}],"is_converted":true,"at":1798529316447}');
INSERT INTO stoic.events VALUES (26, 7, '{"type":"parked","call_id":"call_93e7bceca0736ee00150","pending":[{"id":"call_93e7bceca0736ee00150","name":"locate","arguments":{},"reason":"The client runs this call. What is its result?","kind":"question","session":"client","for_client":true}],"is_converted":true,"at":1798529316448}');
INSERT INTO stoic.events VALUES (26, 8, '{"type":"run_ended","status":"suspended","at":1798529316452}');
INSERT INTO stoic.events VALUES (26, 9, '{"type":"woken","at":1798529316466}');
INSERT INTO stoic.events VALUES (26, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_39c10ebfa04c49e5177b","verdict":"answer","value":{"result":"Oslo"},"by":"ann","at":1798529316463},"at":1798529316466}');
INSERT INTO stoic.events VALUES (26, 11, '{"type":"call_started","call_id":"call_39c10ebfa04c49e5177b","at":1798529316472}');
INSERT INTO stoic.events VALUES (26, 12, '{"type":"call_finished","call_id":"call_39c10ebfa04c49e5177b","content":"Oslo","at":1798529316473}');
INSERT INTO stoic.events VALUES (26, 13, '{"type":"run_ended","status":"suspended","at":1798529316473}');
INSERT INTO stoic.events VALUES (27, 1, '{"type":"run_started","goal":"Go","limits":{},"key":"0eb2e8c3963090ed2b12e20b Go","kind":"goal","at":1798529316519}');
INSERT INTO stoic.events VALUES (27, 2, '{"type":"equipped","model":"scripted","at":1798529316523}');
INSERT INTO stoic.events VALUES (27, 3, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}},"at":1798529316528}');
INSERT INTO stoic.events VALUES (27, 4, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}},"at":1798529316530}');
INSERT INTO stoic.events VALUES (27, 5, '{"type":"received","letter":{"type":"interrupt","run":"Dropped"},"at":1798529316530}');
INSERT INTO stoic.events VALUES (27, 6, '{"type":"replied","message":{"role":"assistant","content":"Went on."},"usage":{"input_tokens":16,"output_tokens":17},"model":"scripted","at":1798529316532}');
INSERT INTO stoic.events VALUES (27, 7, '{"type":"woken","at":1798529316533}');
INSERT INTO stoic.events VALUES (28, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"kind":"goal","at":1798529316539}');
INSERT INTO stoic.events VALUES (28, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798529316540}');
INSERT INTO stoic.events VALUES (28, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4b8bbff3e2bdd8d8f77b","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798529316540}');
INSERT INTO stoic.events VALUES (28, 4, '{"type":"call_started","call_id":"call_4b8bbff3e2bdd8d8f77b","at":1798529316541}');
INSERT INTO stoic.events VALUES (28, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798529316542}');
INSERT INTO stoic.events VALUES (28, 6, '{"type":"call_finished","call_id":"call_4b8bbff3e2bdd8d8f77b","content":"The plan is saved.","at":1798529316542}');
INSERT INTO stoic.events VALUES (28, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_4e662659cd9609bb58a8","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"model":"scripted","at":1798529316542}');
INSERT INTO stoic.events VALUES (28, 8, '{"type":"call_started","call_id":"call_4e662659cd9609bb58a8","at":1798529316542}');
INSERT INTO stoic.events VALUES (28, 9, '{"type":"call_finished","call_id":"call_4e662659cd9609bb58a8","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798529316543}');
INSERT INTO stoic.events VALUES (28, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_f99e490652021533622e","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"model":"scripted","at":1798529316544}');
INSERT INTO stoic.events VALUES (28, 11, '{"type":"call_started","call_id":"call_f99e490652021533622e","at":1798529316544}');
INSERT INTO stoic.events VALUES (28, 12, '{"type":"call_finished","call_id":"call_f99e490652021533622e","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798529316544}');
INSERT INTO stoic.events VALUES (28, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_8f4731cd3ec87f921a9a","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"model":"scripted","at":1798529316545}');
INSERT INTO stoic.events VALUES (28, 14, '{"type":"call_started","call_id":"call_8f4731cd3ec87f921a9a","at":1798529316545}');
INSERT INTO stoic.events VALUES (28, 15, '{"type":"call_finished","call_id":"call_8f4731cd3ec87f921a9a","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798529316545}');
INSERT INTO stoic.events VALUES (28, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_c74585149e9a90ebcbac","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"model":"scripted","at":1798529316546}');
INSERT INTO stoic.events VALUES (28, 17, '{"type":"call_started","call_id":"call_c74585149e9a90ebcbac","at":1798529316546}');
INSERT INTO stoic.events VALUES (28, 18, '{"type":"call_finished","call_id":"call_c74585149e9a90ebcbac","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798529316546}');
INSERT INTO stoic.events VALUES (28, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_0c853820d4d9f6be5324","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"model":"scripted","at":1798529316547}');
INSERT INTO stoic.events VALUES (28, 20, '{"type":"call_started","call_id":"call_0c853820d4d9f6be5324","at":1798529316547}');
INSERT INTO stoic.events VALUES (28, 21, '{"type":"call_finished","call_id":"call_0c853820d4d9f6be5324","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798529316547}');
INSERT INTO stoic.events VALUES (28, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_3b3e737ac9f68721367e","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"model":"scripted","at":1798529316548}');
INSERT INTO stoic.events VALUES (28, 23, '{"type":"call_started","call_id":"call_3b3e737ac9f68721367e","at":1798529316548}');
INSERT INTO stoic.events VALUES (28, 24, '{"type":"call_finished","call_id":"call_3b3e737ac9f68721367e","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798529316549}');
INSERT INTO stoic.events VALUES (28, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"model":"scripted","at":1798529316549}');
INSERT INTO stoic.events VALUES (28, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798529316550}');
INSERT INTO stoic.events VALUES (28, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_71d727fb84d0dfaafd5b","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"model":"scripted","at":1798529316550}');
INSERT INTO stoic.events VALUES (28, 28, '{"type":"call_started","call_id":"call_71d727fb84d0dfaafd5b","at":1798529316550}');
INSERT INTO stoic.events VALUES (28, 29, '{"type":"call_finished","call_id":"call_71d727fb84d0dfaafd5b","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798529316551}');
INSERT INTO stoic.events VALUES (28, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_a69b8d931f5390463c0f","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"model":"scripted","at":1798529316551}');
INSERT INTO stoic.events VALUES (28, 31, '{"type":"call_started","call_id":"call_a69b8d931f5390463c0f","at":1798529316551}');
INSERT INTO stoic.events VALUES (28, 32, '{"type":"call_finished","call_id":"call_a69b8d931f5390463c0f","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798529316552}');
INSERT INTO stoic.events VALUES (28, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_e2d8da25e34b32e63c67","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"model":"scripted","at":1798529316552}');
INSERT INTO stoic.events VALUES (28, 34, '{"type":"call_started","call_id":"call_e2d8da25e34b32e63c67","at":1798529316553}');
INSERT INTO stoic.events VALUES (28, 35, '{"type":"call_finished","call_id":"call_e2d8da25e34b32e63c67","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798529316553}');
INSERT INTO stoic.events VALUES (28, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_8a36c721b48e7132562e","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"model":"scripted","at":1798529316554}');
INSERT INTO stoic.events VALUES (28, 37, '{"type":"call_started","call_id":"call_8a36c721b48e7132562e","at":1798529316554}');
INSERT INTO stoic.events VALUES (28, 38, '{"type":"call_finished","call_id":"call_8a36c721b48e7132562e","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798529316554}');
INSERT INTO stoic.events VALUES (28, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_08ad340925c1dce28bd9","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"model":"scripted","at":1798529316555}');
INSERT INTO stoic.events VALUES (28, 40, '{"type":"call_started","call_id":"call_08ad340925c1dce28bd9","at":1798529316555}');
INSERT INTO stoic.events VALUES (28, 41, '{"type":"call_finished","call_id":"call_08ad340925c1dce28bd9","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798529316555}');
INSERT INTO stoic.events VALUES (28, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"model":"scripted","at":1798529316556}');
INSERT INTO stoic.events VALUES (28, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_0965ac24265e8906f354","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"model":"scripted","at":1798529316557}');
INSERT INTO stoic.events VALUES (28, 44, '{"type":"call_started","call_id":"call_0965ac24265e8906f354","at":1798529316557}');
INSERT INTO stoic.events VALUES (28, 45, '{"type":"call_finished","call_id":"call_0965ac24265e8906f354","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798529316557}');
INSERT INTO stoic.events VALUES (28, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"model":"scripted","at":1798529316558}');
INSERT INTO stoic.events VALUES (28, 47, '{"type":"run_ended","status":"completed","at":1798529316558}');
INSERT INTO stoic.events VALUES (29, 1, '{"type":"run_started","goal":"Oslo?","limits":{},"kind":"goal","at":1798529316560}');
INSERT INTO stoic.events VALUES (29, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"web_search","description":"Search the web.","parameters":{"type":"object","properties":{"query":{"type":"string"},"queries":{"type":"string"},"url":{"type":"string"}}},"hosted":{"max_uses":2}}],"withheld":{"code_execution":"it matches the deny rule code_execution."},"at":1798529316560}');
INSERT INTO stoic.events VALUES (29, 3, '{"type":"replied","message":{"role":"assistant","content":"Cold.","native":{"source":"scripted","container":"container_1"},"hosted":[{"id":"s1","name":"web_search","arguments":{"query":"oslo"},"result":"Oslo https://a.example/"},{"id":"s2","name":"web_search","arguments":{"query":"bergen"},"result":"unavailable","is_error":true}],"citations":[{"url":"https://a.example/","title":"Oslo","text":"It is cold."}]},"usage":{"input_tokens":9,"output_tokens":2},"model":"scripted","at":1798529316561}');
INSERT INTO stoic.events VALUES (29, 4, '{"type":"run_ended","status":"completed","at":1798529316561}');
INSERT INTO stoic.events VALUES (30, 1, '{"type":"run_started","goal":"How much?","limits":{},"kind":"goal","at":1798529316563}');
INSERT INTO stoic.events VALUES (30, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"transfer_to_billing","description":"Hand this conversation over to the agent billing, who answers from then on.","parameters":{"type":"object","properties":{}},"idempotent":true,"sequential":true,"hands_to":"billing"}],"at":1798529316563}');
INSERT INTO stoic.events VALUES (30, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_54016f15d33ea0d75497","name":"transfer_to_billing","arguments":{}}]},"usage":{"input_tokens":17,"output_tokens":28},"model":"scripted","at":1798529316564}');
INSERT INTO stoic.events VALUES (30, 4, '{"type":"call_started","call_id":"call_54016f15d33ea0d75497","at":1798529316564}');
INSERT INTO stoic.events VALUES (30, 5, '{"type":"call_finished","call_id":"call_54016f15d33ea0d75497","content":"Transferred. billing now has this conversation, and answers from here on.","at":1798529316564}');
INSERT INTO stoic.events VALUES (30, 6, '{"type":"handed_off","agent":"billing","giver":"triage","instructions":"Bill.","messages":[{"role":"user","content":"How much?"}],"tries":3,"at":1798529316565}');
INSERT INTO stoic.events VALUES (30, 7, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798529316565}');
INSERT INTO stoic.events VALUES (30, 8, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_05bbf76b05644ae542ef","name":"return_result","arguments":{"result":5}}]},"usage":{"input_tokens":19,"output_tokens":29},"model":"scripted","at":1798529316566}');
INSERT INTO stoic.events VALUES (30, 9, '{"type":"call_started","call_id":"call_05bbf76b05644ae542ef","at":1798529316566}');
INSERT INTO stoic.events VALUES (30, 10, '{"type":"call_finished","call_id":"call_05bbf76b05644ae542ef","content":"Accepted.","at":1798529316566}');
INSERT INTO stoic.events VALUES (30, 11, '{"type":"run_ended","status":"completed","at":1798529316567}');
INSERT INTO stoic.events VALUES (31, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-29, note] \"A point\"\n- [#1, 2026-12-29, https://example.com] \"Black tea\\u0000\"","kind":"message","at":1798529316759}');
INSERT INTO stoic.events VALUES (31, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798529316763}');
INSERT INTO stoic.events VALUES (31, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"model":"scripted","at":1798529316765}');
INSERT INTO stoic.events VALUES (31, 4, '{"type":"run_ended","status":"completed","at":1798529316765}');
INSERT INTO stoic.events VALUES (32, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","kind":"guest","at":1798529317108}');
INSERT INTO stoic.events VALUES (32, 2, '{"type":"equipped","model":"sandbox","at":1798529317111}');
INSERT INTO stoic.events VALUES (32, 3, '{"type":"relayed","call":{"id":"call_b6b1eab2910bdaf0e069","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798529317188}');
INSERT INTO stoic.events VALUES (32, 4, '{"type":"call_started","call_id":"call_b6b1eab2910bdaf0e069","at":1798529317191}');
INSERT INTO stoic.events VALUES (32, 5, '{"type":"call_finished","call_id":"call_b6b1eab2910bdaf0e069","content":"0","at":1798529317224}');
INSERT INTO stoic.events VALUES (32, 6, '{"type":"relayed","call":{"id":"call_7bca3e6fdf9548958750","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798529317232}');
INSERT INTO stoic.events VALUES (32, 7, '{"type":"call_started","call_id":"call_7bca3e6fdf9548958750","at":1798529317234}');
INSERT INTO stoic.events VALUES (32, 8, '{"type":"call_finished","call_id":"call_7bca3e6fdf9548958750","content":"\"task-a75db2bddaeb7cd2\"","at":1798529317255}');
INSERT INTO stoic.events VALUES (32, 9, '{"type":"reported","kind":"log","data":"task-a75db2bddaeb7cd2","at":1798529317267}');
INSERT INTO stoic.events VALUES (32, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798529317273}');
INSERT INTO stoic.events VALUES (32, 11, '{"type":"run_ended","status":"completed","at":1798529317273}');
INSERT INTO stoic.features VALUES ('rate limits', 1);
INSERT INTO stoic.features VALUES ('a journal', 2);
INSERT INTO stoic.features VALUES ('conversations', 1);
INSERT INTO stoic.features VALUES ('schedules', 1);
INSERT INTO stoic.features VALUES ('mailboxes', 1);
INSERT INTO stoic.features VALUES ('a server''s indexes', 1);
INSERT INTO stoic.features VALUES ('records', 1);
INSERT INTO stoic.features VALUES ('guests'' databases', 1);
INSERT INTO stoic.file_holders VALUES ('with-files', '041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771');
INSERT INTO stoic.file_holders VALUES ('with-files', '492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470');
INSERT INTO stoic.files VALUES ('492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470', '\x612c620a312c320a');
INSERT INTO stoic.files VALUES ('041149186b23a9502aea5a4e81bbc9620d2b4b76b4bad94e36c744abcf9d3771', '\x494433');
INSERT INTO stoic.format VALUES (2);
INSERT INTO stoic.guest_databases VALUES ('writer', '\x53514c69746520666f726d61742033001000010100402020000000010000000200000000000000000000000100000004000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000001002e63010d000000010fd6000fd6000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000028010617151501357461626c657365656e7365656e02435245415445205441424c45207365656e286e290d000000010ffb000ffb000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000301020107');
INSERT INTO stoic.inbox VALUES (1, 'interrupted', '{"type":"interrupt"}', 1);
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_cf41ff1e45576bb3de79","verdict":"approve","by":"on-call","at":1798529315674}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.inbox VALUES (4, 'answered', '{"type":"decision","call_id":"call_1c56439a99110cac3fad","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798529315706}', 1);
INSERT INTO stoic.inbox VALUES (5, 'shipping', '{"type":"signal","kind":"a","payload":4}', 1);
INSERT INTO stoic.inbox VALUES (6, 'stuck', '{"type":"decision","call_id":"call_11cd29c89ea7bca88674","verdict":"approve","by":"root","at":1798529316276}', 1);
INSERT INTO stoic.inbox VALUES (7, 'replaced', '{"type":"decision","call_id":"call_a7372b621d73cd62a65a","verdict":"approve","by":"root","at":1798529316293}', 1);
INSERT INTO stoic.inbox VALUES (8, 'replaced', '{"type":"interrupt","replaces":1}', 1);
INSERT INTO stoic.inbox VALUES (9, 'forwarded', '{"type":"decision","call_id":"call_df07ebcb1c81a631a5af","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798529316382}', 1);
INSERT INTO stoic.inbox VALUES (10, 'client', '{"type":"decision","call_id":"call_39c10ebfa04c49e5177b","verdict":"answer","value":{"result":"Oslo"},"by":"ann","at":1798529316463}', 1);
INSERT INTO stoic.inbox VALUES (11, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (12, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (13, 'queued', '{"type":"interrupt","run":"Dropped"}', 1);
INSERT INTO stoic.mail VALUES (1, 'task-a75db2bddaeb7cd2', 'reader', 'writer', '{"n":7}', 1798529317.2515118, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798529316.56802, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798529316.722924, 0.5, '[]', '{}', '', 'A point');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-874b09b3c496b0cb', 'chat-874b09b3c496b0cb', NULL, 1798529316.759, 0.5, '["sender"]', '{}', '', 'My name is Ann.');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-874b09b3c496b0cb', 'chat-874b09b3c496b0cb', NULL, 1798529316.771733, 0.5, '["agent"]', '{}', '', 'Hello.');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-874b09b3c496b0cb', '', NULL, 1798529316.765, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann');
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
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_cf41ff1e45576bb3de79', 1798529315.6835587);
INSERT INTO stoic.receipts VALUES ('c078cadb-6adf-4c0e-809e-64ee82610ade', '2026-12-29 07:28:39.881458+00');
INSERT INTO stoic.receipts VALUES ('7e4bacb5-2586-4fe4-8f80-041af8a58246', '2026-12-29 07:28:39.889948+00');
INSERT INTO stoic.receipts VALUES ('afe1301a-5e79-4fb5-96b5-dab26e0aef62', '2026-12-29 07:28:39.944926+00');
INSERT INTO stoic.receipts VALUES ('6282ee75-1e95-46d1-b23c-9d47012593ed', '2026-12-29 07:28:39.951377+00');
INSERT INTO stoic.receipts VALUES ('89feb7ac-51b2-4fba-af9e-ecf4bb80ddd6', '2026-12-29 07:28:39.958096+00');
INSERT INTO stoic.receipts VALUES ('803360ba-07b4-4459-bc30-39bef42ef503', '2026-12-29 07:28:39.963924+00');
INSERT INTO stoic.receipts VALUES ('d2a05ddf-f458-4b35-86f1-5e78ce3087cb', '2026-12-29 07:28:39.967923+00');
INSERT INTO stoic.receipts VALUES ('fbf94809-4572-4a46-8288-7946f4638f4c', '2026-12-29 07:28:39.977103+00');
INSERT INTO stoic.records VALUES ('note', 1, '\x00ff');
INSERT INTO stoic.schedules VALUES ('b81c2ce13c533c62', 'host', NULL, 1798531200, '{"id":"b81c2ce13c533c62","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798531200.0}');
INSERT INTO stoic.schedules VALUES ('084a105895557485', 'host', NULL, 4102444800, '{"id":"084a105895557485","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798529315.502, 1798529315.506, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798529315.509, 1798529315.509, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (3, 'with-files', 'agent', 'completed', 'Read [document: a.csv] [audio]', 1798529315.511, 1798529315.512, 1, '{"input_tokens":48,"output_tokens":16}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'crashed', 'agent', 'unfinished', 'Go', 1798529315.514, 1798529315.514, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'interrupted', 'agent', 'unfinished', 'Go', 1798529315.517, 1798529315.517, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'late', 'agent', 'timeout', 'Go', 1798529315.521, 1798529315.624, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'failed', 'agent', 'error', 'Go', 1798529315.627, 1798529315.63, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (8, 'resting', 'agent', 'error', '', 1798529315.633, 1798529315.633, 0, '{}', NULL, NULL, NULL, NULL, 4000000000, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798529315.646, 1798529315.652, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'approved', 'agent', 'completed', 'Go', 1798529315.659, 1798529315.689, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (11, 'suspended', 'agent', 'suspended', 'Go', 1798529315.694, 1798529315.699, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (12, 'answered', 'agent', 'completed', 'Go', 1798529315.702, 1798529315.709, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'delegated', 'agent', 'max_turns', 'Go', 1798529315.746, 1798529315.752, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'sub-call_aac5a8684010b6318819', 'child', 'completed', 'Find it.', 1798529315.749, 1798529315.751, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'reconciled', 'agent', 'completed', 'Go', 1798529315.754, 1798529315.86, 2, '{"input_tokens":83,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (16, 'in-doubt', 'agent', 'suspended', 'Go', 1798529315.864, 1798529315.869, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (17, 'kept', 'agent', 'suspended', 'Go', 1798529315.873, 1798529315.89, 4, '{"input_tokens":693,"output_tokens":106}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (18, 'shipping', 'shipping', 'suspended', '{"order": "A1"}', 1798529315.961, 1798529315.987, 0, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (19, 'sub-call_1fb105d55a6c77a12b73', 'agent', 'completed', 'How many?', 1798529315.971, 1798529315.977, 1, '{"input_tokens":17,"output_tokens":29}', 'shipping', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (20, 'hooked', 'agent', 'completed', 'Go', 1798529315.991, 1798529316.237, 1, '{"input_tokens":34,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (21, 'stuck', 'agent', 'suspended', 'Go', 1798529316.251, 1798529316.325, 1, '{"input_tokens":16,"output_tokens":26}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (22, 'replaced', 'agent', 'completed', 'Go', 1798529316.283, 1798529316.315, 2, '{"input_tokens":113,"output_tokens":42}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (23, 'forwarded', 'agent', 'completed', 'Go', 1798529316.331, 1798529316.407, 2, '{"input_tokens":170,"output_tokens":91}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (24, 'sub-call_23f0e0a377c67c74539f', 'child', 'completed', 'Ask.', 1798529316.351, 1798529316.398, 2, '{"input_tokens":87,"output_tokens":47}', 'forwarded', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (25, 'form', 'agent', 'suspended', 'Go', 1798529316.413, 1798529316.424, 1, '{"input_tokens":18,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (26, 'client', 'agent', 'suspended', 'Go', 1798529316.439, 1798529316.473, 1, '{"input_tokens":16,"output_tokens":35}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (27, 'queued', 'agent', 'unfinished', 'Go', 1798529316.519, 1798529316.533, 1, '{"input_tokens":16,"output_tokens":17}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (28, 'compacted', 'agent', 'completed', 'Read', 1798529316.539, 1798529316.558, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (29, 'hosted', 'agent', 'completed', 'Oslo?', 1798529316.56, 1798529316.561, 1, '{"input_tokens":9,"output_tokens":2}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (30, 'handed', 'triage', 'completed', 'How much?', 1798529316.563, 1798529316.567, 2, '{"input_tokens":36,"output_tokens":57}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (31, 'chat-874b09b3c496b0cb', 'host', 'completed', 'My name is Ann.', 1798529316.759, 1798529316.765, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL, NULL, NULL, 'phone');
INSERT INTO stoic.sessions VALUES (32, 'd31ab71a6a78e8e1', 'writer', 'completed', 'Run <guest>', 1798529317.108, 1798529317.273, 1, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.502, -3646509609571747817, 'scripted', 'agent', NULL, 11, 2, 1, 0.5, 1667, 24, 7, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.511, 8945676106428908463, 'scripted', 'agent', NULL, 3, 1, 1, 0, 48, 16, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.514, 6125094942301129360, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.517, -7514234703100238597, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.646, 6152589023222357788, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.659, 7172001882681106425, 'scripted', 'agent', NULL, 16, 2, 2, 0, 150, 53, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.694, -3675224499420368325, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 37, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.702, 1400858875975069428, 'scripted', 'agent', NULL, 9, 2, 2, 0, 86, 46, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.746, 4567882807967270608, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.749, -8986430937238453037, 'scripted', 'child', NULL, 3, 1, 1, 0, 17, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.754, -4046751068747264629, 'scripted', 'agent', NULL, 8, 2, 2, 0, 83, 43, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.864, 6265836646585851995, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 27, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.873, 5587527998735691912, 'scripted', 'agent', NULL, 22, 4, 4, 0, 693, 106, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.971, 1108894709930765539, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529315.991, -7553509174765361112, 'scripted', 'agent', NULL, 4, 1, 1, 0, 34, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.251, 2361431876827705610, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 26, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.283, 1721710714924989062, 'scripted', 'agent', NULL, 17, 2, 2, 0, 113, 42, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.331, 2151321928498118598, 'scripted', 'agent', NULL, 11, 2, 2, 0, 83, 44, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.351, -8550806914929055688, 'scripted', 'child', NULL, 11, 2, 2, 0, 87, 47, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.413, -2474295725443081472, 'scripted', 'agent', NULL, 3, 1, 1, 0, 18, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.439, 7077948986975940120, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 35, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.519, 6067125768491221439, 'scripted', 'agent', NULL, 6, 1, 1, 0, 16, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.539, -7914378142108730363, 'scripted', 'agent', NULL, 46, 16, 16, 0, 13930, 1407, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.56, 8432288595910988968, 'scripted', 'agent', NULL, 3, 1, 1, 0, 9, 2, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.563, 7197716292349903650, 'scripted', 'triage', NULL, 8, 2, 2, 0, 36, 57, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.759, 1537922384796555449, 'scripted', 'host', 'ann', 3, 1, 1, 0, 70, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798529316.8313153, -1983637539742148689, 'scripted', 'host', NULL, 1, 1, 1, 0, 154, 43, 0, 0, 0, 0);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 13, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 41, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 5, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 6, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 32, true);
ALTER TABLE ONLY stoic.conversations
    ADD CONSTRAINT conversations_pkey PRIMARY KEY (agent, sender, place);
ALTER TABLE ONLY stoic.dream_cursors
    ADD CONSTRAINT dream_cursors_pkey PRIMARY KEY (agent, session);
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
CREATE INDEX holders_by_file ON stoic.file_holders USING btree (sha256);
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
ALTER TABLE ONLY stoic.file_holders
    ADD CONSTRAINT file_holders_sha256_fkey FOREIGN KEY (sha256) REFERENCES stoic.files(sha256);
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.snapshots
    ADD CONSTRAINT snapshots_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
