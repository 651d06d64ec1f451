// One worker, which can be replaced when it is stuck in work that nobody wants any more.
import { wrap, type Remote } from "comlink";
import type { WorkerState, InputError } from "./pkg/tdlab";
// A classic worker from a blob is the only kind that a page opened from disk may start.
import LabWorker from "./worker?worker&inline";

/** How long stale work may go on before its worker is replaced. */
const PATIENCE_MS = 40;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export class Superseded extends Error {
  constructor() {
    super("Another experiment took this one's place.");
  }
}

/** Bad input, with its place and cause. */
export class Refusal extends Error {
  readonly problem: InputError;

  constructor(problem: InputError) {
    super(`${problem.place}: ${problem.cause}`);
    this.problem = problem;
  }
}

export class WorkerHandle {
  readonly #module: WebAssembly.Module;
  /** Each call under way, with how to fail it. */
  readonly #calls = new Map<Promise<unknown>, (reason: Error) => void>();
  #running: { worker: Worker; state: Remote<WorkerState> } | undefined;

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Starts the worker, unless it is running. */
  start(): Remote<WorkerState> {
    if (!this.#running) {
      const worker = new LabWorker();
      worker.onerror = (event) => this.stop(new Error(event.message || "it could not start"));
      worker.postMessage(this.#module);
      this.#running = { worker, state: wrap<WorkerState>(worker) };
    }
    return this.#running.state;
  }

  call<T>(action: (state: Remote<WorkerState>) => Promise<T>): Promise<T> {
    return new Promise<T>((resolve, reject) => {
      const settle = (): boolean => this.#calls.delete(work);
      const work: Promise<void> = action(this.start()).then(
        (value) => {
          settle();
          resolve(value);
        },
        (reason: unknown) => {
          // Bad input comes as a plain object. An Error is a trap, after which the worker's memory cannot be trusted.
          if (reason instanceof Error) this.stop(reason);
          else if (settle()) reject(new Refusal(reason as InputError));
        },
      );
      this.#calls.set(work, reject);
    });
  }

  /** Resolves once the calls so far have ended, by force if need be. */
  async clear(): Promise<void> {
    const stale = [...this.#calls.keys()];
    await Promise.race([Promise.all(stale), sleep(PATIENCE_MS)]);
    if (stale.some((work) => this.#calls.has(work))) this.stop(new Superseded());
  }

  stop(reason: Error): void {
    this.#running?.worker.terminate();
    this.#running = undefined;
    for (const fail of this.#calls.values()) fail(reason);
    this.#calls.clear();
  }
}
