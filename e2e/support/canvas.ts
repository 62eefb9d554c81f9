import { expect, type Locator, type Page } from "@playwright/test";
import { allSteps } from "@/lib/flow/graph";
import type { Client } from "@/lib/sdk";

type Point = { x: number; y: number };

/** A point on the screen, or the middle of an element once it has stopped moving. */
async function pointOf(target: Locator | Point): Promise<Point> {
  if ("x" in target) return target;
  await target.waitFor({ state: "attached" });
  return target.evaluate(async (element) => {
    const middleAfterAFrame = async () => {
      await new Promise(requestAnimationFrame);
      const { x, y, width, height } = element.getBoundingClientRect();
      return { x: x + width / 2, y: y + height / 2 };
    };
    let point = await middleAfterAFrame();
    for (let still = 0; still < 3;) {
      const next = await middleAfterAFrame();
      still = next.x === point.x && next.y === point.y ? still + 1 : 0;
      point = next;
    }
    return point;
  });
}

/** Drives the editor's canvas as a person would, with the real mouse and keyboard. */
export function canvasOf(page: Page) {
  const root = page.getByRole("region", { name: "Canvas" });
  const inspector = page.getByRole("region", { name: "Inspector" });
  const saveState = page.getByRole("status", { name: "Save state" });
  const step = (key: string) => page.locator(`[data-step="${key}"]`);
  /** The line of a step to press or drag it by. For a loop, the middle would be its body. */
  const title = (key: string) => step(key).locator("[data-title]");
  const port = (key: string, name = "out") => step(key).locator(`[data-port="${name}"]`);
  const edge = (from: string, to: string) => page.locator(`[data-edge="${from}>${to}"]`);
  const paletteItem = (label: string) =>
    page.getByRole("complementary", { name: "Palette" }).getByRole("button", { name: label, exact: true });

  /** Presses on `from` and moves to `to`, without letting go. */
  async function hold(from: Locator | Point, to: Locator | Point) {
    const [start, end] = [await pointOf(from), await pointOf(to)];
    await page.mouse.move(start.x, start.y);
    await page.mouse.down();
    await page.mouse.move(start.x + 5, start.y + 1);
    await page.mouse.move(end.x, end.y, { steps: 4 });
  }

  async function drag(from: Locator | Point, to: Locator | Point) {
    await hold(from, to);
    await page.mouse.up();
  }

  /** Chooses a kind in the picker that N, a + or a dropped wire has opened. */
  async function pick(search: string) {
    await page.getByRole("combobox", { name: "Add a step" }).pressSequentially(search);
    await page.keyboard.press("Enter");
    await expect(page.getByRole("dialog", { name: "Add a step" })).toBeHidden();
  }

  return {
    ...{ root, inspector, saveState, step, title, port, edge, paletteItem, pointOf, hold, drag, pick },

    /** A point of the canvas, as fractions of its width and height. */
    async at(across: number, down: number): Promise<Point> {
      const { x, y, width, height } = await root.boundingBox();
      return { x: x + width * across, y: y + height * down };
    },
    /** Drags a kind from the palette to a point, an edge or a loop. The new step opens. */
    drop: (label: string, to: Locator | Point) => drag(paletteItem(label), to),
    async connect(from: string, to: string, name?: string) {
      await drag(port(from, name), title(to));
      await expect(edge(from, to)).toBeAttached();
    },
    /** Adds a step by a press on a port. The new step opens. */
    async addAfter(key: string, search: string, name?: string) {
      await step(key).hover();
      await port(key, name).click();
      await pick(search);
    },
    async open(key: string) {
      // A run's graph, on a page that is being left, has the same steps.
      await root.waitFor();
      await title(key).click();
      await expect(inspector.getByRole("heading").getByText(key, { exact: true })).toBeVisible();
    },
    async closeInspector() {
      await inspector.getByRole("button", { name: "Close the inspector" }).click();
    },
    /** Selects a step without opening it. */
    async select(key: string) {
      await root.focus();
      if (await inspector.isVisible()) await page.keyboard.press("Escape");
      await page.keyboard.press("Escape");
      await title(key).click({ modifiers: ["Shift"] });
    },
    async menu(key: string, item: string) {
      await title(key).click({ button: "right" });
      await page.getByRole("menuitem", { name: item }).click();
    },
    /** Renames the selected step. */
    async rename(key: string) {
      await root.press("F2");
      await page.getByRole("textbox", { name: "Key" }).fill(key);
      await page.keyboard.press("Enter");
      await expect(step(key)).toBeAttached();
    },
    async fit() {
      await root.press("1");
      await pointOf(page.locator("[data-step]").last());
    },
    runFlow: () => page.getByRole("button", { name: "Run flow" }).click(),
    saved: () => expect(saveState).toHaveText("Saved"),
    /** Waits until the edges drawn are just these, each as `from>to`. */
    expectEdges: (...edges: string[]) =>
      expect
        .poll(() => page.locator("[data-edge]").evaluateAll((all) => all.map((one) => one.dataset.edge).sort()))
        .toEqual(edges.sort()),
  };
}

/** Stores a flow and opens it in the editor. */
export async function openFlow(page: Page, api: Client, flow: object) {
  const { id } = await api.flows.create({ runnel: 1, ...flow });
  const canvas = canvasOf(page);
  await page.goto(`/flows/${id}`);
  await expect(canvas.root.getByRole("button", { name: "Fit to view" })).toBeVisible();

  /** The flow on the server, once the editor has saved, with `byKey` giving each step and the loops around it. */
  async function stored() {
    await canvas.saved();
    const { flow } = await api.flows.get(id);
    return {
      ...flow,
      byKey: Object.fromEntries(
        allSteps(flow).map(({ step, loops }) => [step.key, { ...step, loops: loops.map(({ key }) => key) }]),
      ),
    };
  }
  return { ...canvas, id, stored };
}
