// A request is the only way to change the experiment.
import type { Edit } from "./pkg/tdlab";

export interface Request {
  /** A link or a file's text. Without it the edits apply to the current experiment. */
  text?: string;
  edits: Edit[];
  /** A `jump` is a change that Back should undo. */
  origin: "address" | "control" | "jump" | "file" | "editor" | "replay" | "script";
  workers?: number;
}

/** Whether it brings another experiment altogether. */
export function replacesAll({ text, edits }: Pick<Request, "text" | "edits">): boolean {
  return text !== undefined || edits.some(({ path }) => path === "");
}

/** Whether `edits` give a new value to the one control that `earlier` set, so that `earlier` need not be checked. */
export function overwrites(edits: Edit[], earlier: Request): boolean {
  if (earlier.origin !== "control" || earlier.edits.length !== edits.length) return false;
  // A null removes what is at its path, and removing twice from a list is not the same as removing once.
  return edits.every(({ path, value }, index) => path === earlier.edits[index]?.path && value !== null);
}
