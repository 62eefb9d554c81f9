import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

/**
 * These hold interpreters in their modules, watch the console, or set the clock ahead, which every later run id would follow.
 * The others share a process, so the server's modules load once.
 */
const IN_OWN_PROCESS = [
  "lib/server/{server,runs/retention,project/auth/rights}.test.ts",
  "lib/{sandbox,script}/**/*.test.ts",
  "lib/server/entry/api/monitoring.test.ts",
  "lib/server/entry/schedules/schedules.test.ts",
];

/** The longest files. One that started last would run alone, with a core idle. */
const LONGEST = /\/(acceptance|long-loops|resume|restart|neighbours|cluster)\.test\.ts$/;

class LongFirst extends BaseSequencer {
  async sort(files) {
    const rank = ({ moduleId, project }) => (LONGEST.test(moduleId) ? 0 : project.config.isolate ? 2 : 1);
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  resolve: { alias: { "@": import.meta.dirname } },
  test: {
    // Tests start real interpreters and servers. These limits only catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Many tests spend their time waiting for a timer or a restart.
    maxWorkers: 3,
    tags: [{ name: "long", description: "Left out of `npm test`" }],
    sequence: { sequencer: LongFirst },
    projects: [
      { extends: true, test: { name: "isolated", include: IN_OWN_PROCESS } },
      {
        extends: true,
        test: {
          name: "shared",
          include: ["{lib,components,bin}/**/*.test.{ts,mjs}"],
          exclude: IN_OWN_PROCESS,
          isolate: false,
        },
      },
    ],
  },
});
