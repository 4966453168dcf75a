import { useSignal } from "@preact/signals";
import { type LucideIcon, Minus, Plus, Square } from "lucide-preact";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import type { Task } from "../state/task.ts";
import { messageOf } from "../words.ts";

type ButtonProps = Omit<JSX.IntrinsicElements["button"], "icon" | "type"> & {
  icon?: LucideIcon;
  /** The name of a button that shows only its icon. */
  label?: string;
  look?: "primary" | "quiet";
  type?: "button" | "submit";
  /** Like `disabled`, but it keeps the keyboard's focus. */
  idle?: boolean;
};

export function Button({ icon: Icon, label, look, idle, onClick, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      class={`button ${look ?? ""} ${children ? "" : "icon"}`}
      aria-label={label}
      title={label}
      aria-disabled={idle}
      onClick={idle ? undefined : onClick}
      {...rest}
    >
      {Icon && <Icon size={16} aria-hidden />}
      {children && <span>{children}</span>}
    </button>
  );
}

interface StarterProps {
  task: Pick<Task<unknown>, "isRunning" | "stop">;
  start: () => void;
  icon: LucideIcon;
  look?: "primary";
  children: string;
}

/** Starts a task, and while that runs, stops it. */
export function Starter({ task, start, icon, look, children }: StarterProps) {
  return task.isRunning.value ? (
    <Button icon={Square} onClick={task.stop} aria-label={`Stop: ${children}`} data-busy>
      Stop
    </Button>
  ) : (
    <Button icon={icon} look={look} onClick={start}>
      {children}
    </Button>
  );
}

export function Section(props: {
  title: string;
  aside?: ComponentChildren;
  children: ComponentChildren;
}) {
  return (
    <section class="section">
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  );
}

export function Trouble({ text }: { text?: string }) {
  return text ? (
    <p class="trouble" role="alert">
      {text}
    </p>
  ) : null;
}

/** The text for a `Trouble`, and what sets it from an error. */
export function useTrouble() {
  const trouble = useSignal<string>();
  return [trouble.value, (error: unknown) => (trouble.value = messageOf(error))] as const;
}

export function NoPieces({ title, lead }: { title: string; lead: string }) {
  return (
    <Section title={title}>
      <p class="remark">{lead} pieces on a board that can be drawn. Try one of the examples.</p>
    </Section>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  /** The words for each value. */
  options: Partial<Record<Value, string>>;
  onChange: (value: Value) => void;
}

export function Select<Value extends string>(props: ChoiceProps<Value>) {
  const { label, value, options, onChange } = props;
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select
        id={id}
        value={value}
        onChange={(event) => onChange(event.currentTarget.value as Value)}
      >
        {Object.entries<string | undefined>(options).map(([key, words]) => (
          <option key={key} value={key}>
            {words}
          </option>
        ))}
      </select>
    </div>
  );
}

export function Segments<Value extends string>(props: ChoiceProps<Value>) {
  const { label, value, options, onChange } = props;
  const name = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {Object.entries<string | undefined>(options).map(([key, words]) => (
        <label key={key}>
          <input
            type="radio"
            name={name}
            checked={key === value}
            onChange={() => onChange(key as Value)}
          />
          {words}
        </label>
      ))}
    </div>
  );
}

export function Check(props: {
  label: string;
  value: boolean;
  onChange: (value: boolean) => void;
}) {
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={props.value}
        onChange={(event) => props.onChange(event.currentTarget.checked)}
      />
      {props.label}
    </label>
  );
}

interface TextProps {
  label: string;
  value: string;
  placeholder?: string;
  onChange: (value: string) => void;
}

export function TextField({ label, value, placeholder, onChange }: TextProps) {
  const input = useTyping(value);
  return (
    <label class="field">
      <span>{label}</span>
      <input
        ref={input}
        type="text"
        placeholder={placeholder}
        onChange={(event) => onChange(event.currentTarget.value.trim())}
      />
    </label>
  );
}

/** Sets an input only when `value` changes, so that no other update disturbs the typing. */
function useTyping(value: string) {
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (input.current) input.current.value = value;
  }, [value]);
  return input;
}

interface StepperProps {
  label: string;
  value: number;
  min: number;
  max: number;
  onChange: (value: number) => void;
  /** For a value that lags behind its changes, so that quick clicks all count. */
  onStep?: (step: number) => void;
}

export function Stepper({ label, value, min, max, onChange, onStep }: StepperProps) {
  const [id, input] = [useId(), useTyping(String(value))];
  const step = (by: number) => () => (onStep ? onStep(by) : onChange(value + by));
  return (
    <div class="stepper">
      <label for={id}>{label}</label>
      <div>
        <Button
          icon={Minus}
          label={`${label}: less`}
          idle={value <= min}
          onClick={step(-1)}
          tabIndex={-1}
        />
        <input
          ref={input}
          id={id}
          type="number"
          min={min}
          max={max}
          onChange={({ currentTarget: field }) => {
            const typed = Number.isFinite(field.valueAsNumber) ? field.valueAsNumber : value;
            field.valueAsNumber = Math.max(min, Math.min(max, Math.round(typed)));
            onChange(field.valueAsNumber);
          }}
        />
        <Button
          icon={Plus}
          label={`${label}: more`}
          idle={value >= max}
          onClick={step(1)}
          tabIndex={-1}
        />
      </div>
    </div>
  );
}
