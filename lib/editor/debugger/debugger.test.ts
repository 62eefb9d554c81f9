import { describe, expect, test } from "vitest";
import { byName, trace } from "@/lib/trace/testing/run";
import { createDebugger } from "./debugger";

const SCRIPTS = {
  javascript: `const double = (n) => {
  const twice = n * 2
  return twice }
const all = [1, 2, 3].map(double)
result = all`,
  python: `def double(n):
    twice = n * 2
    return twice
all = list(map(double, [1, 2, 3]))
result = all`,
};

const settled = (store) =>
  new Promise((resolve) => {
    if (!store.getState().isLoading) return resolve(store.getState());
    const stop = store.subscribe((now) => now.isLoading || (stop(), resolve(now)));
  });

describe.each(Object.entries(SCRIPTS))("in %s", (language, code) => {
  async function opened() {
    const session = createDebugger();
    const { traced, lines } = await trace(language, code);
    session.load(traced);
    session.goTo(lines.indexOf(4));
    const where = async () => {
      const [frame] = (await settled(session.store)).state.stack;
      return [frame.site.line, byName(frame).n?.json].join(" ").trim();
    };
    return { session, where };
  }

  test("it steps over, into, out and back", async () => {
    const { session, where } = await opened();
    const seen = [];
    for (const move of ["over", "back", "into", "over", "over", "backInto", "back", "back", "into", "out"]) {
      expect(session.move(move)).toBe(true);
      seen.push(await where());
    }
    expect(seen).toEqual(["5", "4", "2 1", "3 1", "2 2", "3 1", "2 1", "4", "2 1", "5"]);
    expect(session.move("over")).toBe(false);
  });

  test.each(["over", "out"])("stepping %s stops at a throw on the way", async (move) => {
    const { session, where } = await opened();
    session.load((await trace(language, code.replace("n * 2", "n.no.such"))).traced);
    const { thrownAt, length } = session.store.getState().traced.trace;
    session.goTo(length - 2);
    expect(await where()).toBe("4");
    expect(session.move(move)).toBe(true);
    expect([session.store.getState().moment, await where()]).toEqual([thrownAt, "2 1"]);
    expect(session.move(move)).toBe(false);
  });

  test("it continues both ways, and shows only the last of many quick moves", async () => {
    const { session, where } = await opened();
    session.setBreakpoints([{ line: 3, condition: "n > 1" }]);
    const seen = [];
    for (const direction of ["forwards", "forwards", "forwards", "backwards"]) {
      await session.resume(direction);
      seen.push(await where());
    }
    expect(seen).toEqual(["3 2", "3 3", "5", "3 3"]);
    for (let count = 0; count < 3; count++) session.move("backInto");
    expect(await where()).toBe("2 2");
  });

  test("an edit keeps the place, even by way of code that does not parse or get there", async () => {
    const { session, where } = await opened();
    for (let count = 0; count < 4; count++) session.move("into");
    expect(await where()).toBe("3 2");
    for (const half of [`${code}(`, code.replace("[1, 2, 3]", "[]")])
      session.load((await trace(language, half)).traced);
    session.load((await trace(language, `x = 1\n\n${code.replace("return twice", "return twice + 1")}`)).traced);
    expect(await where()).toBe("5 2");
    expect(await session.goToOrigin(["twice"])).toBe(true);
    expect(await where()).toBe("4 2");
  });
});
