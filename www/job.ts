// One run of an experiment's trials, shared among workers.
import { Superseded, type WorkerHandle } from "./worker-handle";
import type { Opened } from "./pkg/tdlab";

/** A worker sees no message while it computes, so it computes only this long at a time. */
const SLICE_MS = 11;

export class Job {
  /** Settles when every trial has ended and every batch is delivered. */
  readonly finished: Promise<unknown>;
  #cancelled = false;
  #held = false;
  readonly #waiting: (() => void)[] = [];

  constructor({ text, known_cells }: Opened, handles: WorkerHandle[], deliver: (batch: Uint8Array) => Promise<void>) {
    this.finished = Promise.all(
      handles.map(async (handle, index) => {
        await handle.clear();
        await this.#turn();
        await handle.call((worker) => worker.startShare(text, index, handles.length, Uint32Array.from(known_cells)));
        // With two more slices always queued, the worker seldom waits for the main thread.
        await Promise.all([1, 2, 3].map(() => this.#work(handle, deliver)));
      }),
    );
  }

  get isHeld(): boolean {
    return this.#held;
  }

  hold(held: boolean): void {
    this.#held = held;
    if (!held) for (const wake of this.#waiting.splice(0)) wake();
  }

  cancel(): void {
    this.#cancelled = true;
    this.hold(false);
  }

  async #turn(): Promise<void> {
    while (this.#held) await new Promise<void>((wake) => this.#waiting.push(wake));
    if (this.#cancelled) throw new Superseded();
  }

  async #work(handle: WorkerHandle, deliver: (batch: Uint8Array) => Promise<void>): Promise<void> {
    for (;;) {
      await this.#turn();
      const batch = await handle.call((worker) => worker.advance(SLICE_MS));
      if (!batch) return;
      if (batch.length > 0) await deliver(batch);
    }
  }
}
