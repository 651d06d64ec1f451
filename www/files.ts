// Files in and out: by picker, drop and paste, and as downloads.
import { Refusal } from "./worker-handle";
import { mostFileBytes } from "./pkg/tdlab";
import type { Session } from "./session";

export function openFiles(session: Session, files: FileList | null): void {
  const [file, another] = files ?? [];
  const refuse = (cause: string): void =>
    session.crash(new Refusal({ place: file?.name ?? "file", cause, remedies: [] }));
  if (!file) return;
  if (another || file.size > mostFileBytes()) {
    refuse(another ? "open one file at a time" : `larger than the limit of ${mostFileBytes() / 1e6} MB`);
    return;
  }
  // Unlike `file.text()`, a reader heeds the byte order mark of a spreadsheet's "Unicode text".
  const reader = new FileReader();
  reader.onload = () => session.ask({ text: reader.result as string, edits: [], origin: "file" });
  reader.onerror = () => refuse(reader.error?.message ?? "it could not be read");
  reader.readAsText(file);
}

export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches("textarea, input[type=text]");
}

export function acceptDropsAndPastes(session: Session): void {
  addEventListener("dragover", (event) => {
    if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    openFiles(session, event.dataTransfer.files);
  });
  addEventListener("paste", ({ target, clipboardData }) => {
    if (isTyping(target) || !clipboardData) return;
    // Cells copied from a spreadsheet come with a picture of themselves, so text goes first.
    const text = clipboardData.getData("text/plain");
    if (text.trim()) session.ask({ text, edits: [], origin: "file" });
    else openFiles(session, clipboardData.files);
  });
}

export function download(name: string, content: string | Blob): void {
  // Without a byte order mark, Excel reads a CSV in the system's old encoding.
  const href = URL.createObjectURL(new Blob(name.endsWith(".csv") ? ["\ufeff", content] : [content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
