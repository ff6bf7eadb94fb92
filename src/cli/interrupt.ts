import { tell } from './messages.ts';

/** What shells report for a program that Ctrl-C ended. */
export const INTERRUPTED = 130;
/** A wrapper such as npx passes on the Ctrl-C that the terminal also delivers, so one press can arrive twice. */
const ECHO_MS = 500;

/** The first Ctrl-C or SIGTERM aborts the signal, so that the command can wind up. A second one ends it at once. */
export function onInterrupt(message: string): AbortSignal {
  const controller = new AbortController();
  let first: number | undefined;
  function interrupt(): void {
    if (first !== undefined) {
      if (performance.now() - first > ECHO_MS) process.exit(INTERRUPTED);
      return;
    }
    first = performance.now();
    tell(`${process.stderr.isTTY ? '\n' : ''}${message} Press Ctrl-C again to quit at once.`);
    controller.abort();
  }
  process.on('SIGINT', interrupt).on('SIGTERM', interrupt);
  return controller.signal;
}
