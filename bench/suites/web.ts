// What a page downloads before its first picture: a Vite app against the built package, watched in Chromium.
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { build, preview, type Rolldown } from 'vite';
import { launchBrowser } from '../../scripts/chromium.ts';
import type { Suite } from '../suite.ts';

const FOLDER = resolve('.cache/web-app');
const PARTS_SHOWN = 12;

/** The comment with which the build starts each source file, and the code up to the next. */
const SOURCE_FILE = /^\/\/ (\S+\/\S+)\n((?:(?!\/\/ \S+\/\S+\n).*\n)*)/gm;

const PAGE = `<link rel="icon" href="data:,"><canvas width="32" height="32"></canvas>
<script type="module" src="/app.js"></script>`;

const APP = `import { box, createRenderer, Scene, sphere } from 'isolith';
const scene = new Scene(box([2, 1, 2]).union(sphere(0.8), { blend: 0.3 }));
const renderer = await createRenderer({ canvas: document.querySelector('canvas'), device: location.hash.slice(1) });
await renderer.draw(scene);
document.title = 'drawn';`;

const kilobytes = (text: string): number => gzipSync(text).length / 1000;

/** The part of the engine that a source file belongs to. */
function partOf(path: string): string {
  if (path.includes('?wasm')) return 'WebAssembly';
  return path.includes('.wgsl') ? 'WGSL' : (/.*(?:node_modules|src)\/([^/]+)/.exec(path)?.[1] ?? 'other');
}

/** Parts are compressed alone and unminified, so this only ranks them. */
function largestParts(chunks: readonly Rolldown.OutputChunk[]): string {
  const parts = new Map<string, string>();
  const files = chunks.flatMap((chunk) => chunk.moduleIds).filter((id) => /dist.web/.test(id));
  for (const file of files) {
    for (const [, path, code] of readFileSync(file, 'utf8').matchAll(SOURCE_FILE)) {
      parts.set(partOf(path), (parts.get(partOf(path)) ?? '') + code);
    }
  }
  return [...parts]
    .map(([name, code]) => ({ name, size: kilobytes(code) }))
    .sort((a, b) => b.size - a.size)
    .slice(0, PARTS_SHOWN)
    .map(({ name, size }) => `${name} ${size.toFixed(0)}`)
    .join(', ');
}

const suite: Suite = async ({ wants, report }) => {
  execFileSync('npm', ['run', '--silent', 'build', '--', '--no-types']);
  mkdirSync(FOLDER, { recursive: true });
  writeFileSync(join(FOLDER, 'index.html'), PAGE);
  writeFileSync(join(FOLDER, 'app.js'), APP);
  const config = { root: FOLDER, configFile: false, logLevel: 'error' } as const;
  const { output } = (await build(config)) as Rolldown.RolldownOutput;
  const server = await preview({ ...config, preview: { host: '127.0.0.1', port: 0 } });
  const browser = await launchBrowser();
  try {
    for (const device of ['gpu', 'cpu']) {
      const work = `one SDF scene, ${device} device`;
      if (!wants(work)) continue;
      const page = await browser.newPage();
      const fetched = new Set<string>();
      page.on('request', (request) => fetched.add(new URL(request.url()).pathname.slice(1)));
      await page.goto(`${server.resolvedUrls?.local[0]}#${device}`);
      await page.waitForFunction("document.title === 'drawn'", undefined, { timeout: 120_000 });
      await page.close();
      const chunks = output.filter((file) => file.type === 'chunk').filter(({ fileName }) => fetched.has(fileName));
      const ours = chunks.reduce((sum, { code }) => sum + kilobytes(code), 0);
      report({ work, unit: 'kB gzipped', ours, note: `${chunks.length} files; unminified: ${largestParts(chunks)}` });
    }
  } finally {
    await browser.close();
    await server.close();
  }
};

export default suite;
