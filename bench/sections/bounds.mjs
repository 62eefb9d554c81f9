import { bodies, digits, emptyObjects, reading } from "../bounds/bodies.mjs";
import { gather, pages, resend, resume } from "../bounds/loops.mjs";
import { projects, pythonFlows, sleepers } from "../bounds/neighbours.mjs";
import { startScene } from "../bounds/scene.mjs";

/** Each is given a stage of its own, and gives `[figure, most allowed]` by the figure's name. */
const SCENES = {
  "gather: 200 pages joined into state": gather,
  "pages: 300 of 1 MB": pages(300),
  "pages: 1,000 of 1 MB": pages(1000),
  "bodies: twenty of 30 MB at once": bodies,
  "values: millions of empty objects in gzip": emptyObjects,
  "digits: 10 MB with one 16-digit integer": digits,
  "reading: 10 MB through 60 steps, beside 30 unread answers": reading,
  "resume: a crash in a loop that reads the clock": resume,
  "resend: a delivery sent again after a crash": resend,
  "projects: 40 called in turn": projects,
  "python: 20 flows called in turn": pythonFlows,
  "sleepers: forty sleeping Python scripts in ten flows": sleepers,
};

export const bounds = {
  about: "large jobs and crashes, each on a new server (Linux only; SCENE=NAME plays one)",
  async measure() {
    const rows = [];
    for (const [name, play] of Object.entries(SCENES)) {
      if (!name.startsWith(process.env.SCENE ?? "")) continue;
      const stage = await startScene();
      const figures = await play(stage).finally(stage.stop);
      for (const [what, [found, most]] of Object.entries(figures)) {
        const figure = `${Number(found.toFixed(1))}`;
        rows.push({
          Scene: name,
          Figure: what,
          Runnel: figure,
          "At most": `${most}`,
          Met: found <= most ? "yes" : "no",
        });
      }
    }
    return rows;
  },
};
