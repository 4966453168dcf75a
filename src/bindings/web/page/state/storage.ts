// What survives a reload. tests/stored has a sample of each version.
import { effect } from "@preact/signals";
import * as engine from "../engine.ts";
import type { Doc, Lying } from "../model.ts";
import { draft, given, load, shown, type } from "./document.ts";
import { mode, MODES, theme } from "./mode.ts";
import { complain } from "./notice.ts";
import { position } from "./play.ts";

const KEY = "polycover";
const VERSION = 1;

interface Kept extends Doc {
  version: number;
  /** The editor's text, if that cannot be read. */
  draft?: string;
  position?: Lying[];
  mode?: string;
  theme?: string;
}

/** What cannot be restored is put aside, and never overwritten. */
export async function restore(): Promise<void> {
  const stored = read();
  if (stored === null) return;
  try {
    const kept = JSON.parse(stored) as Kept;
    if (kept.version !== VERSION) {
      throw new Error(`it has version ${kept.version}, and this page reads version ${VERSION}`);
    }
    if (kept.theme === "light" || kept.theme === "dark") theme.value = kept.theme;
    await load({ text: kept.text, format: kept.format, index: kept.index });
    if (typeof kept.draft === "string") type(kept.draft);
    mode.value = MODES.find((name) => name === kept.mode) ?? mode.value;
    const current = shown.value;
    if (current && kept.position?.length) {
      await engine.draw(current, [...given(current), ...kept.position]);
      position.value = kept.position;
    }
  } catch (error) {
    write(`${KEY}-unread`, stored);
    throw error;
  }
}

function read(): string | null {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return null;
  }
}

let hasFailed = false;

function write(key: string, text: string): void {
  try {
    localStorage.setItem(key, text);
    hasFailed = false;
  } catch {
    const cause = "the browser has no room for it, or allows no storage; save it as a file";
    if (!hasFailed) complain(cause, "This puzzle will not survive a reload");
    hasFailed = true;
  }
}

export function keepFromNowOn(): void {
  effect(() => {
    const doc = shown.value?.doc;
    if (!doc) return;
    const kept: Kept = {
      version: VERSION,
      ...doc,
      draft: draft.value === doc.text ? undefined : draft.value,
      position: position.value.map(({ piece, cells }) => ({ piece, cells })),
      mode: mode.value,
      theme: theme.value,
    };
    write(KEY, JSON.stringify(kept));
  });
}
