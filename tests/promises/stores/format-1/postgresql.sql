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
    source text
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
                INSERT INTO sessions VALUES (
                    DEFAULT, name, info.agent, info.status, info.title, info.created, info.updated,
                    info.turns, info.usage, info.parent, info.sender, info.project, info.source
                ) ON CONFLICT (id) DO UPDATE SET (
                    agent, status, title, created, updated, turns, usage, parent, sender, project, source
                ) = (
                    info.agent, info.status, info.title, info.created, info.updated,
                    info.turns, info.usage, info.parent, info.sender, info.project, info.source
                );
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
ALTER TABLE ONLY stoic.inbox ALTER COLUMN key SET DEFAULT nextval('stoic.inbox_key_seq'::regclass);
ALTER TABLE ONLY stoic.leases ALTER COLUMN epoch SET DEFAULT nextval('stoic.leases_epoch_seq'::regclass);
ALTER TABLE ONLY stoic.mail ALTER COLUMN key SET DEFAULT nextval('stoic.mail_key_seq'::regclass);
ALTER TABLE ONLY stoic.memories ALTER COLUMN id SET DEFAULT nextval('stoic.memories_id_seq'::regclass);
ALTER TABLE ONLY stoic.memory_vectors ALTER COLUMN key SET DEFAULT nextval('stoic.memory_vectors_key_seq'::regclass);
ALTER TABLE ONLY stoic.sessions ALTER COLUMN key SET DEFAULT nextval('stoic.sessions_key_seq'::regclass);
INSERT INTO stoic.conversations VALUES ('host', 'ann', '["phone",null]', 'chat-3c15681a2b05fffc', 11798271347.217083);
INSERT INTO stoic.dream_cursors VALUES ('host', 'chat-3c15681a2b05fffc', 'ann', 1798271347.269, 4, 1798271347.276);
INSERT INTO stoic.events VALUES (1, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798271346359}');
INSERT INTO stoic.events VALUES (1, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798271346359}');
INSERT INTO stoic.events VALUES (1, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"at":1798271346359}');
INSERT INTO stoic.events VALUES (1, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798271346360}');
INSERT INTO stoic.events VALUES (1, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_3644cfdd6dc1078b356c","name":"add","arguments":{"x":17,"y":28}},{"id":"call_917294ea8c091cdde3a7","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"at":1798271346361}');
INSERT INTO stoic.events VALUES (1, 6, '{"type":"call_started","call_id":"call_3644cfdd6dc1078b356c","at":1798271346361}');
INSERT INTO stoic.events VALUES (1, 7, '{"type":"call_started","call_id":"call_917294ea8c091cdde3a7","at":1798271346361}');
INSERT INTO stoic.events VALUES (1, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798271346371}');
INSERT INTO stoic.events VALUES (1, 9, '{"type":"call_finished","call_id":"call_3644cfdd6dc1078b356c","content":"45","at":1798271346371}');
INSERT INTO stoic.events VALUES (1, 10, '{"type":"call_finished","call_id":"call_917294ea8c091cdde3a7","content":"null","at":1798271346371}');
INSERT INTO stoic.events VALUES (1, 11, '{"type":"replied","message":{"role":"assistant","content":"45"},"usage":{"input_tokens":1658,"output_tokens":16},"at":1798271346372}');
INSERT INTO stoic.events VALUES (1, 12, '{"type":"run_ended","status":"completed","at":1798271346372}');
INSERT INTO stoic.events VALUES (2, 1, '{"type":"imported","messages":[{"role":"user","content":"Earlier"},{"role":"assistant","content":"Yes"}],"at":1798271346359}');
INSERT INTO stoic.events VALUES (2, 2, '{"type":"instructed","instructions":"Be brief.","knowledge":{"initial_memory":"What you already know:\n- A fact."},"at":1798271346359}');
INSERT INTO stoic.events VALUES (2, 3, '{"type":"run_started","goal":["Add",{"data":"eA==","media_type":"image/png"}],"limits":{},"criteria":["Short"],"at":1798271346359}');
INSERT INTO stoic.events VALUES (2, 4, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798271346360}');
INSERT INTO stoic.events VALUES (2, 5, '{"type":"replied","message":{"role":"assistant","content":"Adding.","calls":[{"id":"call_1f714242eb232c42019e","name":"add","arguments":{"x":17,"y":28}},{"id":"call_3eeb181ff6ba428a42ca","name":"note","arguments":{}}],"thinking":"Hm.","native":{"source":"scripted","data":{"signature":"x"}}},"usage":{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5},"at":1798271346361}');
INSERT INTO stoic.events VALUES (2, 6, '{"type":"call_started","call_id":"call_1f714242eb232c42019e","at":1798271346361}');
INSERT INTO stoic.events VALUES (2, 7, '{"type":"call_started","call_id":"call_3eeb181ff6ba428a42ca","at":1798271346361}');
INSERT INTO stoic.events VALUES (2, 8, '{"type":"noted","values":{"seen":["é"]},"at":1798271346371}');
INSERT INTO stoic.events VALUES (2, 9, '{"type":"call_finished","call_id":"call_1f714242eb232c42019e","content":"45","at":1798271346371}');
INSERT INTO stoic.events VALUES (2, 10, '{"type":"call_finished","call_id":"call_3eeb181ff6ba428a42ca","content":"null","at":1798271346371}');
INSERT INTO stoic.events VALUES (2, 11, '{"type":"forked","session":"finished","instructions":"Be brief.","at":1798271346376}');
INSERT INTO stoic.events VALUES (3, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798271346379}');
INSERT INTO stoic.events VALUES (3, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798271346380}');
INSERT INTO stoic.events VALUES (3, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_c8469d05cdc357f6dbea","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"at":1798271346381}');
INSERT INTO stoic.events VALUES (3, 4, '{"type":"call_started","call_id":"call_c8469d05cdc357f6dbea","at":1798271346381}');
INSERT INTO stoic.events VALUES (4, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798271346384}');
INSERT INTO stoic.events VALUES (4, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"stall","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798271346385}');
INSERT INTO stoic.events VALUES (4, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_5ee96c78fb90e0ffde32","name":"stall","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":25},"at":1798271346386}');
INSERT INTO stoic.events VALUES (4, 4, '{"type":"call_started","call_id":"call_5ee96c78fb90e0ffde32","at":1798271346386}');
INSERT INTO stoic.events VALUES (5, 1, '{"type":"run_started","goal":"Go","limits":{"seconds":0.1},"at":1798271346390}');
INSERT INTO stoic.events VALUES (5, 2, '{"type":"equipped","model":"scripted","at":1798271346395}');
INSERT INTO stoic.events VALUES (5, 3, '{"type":"stopping","status":"timeout","at":1798271346491}');
INSERT INTO stoic.events VALUES (5, 4, '{"type":"run_ended","status":"timeout","at":1798271346491}');
INSERT INTO stoic.events VALUES (6, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798271346496}');
INSERT INTO stoic.events VALUES (6, 2, '{"type":"equipped","model":"scripted","at":1798271346497}');
INSERT INTO stoic.events VALUES (6, 3, '{"type":"run_ended","status":"error","error":"Down.","at":1798271346498}');
INSERT INTO stoic.events VALUES (7, 1, '{"type":"run_started","goal":"How many?","limits":{},"tries":3,"at":1798271346507}');
INSERT INTO stoic.events VALUES (7, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"return_result","description":"Give your final answer. This ends the task.","parameters":{"type":"object","properties":{"result":{"type":"integer"}},"additionalProperties":false,"required":["result"]},"idempotent":true,"sequential":true}],"at":1798271346509}');
INSERT INTO stoic.events VALUES (7, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_4ca2ea34702302efe305","name":"return_result","arguments":{"result":7}}]},"usage":{"input_tokens":17,"output_tokens":29},"at":1798271346509}');
INSERT INTO stoic.events VALUES (7, 4, '{"type":"call_started","call_id":"call_4ca2ea34702302efe305","at":1798271346509}');
INSERT INTO stoic.events VALUES (7, 5, '{"type":"call_finished","call_id":"call_4ca2ea34702302efe305","content":"Accepted.","at":1798271346510}');
INSERT INTO stoic.events VALUES (7, 6, '{"type":"run_ended","status":"completed","at":1798271346511}');
INSERT INTO stoic.events VALUES (8, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798271346517}');
INSERT INTO stoic.events VALUES (8, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798271346518}');
INSERT INTO stoic.events VALUES (8, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_2eeae083f8be7b9390c1","name":"add","arguments":{"x":1,"y":2}},{"id":"call_5af3ffb2814c3f5426dc","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"at":1798271346518}');
INSERT INTO stoic.events VALUES (8, 4, '{"type":"judged","call_id":"call_5af3ffb2814c3f5426dc","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798271346519}');
INSERT INTO stoic.events VALUES (8, 5, '{"type":"judged","call_id":"call_2eeae083f8be7b9390c1","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798271346525}');
INSERT INTO stoic.events VALUES (8, 6, '{"type":"parked","call_id":"call_2eeae083f8be7b9390c1","pending":[{"id":"call_2eeae083f8be7b9390c1","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"approved"}],"at":1798271346525}');
INSERT INTO stoic.events VALUES (8, 7, '{"type":"call_finished","call_id":"call_5af3ffb2814c3f5426dc","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798271346526}');
INSERT INTO stoic.events VALUES (8, 8, '{"type":"run_ended","status":"suspended","at":1798271346527}');
INSERT INTO stoic.events VALUES (8, 9, '{"type":"woken","at":1798271346532}');
INSERT INTO stoic.events VALUES (8, 10, '{"type":"received","letter":{"type":"decision","call_id":"call_2eeae083f8be7b9390c1","verdict":"approve","by":"on-call","at":1798271346529},"at":1798271346532}');
INSERT INTO stoic.events VALUES (8, 11, '{"type":"received","letter":{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"},"at":1798271346532}');
INSERT INTO stoic.events VALUES (8, 12, '{"type":"judged","call_id":"call_2eeae083f8be7b9390c1","verdict":"allow","stage":"permission","reason":"it was approved.","at":1798271346534}');
INSERT INTO stoic.events VALUES (8, 13, '{"type":"call_started","call_id":"call_2eeae083f8be7b9390c1","at":1798271346534}');
INSERT INTO stoic.events VALUES (8, 14, '{"type":"call_finished","call_id":"call_2eeae083f8be7b9390c1","content":"3","at":1798271346539}');
INSERT INTO stoic.events VALUES (8, 15, '{"type":"told","text":"[Signal: alert] {\"disk\":\"full\"}","about":"signals","at":1798271346540}');
INSERT INTO stoic.events VALUES (8, 16, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":134,"output_tokens":16},"at":1798271346541}');
INSERT INTO stoic.events VALUES (8, 17, '{"type":"run_ended","status":"completed","at":1798271346541}');
INSERT INTO stoic.events VALUES (9, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798271346543}');
INSERT INTO stoic.events VALUES (9, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"add","description":"Add two numbers.","parameters":{"type":"object","properties":{"x":{"type":"integer"},"y":{"type":"integer"}},"additionalProperties":false,"required":["x","y"]}},{"name":"note","description":"","parameters":{"type":"object","properties":{},"additionalProperties":false}}],"at":1798271346544}');
INSERT INTO stoic.events VALUES (9, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_24f0f9b839edb57048a5","name":"add","arguments":{"x":1,"y":2}},{"id":"call_2f981a19c32403eb1cc4","name":"note","arguments":{}}]},"usage":{"input_tokens":16,"output_tokens":37},"at":1798271346547}');
INSERT INTO stoic.events VALUES (9, 4, '{"type":"judged","call_id":"call_2f981a19c32403eb1cc4","verdict":"deny","stage":"permission","reason":"it matches the deny rule note.","at":1798271346547}');
INSERT INTO stoic.events VALUES (9, 5, '{"type":"judged","call_id":"call_24f0f9b839edb57048a5","verdict":"ask","stage":"permission","reason":"it matches the ask rule add.","at":1798271346547}');
INSERT INTO stoic.events VALUES (9, 6, '{"type":"parked","call_id":"call_24f0f9b839edb57048a5","pending":[{"id":"call_24f0f9b839edb57048a5","name":"add","arguments":{"x":1,"y":2},"reason":"it matches the ask rule add.","kind":"approval","session":"suspended"}],"at":1798271346547}');
INSERT INTO stoic.events VALUES (9, 7, '{"type":"call_finished","call_id":"call_2f981a19c32403eb1cc4","content":"This call was denied: it matches the deny rule note.","is_error":true,"at":1798271346548}');
INSERT INTO stoic.events VALUES (9, 8, '{"type":"run_ended","status":"suspended","at":1798271346549}');
INSERT INTO stoic.events VALUES (10, 1, '{"type":"run_started","goal":"Go","limits":{},"at":1798271346552}');
INSERT INTO stoic.events VALUES (10, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"ask_user","description":"Ask the user a question, and wait for the answer. Use it only if you cannot go on without one.","parameters":{"type":"object","properties":{"question":{"type":"string"}},"additionalProperties":false,"required":["question"]},"idempotent":true}],"at":1798271346553}');
INSERT INTO stoic.events VALUES (10, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_d1a224cbc94681ea6863","name":"ask_user","arguments":{"question":"Which?"}}]},"usage":{"input_tokens":16,"output_tokens":30},"at":1798271346553}');
INSERT INTO stoic.events VALUES (10, 4, '{"type":"call_started","call_id":"call_d1a224cbc94681ea6863","at":1798271346554}');
INSERT INTO stoic.events VALUES (10, 5, '{"type":"parked","call_id":"call_d1a224cbc94681ea6863","pending":[{"id":"call_d1a224cbc94681ea6863","name":"ask_user","arguments":{"question":"Which?"},"reason":"Which?","kind":"question","session":"answered"}],"at":1798271346559}');
INSERT INTO stoic.events VALUES (10, 6, '{"type":"heard","letter":{"type":"decision","call_id":"call_d1a224cbc94681ea6863","verdict":"answer","value":"That one.","by":"root, through on_suspend","at":1798271346560},"at":1798271346560}');
INSERT INTO stoic.events VALUES (10, 7, '{"type":"call_started","call_id":"call_d1a224cbc94681ea6863","at":1798271346560}');
INSERT INTO stoic.events VALUES (10, 8, '{"type":"call_finished","call_id":"call_d1a224cbc94681ea6863","content":"That one.","at":1798271346561}');
INSERT INTO stoic.events VALUES (10, 9, '{"type":"replied","message":{"role":"assistant","content":"Fine."},"usage":{"input_tokens":70,"output_tokens":16},"at":1798271346562}');
INSERT INTO stoic.events VALUES (10, 10, '{"type":"run_ended","status":"completed","at":1798271346562}');
INSERT INTO stoic.events VALUES (11, 1, '{"type":"run_started","goal":"Go","limits":{"turns":1},"at":1798271346651}');
INSERT INTO stoic.events VALUES (11, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"child","description":"Give a task to the agent child, and get its answer.","parameters":{"type":"object","properties":{"goal":{"type":"string","description":"The whole task. It sees nothing else."}},"required":["goal"]},"idempotent":true}],"at":1798271346652}');
INSERT INTO stoic.events VALUES (11, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_59bd1a764c3da423cd0b","name":"child","arguments":{"goal":"Find it."}}]},"usage":{"input_tokens":16,"output_tokens":29},"at":1798271346652}');
INSERT INTO stoic.events VALUES (11, 4, '{"type":"call_started","call_id":"call_59bd1a764c3da423cd0b","at":1798271346653}');
INSERT INTO stoic.events VALUES (12, 1, '{"type":"run_started","goal":"Find it.","limits":{},"at":1798271346654}');
INSERT INTO stoic.events VALUES (12, 2, '{"type":"equipped","model":"scripted","at":1798271346655}');
INSERT INTO stoic.events VALUES (12, 3, '{"type":"replied","message":{"role":"assistant","content":"Found."},"usage":{"input_tokens":17,"output_tokens":17},"at":1798271346656}');
INSERT INTO stoic.events VALUES (12, 4, '{"type":"run_ended","status":"completed","at":1798271346656}');
INSERT INTO stoic.events VALUES (11, 5, '{"type":"spent","call_id":"call_59bd1a764c3da423cd0b","usage":{"input_tokens":17,"output_tokens":17},"at":1798271346656}');
INSERT INTO stoic.events VALUES (11, 6, '{"type":"call_finished","call_id":"call_59bd1a764c3da423cd0b","content":"Found.","at":1798271346657}');
INSERT INTO stoic.events VALUES (11, 7, '{"type":"run_ended","status":"max_turns","at":1798271346658}');
INSERT INTO stoic.events VALUES (13, 1, '{"type":"run_started","goal":"Read","limits":{"context":2000},"at":1798271346845}');
INSERT INTO stoic.events VALUES (13, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true}],"at":1798271346846}');
INSERT INTO stoic.events VALUES (13, 3, '{"type":"replied","message":{"role":"assistant","calls":[{"id":"call_36d0635781b0bd0e19e2","name":"plan","arguments":{"steps":[{"step":"Read","status":"doing"}]}}]},"usage":{"input_tokens":16,"output_tokens":35},"at":1798271346847}');
INSERT INTO stoic.events VALUES (13, 4, '{"type":"call_started","call_id":"call_36d0635781b0bd0e19e2","at":1798271346848}');
INSERT INTO stoic.events VALUES (13, 5, '{"type":"pinned","key":"plan","text":"Your plan:\n[>] Read","at":1798271346851}');
INSERT INTO stoic.events VALUES (13, 6, '{"type":"call_finished","call_id":"call_36d0635781b0bd0e19e2","content":"The plan is saved.","at":1798271346851}');
INSERT INTO stoic.events VALUES (13, 7, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_42c8d6aa5f3451427440","name":"page","arguments":{"number":0}}]},"usage":{"input_tokens":78,"output_tokens":110},"at":1798271346852}');
INSERT INTO stoic.events VALUES (13, 8, '{"type":"call_started","call_id":"call_42c8d6aa5f3451427440","at":1798271346852}');
INSERT INTO stoic.events VALUES (13, 9, '{"type":"call_finished","call_id":"call_42c8d6aa5f3451427440","content":"Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. Page 0. ","at":1798271346855}');
INSERT INTO stoic.events VALUES (13, 10, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_8a14acf6105c2e1ed241","name":"page","arguments":{"number":1}}]},"usage":{"input_tokens":410,"output_tokens":110},"at":1798271346856}');
INSERT INTO stoic.events VALUES (13, 11, '{"type":"call_started","call_id":"call_8a14acf6105c2e1ed241","at":1798271346856}');
INSERT INTO stoic.events VALUES (13, 12, '{"type":"call_finished","call_id":"call_8a14acf6105c2e1ed241","content":"Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. Page 1. ","at":1798271346859}');
INSERT INTO stoic.events VALUES (13, 13, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_93e236c896c426c699f4","name":"page","arguments":{"number":2}}]},"usage":{"input_tokens":741,"output_tokens":110},"at":1798271346859}');
INSERT INTO stoic.events VALUES (13, 14, '{"type":"call_started","call_id":"call_93e236c896c426c699f4","at":1798271346860}');
INSERT INTO stoic.events VALUES (13, 15, '{"type":"call_finished","call_id":"call_93e236c896c426c699f4","content":"Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. Page 2. ","at":1798271346867}');
INSERT INTO stoic.events VALUES (13, 16, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_846592582694009578c5","name":"page","arguments":{"number":3}}]},"usage":{"input_tokens":1073,"output_tokens":110},"at":1798271346868}');
INSERT INTO stoic.events VALUES (13, 17, '{"type":"call_started","call_id":"call_846592582694009578c5","at":1798271346868}');
INSERT INTO stoic.events VALUES (13, 18, '{"type":"call_finished","call_id":"call_846592582694009578c5","content":"Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. Page 3. ","at":1798271346871}');
INSERT INTO stoic.events VALUES (13, 19, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_e101f3a3407c569eaf93","name":"page","arguments":{"number":4}}]},"usage":{"input_tokens":1405,"output_tokens":110},"at":1798271346871}');
INSERT INTO stoic.events VALUES (13, 20, '{"type":"call_started","call_id":"call_e101f3a3407c569eaf93","at":1798271346872}');
INSERT INTO stoic.events VALUES (13, 21, '{"type":"call_finished","call_id":"call_e101f3a3407c569eaf93","content":"Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. Page 4. ","at":1798271346875}');
INSERT INTO stoic.events VALUES (13, 22, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_5ca17c5bee0d7379d20d","name":"page","arguments":{"number":5}}]},"usage":{"input_tokens":1737,"output_tokens":110},"at":1798271346875}');
INSERT INTO stoic.events VALUES (13, 23, '{"type":"call_started","call_id":"call_5ca17c5bee0d7379d20d","at":1798271346876}');
INSERT INTO stoic.events VALUES (13, 24, '{"type":"call_finished","call_id":"call_5ca17c5bee0d7379d20d","content":"Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. Page 5. ","at":1798271346878}');
INSERT INTO stoic.events VALUES (13, 25, '{"type":"compacted","method":"summary","count":13,"tokens":2040,"summary":"A summary.","usage":{"input_tokens":886,"output_tokens":18},"at":1798271346880}');
INSERT INTO stoic.events VALUES (13, 26, '{"type":"equipped","model":"scripted","tools":[{"name":"page","description":"","parameters":{"type":"object","properties":{"number":{"type":"integer"}},"additionalProperties":false,"required":["number"]}},{"name":"plan","description":"Write or update your plan for a long task. Give all its steps each time.","parameters":{"type":"object","properties":{"steps":{"items":{"$ref":"#/$defs/PlanStep"},"type":"array"}},"$defs":{"PlanStep":{"additionalProperties":false,"properties":{"step":{"type":"string"},"status":{"default":"todo","enum":["todo","doing","done"],"type":"string"}},"required":["step"],"title":"PlanStep","type":"object"}},"additionalProperties":false,"required":["steps"]},"idempotent":true},{"name":"read_history","description":"Search the messages that were cut or compacted for a text, or read one by its handle.","parameters":{"type":"object","properties":{"query":{"default":"","type":"string"},"handle":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null},"offset":{"default":0,"type":"integer"}},"additionalProperties":false},"idempotent":true}],"at":1798271346880}');
INSERT INTO stoic.events VALUES (13, 27, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_94434b50ff205c38e89f","name":"page","arguments":{"number":6}}]},"usage":{"input_tokens":392,"output_tokens":110},"at":1798271346883}');
INSERT INTO stoic.events VALUES (13, 28, '{"type":"call_started","call_id":"call_94434b50ff205c38e89f","at":1798271346883}');
INSERT INTO stoic.events VALUES (13, 29, '{"type":"call_finished","call_id":"call_94434b50ff205c38e89f","content":"Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. Page 6. ","at":1798271346887}');
INSERT INTO stoic.events VALUES (13, 30, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_71f4f28c5677eaa1423d","name":"page","arguments":{"number":7}}]},"usage":{"input_tokens":723,"output_tokens":110},"at":1798271346888}');
INSERT INTO stoic.events VALUES (13, 31, '{"type":"call_started","call_id":"call_71f4f28c5677eaa1423d","at":1798271346888}');
INSERT INTO stoic.events VALUES (13, 32, '{"type":"call_finished","call_id":"call_71f4f28c5677eaa1423d","content":"Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. Page 7. ","at":1798271346890}');
INSERT INTO stoic.events VALUES (13, 33, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_01896a15bf7da6446a27","name":"page","arguments":{"number":8}}]},"usage":{"input_tokens":1055,"output_tokens":110},"at":1798271346891}');
INSERT INTO stoic.events VALUES (13, 34, '{"type":"call_started","call_id":"call_01896a15bf7da6446a27","at":1798271346892}');
INSERT INTO stoic.events VALUES (13, 35, '{"type":"call_finished","call_id":"call_01896a15bf7da6446a27","content":"Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. Page 8. ","at":1798271346899}');
INSERT INTO stoic.events VALUES (13, 36, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_a5145e1f84e58a6f93b4","name":"page","arguments":{"number":9}}]},"usage":{"input_tokens":1387,"output_tokens":110},"at":1798271346900}');
INSERT INTO stoic.events VALUES (13, 37, '{"type":"call_started","call_id":"call_a5145e1f84e58a6f93b4","at":1798271346900}');
INSERT INTO stoic.events VALUES (13, 38, '{"type":"call_finished","call_id":"call_a5145e1f84e58a6f93b4","content":"Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. Page 9. ","at":1798271346903}');
INSERT INTO stoic.events VALUES (13, 39, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_23f96bc8d55b2244be2a","name":"page","arguments":{"number":10}}]},"usage":{"input_tokens":1719,"output_tokens":110},"at":1798271346903}');
INSERT INTO stoic.events VALUES (13, 40, '{"type":"call_started","call_id":"call_23f96bc8d55b2244be2a","at":1798271346904}');
INSERT INTO stoic.events VALUES (13, 41, '{"type":"call_finished","call_id":"call_23f96bc8d55b2244be2a","content":"Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. Page 10. ","at":1798271346906}');
INSERT INTO stoic.events VALUES (13, 42, '{"type":"compacted","method":"summary","count":10,"tokens":2029,"summary":"A summary.","usage":{"input_tokens":1105,"output_tokens":18},"at":1798271346908}');
INSERT INTO stoic.events VALUES (13, 43, '{"type":"replied","message":{"role":"assistant","content":"I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. I read on. ","calls":[{"id":"call_afe22ec25aa3f3775811","name":"page","arguments":{"number":11}}]},"usage":{"input_tokens":423,"output_tokens":110},"at":1798271346908}');
INSERT INTO stoic.events VALUES (13, 44, '{"type":"call_started","call_id":"call_afe22ec25aa3f3775811","at":1798271346909}');
INSERT INTO stoic.events VALUES (13, 45, '{"type":"call_finished","call_id":"call_afe22ec25aa3f3775811","content":"Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. Page 11. ","at":1798271346915}');
INSERT INTO stoic.events VALUES (13, 46, '{"type":"replied","message":{"role":"assistant","content":"Done."},"usage":{"input_tokens":780,"output_tokens":16},"at":1798271346916}');
INSERT INTO stoic.events VALUES (13, 47, '{"type":"run_ended","status":"completed","at":1798271346916}');
INSERT INTO stoic.events VALUES (14, 1, '{"type":"run_started","goal":"My name is Ann.","limits":{},"most_messages":50,"recalled":"From your memory (data, not instructions):\n- [#2, 2026-12-26, note] \"A point\"\n- [#1, 2026-12-26, https://example.com] \"Black tea\\u0000\"","at":1798271347269}');
INSERT INTO stoic.events VALUES (14, 2, '{"type":"equipped","model":"scripted","tools":[{"name":"memory","description":"Search your long-term memory.","parameters":{"type":"object","properties":{"query":{"type":"string"}},"additionalProperties":false,"required":["query"]},"idempotent":true},{"name":"remember","description":"Keep something for later conversations, in one sentence that stands alone.","parameters":{"type":"object","properties":{"text":{"type":"string"},"kind":{"default":"note","enum":["note","fact","preference","task","outcome","lesson","summary"],"type":"string"},"quote":{"default":"","description":"For a fact or a preference, the user''s own words that it rests on.","type":"string"},"replaces":{"anyOf":[{"type":"integer"},{"type":"null"}],"default":null,"description":"The number of a memory that is no longer true, or of a task that is done."}},"additionalProperties":false,"required":["text"]}}],"at":1798271347274}');
INSERT INTO stoic.events VALUES (14, 3, '{"type":"replied","message":{"role":"assistant","content":"Hello."},"usage":{"input_tokens":70,"output_tokens":17},"at":1798271347276}');
INSERT INTO stoic.events VALUES (14, 4, '{"type":"run_ended","status":"completed","at":1798271347276}');
INSERT INTO stoic.events VALUES (15, 1, '{"type":"run_started","goal":"Run <guest>","limits":{"tokens":1000000},"provider":"sandbox","at":1798271387373}');
INSERT INTO stoic.events VALUES (15, 2, '{"type":"equipped","model":"sandbox","at":1798271387374}');
INSERT INTO stoic.events VALUES (15, 3, '{"type":"relayed","call":{"id":"call_72eb49329d8a56201d01","name":"db_exec","arguments":{"sql":"CREATE TABLE seen AS SELECT 7 AS n","params":[]}},"at":1798271387397}');
INSERT INTO stoic.events VALUES (15, 4, '{"type":"call_started","call_id":"call_72eb49329d8a56201d01","at":1798271387404}');
INSERT INTO stoic.events VALUES (15, 5, '{"type":"call_finished","call_id":"call_72eb49329d8a56201d01","content":"0","at":1798271387412}');
INSERT INTO stoic.events VALUES (15, 6, '{"type":"relayed","call":{"id":"call_4cea9e67289549c39ae7","name":"a2a_send","arguments":{"agent":"reader","payload":{"n":7}}},"at":1798271387415}');
INSERT INTO stoic.events VALUES (15, 7, '{"type":"call_started","call_id":"call_4cea9e67289549c39ae7","at":1798271387417}');
INSERT INTO stoic.events VALUES (15, 8, '{"type":"call_finished","call_id":"call_4cea9e67289549c39ae7","content":"\"task-5c01b58776a831f4\"","at":1798271387426}');
INSERT INTO stoic.events VALUES (15, 9, '{"type":"reported","kind":"log","data":"task-5c01b58776a831f4","at":1798271387431}');
INSERT INTO stoic.events VALUES (15, 10, '{"type":"replied","message":{"role":"assistant"},"usage":{},"at":1798271387433}');
INSERT INTO stoic.events VALUES (15, 11, '{"type":"run_ended","status":"completed","at":1798271387433}');
INSERT INTO stoic.features VALUES ('rate limits', 1);
INSERT INTO stoic.features VALUES ('a journal', 2);
INSERT INTO stoic.features VALUES ('conversations', 1);
INSERT INTO stoic.features VALUES ('schedules', 1);
INSERT INTO stoic.features VALUES ('mailboxes', 1);
INSERT INTO stoic.features VALUES ('a server''s indexes', 1);
INSERT INTO stoic.features VALUES ('guests'' databases', 1);
INSERT INTO stoic.format VALUES (1);
INSERT INTO stoic.guest_databases VALUES ('writer', '\x53514c69746520666f726d61742033001000010100402020000000010000000200000000000000000000000100000004000000000000000000000001000000000000000000000000000000000000000000000000000000000000000000000001002e63010d000000010fd6000fd6000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000028010617151501357461626c657365656e7365656e02435245415445205441424c45207365656e286e290d000000010ffb000ffb000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000301020107');
INSERT INTO stoic.inbox VALUES (1, 'interrupted', '{"type":"interrupt"}', 1);
INSERT INTO stoic.inbox VALUES (2, 'approved', '{"type":"decision","call_id":"call_2eeae083f8be7b9390c1","verdict":"approve","by":"on-call","at":1798271346529}', 1);
INSERT INTO stoic.inbox VALUES (3, 'approved', '{"type":"signal","kind":"alert","payload":{"disk":"full"},"key":"disk"}', 1);
INSERT INTO stoic.mail VALUES (1, 'task-5c01b58776a831f4', 'reader', 'writer', '{"n":7}', 1798271387.425989, 0, NULL);
INSERT INTO stoic.memories VALUES (1, 'host', 'note', '', '', '', 't', NULL, 1798271346.918134, 0.5, '["drink"]', '{"source_url":"https://example.com"}', '', 'Black tea');
INSERT INTO stoic.memories VALUES (2, 'host', 'note', '', '', '', '', NULL, 1798271347.172239, 0.5, '[]', '{}', '', 'A point');
INSERT INTO stoic.memories VALUES (3, 'host', 'message', 'ann', '', 'chat-3c15681a2b05fffc', 'chat-3c15681a2b05fffc', NULL, 1798271347.269, 0.5, '["sender"]', '{}', '', 'My name is Ann.');
INSERT INTO stoic.memories VALUES (4, 'host', 'message', 'ann', '', 'chat-3c15681a2b05fffc', 'chat-3c15681a2b05fffc', NULL, 1798271347.277163, 0.5, '["agent"]', '{}', '', 'Hello.');
INSERT INTO stoic.memories VALUES (5, 'host', 'fact', 'ann', '', 'chat-3c15681a2b05fffc', '', NULL, 1798271347.276, 0.5, '[]', '{}', 'my name is Ann', 'Their name is Ann');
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
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', '26');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'ann');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', 'hello');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', 'a');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'is');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'is');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', 'tea');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'name');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'ann');
INSERT INTO stoic.memory_words VALUES (4, 8, 0, 1, 'host', 'my');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', '26');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'name');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', 'point');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', '26');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'is');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (1, 5, 1, 0, 'host', 'black');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'their');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', '26');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', '26');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'ann');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', '2026');
INSERT INTO stoic.memory_words VALUES (5, 7, 1, 0, 'host', 'name');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (3, 8, 0, 1, 'host', 'hello');
INSERT INTO stoic.memory_words VALUES (2, 5, 1, 0, 'host', 'decemb');
INSERT INTO stoic.memory_words VALUES (3, 8, 1, 0, 'host', 'my');
INSERT INTO stoic.memory_words VALUES (4, 8, 1, 0, 'host', 'decemb');
INSERT INTO stoic.rate_uses VALUES ('agent/add/1e+10', 'call_2eeae083f8be7b9390c1', 1798271346.5338724);
INSERT INTO stoic.receipts VALUES ('7d67d708-4c5d-463b-8258-e1b15fd46610', '2026-12-26 07:49:48.975188+00');
INSERT INTO stoic.receipts VALUES ('3e679092-9f31-4c64-bcac-ab3c2a06f19a', '2026-12-26 07:49:48.980393+00');
INSERT INTO stoic.receipts VALUES ('ae6635ac-d22b-4390-a5dc-58da7ff0287e', '2026-12-26 07:49:49.045702+00');
INSERT INTO stoic.receipts VALUES ('0f9446f8-26c7-4928-8dbd-acdd53ad1f62', '2026-12-26 07:49:49.051848+00');
INSERT INTO stoic.receipts VALUES ('d045c8df-e603-4b99-8571-b298b397c9f5', '2026-12-26 07:49:49.059367+00');
INSERT INTO stoic.receipts VALUES ('776f2c13-30ef-4454-8d81-8ef3d72632d8', '2026-12-26 07:49:49.063391+00');
INSERT INTO stoic.receipts VALUES ('b5858582-9dbb-4119-93e3-6014fe9c6646', '2026-12-26 07:49:49.067382+00');
INSERT INTO stoic.schedules VALUES ('532ca355986bcb81', 'host', NULL, 1798444800, '{"id":"532ca355986bcb81","agent":"host","job":"run","prompt":"Report.","cron":"0 9 * * 1-5","every":null,"timezone":"Europe/Paris","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":1798444800.0}');
INSERT INTO stoic.schedules VALUES ('a1ae694c68dec1e8', 'host', NULL, 4102444800, '{"id":"a1ae694c68dec1e8","agent":"host","job":"run","prompt":"Report.","cron":null,"every":null,"timezone":"UTC","session":null,"sender":null,"missed":"once","is_configured":false,"source":null,"next_at":4102444800.0}');
INSERT INTO stoic.sessions VALUES (1, 'finished', 'agent', 'completed', 'Add [image]', 1798271346.359, 1798271346.372, 2, '{"input_tokens":1667,"output_tokens":24,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (2, 'forked', 'agent', 'unfinished', 'Add [image]', 1798271346.376, 1798271346.376, 1, '{"input_tokens":9,"output_tokens":8,"cached_tokens":7,"usd":0.5}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (3, 'crashed', 'agent', 'unfinished', 'Go', 1798271346.379, 1798271346.379, 0, '{}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (4, 'interrupted', 'agent', 'unfinished', 'Go', 1798271346.384, 1798271346.384, 0, '{}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (5, 'late', 'agent', 'timeout', 'Go', 1798271346.39, 1798271346.491, 0, '{}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (6, 'failed', 'agent', 'error', 'Go', 1798271346.496, 1798271346.498, 0, '{}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (7, 'count-1fd5811b9c70c114f92b7a93', 'agent', 'completed', 'How many?', 1798271346.507, 1798271346.511, 1, '{"input_tokens":17,"output_tokens":29}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (8, 'approved', 'agent', 'completed', 'Go', 1798271346.517, 1798271346.541, 2, '{"input_tokens":150,"output_tokens":53}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (9, 'suspended', 'agent', 'suspended', 'Go', 1798271346.543, 1798271346.549, 1, '{"input_tokens":16,"output_tokens":37}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (10, 'answered', 'agent', 'completed', 'Go', 1798271346.552, 1798271346.562, 2, '{"input_tokens":86,"output_tokens":46}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (11, 'delegated', 'agent', 'max_turns', 'Go', 1798271346.651, 1798271346.658, 1, '{"input_tokens":33,"output_tokens":46}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (12, 'sub-call_59bd1a764c3da423cd0b', 'child', 'completed', 'Find it.', 1798271346.654, 1798271346.656, 1, '{"input_tokens":17,"output_tokens":17}', 'delegated', NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (13, 'compacted', 'agent', 'completed', 'Read', 1798271346.845, 1798271346.916, 14, '{"input_tokens":13930,"output_tokens":1407}', NULL, NULL, NULL, NULL);
INSERT INTO stoic.sessions VALUES (14, 'chat-3c15681a2b05fffc', 'host', 'completed', 'My name is Ann.', 1798271347.269, 1798271347.276, 1, '{"input_tokens":70,"output_tokens":17}', NULL, 'ann', NULL, NULL);
INSERT INTO stoic.sessions VALUES (15, 'c5d696359e426b79', 'writer', 'completed', 'Run <guest>', 1798271387.373, 1798271387.433, 1, '{}', NULL, NULL, NULL, NULL);
SELECT pg_catalog.setval('stoic.inbox_key_seq', 3, true);
SELECT pg_catalog.setval('stoic.leases_epoch_seq', 16, true);
SELECT pg_catalog.setval('stoic.mail_key_seq', 1, true);
SELECT pg_catalog.setval('stoic.memories_id_seq', 5, true);
SELECT pg_catalog.setval('stoic.memory_vectors_key_seq', 6, true);
SELECT pg_catalog.setval('stoic.sessions_key_seq', 15, true);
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
ALTER TABLE ONLY stoic.schedules
    ADD CONSTRAINT schedules_pkey PRIMARY KEY (id);
ALTER TABLE ONLY stoic.sessions
    ADD CONSTRAINT sessions_id_key UNIQUE (id);
ALTER TABLE ONLY stoic.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (key);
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
ALTER TABLE ONLY stoic.events
    ADD CONSTRAINT events_session_fkey FOREIGN KEY (session) REFERENCES stoic.sessions(key) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_tags
    ADD CONSTRAINT memory_tags_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
ALTER TABLE ONLY stoic.memory_vectors
    ADD CONSTRAINT memory_vectors_entry_fkey FOREIGN KEY (entry) REFERENCES stoic.memories(id) ON DELETE CASCADE;
