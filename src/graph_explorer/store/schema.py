"""The migrations of graph.db. A released one is never edited: add another."""

_FIRST = """
CREATE TABLE revision (number INTEGER NOT NULL);  -- rises with every commit; viewers poll it
INSERT INTO revision VALUES (0);

CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    status TEXT NOT NULL,
    title TEXT NOT NULL,
    actor TEXT NOT NULL,
    spec TEXT NOT NULL,  -- JSON: what is needed to resume it
    started_at TEXT NOT NULL,
    finished_at TEXT,
    cancel_requested INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE tasks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs,
    step INTEGER NOT NULL,
    enricher TEXT NOT NULL,
    params TEXT NOT NULL,
    node INTEGER NOT NULL,
    outcome TEXT NOT NULL DEFAULT 'pending',
    complete INTEGER NOT NULL DEFAULT 0,
    message TEXT NOT NULL DEFAULT '',
    warnings TEXT NOT NULL DEFAULT '[]',
    found TEXT NOT NULL DEFAULT '[]',  -- node ids, in page or rank order
    captures TEXT NOT NULL DEFAULT '[]',
    finished_at TEXT
);
CREATE INDEX tasks_by_run ON tasks (run, outcome, complete);
CREATE INDEX tasks_by_node ON tasks (node);

CREATE TABLE captures (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    url TEXT NOT NULL,
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    media_type TEXT NOT NULL,
    captured_at TEXT NOT NULL,
    profile TEXT,
    logged_in INTEGER NOT NULL,
    UNIQUE (sha256, captured_at, kind, url)
);

CREATE TABLE observations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs,
    task INTEGER,
    node INTEGER,  -- the task's target; NULL for an edit or an import
    origin TEXT NOT NULL,
    enricher TEXT,
    profile TEXT,
    complete INTEGER NOT NULL,
    observed_at TEXT NOT NULL,
    topics TEXT NOT NULL DEFAULT '[]',  -- of its facts
    looked_for TEXT NOT NULL DEFAULT '[]',  -- further topics; one that ends in * is a prefix
    fallen TEXT NOT NULL DEFAULT '[]',  -- its topics that no longer stand
    withdrawn INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX observations_by_run ON observations (run);
CREATE INDEX observations_by_node ON observations (node, enricher, profile) WHERE node IS NOT NULL;

-- Each row is a fact together with its source. Only `standing` ever changes.
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    observation INTEGER NOT NULL,
    topic TEXT NOT NULL,
    node INTEGER,
    link INTEGER,
    field TEXT NOT NULL,
    item TEXT,  -- identifies an item of a list; NULL for a single value
    value TEXT,  -- JSON; NULL when it is a deletion
    volatile TEXT,
    capture INTEGER,
    locator TEXT NOT NULL,
    standing INTEGER NOT NULL DEFAULT 1
);
CREATE INDEX facts_by_observation ON facts (observation);
CREATE INDEX facts_by_node ON facts (node, standing) WHERE node IS NOT NULL;
CREATE INDEX facts_by_link ON facts (link, standing) WHERE link IS NOT NULL;
CREATE INDEX facts_by_visit ON facts (capture) WHERE field = '@visit';

-- In nodes and links, the columns after the key are current values, which can be rebuilt from the facts.
CREATE TABLE nodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    family TEXT NOT NULL,
    key TEXT NOT NULL,
    visible INTEGER NOT NULL DEFAULT 0,
    type TEXT NOT NULL,
    type_chosen INTEGER NOT NULL DEFAULT 0,
    label TEXT NOT NULL,
    merged_into INTEGER,
    revision INTEGER NOT NULL DEFAULT 0,
    tags TEXT NOT NULL DEFAULT '[]',
    notes TEXT NOT NULL DEFAULT '[]',
    metadata TEXT NOT NULL DEFAULT '{}',
    UNIQUE (family, key)
);
CREATE INDEX nodes_by_type ON nodes (type) WHERE visible;
CREATE INDEX nodes_by_revision ON nodes (revision);
CREATE INDEX nodes_by_group ON nodes (merged_into) WHERE merged_into IS NOT NULL;
CREATE INDEX nodes_with_tags ON nodes (tags) WHERE tags != '[]';

CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    source INTEGER NOT NULL,
    relation TEXT NOT NULL,
    target INTEGER NOT NULL,
    key TEXT NOT NULL,
    standing INTEGER NOT NULL DEFAULT 0,
    from_node INTEGER NOT NULL,  -- source and target, after merges
    to_node INTEGER NOT NULL,
    revision INTEGER NOT NULL DEFAULT 0,
    fields TEXT NOT NULL DEFAULT '{}',
    UNIQUE (source, target, relation, key)
);
CREATE INDEX links_from ON links (from_node);
CREATE INDEX links_to ON links (to_node);
CREATE INDEX links_by_revision ON links (revision);
CREATE INDEX links_that_merge ON links (standing) WHERE relation = 'same_as';

CREATE VIEW visible_links AS
    SELECT links.id, from_node, relation, to_node, fields, links.revision FROM links
    CROSS JOIN nodes AS one ON one.id = from_node
    CROSS JOIN nodes AS other ON other.id = to_node
    WHERE standing AND relation != 'same_as' AND one.visible AND other.visible;

-- Where the person dragged a node to. It is no fact, so it is outside runs and undo.
CREATE TABLE positions (node INTEGER PRIMARY KEY, x REAL NOT NULL, y REAL NOT NULL);

CREATE VIRTUAL TABLE node_words USING fts5 (
    label, metadata, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE capture_words USING fts5 (
    text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2'
)
"""

