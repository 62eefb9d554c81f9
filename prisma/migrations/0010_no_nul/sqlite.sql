-- The driver ends a text at NUL, so each becomes U+FFFD, as on PostgreSQL. replace() cannot look for NUL, but finds its escape.
UPDATE OR IGNORE "Project" SET "name" = replace(replace(json_quote("name"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("name" AS BLOB), x'00');
UPDATE OR IGNORE "Flow" SET "name" = replace(replace(json_quote("name"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("name" AS BLOB), x'00');
UPDATE OR IGNORE "Flow" SET "description" = replace(replace(json_quote("description"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("description" AS BLOB), x'00');
UPDATE OR IGNORE "Version" SET "note" = replace(replace(json_quote("note"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("note" AS BLOB), x'00');
UPDATE OR IGNORE "Run" SET "flowName" = replace(replace(json_quote("flowName"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("flowName" AS BLOB), x'00');
UPDATE OR IGNORE "Run" SET "step" = replace(replace(json_quote("step"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("step" AS BLOB), x'00');
UPDATE OR IGNORE "Run" SET "error" = replace(replace(json_quote("error"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("error" AS BLOB), x'00');
UPDATE OR IGNORE "StoredValue" SET "key" = replace(replace(json_quote("key"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("key" AS BLOB), x'00');
UPDATE OR IGNORE "User" SET "name" = replace(replace(json_quote("name"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("name" AS BLOB), x'00');
UPDATE OR IGNORE "ApiToken" SET "name" = replace(replace(json_quote("name"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("name" AS BLOB), x'00');
UPDATE OR IGNORE "Resource" SET "name" = replace(replace(json_quote("name"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("name" AS BLOB), x'00');
UPDATE OR IGNORE "Frozen" SET "name" = replace(replace(json_quote("name"), '\\', '\u005c'), '\u0000', '\ufffd') ->> '$' WHERE instr(CAST("name" AS BLOB), x'00');
