// Keeps the address bar, and the history entry behind it, in step with the experiment.

/** Safari allows a page only 100 history changes in 30 seconds. */
const INTERVAL_MS = 350;
/** Firefox refuses a history entry of more than 16 MB. */
const MOST_KEPT = 7_000_000;

/** What a link cannot hold, but a reload must not lose. */
export interface Kept {
  /** An experiment that is too large for a link. */
  text?: string;
  /** The editor's half-finished model. */
  draft?: string;
}

export class Address {
  #fragment = location.hash;
  #kept = Address.#read();
  #dirty = false;
  #timer: number | undefined;

  /** `onChange` hears of a link that was pasted or edited, and of Back and Forward. */
  constructor(onChange: () => void) {
    addEventListener("hashchange", () => {
      [this.#fragment, this.#kept, this.#dirty] = [location.hash, Address.#read(), false];
      onChange();
    });
    addEventListener("beforeunload", (event) => {
      this.#flush();
      if (!this.#fits()) event.preventDefault();
    });
  }

  static #read(): Kept {
    return (history.state as Kept | null) ?? {};
  }

  get kept(): Kept {
    return this.#kept;
  }

  /** Only another experiment altogether deserves a history entry. Edits replace the current one. */
  write(fragment: string, text: string | undefined, isNewExperiment: boolean): void {
    if (isNewExperiment && fragment !== this.#fragment) {
      this.#flush();
      history.pushState(null, "", addressOf(fragment));
      this.#kept = {};
    }
    this.#fragment = fragment;
    this.keep({ text });
  }

  keep(changes: Kept): void {
    this.#kept = { ...this.#kept, ...changes };
    this.#dirty = true;
    if (this.#timer === undefined) this.#flush();
  }

  #fits(): boolean {
    return (this.#kept.text?.length ?? 0) + (this.#kept.draft?.length ?? 0) <= MOST_KEPT;
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#dirty) return;
    history.replaceState(this.#fits() ? this.#kept : null, "", addressOf(this.#fragment));
    this.#dirty = false;
    this.#timer = setTimeout(() => this.#flush(), INTERVAL_MS);
  }
}

function addressOf(fragment: string): string {
  return location.href.replace(/#.*/, "") + fragment;
}

export const isOnDisk = location.protocol === "file:";
/** Where the site is published, if the build was told. */
export const site = (import.meta.env.VITE_SITE as string | undefined) ?? "";

/** A link that works for others. One to a file on disk would not. */
export function sharedAddress(fragment: string): string {
  return isOnDisk && site ? site + fragment : addressOf(fragment);
}
