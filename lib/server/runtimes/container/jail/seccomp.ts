// The system calls that a jail may not make, as a classic BPF program for bubblewrap to load.

/**
 * Each call with its number on x86-64 and on Arm. A new user namespace could mount a file system of any size. The second
 * group holds memory that no process is charged for. The rest is kernel that scripts have no need to reach.
 */
const REFUSED: Record<string, [x64: number, arm64: number]> = {
  unshare: [272, 97],
  setns: [308, 268],
  // Its flags are out of a filter's sight. The C library falls back to `clone`.
  clone3: [435, 435],

  memfd_create: [319, 279],
  memfd_secret: [447, 447],
  shmget: [29, 194],
  msgget: [68, 186],
  semget: [64, 190],

  ptrace: [101, 117],
  process_vm_writev: [311, 271],
  pidfd_getfd: [438, 438],
  io_uring_setup: [425, 425],
  bpf: [321, 280],
  perf_event_open: [298, 241],
  userfaultfd: [323, 282],
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
};

const ARCHITECTURES: Partial<Record<string, { audit: number; column: 0 | 1; clone: number; socket: number }>> = {
  x64: { audit: 0xc000003e, column: 0, clone: 56, socket: 41 },
  arm64: { audit: 0xc00000b7, column: 1, clone: 220, socket: 198 },
};

const [LOAD, IF_EQUAL, IF_AT_LEAST, IF_ANY_BIT, RETURN] = [0x20, 0x15, 0x35, 0x45, 0x06];
const [NUMBER_AT, ARCHITECTURE_AT, FIRST_ARGUMENT_AT] = [0, 4, 16];
const [ALLOW, FAIL_WITH_ENOSYS] = [0x7fff0000, 0x50000 + 38];
const FIRST_X32_CALL = 0x40000000;
const CLONE_NEWUSER = 0x10000000;
/** It reaches a virtual machine's host, whatever the network namespace. */
const AF_VSOCK = 40;

/** A jump is a count of instructions to skip, or one of the two verdicts at the end. */
type Jump = number | "allow" | "refuse";
type Instruction = [code: number, value: number, ifTrue?: Jump, ifFalse?: Jump];

/** `undefined` on a processor whose calls are not listed here. */
export function seccompFilter(): Buffer | undefined {
  const architecture = ARCHITECTURES[process.arch];
  if (!architecture) return undefined;
  const program: Instruction[] = [
    [LOAD, ARCHITECTURE_AT],
    [IF_EQUAL, architecture.audit, 0, "refuse"],
    [LOAD, NUMBER_AT],
    [IF_AT_LEAST, FIRST_X32_CALL, "refuse"],
    ...Object.values(REFUSED).map((numbers): Instruction => [IF_EQUAL, numbers[architecture.column], "refuse"]),
    [IF_EQUAL, architecture.socket, 0, 2],
    [LOAD, FIRST_ARGUMENT_AT],
    [IF_EQUAL, AF_VSOCK, "refuse", "allow"],
    [IF_EQUAL, architecture.clone, 0, "allow"],
    [LOAD, FIRST_ARGUMENT_AT],
    [IF_ANY_BIT, CLONE_NEWUSER, "refuse"],
    [RETURN, ALLOW],
    [RETURN, FAIL_WITH_ENOSYS],
  ];
  const bytes = Buffer.alloc(8 * program.length);
  for (const [at, [code, value, ifTrue = 0, ifFalse = 0]] of program.entries()) {
    const skip = (jump: Jump) => (typeof jump === "number" ? jump : program.length - at - (jump === "allow" ? 3 : 2));
    bytes.writeUInt16LE(code, 8 * at);
    bytes.set([skip(ifTrue), skip(ifFalse)], 8 * at + 2);
    bytes.writeUInt32LE(value, 8 * at + 4);
  }
  return bytes;
}
