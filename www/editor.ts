// The editor's memory: the draft while it is refused, and the way back. Rust does each change.
import { Refusal } from "./worker-handle";
import type { Change, Edit, Grid, InputError, Worksheet } from "./pkg/tdlab";
import { replacesAll, type Request, type Session } from "./session";

/** Of all the texts that undoing can go back to. */
const MOST_CHARACTERS = 60_000_000;

/** What the sidebar can replace, and Undo brings back. */
const TABLES = /^\/model\/(policy|behavior|features|square_features)$/;

/** An earlier or later experiment, and what the page's other controls have changed since. Undo leaves that be. */
interface Snapshot {
  text: string;
  edits: Edit[];
}

export class Editor {
  sheet: Worksheet | undefined;
  grid: Grid = "policy";
  /** Why the draft is refused, or why the last change was. */
  problem: InputError | undefined;
  /** A model that does not pass the checks yet. The last good one runs meanwhile. */
  draft: string | undefined;
  readonly past: Snapshot[] = [];
  readonly future: Snapshot[] = [];

  readonly #session: Session;
  #work: Promise<void> = Promise.resolve();
  #pending = 0;
  /** A slider's latest position, until its turn comes. */
  #slide: Change | undefined;
  /** The line whose slider made the last change. One drag is undone at once. */
  #slidLine: number | undefined;

  constructor(session: Session) {
    this.#session = session;
    session.onOpen = (request, before) => this.#follow(request, before);
  }

  get isBusy(): boolean {
    return this.#pending > 0;
  }

  change(change: Change): void {
    const isSlide = typeof change === "object" && "slide" in change;
    const isWaiting = isSlide && this.#slide !== undefined;
    if (isSlide) this.#slide = change;
    if (isWaiting) return;
    this.#enqueue(async () => {
      const latest = isSlide ? this.#slide : change;
      if (isSlide) this.#slide = undefined;
      const [before, text] = [this.#current(), await this.#revise(latest)];
      if (!text) return;
      const line = isSlide ? change.slide.line : undefined;
      if (line === undefined || line !== this.#slidLine) this.#remember(before);
      this.#slidLine = line;
      await this.#open(text);
    });
  }

  showGrid(grid: Grid): void {
    this.grid = grid;
    this.#enqueue(() => this.#revise());
  }

  undo(): void {
    this.#travel(this.past, this.future);
  }

  redo(): void {
    this.#travel(this.future, this.past);
  }

  /** Applies a remedy to the draft. */
  mend(edits: Edit[]): void {
    this.#enqueue(async () => {
      this.#remember(this.#current());
      await this.#open(this.#current(), edits);
      await this.#revise();
    });
  }

  #current(): string {
    return this.draft ?? this.#session.opened?.text ?? "";
  }

  #remember(text: string): void {
    this.past.push({ text, edits: [] });
    this.future.length = 0;
    while (this.past.length > 1 && this.past.reduce((sum, { text }) => sum + text.length, 0) > MOST_CHARACTERS)
      this.past.shift();
  }

  #travel(from: Snapshot[], to: Snapshot[]): void {
    this.#enqueue(async () => {
      const snapshot = from.pop();
      if (!snapshot) return;
      to.push({ text: this.#current(), edits: [] });
      this.#slidLine = undefined;
      await this.#open(await this.#rebased(snapshot));
      await this.#revise();
    });
  }

  #enqueue(task: () => Promise<unknown>): void {
    this.#pending++;
    this.#session.changed();
    this.#work = this.#work
      .then(task)
      .catch((reason: unknown) => {
        if (reason instanceof Refusal) this.problem = reason.problem;
        else this.#session.crash(reason);
      })
      .then(() => {
        this.#pending--;
        this.#session.changed();
      });
  }

  /** Brings the sheet up to date. Gives the new draft, if `change` makes one. */
  async #revise(change?: Change): Promise<string> {
    const revision = { change, selected: this.sheet?.selected ?? 0, grid: this.grid };
    const { text, sheet, sketch } = await this.#session.coordinator.call((worker) => worker.revise(this.draft, revision));
    this.sheet = sheet;
    this.#session.viewState?.sketch(Uint8Array.from(sketch));
    return text;
  }

  async #open(text: string, edits: Edit[] = []): Promise<void> {
    try {
      await this.#session.submit({ text, edits: [...edits, { path: "/view/tab", value: "edit" }], origin: "editor" });
      this.#setDraft(undefined, undefined);
    } catch (reason) {
      this.#setDraft(text, reason instanceof Refusal ? reason.problem : undefined);
    }
  }

  #setDraft(draft: string | undefined, problem: InputError | undefined): void {
    [this.draft, this.problem] = [draft, problem];
    this.#session.address.keep({ draft });
  }

  #rebased({ text, edits }: Snapshot): Promise<string> {
    return this.#session.coordinator.call((worker) => worker.rebased(text, JSON.stringify(edits)));
  }

  /** `before` is the experiment that the request replaced. */
  #follow(request: Request, before: string): void {
    const { origin, edits } = request;
    if (origin === "editor") return;
    if (replacesAll(request)) {
      // The draft stays with the last experiment's history entry, and comes back with it.
      [this.draft, this.problem, this.past.length, this.future.length] = [undefined, undefined, 0, 0];
      const { draft: kept } = this.#session.address.kept;
      if (origin === "address" && kept !== undefined) this.#enqueue(() => this.#open(kept));
    } else {
      const lasting = edits.filter(({ path }) => !path.startsWith("/model/") || path === "/model/gamma");
      if (edits.some(({ path }) => TABLES.test(path))) this.#remember(this.draft ?? before);
      for (const snapshot of [...this.past, ...this.future]) snapshot.edits.push(...lasting);
      if (this.draft !== undefined) {
        this.#enqueue(async () => {
          if (this.draft !== undefined) this.#setDraft(await this.#rebased({ text: this.draft, edits }), this.problem);
        });
      }
    }
    if (this.#session.opened?.form.tab === "edit") this.#enqueue(() => this.#revise());
  }
}
