import { type Command, SECTIONS } from '../commands.ts';
import { keyText } from '../shortcuts.ts';
import { Dialog } from '../ui/dialog.tsx';

const GESTURES = {
  'In the viewport': [
    ['Orbit or look', 'Drag'],
    ['The same, with a brush', 'Right-drag'],
    ['Pan', 'Shift+drag'],
    ['Zoom', 'Scroll'],
    ['Snap while dragging', 'Ctrl'],
    ['Cancel a drag or long edit', 'Escape'],
    ['Nudge, or orbit', 'Arrows'],
    ['Fly or walk', 'W A S D'],
  ],
  'In panels': [
    ['Scrub a number', 'Drag'],
    ['Scrub finely', 'Shift+drag'],
    ['Reorder and nest objects', 'Alt+arrows'],
    ['Leave the JSON pane', 'Escape, Tab'],
  ],
};

const keyed = (commands: Record<string, Command>): string[][] =>
  Object.values(commands).flatMap(({ label, keys = [] }) =>
    keys.length > 0 ? [[label.replace('…', ''), keyText(keys[0])]] : [],
  );

export function HelpDialog({ onClose }: { onClose(): void }) {
  const [file, edit, tools, view] = Object.entries(SECTIONS).map(([title, all]) => [title, keyed(all)] as const);
  const [inViewport, inPanels] = Object.entries(GESTURES);
  // In this order the three columns are about equally long.
  const groups = [file, edit, tools, inPanels, view, inViewport];
  return (
    <Dialog title="Shortcuts" class="help" onClose={onClose}>
      {groups.map(([title, entries]) => (
        <section key={title}>
          <h3>{title}</h3>
          {entries.map(([label, keys]) => (
            <p key={label}>
              {label} <kbd>{keys}</kbd>
            </p>
          ))}
        </section>
      ))}
    </Dialog>
  );
}
