import type { LucideIcon } from 'lucide-preact';
import type { ControlProps } from './controls.tsx';

export function Tabs<Name extends string>({
  label,
  value,
  tabs,
  onChange,
}: ControlProps<Name> & { tabs: Record<Name, { title: string; icon: LucideIcon }> }) {
  const names = Object.keys(tabs) as Name[];
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    const next = (names.indexOf(value) + step + names.length) % names.length;
    onChange(names[next]);
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {names.map((name) => {
        const { title, icon: Icon } = tabs[name] as { title: string; icon: LucideIcon };
        return (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === value}
            tabIndex={name === value ? 0 : -1}
            onClick={() => onChange(name)}
          >
            <Icon />
            {title}
          </button>
        );
      })}
    </div>
  );
}
