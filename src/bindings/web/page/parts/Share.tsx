// Every way to take the puzzle elsewhere.
import { useSignal } from "@preact/signals";
import { Check, Copy, FileText, Image } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { command, flags } from "../command.ts";
import * as engine from "../engine.ts";
import { download, fileName, stem } from "../files.ts";
import { linkTo } from "../link.ts";
import type { Shown } from "../model.ts";
import { asTiling } from "../state/answer.ts";
import { seed, wanted } from "../state/cards.ts";
import { canExplain, explains, format, shaping } from "../state/formula.ts";
import { mode } from "../state/mode.ts";
import { pieces } from "../state/picture.ts";
import { posed, target } from "../state/play.ts";
import { classes } from "../state/solutions.ts";
import { Button, Section, Trouble, useTrouble } from "./controls.tsx";
import { Dialog } from "./Dialog.tsx";

function commandOfMode(shown: Shown): string {
  switch (mode.value) {
    case "solutions":
      return command(shown, ["count", ...flags(classes(shown))]);
    case "formula": {
      const [to, explain] = [format.value, explains.value && canExplain(format.value)];
      return command(shown, ["export", ...flags({ to, ...shaping(shown, to), explain })]);
    }
    case "cards":
      return command(asTiling(shown), [
        "generate",
        "cards",
        ...flags({ cases: wanted.value, seed: seed.value }),
      ]);
    case "play":
      if (!shown.view.form?.pieces) break;
      return command(posed(shown), ["solve", "--hint", ...flags(target(shown))]);
  }
  return command(shown, ["solve", "--show"]);
}

function Copyable({ label, text, rows }: { label: string; text: string; rows: number }) {
  const [field, isCopied] = [useRef<HTMLTextAreaElement>(null), useSignal(false)];
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      isCopied.value = true;
    } catch {
      // A page without https has no clipboard, but the user's keys do.
      field.current?.select();
    }
  };
  return (
    <div class="copyable">
      <textarea ref={field} aria-label={label} rows={rows} wrap="off" readOnly value={text} />
      <Button icon={isCopied.value ? Check : Copy} onClick={() => void copy()}>
        {isCopied.value ? "Copied" : `Copy ${label.toLowerCase()}`}
      </Button>
    </div>
  );
}

export function Share({ shown, onClose }: { shown: Shown; onClose: () => void }) {
  const [link, [trouble, fail]] = [useSignal<string>(), useTrouble()];
  useEffect(() => void linkTo(shown.doc).then((text) => (link.value = text), fail), [shown]);
  const savePicture = async () => {
    download(await engine.picture(shown, pieces.value), `${stem(shown)}.svg`, "image/svg+xml");
  };
  return (
    <Dialog title="Save and share" onClose={onClose}>
      <Section title="Files">
        <div class="row">
          <Button icon={FileText} onClick={() => download(shown.doc.text, fileName(shown))}>
            Save the puzzle
          </Button>
          <Button icon={Image} onClick={() => void savePicture().catch(fail)}>
            Save the picture
          </Button>
        </div>
      </Section>
      <Section title="Link">
        <p class="remark">The link itself holds the puzzle. Nothing is uploaded.</p>
        {link.value && <Copyable label="Link" text={link.value} rows={1} />}
        <Trouble text={trouble} />
      </Section>
      <Section title="Command">
        <p class="remark">The same question for the polycover program, in a POSIX shell.</p>
        <Copyable label="Command" text={commandOfMode(shown)} rows={5} />
      </Section>
    </Dialog>
  );
}
