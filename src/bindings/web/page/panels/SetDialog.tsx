import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Swatch } from "../board/Shapes.tsx";
import * as engine from "../engine.ts";
import { freeName } from "../forms.ts";
import type { Form, View } from "../model.ts";
import { Button, Select, Trouble, useTrouble } from "../parts/controls.tsx";
import { Dialog } from "../parts/Dialog.tsx";
import { tryRedraw } from "../state/document.ts";
import { choices } from "../state/formula.ts";
import { many } from "../words.ts";

export function SetDialog({ form, onClose }: { form: Form; onClose: () => void }) {
  const sets = (choices.value?.sets ?? []).filter(
    ({ name, grid }) =>
      grid === (form.grid ?? "square") && (form.layers ?? !/soma|cubes/.test(name)),
  );
  const set = useSignal(sets[0]?.name ?? "");
  const [view, picked] = [useSignal<View>(), useSignal<number[]>([])];
  const [trouble, fail] = useTrouble();
  useEffect(() => {
    const [name, board] = [set.value, form.layers ? "2x2x2" : "2x2"];
    [view.value, picked.value] = [undefined, []];
    engine.state({ set: name, board, goal: form.goal }).then((it) => {
      if (name === set.value) view.value = it.view;
    }, fail);
  }, [set.value]);

  const all = view.value?.form?.pieces ?? [];
  const chosen = picked.value.length > 0 ? all.filter((_, at) => picked.value.includes(at)) : all;
  const toggle = (at: number) => {
    const others = picked.value.filter((other) => other !== at);
    picked.value = others.length < picked.value.length ? others : [...others, at];
  };
  const add = (own: Form) => {
    const pieces = (own.pieces ??= []);
    for (const piece of chosen) pieces.push({ ...piece, name: freeName(pieces, piece.name) });
  };
  const replace = (own: Form) =>
    Object.assign(own, { pieces: chosen, placed: undefined, moves: view.value?.form?.moves });
  const button = (change: (own: Form) => unknown) => ({
    idle: chosen.length === 0,
    onClick: () => void tryRedraw(change).then(onClose, fail),
  });
  return (
    <Dialog title="Pieces from a set" onClose={onClose}>
      <div class="section">
        <Select
          label="Set"
          value={set.value}
          options={Object.fromEntries(
            sets.map(({ name }) => [name, name.replace(/-(?!sided)/g, " ")]),
          )}
          onChange={(name) => (set.value = name)}
        />
        <div class="tray-of-pieces roomy">
          {view.value?.kinds.map((kind, at) => (
            <button
              key={at}
              type="button"
              aria-pressed={picked.value.includes(at)}
              onClick={() => toggle(at)}
            >
              <Swatch kind={kind} />
              <b>{all[at]?.name}</b>
            </button>
          ))}
        </div>
        <Trouble text={trouble} />
        <footer>
          <p class="remark">
            {picked.value.length > 0
              ? `${many(chosen.length, "piece")} picked`
              : "Pick some, or take them all."}
          </p>
          <Button {...button(add)}>Add to mine</Button>
          <Button look="primary" {...button(replace)}>
            Replace mine
          </Button>
        </footer>
      </div>
    </Dialog>
  );
}
