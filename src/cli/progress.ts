const REDRAW_MS = 100;
/** Short work shows no bar, and a rate measured over less than this is noise. */
const QUIET_MS = 400;
/** The time left goes by the rate over about this long, which follows a farm that grows or shrinks. */
const RATE_WINDOW_MS = 30_000;
const BAR_WIDTH = 24;
const CLEAR_LINE = '\r\x1b[K';

export function durationText(seconds: number): string {
  if (seconds < 59.5) return `${seconds.toFixed(seconds < 1 ? 2 : seconds < 10 ? 1 : 0)} s`;
  const whole = Math.round(seconds);
  const minutes = Math.floor(whole / 60);
  return minutes < 60 ? `${minutes} min ${whole % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

/** A bar with the time left, on the last line of a terminal. Elsewhere it prints nothing. */
export class ProgressBar {
  readonly #start = performance.now();
  readonly #marks: { time: number; fraction: number }[] = [];
  #isShown = false;

  update(fraction: number, note = ''): void {
    const time = performance.now();
    const isDue = time - this.#start > QUIET_MS && time - (this.#marks.at(-1)?.time ?? 0) > REDRAW_MS;
    if (!process.stderr.isTTY || !isDue) return;
    this.#marks.push({ time, fraction });
    while (this.#marks.length > 2 && time - this.#marks[1].time > RATE_WINDOW_MS) this.#marks.shift();
    const [oldest] = this.#marks;
    const rate = (fraction - oldest.fraction) / (time - oldest.time);
    const left = rate > 0 && time - oldest.time > QUIET_MS ? `${durationText((1 - fraction) / rate / 1000)} left` : '';
    const bar = '█'.repeat(Math.round(fraction * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    const line = [bar, `${Math.floor(fraction * 100)}%`, note, left].filter(Boolean).join('  ');
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.#isShown = true;
  }

  /** Takes the bar away, so that something else can be printed. The next update brings it back. */
  clear(): void {
    if (this.#isShown) process.stderr.write(CLEAR_LINE);
    this.#isShown = false;
  }
}
