import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'vite';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { hasBrowser, openPage, serveFolder } from '../support/browser.ts';
import { ROOT } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { hueOf, look, PATIENCE } from './page.ts';

const outDir = scratchFolder({}, afterAll);
const ISOLATION = { 'cross-origin-opener-policy': 'same-origin', 'cross-origin-embedder-policy': 'require-corp' };

/** three.js tells developer tools of each animation mixer. */
const FIND_CHARACTER = `window.__THREE_DEVTOOLS__ = new EventTarget();
  __THREE_DEVTOOLS__.addEventListener('observe', ({ detail }) => (window.character ??= detail.getRoot?.()))`;

async function openExample(path, options) {
  const url = await serveFolder(outDir, options);
  const { page, errors } = await openPage('about:blank', { viewport: { width: 96, height: 64 } });
  await page.addInitScript(FIND_CHARACTER);
  await page.goto(url + path);
  await page.addStyleTag({ content: 'p { display: none }' });
  const shareThat = async (isWanted) => {
    const { pixels } = await look(page);
    return pixels.filter(isWanted).length / pixels.length;
  };
  return { page, errors, shareThat };
}

const isRed = (color) => hueOf(color) === 'red';
const isBlob = ([red, green, blue]) => red > 2 * green + 20 && blue > green + 10;
const isIcing = ([red, green, blue]) => red > green + 60 && blue > green + 10;
const isCrate = ([red, green]) => red > 80 && red > 4 * green;
const isGrass = ([red, green, blue]) => green > red + 8 && green > blue + 16;

describe.skipIf(!hasBrowser)('the examples, built by Vite', () => {
  beforeAll(() => build({ root: join(ROOT, 'examples/web'), logLevel: 'error', build: { outDir } }));

  test('in the game one can build, dig down to a floor, and hit a near wall', async () => {
    const { page, errors, shareThat } = await openExample('game/');
    await expect.poll(() => shareThat(isGrass), PATIENCE).toBeGreaterThan(0.2);
    const start = await look(page);
    const [backpack, hill] = [start.at(0.39, 0.73), start.at(0.82, 0.32)];
    expect([hueOf(backpack), isGrass(hill)]).toEqual(['red', true]);

    await page.mouse.click(48, 32);
    await page.waitForFunction('document.pointerLockElement');
    // A locked pointer reports no movement from a script's mouse.
    const tilt = (movementY) =>
      page.evaluate(`dispatchEvent(new MouseEvent('mousemove', { movementY: ${movementY} }))`);
    async function click(button = 'left') {
      await page.evaluate('new Promise(requestAnimationFrame).then(() => new Promise(requestAnimationFrame))');
      await page.mouse.down({ button });
      await page.mouse.up({ button });
    }
    await tilt(130);
    await click('right');
    await expect.poll(async () => isRed((await look(page)).at(0.5, 0.5)), PATIENCE).toBe(true);
    await click();
    await expect.poll(async () => isRed((await look(page)).at(0.5, 0.5)), PATIENCE).toBe(false);

    // In a pit, the wall is nearer than a blob is wide.
    const feet = () => page.evaluate('character.position.y');
    await tilt(999);
    for (let dig = 0; dig < 3; dig++) await click();
    await expect.poll(feet, PATIENCE).toBeCloseTo(5, 1);
    expect(await shareThat(isBlob)).toBe(0);
    await tilt(-260);
    await page.evaluate('new Promise(requestAnimationFrame)');
    await page.keyboard.press('f');
    await expect.poll(() => shareThat(isBlob), PATIENCE).toBeGreaterThan(0.02);

    await tilt(999);
    await expect.poll(() => click().then(feet), PATIENCE).toBeCloseTo(1, 1);
    for (let dig = 0; dig < 3; dig++) await click();
    expect([await feet(), errors]).toEqual([expect.closeTo(1, 1), []]);
  });

  test("in React Three Fiber a click bites the doughnut, and the page does not fetch three's WebGPU build", async () => {
    const { page, errors, shareThat } = await openExample('react/');
    await expect.poll(() => shareThat(isIcing), PATIENCE).toBeGreaterThan(0.04);
    async function isIced() {
      const picture = await look(page);
      // Some of it is under sprinkles.
      return [-2, -1, 0, 1, 2].filter((step) => isIcing(picture.at(0.52 + step / 96, 0.56))).length > 1;
    }
    await expect.poll(isIced, PATIENCE).toBe(true);
    await page.mouse.click(0.52 * 96, 0.56 * 64);
    await expect.poll(isIced, PATIENCE).toBe(false);
    const fetched = await page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)");
    const scripts = fetched.map((address) => readFileSync(join(outDir, new URL(address).pathname), 'utf8'));
    expect([scripts.some((script) => script.includes('isNodeMaterial=!0')), errors]).toEqual([false, []]);
  });

  test("Rapier's crates stand on the world, and fall into a hole that is dug under them", async () => {
    const { page, errors, shareThat } = await openExample('rapier/');
    await expect.poll(() => shareThat(isGrass), PATIENCE).toBeGreaterThan(0.1);
    const isStanding = async () => isCrate((await look(page)).at(0.5, 0.23));
    await page.evaluate('(async () => { for (let n = 0; n < 10; n++) await new Promise(requestAnimationFrame); })()');
    expect(await isStanding()).toBe(true);
    await page.mouse.click(48, 0.42 * 64);
    await expect.poll(isStanding, PATIENCE).toBe(false);
    expect([(await shareThat(isCrate)) > 0.002, errors]).toEqual([true, []]);
  });

  test('the three.js page shows its shapes and voxels, traced by CPU threads on an isolated page', async () => {
    const { page, errors, shareThat } = await openExample('three/', { headers: ISOLATION });
    await expect.poll(() => shareThat(isGrass), PATIENCE).toBeGreaterThan(0.01);
    expect(await shareThat(isRed)).toBeGreaterThan(0.002);
    const cores = await page.evaluate('navigator.hardwareConcurrency');
    expect([page.workers().length, errors]).toEqual([cores - 1, []]);
  });
});
