export const MS_PER_SECOND = 1000;

export function sleep(milliseconds: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/** Adds up the time for which it has been running. */
export class Stopwatch {
  #elapsedMs = 0;
  #runningSince: number | undefined;

  /** Up to the last call of `setRunning`. */
  get seconds(): number {
    return this.#elapsedMs / MS_PER_SECOND;
  }

  setRunning(isRunning: boolean): void {
    const now = performance.now();
    if (this.#runningSince !== undefined) this.#elapsedMs += now - this.#runningSince;
    this.#runningSince = isRunning ? now : undefined;
  }
}
