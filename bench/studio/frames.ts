// What a frame costs the main thread while the user drags or scrolls.
import type { Page } from 'playwright-core';
import { encode, fill, SmoothWorld } from '../../src/index.ts';
import type { Row } from '../suite.ts';
import { balls, middleOf, type Opening, type Probe } from './page.ts';

const WARM_UP_FRAMES = 60;
const FRAMES = 120;

interface Frames {
  readonly first: number;
  readonly frames: number;
}

declare const probe: Probe;

/** Runs in the page. It takes the held pointer along a spiral, so that each frame has an edit. */
async function spiral({ x, y, first, frames }: { x: number; y: number } & Frames): Promise<void> {
  const stage = document.querySelector('.stage') as Element;
  for (let frame = first; frame < first + frames; frame++) {
    const [angle, reach] = [frame / 10, 20 + frame / 2];
    const place = { clientX: x + reach * Math.cos(angle), clientY: y + reach * Math.sin(angle) };
    stage.dispatchEvent(new PointerEvent('pointermove', { pointerId: 1, ...place }));
    await new Promise<void>((resolve) => {
      // A move that edits nothing may bring no frame.
      const patience = setTimeout(resolve, 1000);
      probe.onFrame = () => {
        clearTimeout(patience);
        setTimeout(resolve);
      };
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
  // The path tracer is compiled when the view first rests.
  await page.getByText(/samples$/).waitFor();
  const [x, y] = await middleOf(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  const cost = await costOf(page, (frames) => page.evaluate(spiral, { x, y, ...frames }));
  await page.mouse.up();
  if (edits && (await page.getByRole('button', { name: 'Undo' }).isDisabled())) {
    throw new Error('The drag edited nothing.');
  }
  return cost;
}

const VASE = 'M0 1.5H.8C1.2 1.2 1.5 .6 1.5 0C1.5 -.8 .5 -1 .5 -1.5C.5 -1.8 .7 -2 .8 -2.1H0Z';

const SCULPTING = {
  'add with the default brush': { mode: 'Add', settings: {} },
  'add with radius 16': { mode: 'Add', settings: { radius: 16 } },
  'carve with radius 16 and no blend': { mode: 'Carve', settings: { radius: 16, blend: 0 } },
  'smooth with radius 16': { mode: 'Smooth', settings: { radius: 16 } },
};

/** A cell is about four pixels wide, as in new clay. The ridges give smoothing something to do. */
function slabOfClay(hasRidges: boolean): SmoothWorld {
  const clay = new SmoothWorld();
  fill(clay, { type: 'box', size: [256, 48, 256], position: [0, -24, 0] }, '#c86b4a');
  for (let x = -64; hasRidges && x <= 64; x += 16)
    fill(clay, { type: 'box', size: [6, 6, 128], position: [x, 0, 0] }, '#c86b4a');
  return clay;
}

export interface FrameWorkload extends Opening {
  readonly work: string;
  measure(page: Page): Promise<Omit<Row, 'work'>>;
}

export const FRAME_WORKLOADS: readonly FrameWorkload[] = [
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
  {
    work: "drag a point of a vase's profile",
    scene: {
      camera: { position: [0, 0, 5] },
      // Its widest point is in the middle of the view.
      objects: [{ type: 'revolve', position: [-1.5, 0, 0], profile: { type: 'path', d: VASE } }],
    },
    async measure(page: Page) {
      await page.getByRole('treeitem').first().click();
      await page.keyboard.press('d');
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
  ...Object.entries(SCULPTING).map(([name, { mode, settings }]) => ({
    work: `sculpt, ${name}`,
    scene: {
      camera: { position: [0, 130, 65], target: [0, 0, 0] },
      objects: [{ type: 'voxels', src: 'clay.isolith' }],
    },
    files: async () => ({ 'clay.isolith': (await encode(slabOfClay(mode === 'Smooth'), 'clay.isolith')).bytes }),
    async measure(page: Page) {
      await page.keyboard.press('s');
      await page.getByRole('button', { name: mode, exact: true }).click();
      for (const [label, value] of Object.entries(settings)) {
        await page.getByLabel(`Sculpt ${label}`).fill(String(value));
        await page.keyboard.press('Enter');
      }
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
