import { least } from 'd3-array';

/** Lets a more urgent task run first, and rejects if this task's signal has aborted. */
export type YieldTurn = () => Promise<void>;

interface Task {
  readonly signal: AbortSignal;
  readonly isPreview: boolean;
  /** How long the task has run. */
  elapsedMs: number;
}

/**
 * Runs an engine's calls one at a time, and switches between them only where they yield. Previews run first, in
 * order. Of the others, the one that has run least is next, so that an edit in a note does not wait for a book.
 */
export class TaskScheduler {
  /** With the function that resumes each. */
  private readonly waitingTasks = new Map<Task, () => void>();
  private isBusy = false;
  private turnStartTime = 0;

  async run<T>(
    signal: AbortSignal,
    isPreview: boolean,
    body: (yieldTurn: YieldTurn) => Promise<T>,
  ): Promise<T> {
    signal.throwIfAborted();
    const task = { signal, isPreview, elapsedMs: 0 };
    const turn = this.enqueue(task);
    if (!this.isBusy) this.resumeNext();
    await turn;
    try {
      signal.throwIfAborted();
      const result = await body(() => this.yieldTurn(task));
      signal.throwIfAborted();
      return result;
    } finally {
      this.resumeNext();
    }
  }

  private async yieldTurn(task: Task): Promise<void> {
    task.elapsedMs += performance.now() - this.turnStartTime;
    const turn = this.enqueue(task);
    this.resumeNext();
    await turn;
    task.signal.throwIfAborted();
  }

  private enqueue(task: Task): Promise<void> {
    return new Promise((resume) => this.waitingTasks.set(task, resume));
  }

  private resumeNext(): void {
    const next = least(this.waitingTasks, ([task]) => getRank(task));
    this.isBusy = next !== undefined;
    if (!next) return;
    const [task, resume] = next;
    this.waitingTasks.delete(task);
    this.turnStartTime = performance.now();
    resume();
  }
}

/** The lowest runs next. An aborted task only has to reject, and a preview that has started continues. */
function getRank({ signal, isPreview, elapsedMs }: Task): number {
  if (signal.aborted) return -Infinity;
  return isPreview ? -1 - elapsedMs : elapsedMs;
}