# Search folds letters and covers all that a page shows. `search.indexing` works off the backlog.
_FOLDED_SEARCH = """
CREATE INDEX captures_by_moment ON captures (captured_at, url);
CREATE TABLE unindexed_nodes (id INTEGER PRIMARY KEY);
CREATE TABLE unindexed_captures (id INTEGER PRIMARY KEY);
INSERT INTO unindexed_nodes SELECT id FROM nodes WHERE visible;
INSERT INTO unindexed_captures SELECT id FROM captures WHERE kind IN ('text', 'dom')
"""

# The messages of a task or a run with their codes, as JSON. The older columns keep the English text.
_CODED_MESSAGES = """
ALTER TABLE tasks ADD COLUMN coded TEXT;
ALTER TABLE runs ADD COLUMN coded TEXT
"""

# A company's key without its register, and without the letters and zeros around its number.
SIGNIFICANT_PART = """rtrim(ltrim(substr(key, 10, instr(key || '@', '@') - 10), 'ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÜČ0'),
    'ABCDEFGHIJKLMNOPQRSTUVWXYZÄÖÜČ')"""
# Companies are found by any spelling of their number, and search finds the values that other values hide.
_RIVAL_VALUES = f"""
CREATE INDEX nodes_by_register_number ON nodes ({SIGNIFICANT_PART}) WHERE key GLOB 'registry:*';
INSERT OR IGNORE INTO unindexed_nodes SELECT merged_into FROM nodes WHERE merged_into IS NOT NULL;
INSERT OR IGNORE INTO unindexed_nodes SELECT node FROM facts WHERE node IS NOT NULL AND standing = 1
    AND field != '@visit' GROUP BY node, field HAVING min(value) != max(value) AND count(item) < count(*)
"""

# The review queue. A candidate is no fact: accepting it writes the facts.
_REVIEW_QUEUE = """
CREATE TABLE IF NOT EXISTS candidates (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    node INTEGER NOT NULL,
    other INTEGER,  -- the second node of a duplicate
    kind TEXT NOT NULL,
    source TEXT NOT NULL,
    entry TEXT NOT NULL,
    entry_type TEXT,
    entry_key TEXT,
    fields TEXT,  -- JSON
    capture INTEGER,
    locator TEXT,
    score REAL,
    reasons TEXT,  -- JSON: coded messages
    fingerprint TEXT,  -- of the data of both sides
    UNIQUE (node, kind, source, entry)
);
CREATE INDEX IF NOT EXISTS candidates_by_other ON candidates (other);
CREATE TABLE IF NOT EXISTS proposals (
    candidate INTEGER NOT NULL, run INTEGER NOT NULL, PRIMARY KEY (candidate, run)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS decisions (
    candidate INTEGER NOT NULL, run INTEGER NOT NULL, status TEXT NOT NULL, fingerprint TEXT NOT NULL,
    PRIMARY KEY (candidate, run)
) WITHOUT ROWID
"""

# Watches and their alerts. Where to send notifications is a secret, so the app folder holds that.
_WATCHES = """
CREATE TABLE IF NOT EXISTS watches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    uid TEXT NOT NULL,
    run INTEGER NOT NULL,
    every_s INTEGER NOT NULL,
    checked_at TEXT NOT NULL,
    checks INTEGER NOT NULL DEFAULT 0,
    options TEXT NOT NULL,
    problems TEXT NOT NULL DEFAULT '{}',
    rotating TEXT NOT NULL DEFAULT '[]'
);
CREATE TABLE IF NOT EXISTS watch_runs (
    watch INTEGER NOT NULL,
    run INTEGER NOT NULL,
    last_observation INTEGER NOT NULL,
    notices TEXT NOT NULL,  -- JSON: the nodes whose pages showed a notice, and so are not compared with
    spare TEXT,  -- of a run that found nothing new, its problems: the next such run with the same ones replaces it
    PRIMARY KEY (watch, run)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS watch_hits (
    watch INTEGER NOT NULL, candidate INTEGER NOT NULL, fields TEXT NOT NULL, capture INTEGER,
    PRIMARY KEY (watch, candidate)
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    watch TEXT NOT NULL,
    uid TEXT NOT NULL,
    kind TEXT NOT NULL,
    run INTEGER,
    raised_at TEXT NOT NULL,
    waiting INTEGER NOT NULL,
    delivered TEXT NOT NULL DEFAULT '[]',
    totals TEXT NOT NULL,
    causes TEXT NOT NULL,
    message TEXT NOT NULL  -- JSON: a coded message
);
CREATE TABLE IF NOT EXISTS alert_changes (alert INTEGER NOT NULL, node INTEGER NOT NULL, change TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS alert_changes_by_alert ON alert_changes (alert);
CREATE TABLE IF NOT EXISTS discarded_files (sha256 TEXT PRIMARY KEY) WITHOUT ROWID
"""

