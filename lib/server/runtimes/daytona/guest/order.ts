// What passes between the server and the supervisor, as the files NAME.order and NAME.report.

export interface Order {
  command: string[];
  /** The command's working folder, which is made if it is missing. */
  cwd: string;
  input: string;
  timeoutMs: number;
  /** For a guest program: how long it has to reach the script's first line, from which `timeoutMs` then counts. */
  startTimeoutMs?: number;
  /** Of standard output, standard error and events together. */
  maxBytes: number;
}

export interface Report {
  /** As a shell gives it: 127 for a missing program, and 128 more than the number of a signal. */
  exitStatus: number;
  wallTimeMs: number;
  /** Why the supervisor ended the command, if it did. */
  stopped?: "start" | "time" | "output";
  /** In base64. */
  stdout: string;
  stderr: string;
  events: string;
}
