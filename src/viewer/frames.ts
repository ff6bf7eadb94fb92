// One loop draws every viewer of a page, in turn, since they share a device. It runs only while one wants a frame.

/** `company` is how many viewers share this frame's time. It must not reject. */
type Draw = (company: number) => Promise<void>;

const waiting = new Set<Draw>();
let isRunning = false;

/** Calls `draw` once, in the next animation frame. A hidden page has none. */
export async function requestFrame(draw: Draw): Promise<void> {
  waiting.add(draw);
  if (isRunning) return;
  isRunning = true;
  while (waiting.size > 0) {
    await new Promise(requestAnimationFrame);
    const due = [...waiting];
    for (const next of due) {
      waiting.delete(next);
      await next(due.length);
    }
  }
  isRunning = false;
}