# What a run has met and what it left unopened. For a crawl this is also the queue.
_LEADS = """
CREATE TABLE IF NOT EXISTS crawls (task INTEGER PRIMARY KEY, run INTEGER NOT NULL, site TEXT NOT NULL);
CREATE INDEX IF NOT EXISTS crawls_by_run ON crawls (run);
CREATE TABLE IF NOT EXISTS leads (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL,
    crawl INTEGER NOT NULL,  -- the crawl's first task, or 0
    key TEXT NOT NULL,
    url TEXT NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    reason TEXT,  -- why it was not opened
    depth INTEGER NOT NULL,
    source INTEGER,
    capture INTEGER,
    locator TEXT NOT NULL,
    task INTEGER,
    more_pages INTEGER NOT NULL,
    is_read INTEGER NOT NULL,
    UNIQUE (run, crawl, key)
);
CREATE INDEX IF NOT EXISTS leads_by_task ON leads (task) WHERE task IS NOT NULL
"""

# Text is indexed by page. These tables follow from the facts and the evidence, and `search.indexing` fills them.
_PAGED_SEARCH = """
DROP TABLE IF EXISTS capture_words;
CREATE TABLE IF NOT EXISTS passages (id INTEGER PRIMARY KEY, page INTEGER, start INTEGER NOT NULL, text TEXT NOT NULL);
CREATE VIRTUAL TABLE IF NOT EXISTS passage_words USING fts5 (
    text, content='', contentless_delete=1, tokenize='unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE IF NOT EXISTS passage_terms USING fts5vocab (passage_words, row);
CREATE VIRTUAL TABLE IF NOT EXISTS node_terms USING fts5vocab (node_words, row);
-- The words of all passages, for near spellings. Listing them from `passage_terms` would read the whole index.
CREATE TABLE IF NOT EXISTS vocabulary (size INTEGER, word TEXT, PRIMARY KEY (size, word)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS node_texts (
    capture INTEGER, node INTEGER, type TEXT NOT NULL, is_main INTEGER NOT NULL, visit INTEGER NOT NULL,
    PRIMARY KEY (capture, node)
) WITHOUT ROWID;
CREATE INDEX IF NOT EXISTS node_texts_by_node ON node_texts (node);
CREATE TABLE IF NOT EXISTS documents (
    node INTEGER PRIMARY KEY, type TEXT NOT NULL, pages INTEGER NOT NULL, unread TEXT
);
CREATE INDEX IF NOT EXISTS unread_documents ON documents (node) WHERE unread IS NOT NULL;
CREATE INDEX IF NOT EXISTS visits_by_node ON facts (node) WHERE field = '@visit';
INSERT OR IGNORE INTO unindexed_captures SELECT id FROM captures WHERE kind IN ('text', 'dom');
INSERT OR IGNORE INTO unindexed_nodes SELECT id FROM nodes WHERE visible AND type = 'Document'
    UNION SELECT coalesce(merged_into, nodes.id) FROM facts JOIN nodes ON nodes.id = node WHERE field = '@visit'
"""

# The draft of the report. `nodes` and `links` are JSON lists of ids.
_REPORT_DRAFT = """
CREATE TABLE IF NOT EXISTS draft_items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    position INTEGER NOT NULL,
    kind TEXT NOT NULL,
    nodes TEXT NOT NULL,
    links TEXT NOT NULL,
    text TEXT NOT NULL,
    actor TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS draft_settings (name TEXT PRIMARY KEY, text TEXT NOT NULL) WITHOUT ROWID
"""

MIGRATIONS = (
    _FIRST,
    _FOLDED_SEARCH,
    _CODED_MESSAGES,
    _RIVAL_VALUES,
    _REVIEW_QUEUE,
    _WATCHES,
    _LEADS,
    _PAGED_SEARCH,
    _REPORT_DRAFT,
)
