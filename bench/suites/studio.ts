// The main thread's time in Studio, drawing with WebGPU in Chromium. It needs `npm run build`. The adapter is a software
// one, which would take seconds a frame, so every kernel returns at once. The page makes its usual calls.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { launchBrowser } from '../../scripts/chromium.ts';
import type { Context, Suite } from '../suite.ts';

const WARM_UP_FRAMES = 60;
const FRAMES = 120;

interface Probe {
  compiles: string[];
  onFrame(): void;
}

interface Frames {
  readonly first: number;
  readonly frames: number;
}

declare const probe: Probe;

/** Runs in the page. It counts compiles, and tells when a frame is shown. */
function installProbe(): void {
  const counts: Probe = { compiles: [], onFrame() {} };
  Object.assign(globalThis, { probe: counts });
  const before = (holder: object, method: string, hook: (first: never) => void): void => {
    const original = Reflect.get(holder, method);
    Reflect.set(holder, method, function (this: unknown, ...rest: unknown[]) {
      hook(rest[0] as never);
      return original.apply(this, rest);
    });
  };
  before(GPUDevice.prototype, 'createShaderModule', (shader: { code: string }) => {
    shader.code = shader.code.replace(/@workgroup_size[^{]*\{/g, '$& if (true) { return; }');
  });
  before(GPUCanvasContext.prototype, 'getCurrentTexture', () => counts.onFrame());
  for (const method of ['createComputePipeline', 'createComputePipelineAsync'])
    before(GPUDevice.prototype, method, ({ compute }: GPUComputePipelineDescriptor) =>
      counts.compiles.push(compute.entryPoint ?? '?'),
    );
}

/** Runs in the page. It takes the held pointer along a spiral, so that each frame has an edit. */
async function spiral({ x, y, first, frames }: { x: number; y: number } & Frames): Promise<void> {
  const stage = document.querySelector('.stage') as Element;
  for (let frame = first; frame < first + frames; frame++) {
    const [angle, reach] = [frame / 10, 20 + frame / 2];
    const place = { clientX: x + reach * Math.cos(angle), clientY: y + reach * Math.sin(angle) };
    stage.dispatchEvent(new PointerEvent('pointermove', { pointerId: 1, ...place }));
    await new Promise<void>((resolve) => {
      probe.onFrame = () => setTimeout(resolve);
    });
  }
}

/** Runs in the page. */
async function scrollOutliner({ frames }: Frames): Promise<void> {
  for (let frame = 0; frame < frames; frame++) {
    (document.querySelector('.tree') as Element).scrollTop += 130;
    await new Promise(requestAnimationFrame);
  }
}

/** The processor time of the page's main thread, with scripts, style, layout and painting. */
async function costOf(page: Page, run: (frames: Frames) => Promise<unknown>) {
  const session = await page.context().newCDPSession(page);
  await session.send('Performance.enable', { timeDomain: 'threadTicks' });
  const read = async () => {
    const { metrics } = await session.send('Performance.getMetrics');
    const seconds = metrics.find(({ name }) => name === 'TaskDuration')?.value ?? Number.NaN;
    return { seconds, compiles: await page.evaluate(() => probe.compiles), at: performance.now() };
  };
  await run({ first: 0, frames: WARM_UP_FRAMES });
  const start = await read();
  await run({ first: WARM_UP_FRAMES, frames: FRAMES });
  const end = await read();
  const note = `compiled: ${end.compiles.slice(start.compiles.length).join(', ') || 'nothing'}; frames ${Math.round((end.at - start.at) / FRAMES)} ms apart`;
  return { unit: 'ms a frame', ours: (1000 * (end.seconds - start.seconds)) / FRAMES, note };
}

async function dragFromMiddle(page: Page, { edits = true } = {}) {
  const box = await page.locator('.stage').boundingBox();
  const [x, y] = box ? [box.x + box.width / 2, box.y + box.height / 2] : [0, 0];
  await page.mouse.move(x, y);
  await page.mouse.down();
  const cost = await costOf(page, (frames) => page.evaluate(spiral, { x, y, ...frames }));
  await page.mouse.up();
  if (edits && (await page.getByRole('button', { name: 'Undo' }).isDisabled()))
    throw new Error('The drag edited nothing.');
  return cost;
}

/** The first is at the origin. */
const balls = (count: number) =>
  Array.from({ length: count }, (_, index) => {
    const [angle, reach] = [2.4 * index, 0.5 * Math.sqrt(index)];
    return { type: 'sphere', radius: 0.4, blend: 0.1, position: [reach * Math.cos(angle), 0, reach * Math.sin(angle)] };
  });

const WORKLOADS = [
  {
    work: 'orbit one shape, for comparison',
    scene: { objects: balls(1) },
    measure: (page: Page) => dragFromMiddle(page, { edits: false }),
  },
  {
    work: 'drag one of 2,000 shapes',
    scene: { camera: { position: [0, 20, 20] }, objects: balls(2000) },
    async measure(page: Page) {
      await page.getByRole('treeitem').first().click();
      return dragFromMiddle(page);
    },
  },
  ...(['b', 'x'] as const).map((key) => ({
    work: `brush of radius 16, ${key === 'b' ? 'add' : 'erase'}`,
    scene: {
      camera: { position: [0, 400, 200], target: [0, 40, 0] },
      objects: [{ type: 'terrain', size: [512, 96, 512], water: 0, trees: 0 }],
    },
    async measure(page: Page) {
      await page.keyboard.press(key);
      await page.getByLabel('Brush radius').fill('16');
      return dragFromMiddle(page);
    },
  })),
  {
    work: 'scroll an outliner of 10,000 nodes',
    scene: { objects: balls(10_000).map((ball) => ({ ...ball, hidden: true })) },
    async measure(page: Page) {
      // This view is soon complete, which leaves the frames to the outliner.
      await page.getByLabel('What the viewport shows').selectOption('depth');
      await page.getByText('Final', { exact: true }).waitFor();
      return costOf(page, (frames) => page.evaluate(scrollOutliner, frames));
    },
  },
];

async function run(browser: Browser, { work, scene, measure }: (typeof WORKLOADS)[number], { report }: Context) {
  const folder = mkdtempSync(join(tmpdir(), 'isolith-'));
  writeFileSync(join(folder, 'scene.json'), JSON.stringify(scene));
  const server = spawn(process.execPath, ['dist/cli.js', 'studio', join(folder, 'scene.json'), '--port', '0']);
  const page = await browser.newPage({ viewport: { width: 900, height: 500 } });
  try {
    page.setDefaultTimeout(180_000);
    await page.addInitScript(installProbe);
    await page.goto(`${String(await once(server.stdout, 'data')).trim()}?device=gpu`);
    await page.getByText('WebGPU', { exact: true }).waitFor();
    report({ work, ...(await measure(page)) });
  } finally {
    await page.close();
    server.kill();
    rmSync(folder, { recursive: true });
  }
}

const studio: Suite = async (context) => {
  const browser = await launchBrowser();
  try {
    for (const workload of WORKLOADS) if (context.wants(workload.work)) await run(browser, workload, context);
  } finally {
    await browser.close();
  }
};

export default studio;
