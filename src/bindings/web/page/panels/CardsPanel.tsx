import { Download, Layers2, Printer } from "lucide-preact";
import { download, stem } from "../files.ts";
import type { Shown } from "../model.ts";
import { Button, NoPieces, Section, Starter, Stepper, Trouble } from "../parts/controls.tsx";
import { deal, deck, seed, wanted } from "../state/cards.ts";
import { many } from "../words.ts";

export function CardsPanel({ shown }: { shown: Shown }) {
  const cards = deck.result.value ?? [];
  if (!shown.view.form?.pieces) return <NoPieces title="Cards" lead="Cards need" />;
  const save = () => {
    const lines = cards.map(({ puzzle }) => `${JSON.stringify(puzzle)}\n`);
    download(lines.join(""), `${stem(shown)}-cards.json`);
  };
  return (
    <>
      <Section title="Puzzle cards">
        <p class="remark">
          Each card has some pieces placed, exactly one solution, and no clue to spare. Its grade is
          by the dead ends that a search meets.
        </p>
        <div class="row">
          <Stepper
            label="Cards"
            value={wanted.value}
            min={1}
            max={200}
            onChange={(it) => (wanted.value = it)}
          />
          <Stepper
            label="Seed"
            value={seed.value}
            min={0}
            max={1e9}
            onChange={(it) => (seed.value = it)}
          />
        </div>
        <Starter task={deck} start={deal} icon={Layers2} look="primary">
          Deal
        </Starter>
        <p class="remark" role="status" aria-label="Deck" aria-busy={deck.isRunning.value}>
          {deck.isRunning.value
            ? `Dealing card ${cards.length + 1}…`
            : cards.length > 0 && `${many(cards.length, "card")} dealt.`}
        </p>
        <Trouble text={deck.error.value} />
      </Section>
      <Section title="Take them along">
        <div class="row">
          <Button icon={Printer} idle={cards.length === 0} onClick={() => print()}>
            Print
          </Button>
          <Button icon={Download} idle={cards.length === 0} onClick={save}>
            Save
          </Button>
        </div>
        <p class="remark">The solutions are printed on a page of their own.</p>
      </Section>
    </>
  );
}
