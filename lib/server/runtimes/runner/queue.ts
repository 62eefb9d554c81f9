import type { Task } from "./task";

interface Line {
  tasks: Task[];
  /** Where the first task is. Moving this is cheaper than shifting a long array. */
  at: number;
}

/** Tasks that wait for a runner, in a line for each group. */
export class TaskQueue {
  /** In the order of their turns: a line that is served goes to the back. */
  private readonly lines = new Map<string, Line>();

  get size(): number {
    return [...this.lines.keys()].reduce((sum, group) => sum + this.lengthOf(group), 0);
  }

  lengthOf(group: string): number {
    const { tasks = [], at = 0 } = this.lines.get(group) ?? {};
    return tasks.length - at;
  }

  push(task: Task): void {
    const line = this.lines.get(task.group);
    if (line) line.tasks.push(task);
    else this.lines.set(task.group, { tasks: [task], at: 0 });
  }

  pushFront(task: Task): void {
    const line = this.lines.get(task.group);
    if (line) line.tasks.splice(line.at, 0, task);
    else this.push(task);
  }

  /** The first task of each line. Those that were cancelled while they waited are dropped on the way. */
  heads(): Task[] {
    const heads: Task[] = [];
    for (const [group, line] of this.lines) {
      while (line.tasks[line.at]?.isSettled) line.at++;
      const head = line.tasks[line.at];
      if (head) heads.push(head);
      else this.lines.delete(group);
    }
    return heads;
  }

  takeHead({ group }: Task): void {
    const line = this.lines.get(group);
    if (!line) return;
    this.lines.delete(group);
    if (++line.at * 2 >= line.tasks.length) Object.assign(line, { tasks: line.tasks.slice(line.at), at: 0 });
    if (line.tasks.length > 0) this.lines.set(group, line);
  }

  takeAll(wanted: (task: Task) => boolean): Task[] {
    return this.heads()
      .filter(wanted)
      .flatMap(({ group }) => {
        const { tasks = [], at = 0 } = this.lines.get(group) ?? {};
        this.lines.delete(group);
        return tasks.slice(at);
      });
  }
}
