import { COMMANDS } from './commands.ts';
import { editUnderWay, gesture, selection } from './state/project.ts';
import { screen } from './state/workspace.ts';
import { nudge } from './tools/move.ts';
import { turnView } from './viewport/navigation.ts';
import { releaseKeys, steer } from './viewport/travel.ts';

const ARROWS: Record<string, readonly [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, 1],
  ArrowDown: [0, -1],
};
const TURN_PIXELS = 25;
/** These work even while the user is typing. */
const EVERYWHERE = [COMMANDS.save, COMMANDS.open, COMMANDS.export];
const CANCELLING = ['Escape', 'Mod+Z'];
const IS_APPLE = /Mac|iP/.test(navigator.platform);

const PRESSABLE = 'button, select, input:not([type=range])';

/** Space presses a control that the keys led to. One that has the focus from a click leaves Space to the commands. */
let clicked: Element | null = null;

export const keyText = (keys: string): string => keys.replace('Mod+', IS_APPLE ? '⌘' : 'Ctrl+');

function chordOf({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string {
  // On a keyboard without Latin letters, a letter goes by its position.
  const letter = /^[a-z]$/i.test(key)
    ? key.toUpperCase()
    : /^\p{L}$/u.test(key)
      ? /^Key(.)$/.exec(code)?.[1]
      : undefined;
  const name = letter ?? (key === ' ' ? 'Space' : key);
  // Many layouts need Shift or AltGr to type a symbol.
  if (!letter && name.length === 1 && (altKey || !(ctrlKey || metaKey))) return name;
  return `${ctrlKey || metaKey ? 'Mod+' : ''}${altKey ? 'Alt+' : ''}${shiftKey ? 'Shift+' : ''}${name}`;
}

function onKeyDown(event: KeyboardEvent): void {
  const target = event.target as HTMLElement;
  if (event.key === 'Tab') clicked = null;
  if (event.defaultPrevented || document.querySelector('dialog[open], :popover-open:not(.toasts)')) return;
  if (editUnderWay.peek() && CANCELLING.includes(chordOf(event))) editUnderWay.peek()?.cancel();
  else if (!gesture.peek()) obey(event, target);
}

function obey(event: KeyboardEvent, target: HTMLElement): void {
  const isTyping =
    target.isContentEditable || target.matches('textarea, input:not([type=checkbox], [type=color], [type=range])');
  const isPressing = event.key === ' ' && target !== clicked && target.matches(PRESSABLE);
  const isChoosing = event.key.startsWith('Arrow') && target.matches('select, [role=tab]');
  if (!isTyping && !isPressing && !isChoosing && steer(event)) {
    event.preventDefault();
    return;
  }
  const arrow = target.matches('.stage') ? ARROWS[event.key] : undefined;
  if (arrow && selection.peek().length > 0) nudge(...arrow);
  else if (arrow) turnView([-TURN_PIXELS * arrow[0], TURN_PIXELS * arrow[1]]);
  const chord = chordOf(event);
  const command = Object.values(COMMANDS).find(({ keys }) => keys?.includes(chord));
  if (!command || (screen.peek() !== 'editor' && command !== COMMANDS.open)) return;
  // A field whose text is unchanged has nothing of its own to undo.
  const isSettled = target.matches('[data-settled]') && (command === COMMANDS.undo || command === COMMANDS.redo);
  if (isTyping && !isSettled && !EVERYWHERE.includes(command)) return;
  if (isPressing || (target.matches('select') && !/^(Mod|Space)/.test(chord))) return;
  event.preventDefault();
  // What has been typed takes effect when its field is left.
  if (isTyping && !isSettled) {
    target.blur();
    target.focus();
  }
  if (command.isEnabled?.() !== false) command.run();
}

export function listenToKeys(): void {
  addEventListener('keydown', onKeyDown);
  addEventListener('pointerdown', ({ target }) => {
    // A menu or a dialog gives the focus back to the button that opened it.
    if (!(target as Element).closest('.menu, dialog')) clicked = (target as Element).closest(PRESSABLE);
  });
  addEventListener('keyup', steer);
  addEventListener('blur', releaseKeys);
}
