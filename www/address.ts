// Keeps the address bar in step with the experiment.

/** Safari allows a page only 100 history changes in 30 seconds. */
const INTERVAL_MS = 350;

export class Address {
  #pending: string | undefined;
  #timer: number | undefined;

  /** `onChange` hears of a link that was pasted or edited, and of Back and Forward. */
  constructor(onChange: () => void) {
    addEventListener("hashchange", () => {
      this.#pending = undefined;
      onChange();
    });
  }

  /** Only another experiment altogether deserves a history entry. Edits replace the current one. */
  write(fragment: string, isNewExperiment: boolean): void {
    if (isNewExperiment) {
      this.#flush();
      if (fragment !== location.hash) history.pushState(null, "", addressOf(fragment));
      return;
    }
    this.#pending = fragment;
    if (this.#timer === undefined) this.#flush();
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#pending === undefined) return;
    history.replaceState(null, "", addressOf(this.#pending));
    this.#pending = undefined;
    this.#timer = setTimeout(() => this.#flush(), INTERVAL_MS);
  }
}

export function addressOf(fragment: string): string {
  return location.href.replace(/#.*/, "") + fragment;
}
