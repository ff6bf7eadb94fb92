// What Studio tells and asks the user: toasts, long tasks and questions.
import { signal } from '@preact/signals';
import { messageOf } from './wording.ts';

export { messageOf };

export interface Toast {
  readonly kind: 'done' | 'warning' | 'error';
  readonly text: string;
}

export interface Task {
  readonly label: string;
  readonly progress: { value: number };
  cancel(): void;
}

export interface TaskControl {
  readonly signal: AbortSignal;
  onProgress(done: number): void;
  onWarning(message: string): void;
}

export interface Question {
  readonly title: string;
  readonly text: string;
  /** Shown as a list after the text. */
  readonly items: readonly string[];
  readonly choices: readonly string[];
  answer(choice: string | undefined): void;
}

const TOAST_MILLISECONDS = { done: 3500, warning: 9000, error: 12_000 };
const MOST_TOASTS = 4;
/** Work that is over sooner is not shown. */
const TASK_DELAY_MILLISECONDS = 200;

export const toasts = signal<readonly Toast[]>([]);
export const tasks = signal<readonly Task[]>([]);
export const question = signal<Question | undefined>(undefined);

export function dismiss(toast: Toast): void {
  toasts.value = toasts.peek().filter((other) => other !== toast);
}

export function notify(text: string, kind: Toast['kind'] = 'done'): void {
  const toast = { kind, text };
  toasts.value = [...toasts.peek().filter((other) => other.text !== text), toast].slice(-MOST_TOASTS);
  setTimeout(() => dismiss(toast), TOAST_MILLISECONDS[kind]);
}

export const report = (error: unknown): void => notify(messageOf(error), 'error');

/** Shows work with its progress and a Cancel button. Gives undefined if it is cancelled or fails, and says why. */
export async function runTask<Result>(
  label: string,
  work: (control: TaskControl) => Promise<Result>,
  controller = new AbortController(),
): Promise<Result | undefined> {
  const task = { label, progress: signal(0), cancel: () => controller.abort() };
  const showing = setTimeout(() => {
    tasks.value = [...tasks.peek(), task];
  }, TASK_DELAY_MILLISECONDS);
  try {
    return await work({
      signal: controller.signal,
      onProgress(done) {
        task.progress.value = done;
      },
      onWarning: (message) => notify(message, 'warning'),
    });
  } catch (error) {
    if (!controller.signal.aborted) report(error);
    return undefined;
  } finally {
    clearTimeout(showing);
    if (tasks.peek().includes(task)) tasks.value = tasks.peek().filter((other) => other !== task);
  }
}

/** Gives the choice that the user made, or undefined if they made none. */
export function ask<const Choice extends string>(
  title: string,
  text: string,
  choices: readonly Choice[],
  items: readonly string[] = [],
): Promise<Choice | undefined> {
  question.peek()?.answer(undefined);
  return new Promise((resolve) => {
    const answer = (choice: string | undefined): void => {
      question.value = undefined;
      resolve(choice as Choice | undefined);
    };
    question.value = { title, text, items, choices, answer };
  });
}
