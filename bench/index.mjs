// `npm run bench [SECTION…]` measures the built server over HTTP, checks every answer, and prints a table a section.
import { availableParallelism, cpus, loadavg } from "node:os";
import { agents } from "./sections/agents.mjs";
import { apis } from "./sections/apis.mjs";
import { bounds } from "./sections/bounds.mjs";
import { collections } from "./sections/collections.mjs";
import { compute } from "./sections/compute.mjs";
import { containers } from "./sections/containers.mjs";
import { debugging } from "./sections/debugger.mjs";
import { editor } from "./sections/editor.mjs";
import { expressions } from "./sections/expressions.mjs";
import { n8n } from "./sections/n8n.mjs";
import { streaming } from "./sections/streaming.mjs";
import { footprint } from "./sections/footprint.mjs";
import { growth } from "./sections/growth.mjs";
import { history } from "./sections/history.mjs";
import { search, store } from "./sections/memory.mjs";
import { pressure } from "./sections/pressure.mjs";
import { queue } from "./sections/queue.mjs";
import { realInputs } from "./sections/real-inputs.mjs";
import { sql } from "./sections/sql.mjs";
import { spreadsheets } from "./sections/spreadsheets.mjs";
import { libraries, steps } from "./sections/steps.mjs";
import { suspended } from "./sections/suspended.mjs";
import { tokens } from "./sections/tokens.mjs";
import { webhooks } from "./sections/webhooks.mjs";
import { startServer } from "./server.mjs";
import { formatTable } from "./table.mjs";

const SECTIONS = {
  webhooks,
  footprint,
  growth,
  pressure,
  bounds,
  streaming,
  history,
  suspended,
  search,
  collections,
  store,
  tokens,
  queue,
  steps,
  sql,
  libraries,
  expressions,
  n8n,
  compute,
  spreadsheets,
  containers,
  editor,
  apis,
  agents,
  debugger: debugging,
  "real-inputs": realInputs,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(SECTIONS, name));
if (unknown) {
  console.error(`There is no section "${unknown}". The sections are: ${Object.keys(SECTIONS).join(", ")}.`);
  process.exit(2);
}

console.log(
  `${availableParallelism()} × ${cpus()[0].model}, Node.js ${process.version}, load ${loadavg()[0].toFixed(1)}`,
);
for (const name of asked.length > 0 ? asked : Object.keys(SECTIONS)) {
  // A server each, so that no section meets the runners that another left behind.
  const server = await startServer();
  try {
    console.log(`\n${name}: ${SECTIONS[name].about}\n`);
    console.log(formatTable(await SECTIONS[name].measure(server)));
  } finally {
    await server.stop();
  }
}
