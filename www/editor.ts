// The editor's memory: the draft while it is refused, and the way back. Rust does each change.
import { Refusal } from "./failures";
import type { Change, Edit, Grid, InputError, Worksheet } from "./pkg/tdlab";
import { replacesAll, type Request } from "./request";
import type { Session } from "./session";

/** The most text that is kept for undoing. */
const MOST_CHARACTERS = 60_000_000;

/** What the sidebar can replace, and Undo brings back. */
const TABLES = /^\/model\/(policy|behavior|features|square_features)$/;

/** An earlier or later experiment, and what the page's other controls have changed since. Undo leaves that be. */
interface Snapshot {
  text: string;
  edits: Edit[];
}

/** A move of an outcome's probability slider. */
type Slide = Extract<Change, { slide: unknown }>;

function isSlide(change: Change): change is Slide {
  return typeof change === "object" && "slide" in change;
}

/** Whether Undo leaves this edit in place. It brings back the whole model, except for the discount. */
function outlastsUndo({ path }: Edit): boolean {
  return !path.startsWith("/model/") || path === "/model/gamma";
}

function totalCharacters(snapshots: Snapshot[]): number {
  return snapshots.reduce((sum, { text }) => sum + text.length, 0);
}

export class Editor {
  sheet: Worksheet | undefined;
  grid: Grid = "policy";
  /** Why the draft is refused, or why the last change was. */
  error: InputError | undefined;
  /** A model that does not pass the checks yet. The last good one runs meanwhile. */
  draft: string | undefined;
  readonly past: Snapshot[] = [];
  readonly future: Snapshot[] = [];

  readonly #session: Session;
  /** Tasks run one after another, since each starts from the last one's draft. */
  #lastTask: Promise<void> = Promise.resolve();
  #pendingTasks = 0;
  /** A slider's latest position, until its turn comes. */
  #waitingSlide: Slide | undefined;
  /** The line whose slider made the last change. One drag is undone at once. */
  #slidLine: number | undefined;

  constructor(session: Session) {
    this.#session = session;
    session.onOpen = (request, before) => this.#follow(request, before);
  }

  get isBusy(): boolean {
    return this.#pendingTasks > 0;
  }

  change(change: Change): void {
    if (isSlide(change)) this.#slide(change);
    else this.#enqueue(() => this.#apply(change));
  }

  /** A drag makes changes faster than they can be checked, so only the latest of those that wait is applied. */
  #slide(slide: Slide): void {
    const isQueued = this.#waitingSlide !== undefined;
    this.#waitingSlide = slide;
    if (isQueued) return;
    this.#enqueue(() => {
      const latest = this.#waitingSlide ?? slide;
      this.#waitingSlide = undefined;
      return this.#apply(latest);
    });
  }

  async #apply(change: Change): Promise<void> {
    const before = this.#currentText();
    const text = await this.#revise(change);
    if (!text) return;
    const line = isSlide(change) ? change.slide.line : undefined;
    const continuesDrag = line !== undefined && line === this.#slidLine;
    if (!continuesDrag) this.#remember(before);
    this.#slidLine = line;
    await this.#open(text);
  }

  showGrid(grid: Grid): void {
    this.grid = grid;
    this.#enqueue(() => this.#revise());
  }

  undo(): void {
    this.#restore(this.past, this.future);
  }

  redo(): void {
    this.#restore(this.future, this.past);
  }

  /** Applies a remedy to the draft. */
  mend(edits: Edit[]): void {
    this.#enqueue(async () => {
      this.#remember(this.#currentText());
      await this.#open(this.#currentText(), edits);
      await this.#revise();
    });
  }

  #currentText(): string {
    return this.draft ?? this.#session.opened?.text ?? "";
  }

  #remember(text: string): void {
    this.past.push({ text, edits: [] });
    this.future.length = 0;
    while (this.past.length > 1 && totalCharacters(this.past) > MOST_CHARACTERS) this.past.shift();
  }

  /** Opens the last snapshot in `from`, and leaves the present one in `to`. */
  #restore(from: Snapshot[], to: Snapshot[]): void {
    this.#enqueue(async () => {
      const snapshot = from.pop();
      if (!snapshot) return;
      to.push({ text: this.#currentText(), edits: [] });
      this.#slidLine = undefined;
      await this.#open(await this.#rebased(snapshot));
      await this.#revise();
    });
  }

  #enqueue(task: () => Promise<unknown>): void {
    this.#pendingTasks++;
    this.#session.changed();
    this.#lastTask = this.#lastTask
      .then(task)
      .catch((reason: unknown) => {
        if (reason instanceof Refusal) this.error = reason.inputError;
        else this.#session.crash(reason);
      })
      .then(() => {
        this.#pendingTasks--;
        this.#session.changed();
      });
  }

  /** Brings the sheet up to date. Gives the new draft, if `change` makes one. */
  async #revise(change?: Change): Promise<string> {
    const revision = { change, selected: this.sheet?.selected ?? 0, grid: this.grid };
    const { text, sheet, sketch } = await this.#session.coordinator.call((worker) =>
      worker.revise(this.draft, revision),
    );
    this.sheet = sheet;
    this.#session.viewState?.sketch(Uint8Array.from(sketch));
    return text;
  }

  /** Runs `text` if it passes the checks, and otherwise keeps it as the draft. */
  async #open(text: string, edits: Edit[] = []): Promise<void> {
    // A point that was picked on the frontier belongs to the model before the change.
    const view = [
      { path: "/view/tab", value: "edit" },
      { path: "/view/point", value: null },
    ];
    try {
      await this.#session.submit({ text, edits: [...edits, ...view], origin: "editor" });
      this.#setDraft(undefined, undefined);
    } catch (reason) {
      this.#setDraft(text, reason instanceof Refusal ? reason.inputError : undefined);
    }
  }

  #setDraft(draft: string | undefined, error: InputError | undefined): void {
    this.draft = draft;
    this.error = error;
    this.#session.address.keep({ draft });
  }

  /** A snapshot's text, with its edits applied. */
  #rebased({ text, edits }: Snapshot): Promise<string> {
    return this.#session.coordinator.call((worker) => worker.rebased(text, JSON.stringify(edits)));
  }

  /** Keeps up with a change from elsewhere on the page. `before` is the experiment that the request replaced. */
  #follow(request: Request, before: string): void {
    if (request.origin === "editor") return;
    if (replacesAll(request)) this.#startOver(request);
    else this.#followEdits(request.edits, before);
    if (this.#session.isEditing) this.#enqueue(() => this.#revise());
  }

  #startOver({ origin }: Request): void {
    // The draft stays with the last experiment's history entry, and comes back with it.
    this.draft = undefined;
    this.error = undefined;
    this.past.length = 0;
    this.future.length = 0;
    const keptDraft = this.#session.address.kept.draft;
    if (origin === "address" && keptDraft !== undefined) this.#enqueue(() => this.#open(keptDraft));
  }

  #followEdits(edits: Edit[], before: string): void {
    if (edits.some(({ path }) => TABLES.test(path))) this.#remember(this.draft ?? before);
    const lasting = edits.filter(outlastsUndo);
    for (const snapshot of [...this.past, ...this.future]) snapshot.edits.push(...lasting);
    if (this.draft === undefined) return;
    this.#enqueue(async () => {
      // An earlier task may have finished the draft.
      if (this.draft === undefined) return;
      const rebased = await this.#rebased({ text: this.draft, edits });
      this.#setDraft(rebased, this.error);
    });
  }
}
