// Counting solutions, and stepping through them.
import { signal } from "@preact/signals";
import type { CountRecord, ListRecord, Placement, SolveRecord } from "../../lib/types.js";
import * as engine from "../engine.ts";
import type { Shown } from "../model.ts";
import { asTiling } from "./answer.ts";
import { perPuzzle, Task } from "./task.ts";

const FIRST_BATCH = 16;

export const isUnique = signal(false);
/** Only a board has symmetries. */
export const classes = ({ view }: Shown) => ({ unique: isUnique.value && view.kind === "board" });

export const counting = new Task<{ soFar?: number; record?: CountRecord }>();

export function count(): void {
  counting.start(async ({ shown, signal, show }) => {
    show({});
    const onProgress = ({ solutions }: { solutions?: number }) => {
      if (solutions !== undefined) show({ soFar: solutions });
    };
    const options = { ...classes(shown), signal, onProgress };
    return { record: await engine.count(asTiling(shown), options) };
  });
}

/** The solution on the board, by its place in the list unless it was drawn at random. */
export const stepping = new Task<{ pieces?: Placement[]; place?: number; last?: number }>();
const listed = perPuzzle<{ records: ListRecord[]; isAll: boolean }>({ records: [], isAll: false });

const list = (shown: Shown, options: engine.Options) =>
  engine.list(asTiling(shown), { ...classes(shown), ...options });

export function stepTo(place: number): void {
  stepping.start(async ({ shown, signal }) => {
    // A list repeats exactly, so a longer one goes on where the last ended.
    if (place >= listed.value.records.length && !listed.value.isAll) {
      const limit = Math.max(FIRST_BATCH, 2 * place);
      const { records, stopped } = await list(shown, { limit, signal });
      if (stopped && records.length < place) throw new Error("the memory ran out before that one");
      listed.value = { records, isAll: !stopped && records.length < limit };
    }
    const { records, isAll } = listed.value;
    const last = isAll ? records.length : undefined;
    const reached = Math.min(place, records.length);
    return { pieces: records[reached - 1]?.pieces, place: reached, last };
  }, true);
}

export function drawAtRandom(): void {
  stepping.start(async ({ shown, signal }) => {
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const { records, stopped } = await list(shown, { random: 1, seed, signal });
    if (stopped) throw new Error("the memory ran out before a solution was drawn");
    return records[0] ? { pieces: records[0].pieces } : { place: 0, last: 0 };
  }, true);
}

export function setUnique(value: boolean): void {
  isUnique.value = value;
  listed.value = { records: [], isAll: false };
  counting.clear();
  stepping.clear();
}

/** Seconds for each case. */
export const CASE_SECONDS = 10;
export const allCases = new Task<SolveRecord[]>();

export function solveAll(): void {
  allCases.start(async ({ shown, signal }) => {
    const options = { case: undefined, timeLimit: CASE_SECONDS, signal };
    return (await engine.solve(shown, options)).records;
  });
}
