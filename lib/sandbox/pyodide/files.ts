// Python's files live outside its heap, so restoring the heap does not reset them and its limit does not count them.
import type { Folder } from "./archive";
import { ERRNO, type EmscriptenModule, type FileNode, type StreamOperations } from "./emscripten";

const [READ_ONLY_FOLDER, READ_ONLY_FILE] = [0o40555, 0o100444];
/** Charged for each file and folder, so that empty ones are not free. */
const NODE_BYTES = 2048;

export interface FileHooks {
  /** Bytes written to descriptors 1 to 4. They are valid only during the call. */
  write(descriptor: number, bytes: Uint8Array): void;
  /** Fills `room` from descriptor 4, and gives how much of it. */
  read(room: Uint8Array): number;
  fillRandomly(bytes: Uint8Array): void;
  /** Whether the script's files may take this much in all. */
  mayHold(bytes: number): boolean;
}

export class Files {
  mayHaveChanged = true;
  /** At least what the script's files take. Deleting is noticed only when room runs out. */
  private chargedBytes = 0;
  private isMetered = false;
  private readonly devices: Map<string, number>;

  constructor(
    private readonly module: EmscriptenModule,
    private readonly hooks: FileHooks,
  ) {
    this.devices = this.registerDevices();
    this.meterWrites();
  }

  /** Replaces the whole tree and every descriptor, unless they are as new. `readOnly` is the same every time. */
  reset(readOnly: Record<string, Folder>): void {
    if (!this.mayHaveChanged) return;
    const { FS, MEMFS } = this.module;
    this.isMetered = false;
    Object.assign(FS, { root: null, streams: [], nameTable: new Array(4096), nextInode: 1 });
    FS.mount(MEMFS, {}, "/");
    FS.mkdir("/tmp");
    FS.chdir("/tmp");
    FS.mkdir("/dev");
    for (const [name, device] of this.devices) FS.mkdev(`/dev/${name}`, device);
    FS.open("/dev/null", "r");
    for (const name of ["stdout", "stderr", "host"]) FS.open(`/dev/${name}`, "w");
    FS.open("/dev/calls", "r+");
    for (const [name, folder] of Object.entries(readOnly)) this.mount(name, folder);
    this.chargedBytes = 0;
    this.isMetered = true;
    this.mayHaveChanged = false;
  }

  /** Adds a read-only folder to the root. */
  mount(name: string, folder: Folder): void {
    this.mayHaveChanged = true;
    this.createReadOnly(this.module.FS.root, name, folder);
  }

  /** What the script's files take now, with those that are deleted but still open. */
  measure(): number {
    const { FS } = this.module;
    const nodes = new Set([FS.root, ...FS.streams.map((stream) => stream?.node)]);
    let bytes = 0;
    for (const node of nodes) {
      if (!node || node.node_ops.setattr === this.refuseChange) continue;
      bytes += NODE_BYTES + (node.usedBytes ?? 0);
      if (FS.isDir(node.mode)) for (const child of Object.values(node.contents)) nodes.add(child as FileNode);
    }
    return (this.chargedBytes = bytes);
  }

  private readonly refuseChange = (): never => {
    throw new this.module.FS.ErrnoError(ERRNO.readOnly);
  };

  private createReadOnly(parent: FileNode | null, name: string, entry: Folder | (() => Uint8Array)): FileNode {
    const { FS, MEMFS } = this.module;
    const isFolder = entry instanceof Map;
    const node = MEMFS.createNode(parent, name, isFolder ? READ_ONLY_FOLDER : READ_ONLY_FILE, 0);
    node.node_ops = { getattr: MEMFS.node_ops.getattr, setattr: this.refuseChange };
    if (isFolder) {
      node.node_ops.readdir = () => [".", "..", ...entry.keys()];
      node.node_ops.lookup = (_, childName) => {
        const child = entry.get(childName);
        if (!child) throw new FS.ErrnoError(ERRNO.noEntry);
        return this.createReadOnly(node, childName, child);
      };
    } else {
      node.contents = entry();
      node.usedBytes = node.contents.length;
      node.stream_ops = { read: MEMFS.stream_ops.read, llseek: MEMFS.stream_ops.llseek };
    }
    return node;
  }

  private registerDevices(): Map<string, number> {
    const { FS } = this.module;
    const output = (descriptor: number): Partial<StreamOperations> => ({
      write: (_stream, heap, offset, length) => {
        this.hooks.write(descriptor, new Uint8Array(heap.buffer, offset, length));
        return length;
      },
    });
    const devices: Record<string, Partial<StreamOperations>> = {
      null: { read: () => 0, write: (_stream, _heap, _offset, length) => length, llseek: () => 0 },
      urandom: {
        read: (_stream, heap, offset, length) => (
          this.hooks.fillRandomly(new Uint8Array(heap.buffer, offset, length)),
          length
        ),
      },
      stdout: output(1),
      stderr: output(2),
      host: output(3),
      calls: {
        ...output(4),
        read: (_stream, heap, offset, length) => this.hooks.read(new Uint8Array(heap.buffer, offset, length)),
      },
    };
    return new Map(
      Object.entries(devices).map(([name, operations], minor) => {
        const device = FS.makedev(200, minor);
        FS.registerDevice(device, operations);
        return [name, device];
      }),
    );
  }

  private charge(bytes: number): void {
    if (!this.isMetered || bytes <= 0) return;
    if (!this.hooks.mayHold(this.chargedBytes + bytes) && !this.hooks.mayHold(this.measure() + bytes))
      throw new this.module.FS.ErrnoError(ERRNO.noSpace);
    this.chargedBytes += bytes;
  }

  private meterWrites(): void {
    const { MEMFS } = this.module;
    const { file } = MEMFS.ops_table;
    const { createNode, stream_ops, node_ops } = MEMFS;
    MEMFS.createNode = (parent, name, mode, device) => {
      if (parent?.node_ops.setattr !== this.refuseChange) this.charge(NODE_BYTES);
      return createNode(parent, name, mode, device);
    };
    file.stream.write = (stream, heap, offset, length, position) => {
      this.charge(position + length - stream.node.usedBytes);
      return stream_ops.write(stream, heap, offset, length, position);
    };
    file.node.setattr = (node, change) => {
      this.charge((change.size ?? 0) - node.usedBytes);
      node_ops.setattr(node, change);
    };
  }
}
