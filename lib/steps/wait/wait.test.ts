import { expect, test, vi } from "vitest";
import { wait } from ".";

async function timeWaitedFor(until: string) {
  const pause = vi.fn();
  const before = Date.now();
  await wait.run({ config: { until }, scope: {}, pause });
  return [before, Date.now()].map((now) => now + pause.mock.calls[0][0]);
}

const day = new Date(Date.now() + 3 * 86_400_000).toISOString().slice(0, 10);

test.each(["T08:00Z", "T09:00:00+01:00", " 09:00:00+01:00", "T09:30:00.000+0130", " 09:00:00+01", "T03:00:00-05"])(
  "a time written as …%s is understood",
  async (time) => {
    const [earliest, latest] = await timeWaitedFor(day + time);
    expect(Date.parse(`${day}T08:00:00Z`)).toSatisfy((wanted) => earliest <= wanted && wanted <= latest);
  },
);

test.each([`${day} 09:00`, `${day}T09:00:00`, "2030-02-30", "1799000000"])("%s is refused", (until) =>
  expect(timeWaitedFor(until)).rejects.toThrow("is not an ISO time with its zone"),
);
