import { Check, CircleAlert, TriangleAlert, X } from 'lucide-preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { dismiss, question, type Task, tasks, toasts } from '../state/notices.ts';
import { Button } from './controls.tsx';
import { Dialog } from './dialog.tsx';

const ICONS = { done: Check, warning: TriangleAlert, error: CircleAlert };
/** More characters than this may have to be scrolled. */
const LONG_TEXT = 160;

const Progress = ({ task }: { task: Task }) => (
  <div class="toast task">
    <div>
      {task.label}…
      {task.progress.value > 0 ? (
        <progress key="known" aria-label={task.label} value={task.progress.value} />
      ) : (
        <progress key="unknown" aria-label={task.label} />
      )}
    </div>
    <Button label="Cancel" onClick={task.cancel} />
  </div>
);

function Question() {
  if (!question.value) return null;
  const { title, text, items, choices, answer } = question.value;
  const buttons = choices.map((choice) => <Button key={choice} label={choice} onClick={() => answer(choice)} />);
  return (
    <Dialog key={title} title={title} footer={buttons} onClose={() => answer(undefined)}>
      <p>{text}</p>
      {items.length > 0 && (
        <ul>
          {items.map((item) => (
            <li key={item}>{item}</li>
          ))}
        </ul>
      )}
    </Dialog>
  );
}

/** Whatever joined the top layer last is in front, so a message is not dimmed behind a dialog. */
function useTopLayer(latest: unknown) {
  const element = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    element.current?.togglePopover(false);
    element.current?.togglePopover(latest !== undefined);
  }, [latest]);
  return element;
}

export const Notices = () => (
  <>
    <div class="toasts" aria-live="polite" popover="manual" ref={useTopLayer(toasts.value.at(-1))}>
      {tasks.value.map((task) => (
        <Progress key={task} task={task} />
      ))}
      {toasts.value.map((toast) => {
        const Icon = ICONS[toast.kind];
        return (
          <div key={toast} class={`toast ${toast.kind}`} role={toast.kind === 'error' ? 'alert' : 'status'}>
            <Icon />
            <div class={toast.text.length > LONG_TEXT ? 'long' : undefined}>{toast.text}</div>
            <Button class="small" icon={X} label="Dismiss" onClick={() => dismiss(toast)} />
          </div>
        );
      })}
    </div>
    <Question />
  </>
);
