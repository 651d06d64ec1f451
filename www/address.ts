// Keeps the address bar, and the history entry behind it, in step with the experiment.

/** Safari allows a page only 100 history changes in 30 seconds. */
const INTERVAL_MS = 350;
/** This many changes may come at once, so that only a drag ever waits. */
const BURST = 10;
/** Firefox refuses a history entry of more than 16 MB. */
const MOST_KEPT_CHARACTERS = 7_000_000;

/** What a link cannot hold, but a reload must not lose. */
export interface Kept {
  /** An experiment that is too large for a link. */
  text?: string;
  /** The editor's half-finished model. */
  draft?: string;
}

function readKept(): Kept {
  return (history.state as Kept | null) ?? {};
}

export class Address {
  #fragment = location.hash;
  #kept = readKept();
  /** Whether the history entry lags behind the two fields above. */
  #dirty = false;
  #timer: number | undefined;
  /** When the next change is due. It lags behind the clock while changes are few. */
  #due = -Infinity;

  /** `onChange` hears of a link that was pasted or edited, and of Back and Forward. */
  constructor(onChange: () => void) {
    addEventListener("hashchange", () => {
      this.#fragment = location.hash;
      this.#kept = readKept();
      this.#dirty = false;
      onChange();
    });
    addEventListener("beforeunload", (event) => {
      if (!this.#fitsInHistory()) event.preventDefault();
    });
  }

  get kept(): Kept {
    return this.#kept;
  }

  /** Adds a history entry. Most edits do not deserve one. */
  push(fragment: string, keepsDraft: boolean): void {
    if (fragment === this.#fragment && fragment !== "") return;
    this.#flush();
    history.pushState(null, "", addressOf(fragment));
    if (!keepsDraft) this.#kept = {};
    this.#dirty = true;
  }

  /** Rewrites the current entry. `text` is the experiment, if it is too large for a link. */
  write(fragment: string, text: string | undefined): void {
    this.#fragment = fragment;
    this.keep({ text });
  }

  /** Changes what is kept with the current entry, as soon as the browser allows. */
  keep(changes: Kept): void {
    const { text, draft } = this.#kept;
    this.#kept = { text, draft, ...changes };
    const hasKeptChanged = this.#kept.text !== text || this.#kept.draft !== draft;
    if (hasKeptChanged || this.#fragment !== location.hash) this.#dirty = true;
    const wait = this.#due - performance.now();
    if (wait <= 0) this.#flush();
    else this.#timer ??= setTimeout(() => this.#flush(), wait);
  }

  #fitsInHistory(): boolean {
    return (this.#kept.text?.length ?? 0) + (this.#kept.draft?.length ?? 0) <= MOST_KEPT_CHARACTERS;
  }

  #flush(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#dirty) return;
    history.replaceState(this.#fitsInHistory() ? this.#kept : null, "", addressOf(this.#fragment));
    this.#dirty = false;
    this.#due = Math.max(this.#due, performance.now() - BURST * INTERVAL_MS) + INTERVAL_MS;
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
