import { useSignal } from "@preact/signals";
import { Trash2 } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import type { Cell, Copies, Moves } from "../../lib/types.js";
import type { Place } from "../board/layout.ts";
import { rounded } from "../board/Drawing.tsx";
import { type Hand, Surface } from "../board/Surface.tsx";
import * as engine from "../engine.ts";
import { freeName, setPiece, usualCopies } from "../forms.ts";
import { type Form, keyOf, type PieceForm, type View } from "../model.ts";
import { Button, Select, Stepper, TextField, Trouble, useTrouble } from "../parts/controls.tsx";
import { Dialog } from "../parts/Dialog.tsx";
import { tryRedraw } from "../state/document.ts";

export const MOVES: Record<Moves, string> = {
  fixed: "As drawn",
  rotate: "Turn",
  flip: "Turn and flip",
};

export const copiesOf = (text: string): Copies => (/^\d+$/.test(text) ? Number(text) : text);

/** The size of an empty board with room to paint around the shape. */
function canvasFor(form: Form, cells: Cell[]): string {
  const side = (axis: number, least: number, unit = 1) =>
    cells.reduce((most, cell) => Math.max(most, Math.floor((cell[axis] ?? 0) / unit) + 3), least);
  if (form.layers) return `${side(0, 4) - 1}x${side(1, 5) - 1}x${side(2, 5) - 1}`;
  const isTriangle = form.grid === "triangle";
  return `${side(0, isTriangle ? 4 : 6)}x${isTriangle ? side(1, 5, 2) : side(1, 7)}`;
}

/** The shape as it lies on the canvas: a flat one a cell in from the corner. */
function onCanvas(form: Form, cells: Cell[]): Cell[] {
  if (form.layers) return cells.map((cell) => (cell.length === 2 ? [0, ...cell] : cell));
  return cells.map(([row = 0, column = 0]) => [
    row + 1,
    column + (form.grid === "triangle" ? 2 : 1),
  ]);
}

interface Props {
  form: Form;
  /** One past the last makes a new piece. */
  index: number;
  colour?: string;
  onClose: () => void;
}

export function PieceDialog({ form, index, colour = "var(--accent)", onClose }: Props) {
  const [pieces, old] = [form.pieces ?? [], form.pieces?.[index]];
  const copies = usualCopies(form.goal ?? "tile");
  const piece = useSignal<PieceForm>(old ?? { name: freeName(pieces), cells: [], copies });
  const first = useRef(onCanvas(form, old?.cells ?? [])).current;
  const [cells, canvas] = [useSignal(first), useSignal<View>()];
  const [pointed, [trouble, fail]] = [useSignal<Place>(), useTrouble()];
  useEffect(() => {
    const board = canvasFor(form, first);
    engine
      .state({ grid: form.grid, board, pieces: ["I1"] })
      .then((it) => (canvas.value = it.view), fail);
  }, []);

  const keys = new Set(cells.value.map(keyOf));
  const isAdding = useRef(true);
  const drag = ({ tile: { cell } }: Place) => {
    const others = cells.value.filter((other) => keyOf(other) !== keyOf(cell));
    cells.value = isAdding.current ? [...others, cell] : others;
  };
  const hand: Hand = {
    purpose: "Space adds a cell to the piece, or takes it away.",
    paints: true,
    press(place) {
      isAdding.current = !keys.has(keyOf(place.tile.cell));
      drag(place);
    },
    drag,
    overlay(panel) {
      const own = canvas.value?.panels[panel]?.tiles.filter(({ cell }) => keys.has(keyOf(cell)));
      return <path class="body" fill={colour} d={rounded(own ?? [])} />;
    },
  };

  const set = (keys: Partial<PieceForm>) => (piece.value = { ...piece.value, ...keys });
  const apply = (change: (own: Form) => unknown) => void tryRedraw(change).then(onClose, fail);
  const save = (next?: PieceForm) => apply((own) => setPiece(own, index, next));
  const worth = form.goal === "value" ? "value" : form.goal === "cost" ? "cost" : undefined;
  const drawn = () =>
    cells.value === first ? piece.value : { ...piece.value, cells: cells.value };
  const onSubmit = (event: Event) => {
    event.preventDefault();
    save(drawn());
  };
  // A lone piece comes in any number, unless its copies were set here.
  const keepAlone = () => {
    const own = { ...drawn(), ...(piece.value.copies === copies && { copies: "any" }) };
    apply((form) => Object.assign(form, { pieces: [own], placed: undefined }));
  };
  return (
    <Dialog title={old ? "Edit the piece" : "Draw a piece"} onClose={onClose}>
      <div class="canvas">
        {canvas.value && <Surface name="Shape" view={canvas.value} hand={hand} pointed={pointed} />}
      </div>
      <form class="section" onSubmit={onSubmit}>
        <TextField label="Name" value={piece.value.name} onChange={(name) => set({ name })} />
        <TextField
          label="Copies"
          value={String(piece.value.copies)}
          onChange={(it) => set({ copies: copiesOf(it) })}
        />
        <p class="remark indented">A number, a range such as 0..2, or “any”.</p>
        <Select<Moves | "">
          label="Moves"
          value={piece.value.moves ?? ""}
          options={{ "": "As the rules say", ...MOVES }}
          onChange={(moves) => set({ moves: moves || undefined })}
        />
        <Stepper
          label={worth === "cost" ? "Cost" : "Value"}
          value={piece.value[worth ?? "value"] ?? 1}
          min={0}
          max={worth === "cost" ? 1e9 : 1e6}
          onChange={(number) => set({ [worth ?? "value"]: number })}
        />
        {!worth && <p class="remark indented">It counts under the goal “Most value”.</p>}
        <Trouble text={trouble} />
        <footer>
          {old && (
            <Button icon={Trash2} look="quiet" onClick={() => save()}>
              Remove
            </Button>
          )}
          {(pieces.length > 1 || !old) && <Button onClick={keepAlone}>Use only this piece</Button>}
          <Button look="primary" type="submit">
            {old ? "Apply" : "Add"}
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
