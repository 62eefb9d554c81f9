import assert from "node:assert/strict";
import { formatMs } from "../table.mjs";
import { median, sampleInTurn } from "../timing.mjs";

const SIZES = [10_000, 100_000];
const TARGETS = { csv: "2 s", xlsx: "10 s" };

const ROWS = `result = Array.from({ length: input.count }, (_, id) => ({
  id, name: "Café " + id, email: id + "@shop.example", day: "2024-02-29", total: id * 1.25, city: "Berlin" }))`;
// Gives the file inline, so that another run can be handed it.
const INLINE = `import { files } from "runnel"
result = new File([await files.read(last_output)], last_output.filename)`;
const nameAt = (index) => ({ kind: "respond", config: { body: { name: `{{last_output[${index}].name}}` } } });

export const spreadsheets = {
  about: "median time of a whole webhook call that is sent a file of six columns, and reads it",
  async measure(server) {
    const rows = [];
    for (const [format, target] of Object.entries(TARGETS)) {
      const onV8 = (code) => ({ runtime: "v8", code, memoryMb: 256, timeoutMs: 20_000 });
      const { path } = await server.deploy([onV8(ROWS), { kind: "write-file", config: { format } }, onV8(INLINE)]);
      const works = [];
      for (const count of SIZES) {
        const file = await server.send("POST", path, JSON.stringify({ count }));
        const { path: readPath } = await server.deploy([{ kind: "read-file", config: {} }, nameAt(count - 1)]);
        works.push(async () =>
          assert.deepEqual(JSON.parse(await server.send("POST", readPath, file)), { name: `Café ${count - 1}` }),
        );
      }
      const [smallMs, largeMs] = (await sampleInTurn(works, { rounds: 3, pauseMs: 300 })).map(median);
      rows.push({
        Format: format,
        "10,000 rows": formatMs(smallMs),
        "100,000 rows": formatMs(largeMs),
        Ratio: `${(largeMs / smallMs).toFixed(1)}×`,
        Target: `${target}, 12×`,
      });
    }
    return rows;
  },
};
