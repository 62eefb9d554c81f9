import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  createPostgresBackend,
  Worker,
  type Job,
  type JobJson,
  type PgPool,
  type PostgresConnectionOptions,
  type PostgresQueueBackend,
  type Processor,
  type WorkerOptions,
} from "bullmq";
import { PLACES_FOR_EACH_FREE } from "../run-queue";

export const RETRY_MS = 1000;
/** BullMQ wakes a worker whenever any job waits. While those may all be of a flow that has its share, it looks this often. */
const LOOK_MS = 25;

/**
 * The rule of `RunQueue`, for one worker's places. `held` is what a job's flow would hold before that job, and `free`
 * what would be left. Run ids sort by time, so a run that comes back from another worker is first in its flow's line.
 */
const CLAIM = `
  WITH lines AS (
    SELECT id, coalesce(($2::jsonb ->> name)::int, 0) + row_number() OVER (PARTITION BY name ORDER BY id COLLATE "C") - 1 AS held
    FROM job WHERE queue = $1 AND state = 'waiting'
  ), turns AS (
    SELECT id, held, $3::int + 1 - row_number() OVER (ORDER BY held, id COLLATE "C") AS free FROM lines
  ), taken AS (
    UPDATE job SET state = 'active', lock_token = $4, processed_at_ms = $5, locked_until_ms = $6
    WHERE queue = $1 AND id = ANY (ARRAY (
      SELECT id FROM job
      WHERE queue = $1 AND state = 'waiting' AND id = ANY (ARRAY (SELECT id FROM turns WHERE held < ${PLACES_FOR_EACH_FREE} * free))
      FOR UPDATE SKIP LOCKED
    ))
    RETURNING id, name, opts, processed_at_ms::float8 AS "processedOn"
  )
  SELECT * FROM taken ORDER BY id COLLATE "C"`;

type Options = WorkerOptions<PostgresConnectionOptions> & {
  connection: PgPool;
  concurrency: number;
  lockDuration: number;
};

/** BullMQ takes jobs in order of arrival, and has no groups. This worker chooses its own, by their names. */
export class FairWorker extends Worker<unknown, void, string, PostgresQueueBackend, number, PostgresConnectionOptions> {
  /** The places that are taken, by the name of their jobs. */
  readonly #held = new Map<string, number>();
  #free: number;
  /** Each claim locks its jobs with a token of its own, as a job can come back while its last turn is still ending. */
  #token = "";
  #claimed: JobJson[] = [];
  /** The last claim left room, so there is no point in another before BullMQ has waited for work. */
  #isRestDue = false;
  #hasRested = false;
  #wake?: () => void;

  constructor(
    queue: string,
    process: Processor<unknown, void, string, number>,
    private readonly options: Options,
  ) {
    super(queue, process, { ...options, autorun: false }, createPostgresBackend);
    this.#free = options.concurrency;
  }

  protected override async moveToActive() {
    if (this.#claimed.length === 0 && !this.#isRestDue) await this.#claim();
    const next = this.#claimed.shift();
    this.#hasRested = !next;
    if (!next) this.#isRestDue = false;
    return this.nextJobFromJobData(next, next?.id, this.#token);
  }

  /** Ending a job would otherwise fetch the next in order of arrival. */
  override processJob(job: Job<unknown, void, string, number>, token: string) {
    return super.processJob(job, token, () => false).finally(() => (this.#hold(job.name, -1), this.#wake?.()));
  }

  async #claim(): Promise<void> {
    if (this.#hasRested && [...this.#held.values()].some((held) => held >= PLACES_FOR_EACH_FREE * this.#free))
      await Promise.race([sleep(LOOK_MS), new Promise<void>((resolve) => (this.#wake = resolve))]);
    const [{ connection, lockDuration }, free, now] = [this.options, this.#free, Date.now()];
    this.#token = randomUUID();
    const values = [this.name, Object.fromEntries(this.#held), free, this.#token, now, now + lockDuration];
    const { rows } = await connection.query<JobJson>(CLAIM, values).catch(async (error: unknown) => {
      // BullMQ pauses only after a refused connection, and would ask a database that is starting up without rest.
      await sleep(RETRY_MS);
      throw error;
    });
    if (this.closing) {
      await Promise.all(rows.map(({ id }) => this.backend.moveJobFromActiveToWait(id, this.#token)));
      return;
    }
    for (const { name } of rows) this.#hold(name, 1);
    this.#claimed = rows;
    this.#isRestDue = rows.length < free;
  }

  #hold(name: string, change: number): void {
    const held = (this.#held.get(name) ?? 0) + change;
    if (held > 0) this.#held.set(name, held);
    else this.#held.delete(name);
    this.#free -= change;
  }
}
