import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import stripeOrder from "@/examples/stripe-order.json";
import { loadFlow } from "@/lib/engine/load-flow";
import { runFlow } from "@/lib/engine/run-flow";
import { reachChanges } from "@/lib/editor/review/reach";
import { createPreviewHost } from "@/lib/preview/host";
import { canJail } from "../runtimes/container/testing/containers";
import { code, collect, manual, step } from "../testing/flows";
import { startMailServer } from "../testing/mail";
import { freePort, hasPgBouncer, ownPgBouncer } from "../testing/pgbouncer";
import { createSqlDatabase, SQL_SERVERS } from "../testing/sql-servers";
import { ownServer, PATIENTLY, sharedServer } from "../testing/use-server";

const server = sharedServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "127.0.0.1,localhost" });
const containers = (await canJail("SQL in containers")) ? ["container"] : [];

const TYPED = {
  postgres: [
    `create table typed (big bigint, price numeric(20, 2), at timestamptz, day date, doc jsonb, tags text[], bytes bytea, yes boolean, ratio real)`,
    { tags: ["a,b", null], yes: true },
  ],
  mysql: [
    `create table typed (big bigint, price decimal(20, 2), at timestamp(6), day date, doc json, tags json, bytes blob, yes boolean, ratio float)`,
    { tags: ["a,b", null], yes: 1 },
  ],
};
const MATCHES = [
  "name = {{input.name}}",
  "{{input.name}} = name",
  "lower(trim(name)) = {{input.name}}",
  "name in (null, {{input.name}})",
];
const SLEEP = { postgres: "select pg_sleep(600)", mysql: "select sleep(600)" };
const RUNNING = {
  postgres: () => "select 1 from pg_stat_activity where datname = current_database() and query like 'select pg_sleep%'",
  mysql: (name) => `select 1 from information_schema.processlist where db = '${name}' and info like 'select sleep%'`,
};
const ENDLESS = {
  postgres: "select repeat('x', 10000), generate_series(1, 100000000)",
  mysql: "select repeat('x', 10000), seq from seq_1_to_100000000",
};
const SETTING = {
  postgres: [
    "select set_config('my.mark', 'left', false)",
    "select nullif(current_setting('my.mark', true), '') as mark",
  ],
  mysql: ["select @mark := 'left'", "select @mark as mark"],
};

