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
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-276049e41a95af83', 11798527007.216164);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-276049e41a95af83', 'ann', 1798527007.396, 4, 1798527007.406);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798527002748}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798527002748}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798527002748}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798527002757}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_f4c7afa6b37fb7659ed2","name":"add","arguments":{"x":17,"y":28}},{"id":"call_3d730c1c3e8c034c3fc2","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798527002770}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_f4c7afa6b37fb7659ed2","at":1798527002773}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_3d730c1c3e8c034c3fc2","at":1798527002773}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798527002778}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_f4c7afa6b37fb7659ed2","content":"45","at":1798527002778}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_3d730c1c3e8c034c3fc2","content":"null","at":1798527002779}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"model":"scripted","at":1798527002784}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798527002784}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798527002748}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798527002748}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"kind":"goal","at":1798527002748}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798527002757}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_21ff31cecf3f371fff07","name":"add","arguments":{"x":17,"y":28}},{"id":"call_db7cb8bec31120750cd5","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"model":"scripted","at":1798527002770}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_21ff31cecf3f371fff07","at":1798527002773}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_db7cb8bec31120750cd5","at":1798527002773}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798527002778}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_21ff31cecf3f371fff07","content":"45","at":1798527002778}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_db7cb8bec31120750cd5","content":"null","at":1798527002779}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798527002804}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527002828}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798527002833}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_a30fcdf9fe4bc4b506d9","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798527002841}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"call_started","call_id":"call_a30fcdf9fe4bc4b506d9","at":1798527002852}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527002868}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798527002879}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_6abbe70b2c4293ed2ef1","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798527002882}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_6abbe70b2c4293ed2ef1","at":1798527002883}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"kind":"goal","at":1798527002915}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","at":1798527002918}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"stopping","status":"timeout","at":1798527003021}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"run_ended","status":"timeout","at":1798527003025}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527003037}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798527003041}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798527003046}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798527003062}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"run_ended","status":"error","wake_at":4000000000000,"at":1798527003062}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"kind":"think","at":1798527003097}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798527003099}');
INSERT INTO stoic.events VALUES (8, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_f37654ca956d27bd6701","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798527003106}');
INSERT INTO stoic.events VALUES (8, 4, '{"type":"call_started","call_id":"call_f37654ca956d27bd6701","at":1798527003107}');
INSERT INTO stoic.events VALUES (8, 5, '{"type":"call_finished","call_id":"call_f37654ca956d27bd6701","content":"Accepted.","at":1798527003112}');
INSERT INTO stoic.events VALUES (8, 6, '{"type":"run_ended","status":"completed","at":1798527003117}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527003142}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798527003144}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_937b1564b4214642b509","name":"add","arguments":{"x":1,"y":2}},{"id":"call_12eaf0329c08197b4cba","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798527003145}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"judged","call_id":"call_12eaf0329c08197b4cba","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798527003155}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"judged","call_id":"call_937b1564b4214642b509","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798527003170}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"parked","call_id":"call_937b1564b4214642b509","pending":[{"id":"call_937b1564b4214642b509","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"is_converted":true,"at":1798527003170}');
INSERT INTO stoic.events VALUES (9, 7, '{"type":"call_finished","call_id":"call_12eaf0329c08197b4cba","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798527003178}');
INSERT INTO stoic.events VALUES (9, 8, '{"type":"run_ended","status":"suspended","at":1798527003179}');
INSERT INTO stoic.events VALUES (9, 9, '{"type":"woken","at":1798527003207}');
INSERT INTO stoic.events VALUES (9, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_937b1564b4214642b509","verdict":"approve","by":"on-call","at":1798527003201},"at":1798527003207}');
INSERT INTO stoic.events VALUES (9, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798527003208}');
INSERT INTO stoic.events VALUES (9, 12, '{"type":"judged","call_id":"call_937b1564b4214642b509","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798527003231}');
INSERT INTO stoic.events VALUES (9, 13, '{"type":"call_started","call_id":"call_937b1564b4214642b509","at":1798527003231}');
INSERT INTO stoic.events VALUES (9, 14, '{"type":"call_finished","call_id":"call_937b1564b4214642b509","content":"3","at":1798527003244}');
INSERT INTO stoic.events VALUES (9, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798527003250}');
INSERT INTO stoic.events VALUES (9, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"model":"scripted","at":1798527003264}');
INSERT INTO stoic.events VALUES (9, 17, '{"type":"run_ended","status":"completed","at":1798527003264}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527003286}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798527003296}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_126fd36df2fe9b1efbc8","name":"add","arguments":{"x":1,"y":2}},{"id":"call_2229093a2fcb644acbd9","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"model":"scripted","at":1798527003301}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"judged","call_id":"call_2229093a2fcb644acbd9","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798527003307}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"judged","call_id":"call_126fd36df2fe9b1efbc8","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798527003312}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"parked","call_id":"call_126fd36df2fe9b1efbc8","pending":[{"id":"call_126fd36df2fe9b1efbc8","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"is_converted":true,"at":1798527003312}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_finished","call_id":"call_2229093a2fcb644acbd9","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798527003321}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"run_ended","status":"suspended","at":1798527003325}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527003371}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798527003373}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_71c7da71117086d29822","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798527003379}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"call_started","call_id":"call_71c7da71117086d29822","at":1798527003383}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"parked","call_id":"call_71c7da71117086d29822","pending":[{"id":"call_71c7da71117086d29822","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"is_converted":true,"at":1798527003389}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"received","letter":{"type":"decision","call_id":"call_71c7da71117086d29822","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798527003390},"at":1798527003401}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"call_started","call_id":"call_71c7da71117086d29822","at":1798527003401}');
INSERT INTO stoic.events VALUES (11, 8, '{"type":"call_finished","call_id":"call_71c7da71117086d29822","content":"That one.","at":1798527003410}');
INSERT INTO stoic.events VALUES (11, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"model":"scripted","at":1798527003416}');
INSERT INTO stoic.events VALUES (11, 10, '{"type":"run_ended","status":"completed","at":1798527003416}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"kind":"goal","at":1798527003799}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798527003806}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_b067629bb6dbbd3f491d","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"model":"scripted","at":1798527003807}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"call_started","call_id":"call_b067629bb6dbbd3f491d","at":1798527003809}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Find it.","limits":{},"kind":"goal","at":1798527003825}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","at":1798527003836}');
INSERT INTO stoic.events VALUES (12, 5, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","session":"sub-call_b067629bb6dbbd3f491d","call_id":"call_b067629bb6dbbd3f491d","at":1798527003869}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"model":"scripted","at":1798527003879}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"run_ended","status":"completed","at":1798527003879}');
INSERT INTO stoic.events VALUES (12, 6, '{"type":"call_finished","call_id":"call_b067629bb6dbbd3f491d","content":"Found.","at":1798527003886}');
INSERT INTO stoic.events VALUES (12, 7, '{"type":"run_ended","status":"max_turns","at":1798527003892}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527003909}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798527003916}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_18219b7e825777567931","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798527003918}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"call_started","call_id":"call_18219b7e825777567931","reconciles":true,"at":1798527003918}');
INSERT INTO stoic.events VALUES (14, 5, '{"type":"reconciled","call_id":"call_18219b7e825777567931","outcome":"did_not_happen","reason":"This call lost its connection: ConnectionError.","at":1798527004029}');
INSERT INTO stoic.events VALUES (14, 6, '{"type":"call_started","call_id":"call_18219b7e825777567931","reconciles":true,"at":1798527004029}');
INSERT INTO stoic.events VALUES (14, 7, '{"type":"call_finished","call_id":"call_18219b7e825777567931","content":"{\"paid\":5}","at":1798527004035}');
INSERT INTO stoic.events VALUES (14, 8, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798527004046}');
INSERT INTO stoic.events VALUES (14, 9, '{"type":"run_ended","status":"completed","at":1798527004047}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527004065}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"cents":{"type":"integer"}},"additionalProperties":false,"required":["cents"]}}],"at":1798527004072}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_092870664c6907349faa","name":"pay","arguments":{"cents":5}}]},"usage":{"input_tokens":16,"output_tokens":27},"model":"scripted","at":1798527004075}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"call_started","call_id":"call_092870664c6907349faa","reconciles":true,"at":1798527004075}');
INSERT INTO stoic.events VALUES (15, 5, '{"type":"parked","call_id":"call_092870664c6907349faa","pending":[{"id":"call_092870664c6907349faa","name":"pay","arguments":{"cents":5},"reason":"This call lost its connection: ConnectionError. Did it take effect? If so, answer with its result. If not, approve, and it runs again. If you cannot tell, deny.","kind":"outcome","session":"in-doubt"}],"is_converted":true,"at":1798527004082}');
INSERT INTO stoic.events VALUES (15, 6, '{"type":"run_ended","status":"suspended","at":1798527004094}');
INSERT INTO stoic.events VALUES (16, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527004109}');
INSERT INTO stoic.events VALUES (16, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"background":true},{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"list_background_calls","description":"List your calls that go on in the background, with their ids.","parameters":{"type":"object","properties":{}},"idempotent":true},{"name":"wait_for_background_calls","description":"Wait until background calls have finished, and get their results.","parameters":{"type":"object","properties":{"ids":{"type":"array","items":{"type":"string"},"description":"By default, all of them."},"seconds":{"type":"number","minimum":0,"maximum":1000000,"description":"Wait at most this long."}}},"idempotent":true},{"name":"cancel_background_call","description":"Stop a background call whose result you no longer need.","parameters":{"type":"object","properties":{"id":{"type":"string"}},"required":["id"]},"idempotent":true}],"at":1798527004130}');
INSERT INTO stoic.events VALUES (16, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_845b3a5e19a61bdfa13b","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"model":"scripted","at":1798527004137}');
INSERT INTO stoic.events VALUES (16, 4, '{"type":"judged","call_id":"call_845b3a5e19a61bdfa13b","verdict":"allow","stage":"permission","reason":"no rule covers it, and the default is to allow.","at":1798527004138}');
INSERT INTO stoic.events VALUES (16, 5, '{"type":"detached","call_id":"call_845b3a5e19a61bdfa13b","receipt":"The call call_845b3a5e19a61bdfa13b goes on in the background. Its result will come in a later message, so do not repeat the call.","at":1798527004138}');
INSERT INTO stoic.events VALUES (16, 6, '{"type":"call_started","call_id":"call_845b3a5e19a61bdfa13b","at":1798527004138}');
INSERT INTO stoic.events VALUES (16, 7, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_555a4701731a3f6c764f","name":"cancel_background_call","arguments":{"id":"call_845b3a5e19a61bdfa13b"}}]},"usage":{"input_tokens":95,"output_tokens":37},"model":"scripted","at":1798527004146}');
INSERT INTO stoic.events VALUES (16, 8, '{"type":"judged","call_id":"call_555a4701731a3f6c764f","verdict":"allow","stage":"permission","reason":"it is one of Stoic''s own harmless tools.","at":1798527004146}');
INSERT INTO stoic.events VALUES (16, 9, '{"type":"call_started","call_id":"call_555a4701731a3f6c764f","at":1798527004146}');
INSERT INTO stoic.events VALUES (16, 10, '{"type":"cancelled","call_id":"call_845b3a5e19a61bdfa13b","at":1798527004155}');
INSERT INTO stoic.events VALUES (16, 11, '{"type":"call_finished","call_id":"call_845b3a5e19a61bdfa13b","content":"This call was cancelled. Its outcome is unknown: it may have taken effect, or still be running. Check before you try it again.","is_error":true,"at":1798527004171}');
INSERT INTO stoic.events VALUES (16, 12, '{"type":"call_finished","call_id":"call_555a4701731a3f6c764f","content":"That call is over. What became of it follows.","at":1798527004177}');
INSERT INTO stoic.events VALUES (16, 13, '{"type":"delivered","at":1798527004177}');
INSERT INTO stoic.events VALUES (16, 14, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_829aa3eb8d43b6f3196d","name":"add","arguments":{"x":1,"y":2}}]},"usage":{"input_tokens":238,"output_tokens":27},"model":"scripted","at":1798527004180}');
INSERT INTO stoic.events VALUES (16, 15, '{"type":"judged","call_id":"call_829aa3eb8d43b6f3196d","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798527004181}');
INSERT INTO stoic.events VALUES (16, 16, '{"type":"parked","call_id":"call_829aa3eb8d43b6f3196d","pending":[{"id":"call_829aa3eb8d43b6f3196d","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"kept"}],"is_converted":true,"at":1798527004181}');
INSERT INTO stoic.events VALUES (16, 17, '{"type":"run_ended","status":"suspended","at":1798527004188}');
INSERT INTO stoic.events VALUES (16, 18, '{"type":"woken","at":1798527004207}');
INSERT INTO stoic.events VALUES (16, 19, '{"type":"detached","call_id":"call_829aa3eb8d43b6f3196d","receipt":"The call call_829aa3eb8d43b6f3196d has not finished: it waits for a person''s approval. Its result will come in a later message, so do not repeat the call.","at":1798527004208}');
INSERT INTO stoic.events VALUES (16, 20, '{"type":"run_ended","status":"suspended","at":1798527004208}');
INSERT INTO stoic.events VALUES (16, 21, '{"type":"run_started","goal":"Any news?","limits":{},"kind":"goal","at":1798527004208}');
INSERT INTO stoic.events VALUES (16, 22, '{"type":"replied","message":{"role":"assistant","content":"Not yet."},"usage":{"input_tokens":344,"output_tokens":17},"model":"scripted","at":1798527004209}');
INSERT INTO stoic.events VALUES (16, 23, '{"type":"run_ended","status":"suspended","at":1798527004211}');
INSERT INTO stoic.events VALUES (17, 1, '{"type":"received","letter":{"type":"signal","kind":"a","payload":4},"at":1798527004793}');
INSERT INTO stoic.events VALUES (17, 2, '{"type":"run_started","goal":"{\"order\": \"A1\"}","limits":{},"kind":"workflow","seed":"3500cedf2937b3fe8c68a65fee8a58fb","at":1798527004794}');
INSERT INTO stoic.events VALUES (17, 3, '{"type":"equipped","model":"workflow","at":1798527004800}');
INSERT INTO stoic.events VALUES (17, 4, '{"type":"step_called","call":{"id":"call_9b4b21f9f8573c3486c0","name":"int","arguments":{"args":["A1"]}},"key":"int(args=[''A1''])@b17223399863#1","at":1798527004805}');
INSERT INTO stoic.events VALUES (17, 5, '{"type":"call_started","call_id":"call_9b4b21f9f8573c3486c0","at":1798527004805}');
INSERT INTO stoic.events VALUES (17, 6, '{"type":"raised","call_id":"call_9b4b21f9f8573c3486c0","types":["builtins:ValueError","builtins:Exception"],"message":"invalid literal for int() with base 10: ''A1''","fields":{"args":["invalid literal for int() with base 10: ''A1''"]},"at":1798527004816}');
INSERT INTO stoic.events VALUES (17, 7, '{"type":"call_finished","call_id":"call_9b4b21f9f8573c3486c0","content":"ValueError: invalid literal for int() with base 10: ''A1''","is_error":true,"at":1798527004817}');
INSERT INTO stoic.events VALUES (17, 8, '{"type":"step_called","call":{"id":"call_4c958a08a2aaa5ab3a6e","name":"agent","arguments":{"goal":"How many?"}},"key":"agent(goal=''How many?'')@394b65efd386#1","idempotent":true,"at":1798527004830}');
INSERT INTO stoic.events VALUES (17, 9, '{"type":"call_started","call_id":"call_4c958a08a2aaa5ab3a6e","at":1798527004843}');
INSERT INTO stoic.events VALUES (18, 1, '{"type":"run_started","goal":"How many?","limits":{},"key":"call_4c958a08a2aaa5ab3a6e","tries":3,"kind":"think","at":1798527004868}');
INSERT INTO stoic.events VALUES (18, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798527004876}');
INSERT INTO stoic.events VALUES (17, 10, '{"type":"charged","usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","session":"sub-call_4c958a08a2aaa5ab3a6e","call_id":"call_4c958a08a2aaa5ab3a6e","at":1798527004877}');
INSERT INTO stoic.events VALUES (18, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_8636fb1c1bd082587e42","name":"return_result","arguments":{"result":2}}]},"usage":{"input_tokens":17,"output_tokens":29},"model":"scripted","at":1798527004877}');
INSERT INTO stoic.events VALUES (18, 4, '{"type":"call_started","call_id":"call_8636fb1c1bd082587e42","at":1798527004878}');
INSERT INTO stoic.events VALUES (18, 5, '{"type":"call_finished","call_id":"call_8636fb1c1bd082587e42","content":"Accepted.","at":1798527004882}');
INSERT INTO stoic.events VALUES (18, 6, '{"type":"run_ended","status":"completed","at":1798527004885}');
INSERT INTO stoic.events VALUES (17, 11, '{"type":"call_finished","call_id":"call_4c958a08a2aaa5ab3a6e","content":"{\"text\":\"2\",\"status\":\"completed\",\"session\":\"sub-call_4c958a08a2aaa5ab3a6e\",\"turns\":1,\"usage\":{\"input_tokens\":17,\"output_tokens\":29},\"messages\":[],\"output\":2,\"error\":\"\",\"pending\":[],\"wake_at\":null,\"agent\":\"agent\"}","at":1798527004899}');
INSERT INTO stoic.events VALUES (17, 12, '{"type":"patched","name":"counted","at":1798527004901}');
INSERT INTO stoic.events VALUES (17, 13, '{"type":"step_called","call":{"id":"call_a8e55487a93734c8525b","name":"add","arguments":{"x":2,"y":1}},"key":"add(x=2, y=1)@c70737dd6c0d#1","at":1798527004902}');
INSERT INTO stoic.events VALUES (17, 14, '{"type":"call_started","call_id":"call_a8e55487a93734c8525b","at":1798527004902}');
INSERT INTO stoic.events VALUES (17, 15, '{"type":"call_finished","call_id":"call_a8e55487a93734c8525b","content":"3","at":1798527004915}');
INSERT INTO stoic.events VALUES (17, 16, '{"type":"wait_started","key":"wait(a)#1","signal":"a","at":1798527004923}');
INSERT INTO stoic.events VALUES (17, 17, '{"type":"wait_ended","key":"wait(a)#1","signal":{"type":"signal","kind":"a","payload":4},"at":1798527004923}');
INSERT INTO stoic.events VALUES (17, 18, '{"type":"wait_started","key":"wait(b)#1","signal":"b","at":1798527004931}');
INSERT INTO stoic.events VALUES (17, 19, '{"type":"run_ended","status":"suspended","signals":["b"],"at":1798527004932}');
INSERT INTO stoic.events VALUES (19, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527004971}');
INSERT INTO stoic.events VALUES (19, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"quote","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false},"idempotent":true,"ends_run":true}],"at":1798527004979}');
INSERT INTO stoic.events VALUES (19, 3, '{"type":"amended","system":"Be terse.","messages":[[0,1],{"role":"user","content":"Now."}],"at":1798527004980}');
INSERT INTO stoic.events VALUES (19, 4, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_233b6ac662a309e3d59f","name":"quote","arguments":{}}]},"usage":{"input_tokens":34,"output_tokens":25},"model":"scripted","at":1798527004986}');
INSERT INTO stoic.events VALUES (19, 5, '{"type":"call_started","call_id":"call_233b6ac662a309e3d59f","at":1798527004986}');
INSERT INTO stoic.events VALUES (19, 6, '{"type":"retried","call_id":"call_233b6ac662a309e3d59f","reason":"ConnectionError: Down","at":1798527005024}');
INSERT INTO stoic.events VALUES (19, 7, '{"type":"call_finished","call_id":"call_233b6ac662a309e3d59f","content":"42","at":1798527005232}');
INSERT INTO stoic.events VALUES (19, 8, '{"type":"replied","message":{"role":"assistant","content":"42"},"usage":{},"author":"tool","at":1798527005234}');
INSERT INTO stoic.events VALUES (19, 9, '{"type":"run_ended","status":"completed","at":1798527005234}');
INSERT INTO stoic.events VALUES (20, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527005256}');
INSERT INTO stoic.events VALUES (20, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798527005263}');
INSERT INTO stoic.events VALUES (20, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4ae3306024f5bdcf319e","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798527005285}');
INSERT INTO stoic.events VALUES (20, 4, '{"type":"judged","call_id":"call_4ae3306024f5bdcf319e","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798527005285}');
INSERT INTO stoic.events VALUES (20, 5, '{"type":"parked","call_id":"call_4ae3306024f5bdcf319e","pending":[{"id":"call_4ae3306024f5bdcf319e","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"stuck"}],"is_converted":true,"at":1798527005285}');
INSERT INTO stoic.events VALUES (20, 6, '{"type":"run_ended","status":"suspended","at":1798527005299}');
INSERT INTO stoic.events VALUES (21, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527005344}');
INSERT INTO stoic.events VALUES (21, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"pay","description":"","parameters":{"type":"object","properties":{"usd":{"type":"number"},"currency":{"default":"USD","type":"string"}},"additionalProperties":false,"required":["usd"]}}],"at":1798527005349}');
INSERT INTO stoic.events VALUES (21, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_0ff5a9fed9b7eb6738fb","name":"pay","arguments":{"usd":5}}]},"usage":{"input_tokens":16,"output_tokens":26},"model":"scripted","at":1798527005352}');
INSERT INTO stoic.events VALUES (21, 4, '{"type":"judged","call_id":"call_0ff5a9fed9b7eb6738fb","verdict":"ask","stage":"permission","reason":"it matches the ask rule pay.","converted":{"usd":5.0,"currency":"USD"},"at":1798527005355}');
INSERT INTO stoic.events VALUES (21, 5, '{"type":"parked","call_id":"call_0ff5a9fed9b7eb6738fb","pending":[{"id":"call_0ff5a9fed9b7eb6738fb","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"it matches the ask rule pay.","kind":"approval","session":"replaced"}],"is_converted":true,"at":1798527005355}');
INSERT INTO stoic.events VALUES (21, 6, '{"type":"run_ended","status":"suspended","at":1798527005375}');
INSERT INTO stoic.events VALUES (21, 7, '{"type":"woken","at":1798527005437}');
INSERT INTO stoic.events VALUES (21, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_0ff5a9fed9b7eb6738fb","verdict":"approve","by":"root","at":1798527005385},"at":1798527005437}');
INSERT INTO stoic.events VALUES (21, 9, '{"type":"received","letter":{"type":"interrupt","replaces":1},"at":1798527005437}');
INSERT INTO stoic.events VALUES (21, 10, '{"type":"judged","call_id":"call_0ff5a9fed9b7eb6738fb","verdict":"allow","stage":"permission","reason":"it was approved.","converted":{"usd":5.0,"currency":"USD"},"at":1798527005447}');
INSERT INTO stoic.events VALUES (21, 11, '{"type":"call_started","call_id":"call_0ff5a9fed9b7eb6738fb","at":1798527005447}');
INSERT INTO stoic.events VALUES (21, 12, '{"type":"parked","call_id":"call_0ff5a9fed9b7eb6738fb","pending":[{"id":"call_0ff5a9fed9b7eb6738fb.2","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"Sure?","kind":"question","session":"replaced","number":1}],"is_converted":true,"at":1798527005456}');
INSERT INTO stoic.events VALUES (21, 13, '{"type":"stopping","status":"user_abort","at":1798527005476}');
INSERT INTO stoic.events VALUES (21, 14, '{"type":"call_finished","call_id":"call_0ff5a9fed9b7eb6738fb","content":"This call did not finish, because the run was stopped first.","is_error":true,"at":1798527005476}');
INSERT INTO stoic.events VALUES (21, 15, '{"type":"run_ended","status":"user_abort","at":1798527005482}');
INSERT INTO stoic.events VALUES (21, 16, '{"type":"run_started","goal":"Never mind","limits":{},"kind":"goal","at":1798527005489}');
INSERT INTO stoic.events VALUES (21, 17, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":97,"output_tokens":16},"model":"scripted","at":1798527005512}');
INSERT INTO stoic.events VALUES (21, 18, '{"type":"run_ended","status":"completed","at":1798527005512}');
INSERT INTO stoic.events VALUES (20, 7, '{"type":"woken","at":1798527005579}');
INSERT INTO stoic.events VALUES (20, 8, '{"type":"received","letter":{"type":"decision","call_id":"call_4ae3306024f5bdcf319e","verdict":"approve","by":"root","at":1798527005331},"at":1798527005579}');
INSERT INTO stoic.events VALUES (20, 9, '{"type":"equipped","model":"scripted","at":1798527005585}');
INSERT INTO stoic.events VALUES (20, 10, '{"type":"parked","call_id":"call_4ae3306024f5bdcf319e","pending":[{"id":"call_4ae3306024f5bdcf319e","name":"pay","arguments":{"usd":5.0,"currency":"USD"},"reason":"its tool has been renamed or removed, or the deps hide it. Unknown tool ''pay''. There are none.","kind":"approval","session":"stuck","number":1,"is_stuck":true}],"at":1798527005585}');
INSERT INTO stoic.events VALUES (20, 11, '{"type":"run_ended","status":"suspended","at":1798527005588}');
INSERT INTO stoic.events VALUES (22, 1, '{"type":"run_started","goal":"Go","limits":{},"kind":"goal","at":1798527005612}');
INSERT INTO stoic.events VALUES (22, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798527005618}');
INSERT INTO stoic.events VALUES (22, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d3ff7dda19906f620808","name":"child","arguments":{"goal":"Ask."}}]},"usage":{"input_tokens":16,"output_tokens":28},"model":"scripted","at":1798527005621}');
INSERT INTO stoic.events VALUES (22, 4, '{"type":"call_started","call_id":"call_d3ff7dda19906f620808","at":1798527005622}');
INSERT INTO stoic.events VALUES (23, 1, '{"type":"run_started","goal":"Ask.","limits":{},"kind":"goal","at":1798527005639}');
INSERT INTO stoic.events VALUES (23, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798527005645}');
INSERT INTO stoic.events VALUES (22, 5, '{"type":"charged","usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","session":"sub-call_d3ff7dda19906f620808","call_id":"call_d3ff7dda19906f620808","at":1798527005654}');
INSERT INTO stoic.events VALUES (23, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_7cf32b0846a2aaf4ba5c","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"model":"scripted","at":1798527005659}');
INSERT INTO stoic.events VALUES (23, 4, '{"type":"call_started","call_id":"call_7cf32b0846a2aaf4ba5c","at":1798527005659}');
INSERT INTO stoic.events VALUES (23, 5, '{"type":"parked","call_id":"call_7cf32b0846a2aaf4ba5c","pending":[{"id":"call_7cf32b0846a2aaf4ba5c","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_d3ff7dda19906f620808"}],"is_converted":true,"at":1798527005665}');
INSERT INTO stoic.events VALUES (23, 6, '{"type":"run_ended","status":"suspended","at":1798527005669}');
INSERT INTO stoic.events VALUES (22, 6, '{"type":"parked","call_id":"call_d3ff7dda19906f620808","pending":[{"id":"call_7cf32b0846a2aaf4ba5c","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"sub-call_d3ff7dda19906f620808"}],"at":1798527005673}');
INSERT INTO stoic.events VALUES (22, 7, '{"type":"received","letter":{"type":"decision","call_id":"call_7cf32b0846a2aaf4ba5c","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798527005675},"at":1798527005677}');
INSERT INTO stoic.events VALUES (22, 8, '{"type":"call_started","call_id":"call_d3ff7dda19906f620808","at":1798527005678}');
INSERT INTO stoic.events VALUES (23, 7, '{"type":"woken","at":1798527005685}');
INSERT INTO stoic.events VALUES (23, 8, '{"type":"heard","letter":{"type":"decision","call_id":"call_7cf32b0846a2aaf4ba5c","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798527005675},"at":1798527005685}');
INSERT INTO stoic.events VALUES (23, 9, '{"type":"call_started","call_id":"call_7cf32b0846a2aaf4ba5c","at":1798527005689}');
INSERT INTO stoic.events VALUES (23, 10, '{"type":"call_finished","call_id":"call_7cf32b0846a2aaf4ba5c","content":"That one.","at":1798527005691}');
INSERT INTO stoic.events VALUES (22, 9, '{"type":"charged","usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","session":"sub-call_d3ff7dda19906f620808","call_id":"call_d3ff7dda19906f620808","at":1798527005693}');
INSERT INTO stoic.events VALUES (23, 11, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":71,"output_tokens":17},"model":"scripted","at":1798527005695}');
INSERT INTO stoic.events VALUES (23, 12, '{"type":"run_ended","status":"completed","at":1798527005695}');
INSERT INTO stoic.events VALUES (22, 10, '{"type":"call_finished","call_id":"call_d3ff7dda19906f620808","content":"Found.","at":1798527005699}');
INSERT INTO stoic.events VALUES (22, 11, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":67,"output_tokens":16},"model":"scripted","at":1798527005701}');
INSERT INTO stoic.events VALUES (22, 12, '{"type":"run_ended","status":"completed","at":1798527005701}');
INSERT INTO stoic.events VALUES (24, 1, '{"type":"run_started","goal":"Go","limits":{},"key":"0eb2e8c3963090ed2b12e20b Go","kind":"goal","at":1798527005937}');
INSERT INTO stoic.events VALUES (24, 2, '{"type":"equipped","model":"scripted","at":1798527005944}');
INSERT INTO stoic.events VALUES (24, 3, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}},"at":1798527005966}');
INSERT INTO stoic.events VALUES (24, 4, '{"type":"received","letter":{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}},"at":1798527005975}');
INSERT INTO stoic.events VALUES (24, 5, '{"type":"received","letter":{"type":"interrupt","run":"Dropped"},"at":1798527005977}');
INSERT INTO stoic.events VALUES (24, 6, '{"type":"replied","message":{"role":"assistant","content":"Went on."},"usage":{"input_tokens":16,"output_tokens":17},"model":"scripted","at":1798527005984}');
INSERT INTO stoic.events VALUES (24, 7, '{"type":"woken","at":1798527006002}');
INSERT INTO stoic.events VALUES (25, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"kind":"goal","at":1798527006054}');
INSERT INTO stoic.events VALUES (25, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798527006060}');
INSERT INTO stoic.events VALUES (25, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d768437a55b2b86cf594","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"model":"scripted","at":1798527006064}');
INSERT INTO stoic.events VALUES (25, 4, '{"type":"call_started","call_id":"call_d768437a55b2b86cf594","at":1798527006066}');
INSERT INTO stoic.events VALUES (25, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798527006078}');
INSERT INTO stoic.events VALUES (25, 6, '{"type":"call_finished","call_id":"call_d768437a55b2b86cf594","content":"The plan is saved.","at":1798527006078}');
INSERT INTO stoic.events VALUES (25, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_fef0f3d98763f25c8a0e","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"model":"scripted","at":1798527006082}');
INSERT INTO stoic.events VALUES (25, 8, '{"type":"call_started","call_id":"call_fef0f3d98763f25c8a0e","at":1798527006083}');
INSERT INTO stoic.events VALUES (25, 9, '{"type":"call_finished","call_id":"call_fef0f3d98763f25c8a0e","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798527006097}');
INSERT INTO stoic.events VALUES (25, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_da0d82833a44db5982b1","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"model":"scripted","at":1798527006110}');
INSERT INTO stoic.events VALUES (25, 11, '{"type":"call_started","call_id":"call_da0d82833a44db5982b1","at":1798527006110}');
INSERT INTO stoic.events VALUES (25, 12, '{"type":"call_finished","call_id":"call_da0d82833a44db5982b1","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798527006139}');
INSERT INTO stoic.events VALUES (25, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_76e1a4a9e3be3832dff8","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"model":"scripted","at":1798527006151}');
INSERT INTO stoic.events VALUES (25, 14, '{"type":"call_started","call_id":"call_76e1a4a9e3be3832dff8","at":1798527006152}');
INSERT INTO stoic.events VALUES (25, 15, '{"type":"call_finished","call_id":"call_76e1a4a9e3be3832dff8","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798527006181}');
INSERT INTO stoic.events VALUES (25, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_b1d7c91c83074c4ae4e2","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"model":"scripted","at":1798527006198}');
INSERT INTO stoic.events VALUES (25, 17, '{"type":"call_started","call_id":"call_b1d7c91c83074c4ae4e2","at":1798527006198}');
INSERT INTO stoic.events VALUES (25, 18, '{"type":"call_finished","call_id":"call_b1d7c91c83074c4ae4e2","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798527006217}');
INSERT INTO stoic.events VALUES (25, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_4607cb694e4ec11dfefe","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"model":"scripted","at":1798527006228}');
INSERT INTO stoic.events VALUES (25, 20, '{"type":"call_started","call_id":"call_4607cb694e4ec11dfefe","at":1798527006228}');
INSERT INTO stoic.events VALUES (25, 21, '{"type":"call_finished","call_id":"call_4607cb694e4ec11dfefe","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798527006264}');
INSERT INTO stoic.events VALUES (25, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_a4310e691749406691ae","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"model":"scripted","at":1798527006275}');
INSERT INTO stoic.events VALUES (25, 23, '{"type":"call_started","call_id":"call_a4310e691749406691ae","at":1798527006275}');
INSERT INTO stoic.events VALUES (25, 24, '{"type":"call_finished","call_id":"call_a4310e691749406691ae","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798527006286}');
INSERT INTO stoic.events VALUES (25, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"model":"scripted","at":1798527006295}');
INSERT INTO stoic.events VALUES (25, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798527006296}');
INSERT INTO stoic.events VALUES (25, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_326cab1fecd4bca431d1","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"model":"scripted","at":1798527006317}');
INSERT INTO stoic.events VALUES (25, 28, '{"type":"call_started","call_id":"call_326cab1fecd4bca431d1","at":1798527006317}');
INSERT INTO stoic.events VALUES (25, 29, '{"type":"call_finished","call_id":"call_326cab1fecd4bca431d1","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798527006325}');
INSERT INTO stoic.events VALUES (25, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_ed07399bce620f95ba99","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"model":"scripted","at":1798527006358}');
INSERT INTO stoic.events VALUES (25, 31, '{"type":"call_started","call_id":"call_ed07399bce620f95ba99","at":1798527006358}');
INSERT INTO stoic.events VALUES (25, 32, '{"type":"call_finished","call_id":"call_ed07399bce620f95ba99","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798527006378}');
INSERT INTO stoic.events VALUES (25, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_ce9d531a4b8fad6dd6b0","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"model":"scripted","at":1798527006396}');
INSERT INTO stoic.events VALUES (25, 34, '{"type":"call_started","call_id":"call_ce9d531a4b8fad6dd6b0","at":1798527006396}');
INSERT INTO stoic.events VALUES (25, 35, '{"type":"call_finished","call_id":"call_ce9d531a4b8fad6dd6b0","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798527006408}');
INSERT INTO stoic.events VALUES (25, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_71889f2e608df32d2c8f","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"model":"scripted","at":1798527006413}');
INSERT INTO stoic.events VALUES (25, 37, '{"type":"call_started","call_id":"call_71889f2e608df32d2c8f","at":1798527006413}');
INSERT INTO stoic.events VALUES (25, 38, '{"type":"call_finished","call_id":"call_71889f2e608df32d2c8f","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798527006437}');
INSERT INTO stoic.events VALUES (25, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_ce6e46365c333307012b","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"model":"scripted","at":1798527006441}');
INSERT INTO stoic.events VALUES (25, 40, '{"type":"call_started","call_id":"call_ce6e46365c333307012b","at":1798527006441}');
INSERT INTO stoic.events VALUES (25, 41, '{"type":"call_finished","call_id":"call_ce6e46365c333307012b","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798527006462}');
INSERT INTO stoic.events VALUES (25, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"model":"scripted","at":1798527006467}');
INSERT INTO stoic.events VALUES (25, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_3bc1d10d2d70bdb673df","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"model":"scripted","at":1798527006486}');
INSERT INTO stoic.events VALUES (25, 44, '{"type":"call_started","call_id":"call_3bc1d10d2d70bdb673df","at":1798527006486}');
INSERT INTO stoic.events VALUES (25, 45, '{"type":"call_finished","call_id":"call_3bc1d10d2d70bdb673df","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798527006509}');
INSERT INTO stoic.events VALUES (25, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"model":"scripted","at":1798527006511}');
INSERT INTO stoic.events VALUES (25, 47, '{"type":"run_ended","status":"completed","at":1798527006511}');
INSERT INTO stoic.events VALUES (26, 1, '{"type":"run_started","goal":"How much?","limits":{},"kind":"goal","at":1798527006551}');
INSERT INTO stoic.events VALUES (26, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"transfer_to_billing","description":"Hand this conversation over to the agent billing, who answers from then on.","parameters":{"type":"object","properties":{}},"idempotent":true,"sequential":true,"hands_to":"billing"}],"at":1798527006554}');
INSERT INTO stoic.events VALUES (26, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_89d08cad700aa199c724","name":"transfer_to_billing","arguments":{}}]},"usage":{"input_tokens":17,"output_tokens":28},"model":"scripted","at":1798527006557}');
INSERT INTO stoic.events VALUES (26, 4, '{"type":"call_started","call_id":"call_89d08cad700aa199c724","at":1798527006557}');
INSERT INTO stoic.events VALUES (26, 5, '{"type":"call_finished","call_id":"call_89d08cad700aa199c724","content":"Transferred. billing now has this conversation, and answers from here on.","at":1798527006566}');
INSERT INTO stoic.events VALUES (26, 6, '{"type":"handed_off","agent":"billing","giver":"triage","instructions":"Bill.","messages":[{"role":"user","content":"How much?"}],"tries":3,"at":1798527006577}');
INSERT INTO stoic.events VALUES (26, 7, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798527006593}');
INSERT INTO stoic.events VALUES (26, 8, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_1609c28517cf98691364","name":"return_result","arguments":{"result":5}}]},"usage":{"input_tokens":19,"output_tokens":29},"model":"scripted","at":1798527006596}');
INSERT INTO stoic.events VALUES (26, 9, '{"type":"call_started","call_id":"call_1609c28517cf98691364","at":1798527006596}');
INSERT INTO stoic.events VALUES (26, 10, '{"type":"call_finished","call_id":"call_1609c28517cf98691364","content":"Accepted.","at":1798527006601}');
INSERT INTO stoic.events VALUES (26, 11, '{"type":"run_ended","status":"completed","at":1798527006610}');
INSERT INTO stoic.events VALUES (27, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-29, note] \"A point\"\n- [#1, 2026-12-29, https://example.com] \"Black tea\\u0000\"","kind":"message","at":1798527007396}');
INSERT INTO stoic.events VALUES (27, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798527007402}');
INSERT INTO stoic.events VALUES (27, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"model":"scripted","at":1798527007406}');
INSERT INTO stoic.events VALUES (27, 4, '{"type":"run_ended","status":"completed","at":1798527007406}');
INSERT INTO stoic.events VALUES (28, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","kind":"guest","at":1798527008579}');
INSERT INTO stoic.events VALUES (28, 2, '{"type":"equipped","model":"sandbox","at":1798527008587}');
INSERT INTO stoic.events VALUES (28, 3, '{"type":"relayed","call":{"id":"call_9f134061562309e92199","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798527008641}');
INSERT INTO stoic.events VALUES (28, 4, '{"type":"call_started","call_id":"call_9f134061562309e92199","at":1798527008659}');
INSERT INTO stoic.events VALUES (28, 5, '{"type":"call_finished","call_id":"call_9f134061562309e92199","content":"0","at":1798527008705}');
INSERT INTO stoic.events VALUES (28, 6, '{"type":"relayed","call":{"id":"call_dd0787526e746cdde83d","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798527008737}');
INSERT INTO stoic.events VALUES (28, 7, '{"type":"call_started","call_id":"call_dd0787526e746cdde83d","at":1798527008748}');
INSERT INTO stoic.events VALUES (28, 8, '{"type":"call_finished","call_id":"call_dd0787526e746cdde83d","content":"\"task-d03da86c6341241d\"","at":1798527008774}');
INSERT INTO stoic.events VALUES (28, 9, '{"type":"reported","kind":"log","data":"task-d03da86c6341241d","at":1798527008784}');
INSERT INTO stoic.events VALUES (28, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798527008796}');
INSERT INTO stoic.events VALUES (28, 11, '{"type":"run_ended","status":"completed","at":1798527008796}');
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
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_937b1564b4214642b509","verdict":"approve","by":"on-call","at":1798527003201}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.inbox VALUES (4, 'answered', '{"type":"decision","call_id":"call_71c7da71117086d29822","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798527003390}', 1);
INSERT INTO stoic.inbox VALUES (5, 'shipping', '{"type":"signal","kind":"a","payload":4}', 1);
INSERT INTO stoic.inbox VALUES (6, 'stuck', '{"type":"decision","call_id":"call_4ae3306024f5bdcf319e","verdict":"approve","by":"root","at":1798527005331}', 1);
INSERT INTO stoic.inbox VALUES (7, 'replaced', '{"type":"decision","call_id":"call_0ff5a9fed9b7eb6738fb","verdict":"approve","by":"root","at":1798527005385}', 1);
INSERT INTO stoic.inbox VALUES (8, 'replaced', '{"type":"interrupt","replaces":1}', 1);
INSERT INTO stoic.inbox VALUES (9, 'forwarded', '{"type":"decision","call_id":"call_7cf32b0846a2aaf4ba5c","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798527005675}', 1);
INSERT INTO stoic.inbox VALUES (10, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Dropped","limits":{},"key":"73694f3f45cf2ee183a9033f Dropped"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (11, 'queued', '{"type":"goal","started":{"type":"run_started","goal":"Waiting","limits":{},"key":"3ec34c9e782a1399c18e6d76 Waiting"},"agent":"agent","options":{"pending":"keep"}}', 1);
INSERT INTO stoic.inbox VALUES (12, 'queued', '{"type":"interrupt","run":"Dropped"}', 1);
INSERT INTO stoic.mail VALUES (1, 'task-d03da86c6341241d', 'reader', 'writer', '{"n":7}', 1798527008.7721484, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798527006.616066, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798527007.115806, 0.5, '[]', '{}', '', 'A point');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-276049e41a95af83', 'chat-276049e41a95af83', NULL, 1798527007.396, 0.5, '["sender"]', '{}', '', 'My name is Ann.');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-276049e41a95af83', 'chat-276049e41a95af83', NULL, 1798527007.41258, 0.5, '["agent"]', '{}', '', 'Hello.');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-276049e41a95af83', '', NULL, 1798527007.406, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann');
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
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_937b1564b4214642b509', 1798527003.2233536);
INSERT INTO stoic.receipts VALUES ('748ab2d2-91c1-4228-97b9-538156bcf88f', '2026-12-29 06:50:18.327234+00');
INSERT INTO stoic.receipts VALUES ('92b0233f-74f1-4d83-aa8b-3c37545da64b', '2026-12-29 06:50:18.348326+00');
INSERT INTO stoic.receipts VALUES ('0035c633-42c0-4891-9f02-c255d3b46dd7', '2026-12-29 06:50:18.491854+00');
INSERT INTO stoic.receipts VALUES ('55d0da48-a72c-4b45-8093-75a086a31acf', '2026-12-29 06:50:18.519342+00');
INSERT INTO stoic.receipts VALUES ('296c4378-e220-4912-97ad-c600e7fc7de4', '2026-12-29 06:50:18.546266+00');
INSERT INTO stoic.receipts VALUES ('a65a1c55-48c0-4121-912c-c01592a61e45', '2026-12-29 06:50:18.606926+00');
INSERT INTO stoic.receipts VALUES ('c99644b5-c3ff-4e74-a74b-8e351828164c', '2026-12-29 06:50:18.655504+00');
INSERT INTO stoic.receipts VALUES ('b6367c60-d529-4708-aa7b-eef3501eb2c1', '2026-12-29 06:50:18.697116+00');
INSERT INTO stoic.records VALUES ('note', 1, '\x00ff');
INSERT INTO stoic.schedules VALUES ('c4c4385459a93d7b', 'host', NULL, 1798531200, '{"id":"c4c4385459a93d7b","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798531200.0}');
INSERT INTO stoic.schedules VALUES ('fb02a88649a25cc2', 'host', NULL, 4102444800, '{"id":"fb02a88649a25cc2","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798527002.748, 1798527002.784, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798527002.804, 1798527002.804, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (3, 'crashed', 'agent', 'unfinished', 'Go', 1798527002.828, 1798527002.828, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'interrupted', 'agent', 'unfinished', 'Go', 1798527002.868, 1798527002.868, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'late', 'agent', 'timeout', 'Go', 1798527002.915, 1798527003.025, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'failed', 'agent', 'error', 'Go', 1798527003.037, 1798527003.046, 0, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'resting', 'agent', 'error', '', 1798527003.062, 1798527003.062, 0, '{}', NULL, NULL, NULL, NULL, 4000000000, NULL, NULL);
INSERT INTO stoic.sessions VALUES (8, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798527003.097, 1798527003.117, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'approved', 'agent', 'completed', 'Go', 1798527003.142, 1798527003.264, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'suspended', 'agent', 'suspended', 'Go', 1798527003.286, 1798527003.325, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (11, 'answered', 'agent', 'completed', 'Go', 1798527003.371, 1798527003.416, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (12, 'delegated', 'agent', 'max_turns', 'Go', 1798527003.799, 1798527003.892, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'sub-call_b067629bb6dbbd3f491d', 'child', 'completed', 'Find it.', 1798527003.825, 1798527003.879, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'reconciled', 'agent', 'completed', 'Go', 1798527003.909, 1798527004.047, 2, '{"input_tokens":83,"output_tokens":43}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'in-doubt', 'agent', 'suspended', 'Go', 1798527004.065, 1798527004.094, 1, '{"input_tokens":16,"output_tokens":27}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (16, 'kept', 'agent', 'suspended', 'Go', 1798527004.109, 1798527004.211, 4, '{"input_tokens":693,"output_tokens":106}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (17, 'shipping', 'shipping', 'suspended', '{"order": "A1"}', 1798527004.794, 1798527004.932, 0, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (18, 'sub-call_4c958a08a2aaa5ab3a6e', 'agent', 'completed', 'How many?', 1798527004.868, 1798527004.885, 1, '{"input_tokens":17,"output_tokens":29}', 'shipping', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (19, 'hooked', 'agent', 'completed', 'Go', 1798527004.971, 1798527005.234, 1, '{"input_tokens":34,"output_tokens":25}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (20, 'stuck', 'agent', 'suspended', 'Go', 1798527005.256, 1798527005.588, 1, '{"input_tokens":16,"output_tokens":26}', NULL, NULL, NULL, NULL, NULL, 'person', NULL);
INSERT INTO stoic.sessions VALUES (21, 'replaced', 'agent', 'completed', 'Go', 1798527005.344, 1798527005.512, 2, '{"input_tokens":113,"output_tokens":42}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (22, 'forwarded', 'agent', 'completed', 'Go', 1798527005.612, 1798527005.701, 2, '{"input_tokens":170,"output_tokens":91}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (23, 'sub-call_d3ff7dda19906f620808', 'child', 'completed', 'Ask.', 1798527005.639, 1798527005.695, 2, '{"input_tokens":87,"output_tokens":47}', 'forwarded', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (24, 'queued', 'agent', 'unfinished', 'Go', 1798527005.937, 1798527006.002, 1, '{"input_tokens":16,"output_tokens":17}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (25, 'compacted', 'agent', 'completed', 'Read', 1798527006.054, 1798527006.511, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (26, 'handed', 'triage', 'completed', 'How much?', 1798527006.551, 1798527006.61, 2, '{"input_tokens":36,"output_tokens":57}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (27, 'chat-276049e41a95af83', 'host', 'completed', 'My name is Ann.', 1798527007.396, 1798527007.406, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL, NULL, NULL, 'phone');
INSERT INTO stoic.sessions VALUES (28, 'd42b12a465eeeb97', 'writer', 'completed', 'Run <guest>', 1798527008.579, 1798527008.796, 1, '{}', NULL, NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527002.748, -3646509609571747817, 'scripted', 'agent', NULL, 11, 2, 1, 0.5, 1667, 24, 7, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527002.828, 6125094942301129360, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527002.868, -7514234703100238597, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.097, 6152589023222357788, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.142, 7172001882681106425, 'scripted', 'agent', NULL, 16, 2, 2, 0, 150, 53, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.286, -3675224499420368325, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 37, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.371, 1400858875975069428, 'scripted', 'agent', NULL, 9, 2, 2, 0, 86, 46, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.799, 4567882807967270608, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.825, -4072095354809087007, 'scripted', 'child', NULL, 3, 1, 1, 0, 17, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527003.909, -4046751068747264629, 'scripted', 'agent', NULL, 8, 2, 2, 0, 83, 43, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527004.065, 6265836646585851995, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 27, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527004.109, 5587527998735691912, 'scripted', 'agent', NULL, 22, 4, 4, 0, 693, 106, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527004.868, 8798975666529181334, 'scripted', 'agent', NULL, 3, 1, 1, 0, 17, 29, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527004.971, -7553509174765361112, 'scripted', 'agent', NULL, 4, 1, 1, 0, 34, 25, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527005.256, 2361431876827705610, 'scripted', 'agent', NULL, 3, 1, 1, 0, 16, 26, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527005.344, 1721710714924989062, 'scripted', 'agent', NULL, 17, 2, 2, 0, 113, 42, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527005.612, 2151321928498118598, 'scripted', 'agent', NULL, 11, 2, 2, 0, 83, 44, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527005.639, -2335141120416192830, 'scripted', 'child', NULL, 11, 2, 2, 0, 87, 47, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527005.937, 6067125768491221439, 'scripted', 'agent', NULL, 6, 1, 1, 0, 16, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527006.054, -7914378142108730363, 'scripted', 'agent', NULL, 46, 16, 16, 0, 13930, 1407, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527006.551, 7197716292349903650, 'scripted', 'triage', NULL, 8, 2, 2, 0, 36, 57, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527007.396, -3248560210203870460, 'scripted', 'host', 'ann', 3, 1, 1, 0, 70, 17, 0, 0, 0, 0);
INSERT INTO stoic.spending VALUES ('2026-12-29', 1798527007.5086174, -1983637539742148689, 'scripted', 'host', NULL, 1, 1, 1, 0, 154, 43, 0, 0, 0, 0);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 12, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 36, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 5, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 6, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 28, true);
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
