import { type Color, math } from 'isolith';
import { ChevronRight, type LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { beginGesture, endGesture, gesture } from '../state/project.ts';

export interface ControlProps<Value> {
  readonly label: string;
  readonly value: Value;
  onChange(value: Value): void;
}

interface ButtonProps {
  readonly label: string;
  readonly icon?: LucideIcon;
  /** Shows the label as text, and not only as a tooltip. */
  readonly hasText?: boolean;
  readonly tooltip?: string;
  readonly isOn?: boolean;
  readonly disabled?: boolean;
  readonly class?: string;
  onClick(): void;
}

export function Button({
  label,
  icon: Icon,
  hasText = !Icon,
  tooltip,
  isOn,
  disabled,
  class: kind = '',
  onClick,
}: ButtonProps) {
  return (
    <button
      type="button"
      class={`${hasText ? 'button' : 'icon-button'} ${kind}`}
      aria-label={hasText ? undefined : label}
      aria-pressed={isOn}
      title={tooltip ?? (hasText ? undefined : label)}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {Icon && <Icon />}
      {hasText && label}
    </button>
  );
}

export function Select<Value extends string>({
  label,
  value,
  options,
  onChange,
}: ControlProps<Value> & { options: Readonly<Record<string, string>> }) {
  function onPick({ currentTarget }: { currentTarget: HTMLSelectElement }): void {
    const picked = currentTarget.value as Value;
    // It shows the new value only if the change goes through.
    currentTarget.value = value;
    onChange(picked);
  }
  return (
    <select aria-label={label} value={value} onChange={onPick}>
      {Object.entries(options).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

export const Switch = ({ label, value, onChange }: ControlProps<boolean>) => (
  <input
    type="checkbox"
    class="switch"
    aria-label={label}
    checked={value}
    onChange={({ currentTarget }) => onChange(currentTarget.checked)}
  />
);

/** Takes effect on Enter or on leaving it. Escape takes the typing back. */
export function TextField({
  label,
  value,
  placeholder,
  isTall,
  onChange,
}: ControlProps<string> & { placeholder?: string; isTall?: boolean }) {
  const [typed, setTyped] = useState<string>();
  const Tag = isTall ? 'textarea' : 'input';
  function commit(): void {
    if (typed !== undefined && typed !== value) onChange(typed);
    setTyped(undefined);
  }
  return (
    <Tag
      aria-label={label}
      value={typed ?? value}
      placeholder={placeholder}
      spellcheck={false}
      data-settled={typed === undefined || undefined}
      onInput={(event: Event) => setTyped((event.target as HTMLInputElement).value)}
      onBlur={commit}
      onKeyDown={({ key, isComposing }: KeyboardEvent) => {
        if (key === 'Enter' && !isTall && !isComposing) commit();
        if (key === 'Escape') setTyped(undefined);
      }}
    />
  );
}

export function ColorField({ label, value, onChange }: ControlProps<Color | undefined>) {
  const hex = value === undefined ? '' : math.hexOf(value);
  const isPicking = useRef(false);
  function finish(): void {
    if (isPicking.current) endGesture();
    isPicking.current = false;
  }
  useEffect(() => finish, []);
  return (
    <span class="color-field">
      <input
        type="color"
        class={hex ? '' : 'unset'}
        aria-label={`${label} picker`}
        value={hex || '#cccccc'}
        onInput={({ currentTarget }) => {
          if (!gesture.peek()) beginGesture();
          isPicking.current = true;
          onChange(currentTarget.value);
        }}
        onChange={finish}
        onBlur={finish}
      />
      <TextField
        label={label}
        value={hex}
        placeholder="Auto"
        onChange={(text) => onChange(text.trim() ? text.trim().replace(/^#?/, '#') : undefined)}
      />
    </span>
  );
}

export const Row = ({
  label,
  hint,
  extras,
  children,
}: {
  label: string;
  hint?: string;
  extras?: ComponentChildren;
  children: ComponentChildren;
}) => (
  <div class="row">
    <span class="row-label" title={hint?.replaceAll('`', '')}>
      {label}
    </span>
    <div class="row-control">{children}</div>
    {extras && <div class="row-extras">{extras}</div>}
  </div>
);

export function Section({
  title,
  actions,
  isClosed = false,
  children,
}: {
  title: string;
  actions?: ComponentChildren;
  isClosed?: boolean;
  children?: ComponentChildren;
}) {
  const [isOpen, setOpen] = useState(!isClosed);
  return (
    <section class="section" aria-label={title}>
      <header>
        <button type="button" class="section-title" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight />
          <span>{title}</span>
        </button>
        {actions}
      </header>
      {isOpen && <div class="section-body">{children}</div>}
    </section>
  );
}

export const Empty = ({ icon: Icon, children }: { icon: LucideIcon; children: ComponentChildren }) => (
  <div class="empty">
    <Icon />
    <p>{children}</p>
  </div>
);
