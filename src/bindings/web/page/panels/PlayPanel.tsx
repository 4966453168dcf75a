import {
  CircleHelp,
  FlipHorizontal2,
  Lightbulb,
  RotateCcw,
  RotateCw,
  Square,
  Undo2,
} from "lucide-preact";
import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Swatch } from "../board/Shapes.tsx";
import * as engine from "../engine.ts";
import type { Form, Kind, Shown } from "../model.ts";
import { Button, NoPieces, Section, Trouble } from "../parts/controls.tsx";
import { complain } from "../state/notice.ts";
import * as play from "../state/play.ts";

export function PlayPanel({ shown: { view } }: { shown: Shown }) {
  const { form, kinds } = view;
  if (!form?.pieces) return <NoPieces title="Play" lead="Playing needs" />;
  const [last, isBusy] = [play.position.value.at(-1), play.advice.isRunning.value];
  const poses = play.poses.value;
  return (
    <>
      <Section title="Pieces">
        <div class="tray-of-pieces">
          {kinds.map((kind, at) => {
            const left = play.left.value[at] ?? 0;
            return (
              <button
                key={at}
                type="button"
                aria-pressed={at === play.heldKind.value}
                disabled={left === 0}
                onClick={() => play.pick(at)}
              >
                <Swatch kind={kind} />
                <span>
                  <b>{form.pieces?.[at]?.name}</b>{" "}
                  {left > 1 && (left === Infinity ? "any" : `×${left}`)}
                </span>
              </button>
            );
          })}
        </div>
        <Trouble text={play.moves.error.value} />
      </Section>
      <Section title="In hand">
        <div class="in-hand">
          <Held form={form} kinds={kinds} />
          <Button icon={RotateCw} idle={poses.length < 2} onClick={play.turn} aria-keyshortcuts="R">
            Turn <kbd aria-hidden>R</kbd>
          </Button>
          <Button
            icon={FlipHorizontal2}
            idle={new Set(poses.map((pose) => pose.mirrored)).size < 2}
            onClick={play.flip}
            aria-keyshortcuts="F"
          >
            Flip <kbd aria-hidden>F</kbd>
          </Button>
        </div>
      </Section>
      <Section title="Help">
        <div class="row">
          <Button icon={CircleHelp} onClick={play.check}>
            Can it be finished?
          </Button>
          <Button
            icon={isBusy ? Square : Lightbulb}
            look="primary"
            onClick={isBusy ? play.advice.stop : play.hint}
          >
            {isBusy ? "Stop" : "Hint"}
          </Button>
        </div>
        <div class="row">
          <Button
            icon={Undo2}
            look="quiet"
            idle={!last}
            onClick={() => last && play.takeBack(last)}
          >
            Take back
          </Button>
          <Button icon={RotateCcw} look="quiet" idle={!last} onClick={play.startOver}>
            Start over
          </Button>
        </div>
      </Section>
    </>
  );
}

/** The piece as it is turned, which the library draws as the only one of a puzzle. */
function Held({ form, kinds }: { form: Form; kinds: Kind[] }) {
  const [held, kind] = [play.held.value, useSignal<Kind>()];
  useEffect(() => {
    if (!held) return;
    const piece = { cells: held.cells, colour: kinds[held.piece]?.[0].colour };
    const board = form.layers ? "2x2x2" : "2x2";
    engine.state({ grid: form.grid, board, pieces: [piece] }).then(({ view }) => {
      if (held === play.held.value) kind.value = view.kinds[0];
    }, complain);
  }, [held]);
  return <div class="held">{held && kind.value && <Swatch kind={kind.value} />}</div>;
}
