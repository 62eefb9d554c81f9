// Measures a jail from outside, through the /proc and the mounts that its first process sees.
import { readdir, readFile, statfs } from "node:fs/promises";
import { SCRATCH } from "./arguments";

export interface JailUsage {
  memoryBytes: number;
  /** Threads count, as they do for the kernel's limit. */
  processes: number;
  cpuMs: number;
  files: number;
}

const MS_PER_TICK = 10;

/** A process may end at any moment. */
const read = (file: string) => readFile(file, "latin1").catch(() => "");
const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0);
const total = (text: string, fields: RegExp) => sum([...text.matchAll(fields)].map(([, count]) => Number(count)));
const heldIn = (status: string) => total(status, /^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s+(\d+)/gm);

async function measureProcess(folder: string) {
  const [status, stat] = await Promise.all([read(`${folder}/status`), read(`${folder}/stat`)]);
  const threads = total(status, /^Threads:\s+(\d+)/gm);
  // When its first thread has left, a process shows its memory only under the others.
  const isHeadless = threads > 1 && !/^RssAnon:/m.test(status);
  const living = isHeadless ? `${folder}/task/${(await readdir(`${folder}/task`).catch(() => [])).at(-1)}` : folder;
  const memory = isHeadless ? await read(`${living}/status`) : status;
  const times = stat.slice(stat.lastIndexOf(")")).split(" ").slice(12, 16);
  return {
    living,
    threads,
    kilobytes: heldIn(memory),
    ticks: sum(times.map(Number)),
  };
}

/** Counts a page that forked processes share only once. The kernel has to visit every page for it. */
async function ownShare({ living }: { living: string }): Promise<number> {
  const rollup = await read(`${living}/smaps_rollup`);
  return total(rollup, /^(?:Pss_Anon|Pss_Shmem|SwapPss):\s+(\d+)/gm) || heldIn(await read(`${living}/status`));
}

/** Memory may be overstated while it is within `allowedBytes`. Rejects when the jail has gone, or cannot be seen. */
export async function measureJail(pid: number, allowedBytes: number): Promise<JailUsage> {
  const root = `/proc/${pid}/root`;
  const [names, ...disks] = await Promise.all([
    readdir(`${root}/proc`),
    statfs(root + SCRATCH),
    statfs(`${root}/dev/shm`),
  ]);
  const all = await Promise.all(
    names.filter((name) => /^\d+$/.test(name)).map((name) => measureProcess(`${root}/proc/${name}`)),
  );
  let kilobytes = sum(all.map((one) => one.kilobytes));
  // Shares shift when a process starts or ends while they are read, so a sum that is over is checked.
  for (let round = 0; round < 3 && all.length > 2 && kilobytes * 1024 > allowedBytes; round++)
    kilobytes = sum(await Promise.all(all.map(ownShare)));
  return {
    memoryBytes: kilobytes * 1024,
    processes: sum(all.map(({ threads }) => threads)),
    cpuMs: MS_PER_TICK * sum(all.map(({ ticks }) => ticks)),
    files: sum(disks.map(({ files, ffree }) => files - ffree)),
  };
}
