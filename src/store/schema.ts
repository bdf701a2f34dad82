/** "CGpi". Tells our database from any other at the same path. */
export const APPLICATION_ID = 0x43477069;

/** Raise it with any change to the tables. An older index is rebuilt; a newer one is left alone. */
export const FORMAT_VERSION = 3;

/**
 * The id of a symbol, an edge or an unresolved site is `file id * ROWS_PER_FILE + slot`, so that one file's
 * rows are one range of the primary key. A file's own symbol has slot 0, and a symbol keeps its slot for as
 * long as it keeps its key. Ids depend on history: nothing is ever ordered by them.
 */
export const ROWS_PER_FILE = 2 ** 20;

/** Routes and bridges, which are composed from many files, take the slots from here on in the file of their site. */
export const FIRST_COMPOSED_SLOT = ROWS_PER_FILE - 2 ** 17;

/** Edges by value flow, which also rest on many files, take the slots from here up to those. */
export const FIRST_FLOW_SLOT = FIRST_COMPOSED_SLOT - 2 ** 17;

/** Kinds, confidences and reasons are positions in the lists of `facts/graph.ts`. */
export const TABLES = `
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE files (
  id INTEGER PRIMARY KEY,
  path TEXT NOT NULL UNIQUE,
  language TEXT NOT NULL,
  flags INTEGER NOT NULL,
  state TEXT NOT NULL, -- indexed, partial, skipped or ignored
  reason TEXT,         -- why it is partial or skipped
  size INTEGER NOT NULL,
  lines INTEGER NOT NULL,
  stamp TEXT NOT NULL, -- what the disk said of the file when it was read
  hash TEXT NOT NULL   -- the id that git gives these bytes
);

CREATE TABLE symbols (
  id INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,
  name TEXT NOT NULL,  -- a file's is its base name
  qualified_name TEXT, -- null when it is the name; a file's is null, and stands for its path
  key TEXT,            -- null when it is the qualified name
  parent INTEGER,      -- a slot of the same file; null for the file
  line INTEGER NOT NULL,
  col INTEGER NOT NULL,
  start_line INTEGER NOT NULL,
  end_line INTEGER NOT NULL,
  signature TEXT NOT NULL,
  doc TEXT NOT NULL,
  flags INTEGER NOT NULL,
  merged_into INTEGER  -- set when this only declares another symbol; such a row is no symbol to users
);

CREATE TABLE edges (
  id INTEGER PRIMARY KEY, -- in the range of the file where the site stands
  kind INTEGER NOT NULL,
  source INTEGER NOT NULL,
  target INTEGER NOT NULL,
  line INTEGER NOT NULL,
  col INTEGER NOT NULL,
  confidence INTEGER NOT NULL,
  rule INTEGER NOT NULL,
  access INTEGER NOT NULL,
  origin TEXT -- of an edge by value flow: where the value came from
);

CREATE TABLE rules (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

CREATE TABLE unresolved_refs (
  id INTEGER PRIMARY KEY,
  kind INTEGER NOT NULL,
  source INTEGER NOT NULL,
  name TEXT NOT NULL,
  line INTEGER NOT NULL,
  col INTEGER NOT NULL,
  reason INTEGER NOT NULL
);

-- One row a file, by its id: see facts/layout.ts and facts/outside.ts.
CREATE TABLE layouts (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE outside_sites (id INTEGER PRIMARY KEY, data BLOB NOT NULL);
`;

/** What only an update reads. A skipped file has no row in any of them. Lists of numbers are typed arrays' bytes. */
export const UPDATE_TABLES = `
CREATE TABLE facts (
  id INTEGER PRIMARY KEY, -- the file's
  problem TEXT,           -- why the file was only partly parsed
  slots BLOB,             -- the slot of each symbol, by position; null when the two are the same
  provides BLOB NOT NULL,
  contributions BLOB NOT NULL,
  summary BLOB NOT NULL,
  body BLOB NOT NULL      -- last, so that reading the rest passes it by
);

CREATE TABLE providers (hash INTEGER NOT NULL, file INTEGER NOT NULL, PRIMARY KEY (hash, file)) WITHOUT ROWID;

-- What a file tells the parsing of others, such as the macros of a header.
CREATE TABLE notes (family TEXT NOT NULL, path TEXT NOT NULL, json TEXT NOT NULL, PRIMARY KEY (family, path)) WITHOUT ROWID;

-- What a file says about routes and bridges, and what was composed in it: see route-writer.ts.
CREATE TABLE fragments (id INTEGER PRIMARY KEY, lines TEXT NOT NULL, json TEXT NOT NULL, composed TEXT NOT NULL);

-- Value flow: see flow-store.ts. A file's edges quote the lines of its own places, and of other files'.
CREATE TABLE flow_constraints (path TEXT PRIMARY KEY, places BLOB NOT NULL, deflated BLOB NOT NULL);
CREATE TABLE flow_links (path TEXT PRIMARY KEY, json TEXT NOT NULL);
CREATE TABLE flow_quotes (path TEXT NOT NULL, quoted TEXT NOT NULL, PRIMARY KEY (path, quoted)) WITHOUT ROWID;
CREATE INDEX flow_quotes_by_quoted ON flow_quotes (quoted);
CREATE TABLE flow_dependencies (keys BLOB NOT NULL);

-- One list a file: a row for each key would outweigh the graph, and an edit inside a body never reads these.
CREATE TABLE dependencies (
  id INTEGER PRIMARY KEY, -- the file's
  keys BLOB               -- sorted; null when resolving failed, so that any change tries it again
);
`;

/** Built after a first load, which is faster than keeping them up row by row. */
export const SYMBOL_INDEXES = `
CREATE INDEX symbols_by_name ON symbols (name COLLATE NOCASE);
CREATE INDEX symbols_by_merge ON symbols (merged_into) WHERE merged_into IS NOT NULL;
`;

/** A large update makes these anew, too. */
export const SITE_INDEXES = `
CREATE INDEX edges_by_target ON edges (target);
CREATE INDEX edges_by_source ON edges (source);
CREATE INDEX unresolved_by_name ON unresolved_refs (name);
`;

export const DROP_SITE_INDEXES = `
DROP INDEX IF EXISTS edges_by_target;
DROP INDEX IF EXISTS edges_by_source;
DROP INDEX IF EXISTS unresolved_by_name;
`;
