import { useComputed } from '@preact/signals';
import { COMMANDS, type Command, type CommandId } from '../commands.ts';
import { keyText } from '../shortcuts.ts';
import { Button } from './controls.tsx';
import type { MenuItem } from './menu.tsx';

export function CommandButton({ id, hasText, class: kind }: { id: CommandId; hasText?: boolean; class?: string }) {
  const { label, icon, keys = [], run, isEnabled, isOn }: Command = COMMANDS[id];
  const [enabled, on] = [useComputed(() => isEnabled?.() ?? true), useComputed(() => isOn?.())];
  const tooltip = keys.length > 0 ? `${label} (${keyText(keys[0])})` : label;
  return (
    <Button
      {...{ label, icon, tooltip, hasText }}
      class={kind}
      isOn={on.value}
      disabled={!enabled.value}
      onClick={run}
    />
  );
}

export function menuItemOf(id: CommandId): MenuItem {
  const { label, icon, keys = [], run, isEnabled }: Command = COMMANDS[id];
  return { label, icon, run, shortcut: keys[0] && keyText(keys[0]), disabled: isEnabled?.() === false };
}