describe.for(["postgres", "mysql"])("on %s", (type) => {
  if (!SQL_SERVERS.includes(type)) return test.skip("needs its server");
  let database;
  const connect = (name, changes?) => server.api.connections.create({ name, ...database.connection, ...changes });
  const flowOf = (query, config?) => manual(step("q", "sql", { connection: type, query, ...config }));
  const run = (query, input = {}, config?) => server.api.runs.start({ flow: flowOf(query, config), ctx: { input } });
  async function rows(query, input?, config?) {
    const { error, output } = await run(query, input, config);
    expect(error).toBeNull();
    return output;
  }
  const failure = async (query, input?, config?) => (await run(query, input, config)).error;
  let tried = 0;
  const testWith = async (changes) => server.api.connections.test((await connect(`${type}-${tried++}`, changes)).id);

  beforeAll(async () => {
    database = await createSqlDatabase(type);
    await connect(type);
    await rows(
      "create table people (id int primary key, name varchar(200)); insert into people values (1, 'Ada'), (2, 'Bo')",
    );
  });
  afterAll(() => database.drop());

  test("a value is never SQL", async () => {
    for (const name of ["x' or '1'='1", "\\'; drop table people; --", "$1 ? {{input.name}}", 0, false])
      expect(await rows(`select id from people where ${MATCHES.join(" or ")}`, { name })).toEqual([]);
    const name = `O'Brien \\ "Zoë" 🙂`;
    const query =
      "insert into people values ({{input.id + 1}}, {{input.name}}); -- {{input.absent}}\nselect name from people where id = 8;";
    expect(await rows(query, { id: 7, name })).toEqual([{ name }]);
  });

  test("a list fills IN, and columns of one name are both kept", async () => {
    const ids = (not, list) =>
      rows(`select id from people where id < 3 and id ${not} in ({{input.list}}) order by id`, { list });
    expect([await ids("", [2, 99]), await ids("not", [2]), await ids("", []), await ids("not", [])]).toEqual([
      [{ id: 2 }],
      [{ id: 1 }],
      [],
      [{ id: 1 }, { id: 2 }],
    ]);
    expect(
      await rows("select a.id, b.id from people a, people b where a.id = 1 and b.id = 2 limit {{input.n}}", { n: 5 }),
    ).toEqual([{ id: 1, id_2: 2 }]);
  });

  test("values come back exactly", async () => {
    const [create, own] = TYPED[type];
    const bytes = { filename: null, contentType: "application/octet-stream", size: 2, base64: "AP8=" };
    const row = {
      big: 9007199254740993n,
      price: "123456789012345678.10",
      at: "2026-03-01T08:30:00.123456Z",
      day: "2026-03-01",
    };
    const input = { ...row, doc: { n: [9007199254740993n] }, tags: own.tags, bytes, yes: true, ratio: 0.1 };
    await rows(create);
    const values = Object.keys(input).map((name) => `{{input.${name}}}`);
    await rows(`insert into typed values (${values})`, { ...input, at: "2026-03-01T10:30:00.123456+02:00" });
    // With a parameter, MySQL answers in another protocol.
    for (const where of ["", "where big = {{input.big}}", "where at = {{input.at}}"])
      expect(await rows(`select * from typed ${where}`, input)).toEqual([{ ...input, ...own }]);
    expect(await rows("select * from typed where big = {{input.big}}", { big: 9007199254740992n })).toEqual([]);
    const late = { at: "2026-03-01T10:00:00+02:00" };
    expect(await rows("select day from typed where at > {{input.at}}", late)).toEqual([{ day: row.day }]);
  });

  test.runIf(type === "mysql")("many times with a zone cost one more try, and text that equals one stays", async () => {
    await rows("create table visits (note text, at timestamp)");
    const times = Array.from({ length: 50 }, (_, at) => `2026-03-01T10:${10 + at}:00+02:00`);
    const cells = times.map((_, at) => `({{input.times[${at}]}}, {{input.times[${at}]}})`);
    const tries = `insert into visits (note, at) values ${cells}; show session status like 'Com_stmt_execute'`;
    expect(await rows(tries, { times })).toMatchObject([{ Value: "2" }]);
    await rows("update visits set note = {{input.at}}, at = {{input.at}} order by at limit 1", { at: times[0] });
    const stored = await rows("select note, at from visits order by at");
    expect(stored.map(({ note, at }) => [note, Date.parse(at)])).toEqual(times.map((time) => [time, Date.parse(time)]));
  });

  test.runIf(type === "mysql")("a BIT column takes and matches a boolean", async () => {
    await rows(
      "create table flags (lit bit(1), key (lit)); insert into flags values ({{false}}); update flags set lit = {{true}}",
    );
    const matching = (lit) => rows("select lit from flags where lit = {{input.lit}}", { lit });
    expect([await matching(true), await matching(false)]).toEqual([[{ lit: 1 }], []]);
  });

  test("a stored file is written as its bytes", async () => {
    const file = await server.api.files.upload(new Blob([new Uint8Array([0, 255])]), "a.bin");
    const query = `create table scans (scan ${type === "mysql" ? "blob" : "bytea"}); insert into scans values ({{input.file}}) returning scan`;
    expect(await rows(query, { file })).toMatchObject([{ scan: { base64: "AP8=" } }]);
  });

  test.each([
    ["select * from people where name = '{{input.a}}'", "remove the quotes: {{input.a}}"],
    ["select * from people where name like '%{{input.a}}%'", '{{"%" + input.a + "%"}}'],
    ["select * from people_{{input.a}}", "cannot name a table"],
    ["select * from absent", "absent"],
    ["begin", "a transaction of its own"],
    ["-- nothing", "no statement"],
  ])("%s fails with its cause", async (query, cause) => {
    expect((await failure(query, { a: "A" })).message).toContain(cause);
  });

  test("several statements take effect together or not at all", async () => {
    const { message } = await failure("insert into people values (20, 'C'); insert into people values (1, 'D')");
    expect(message).toMatch(/^In statement 2: .*duplicate/i);
    expect(await rows("select * from people where id = 20")).toEqual([]);
  });

  test("no setting reaches the next run, and runs at once share few sessions", async () => {
    const [set, get] = SETTING[type];
    await Promise.all(Array.from({ length: 12 }, () => rows(set)));
    const session = type === "mysql" ? "connection_id()" : "pg_backend_pid()";
    const answers = await Promise.all(Array.from({ length: 20 }, () => rows(`${get}, ${session} as id`)));
    expect(new Set(answers.map(([{ mark }]) => mark))).toEqual(new Set([null]));
    expect(new Set(answers.map(([{ id }]) => id)).size).toBeLessThanOrEqual(8);
  });

  test.runIf(type === "mysql")("the next run is in the connection's own database", async () => {
    const ask = (query) => Promise.all(Array.from({ length: 8 }, () => rows(query)));
    await ask("use information_schema; select 1");
    for (const [{ name }] of await ask("select database() as name")) expect(name).toBe(database.connection.database);
  });

  test("a query that runs for ever is stopped, in the database too", async () => {
    expect(await failure(SLEEP[type], {}, { timeoutMs: 300 })).toMatchObject({
      reason: "timeout",
      message: expect.stringContaining("raise its timeout"),
    });
    await expect.poll(() => database.ask(RUNNING[type](database.connection.database)), PATIENTLY).toEqual([]);
  });

  test("a result that is too large is refused as it arrives", async () => {
    expect(await failure(ENDLESS[type])).toMatchObject({
      reason: "size",
      message: expect.stringContaining("with LIMIT"),
    });
    expect(await rows("select 1 as one")).toEqual([{ one: 1 }]);
  });

  test("a read-only connection changes nothing", async () => {
    const { name: connection } = await connect(`${type}-reader`, { readOnly: true });
    const hidden =
      type === "mysql" ? "select nextval(counter)" : "with gone as (delete from people returning 1) select * from gone";
    await rows("create sequence counter");
    for (const query of ["delete from people", "drop table people", hidden])
      expect((await failure(query, {}, { connection })).message).toMatch(/read.only/i);
    expect(await rows("select name from people where id = 1", {}, { connection })).toEqual([{ name: "Ada" }]);
  });

  test("its test and its tables", async () => {
    expect(await testWith({})).toEqual({ ok: true, message: expect.stringMatching(/^Signed in to \w+ \d+\.\d+/) });
    const { tables } = await server.api.connections.tables(type);
    expect(tables.find(({ name }) => name === "people")).toMatchObject({
      schema: null,
      columns: [{ name: "id" }, { name: "name" }],
    });
    const faults = [
      [{ port: await freePort() }, "nothing listens on that port"],
      [{ database: "absent" }, "no such database"],
      [{ user: "stranger" }, "refused the user or the password"],
    ];
    for (const [changes, cause] of faults)
      expect(await testWith(changes)).toEqual({ ok: false, message: expect.stringContaining(cause) });
  });

  test.runIf(type === "mysql" || hasPgBouncer)("a wrong password and a refused certificate", async () => {
    const password = database.connection.password || "an-uncommon-password";
    const port =
      type === "mysql" ? database.connection.port : Number(new URL(await ownPgBouncer(database.url, password)).port);
    const said = async (changes) => (await testWith({ port, password, tls: "require", ...changes })).message;
    expect(await said({})).toMatch(/^Signed in/);
    expect(await said({ password: "not-the-password" })).toContain("refused the user or the password");
    expect(await said({ tls: "verify" })).toContain("Paste that authority's certificate");
    if (type === "postgres") return expect(await said({ tls: "off" })).toContain("Turn the connection's TLS on");
    const [[ca]] = await database.ask("select cast(load_file(@@ssl_cert) as char)");
    expect(await said({ tls: "verify", ca })).toMatch(/^Signed in/);
    expect(await said({ tls: "verify", ca, host: "localhost" })).toContain("for another name");
  });

  test("the address rule and a secret's hosts hold", async () => {
    const { api } = await ownServer({ RUNNEL_ALLOW_PRIVATE_HOSTS: "" });
    const { id, host, port } = await api.connections.create({ name: "db", ...database.connection });
    expect((await api.connections.test(id)).message).toContain(
      `RUNNEL_ALLOW_PRIVATE_HOSTS. The entry for it is ${host}:${port}.`,
    );
    const secret = await server.api.secrets.create({
      name: type.toUpperCase(),
      value: database.connection.password || "unused",
      hosts: [],
    });
    const password = `{{secrets.${secret.name}}}`;
    expect((await testWith({ password })).message).toContain("has no hosts");
    await server.api.secrets.update(secret.id, { hosts: [host] });
    expect((await testWith({ password })).ok).toBe(true);
  });

  test("it is reviewed, replayed and previewed without the database", async () => {
    const [live, edited] = ["", " + 1"].map((more) =>
      loadFlow(flowOf(`insert into people values ({{input.id}}${more}, 'R') returning id`)),
    );
    const ctx = { input: { id: 50 } };
    const { id } = await server.api.flows.create(live);
    const ran = await server.api.runs.start({ flowId: id, ctx });
    expect(reachChanges(undefined, { flow: live, frozen: [] })).toMatchObject([{ kind: "connection", name: type }]);
    const replay = async (flow) => (await collect(server.api.replay.runs(id, { flow })))[1].verdict;
    expect([await replay(live), await replay(edited)]).toEqual(["same", expect.not.stringMatching("same")]);
    const { recorded } = await server.api.replay.toTest(ran.id);
    const preview = (flow) => runFlow({ flow, ctx, info: {}, host: createPreviewHost(undefined, undefined, recorded) });
    expect((await preview(live)).output).toEqual([{ id: 50 }]);
    expect((await preview(edited)).error.message).toContain("needs a server run");
    expect(await rows("select id from people where name = 'R'")).toEqual([{ id: 50 }]);
  });

  // The guest's side is the same for both.
  if (type !== SQL_SERVERS[0]) return;
  const IN_JS = `import { connection } from "runnel"
const db = connection("${type}")
const [, , kept] = await db.transaction(["create temporary table t (n bigint, b ${type === "mysql" ? "blob" : "bytea"})", ["insert into t values ($1, $2)", [2n ** 60n + 1n, new Uint8Array([0, 255])]], ["select * from t"]])
result = [await db.query("select name from people where id = $1", [1]), kept[0].n, kept[0].b.base64, await db.query("select $1", [NaN]).catch((error) => error.message)]`;
  const IN_PYTHON = `from runnel import connection
db = connection("${type}")
*_, kept = db.transaction(["create temporary table t (n bigint, b ${type === "mysql" ? "blob" : "bytea"})", ("insert into t values ($1, $2)", (2**60 + 1, b"\\x00\\xff")), ("select * from t",)])
try: db.query("select $1", [float("nan")])
except ValueError as error: refused = str(error)
result = [db.query("select name from people where id = $1", [1]), kept[0]["n"], kept[0]["b"]["base64"], refused]`;

  test.each([
    ...["quickjs", "v8", ...containers].map((runtime) => [runtime, "javascript", IN_JS]),
    ...["pyodide", ...containers].map((runtime) => [runtime, "python", IN_PYTHON]),
  ])("a script queries on %s, in %s", async (runtime, language, source) => {
    const ran = await server.api.runs.start({ flow: manual(code(source, { runtime, language, connections: [type] })) });
    expect(ran).toMatchObject({
      error: null,
      output: [[{ name: "Ada" }], 2n ** 60n + 1n, "AP8=", expect.stringContaining("NULL")],
    });
  });

  test.runIf(type === "postgres")("the example saves and confirms a paid order once", async () => {
    const mail = await startMailServer();
    onTestFinished(mail.close);
    await Promise.all([connect("shop"), server.api.connections.create({ name: "mail", ...mail.connection })]);
    const [{ config: trigger }, , { key: step }] = stripeOrder.steps;
    // Trying the query first must not use the sample order up.
    await server.api.runs.start({ flow: stripeOrder, ctx: trigger.sample, mode: "previous", step });
    expect(mail.messages).toEqual([]);
    for (let delivery = 0; delivery < 2; delivery++)
      expect((await server.api.runs.start({ flow: stripeOrder, ctx: trigger.sample })).error).toBeNull();
    expect(await rows("select id, amount from orders")).toEqual([{ id: "cs_test_1042", amount: 4200 }]);
    expect(mail.messages).toMatchObject([{ recipients: ["ada@harbour.example"] }]);
  });

  test("a script needs the grant, and the connection's type", async () => {
    const said = async (call, connections) =>
      (
        await server.api.runs.start({
          flow: manual(
            code(`import { connection } from "runnel"\nawait connection("${type}").${call}`, { connections }),
          ),
        })
      ).error.message;
    expect(await said('query("select 1")', [])).toContain("Add it to the step's Connections");
    expect(await said('send({ to: "a@shop.example" })', [type])).toContain("This needs one to a mail server");
    expect(await said('query("select $1, $2", [1])', [type])).toContain("no value for its parameter $2");
  });

  test.runIf(containers.length > 0)("a container that dials the database is told to use a connection", async () => {
    const source = `import socket\nsocket.create_connection(("127.0.0.1", ${database.connection.port ?? 5432}))`;
    const { error } = await server.api.runs.start({
      flow: manual(code(source, { runtime: "container", language: "python", networkAccess: "on" })),
    });
    expect(error.message).toContain("use connection(name)");
  });
});
