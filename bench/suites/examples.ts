// Plays each page of examples/web in Chromium, and counts its frames and the pixels that were traced for them.
// CHROMIUM names the browser, and ISOLITH_PAGES a folder of pages that `vite build examples/web` made beforehand.
import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser, launchOnHardware } from '../../scripts/chromium.ts';
import { figure, type Row, type Suite } from '../suite.ts';

const EXAMPLES = ['game', 'rapier', 'react', 'three'];
const PLANS = {
  full: { viewport: { width: 1920, height: 1080 }, timeout: 60_000 },
  reduced: { viewport: { width: 320, height: 180 }, timeout: 600_000 },
};
const MILLISECONDS = { settling: 400, measured: 2000 };
/** By this many frames a page has asked for all its kernels, and dynamic resolution has had time to rise. */
const FIRST_FRAMES = 30;

interface Traced {
  readonly resolution: number;
  update(...views: unknown[]): Promise<void>;
}

interface Log {
  /** When each frame was traced, and the least share of pixels among its objects. */
  readonly frames: { time: number; resolution: number }[];
  compiling: number;
  pipelines: number;
  isPaused: boolean;
}

declare const log: Log;

/** Runs in the page, before its scripts. three.js announces its scenes to developer tools, which finds the objects. */
function installLog(): void {
  const log: Log = { frames: [], compiling: 0, pipelines: 0, isPaused: false };
  const tools = new EventTarget();
  Object.assign(globalThis, { log, __THREE_DEVTOOLS__: tools });
  const objects: Traced[] = [];
  tools.addEventListener('observe', (event) => {
    const scene = (event as CustomEvent).detail;
    if (!scene.isScene) return;
    scene.addEventListener('childadded', ({ child }: { child: Traced }) => {
      if (!('isIsolithObject' in child) || objects.includes(child) || objects.push(child) > 1) return;
      const { update } = child;
      const seen = new WeakSet();
      const note = (): number =>
        log.frames.push({ time: performance.now(), resolution: Math.min(...objects.map((one) => one.resolution)) });
      child.update = (...views) => {
        const updating = update.apply(child, views);
        // Calls that overlap share one frame.
        if (!seen.has(updating)) updating.then(note);
        seen.add(updating);
        return updating;
      };
    });
  });

  // With no display, a real pointer lock floods the page with moves.
  Element.prototype.requestPointerLock = async function (this: Element) {
    Object.defineProperty(document, 'pointerLockElement', { value: this });
  };

  const request = requestAnimationFrame;
  const held = (callback: FrameRequestCallback): number =>
    request((time) => (log.isPaused ? held(callback) : callback(time)));
  globalThis.requestAnimationFrame = held;

  const { createComputePipelineAsync } = GPUDevice.prototype;
  GPUDevice.prototype.createComputePipelineAsync = function (this: GPUDevice, descriptor) {
    log.compiling++;
    log.pipelines++;
    return createComputePipelineAsync.call(this, descriptor).finally(() => log.compiling--);
  };
}

/** Runs in the page. It swings the held pointer, and gives the frames of that time. */
async function swing(milliseconds: number): Promise<Log['frames']> {
  const start = performance.now();
  for (let time = start; time < start + milliseconds; time = await new Promise(requestAnimationFrame)) {
    const phase = (2 * Math.PI * (time - start)) / milliseconds;
    const place = { clientX: innerWidth * (0.5 + 0.02 * Math.sin(phase)), clientY: innerHeight / 2, bubbles: true };
    document.querySelector('canvas')?.dispatchEvent(new PointerEvent('pointermove', { pointerId: 1, ...place }));
    dispatchEvent(new MouseEvent('mousemove', { movementX: Math.round(3 * Math.cos(phase)) }));
  }
  return log.frames.filter(({ time }) => time >= start);
}

/** Opens a page, lets it compile all that it needs, and pauses it. */
async function open(browser: Browser, name: string, folder: string, plan: (typeof PLANS)['full']): Promise<Page> {
  const page = await browser.newPage({ viewport: plan.viewport });
  page.setDefaultTimeout(plan.timeout);
  page.on('pageerror', (error) => console.error(`${name}:`, error.message));
  page.on('console', (message) => message.type() === 'error' && console.error(`${name}:`, message.text()));
  await page.route('**', (route) =>
    route.fulfill({ path: join(folder, new URL(route.request().url()).pathname) }).catch(() => route.abort()),
  );
  await page.addInitScript(installLog);
  // Every request is answered from the folder. The name only makes the page a secure context.
  await page.goto(`http://localhost/${name}/index.html`);
  await page.waitForFunction((frames) => log.frames.length > frames && log.compiling === 0, FIRST_FRAMES);
  await page.evaluate(() => Object.assign(log, { isPaused: true }).isPaused);
  return page;
}

async function play(page: Page, name: string, pictures: string, report: (row: Row) => void): Promise<void> {
  const { width, height } = page.viewportSize() ?? PLANS.full.viewport;
  await page.evaluate(() => Object.assign(log, { isPaused: false }).isPaused);
  // In the game these take the pointer and walk. Elsewhere they start an orbit.
  await page.mouse.move(width / 2, height / 2);
  await page.mouse.down();
  await page.keyboard.down('w');
  await page.evaluate(swing, MILLISECONDS.settling);
  const frames = await page.evaluate(swing, MILLISECONDS.measured);
  const { pipelines } = await page.evaluate(() => Object.assign(log, { isPaused: true }));
  await page.screenshot({ path: join(pictures, `${name}.jpg`), quality: 92 });

  const gaps = frames.slice(1).map(({ time }, index) => time - frames[index].time);
  const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
  const shares = frames.map(({ resolution }) => 100 * resolution);
  report({
    work: `${name}, frames a second`,
    unit: 'fps',
    ours: (1000 * gaps.length) / sum(gaps),
    note: `${width} × ${height}, traced on the ${pipelines > 0 ? 'GPU' : 'CPU'}; longest ${figure(Math.max(...gaps))} ms`,
  });
  const note = `least ${figure(Math.min(...shares))}%`;
  report({ work: `${name}, pixels traced`, unit: '%', ours: sum(shares) / shares.length, note });
}

function buildPages(): string {
  const folder = resolve('.cache/example-pages');
  execFileSync('npm', ['run', '--silent', 'build', '--', '--no-types', '--no-studio']);
  execFileSync('npx', ['vite', 'build', 'examples/web', '--outDir', folder, '--emptyOutDir', '--logLevel', 'error']);
  return folder;
}

const suite: Suite = async ({ device, full, pictures = 'out/examples', wants, report }) => {
  const folder = process.env.ISOLITH_PAGES ?? buildPages();
  const names = EXAMPLES.filter(wants);
  mkdirSync(pictures, { recursive: true });
  const browsers = await Promise.all(names.map(() => (device.info.accelerated ? launchOnHardware() : launchBrowser())));
  try {
    // They compile side by side, and play one at a time.
    const plan = PLANS[full ? 'full' : 'reduced'];
    const pages = await Promise.allSettled(names.map((name, index) => open(browsers[index], name, folder, plan)));
    for (const [index, page] of pages.entries()) {
      if (page.status === 'fulfilled') await play(page.value, names[index], pictures, report);
    }
    for (const page of pages) if (page.status === 'rejected') throw page.reason;
  } finally {
    await Promise.all(browsers.map((browser) => browser.close()));
  }
};

export default suite;
