// Installs the package as its users do, outside the checkout, and uses it with no GPU driver.
import { cpSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build as esbuild } from 'esbuild';
import { build, createLogger } from 'vite';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { hasBrowser, openPage, serveFolder } from '../support/browser.ts';
import { ROOT, run } from '../support/cli.ts';
import { castleVox } from '../support/samples.ts';
import { scratchFolder, writeFiles } from '../support/scratch.ts';
import { wantsSlow } from '../support/slow.ts';

const MINUTES = 60_000;
const env = {
  VK_ICD_FILENAMES: '/no/driver.json',
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_fund: 'false',
};

async function succeed(cwd, program, ...words) {
  const { code, stdout, stderr } = await run(program, words, { cwd, env, timeout: 5 * MINUTES });
  expect(code, `${program} ${words.join(' ')}\n${stdout}${stderr}`).toBe(0);
  return stdout;
}

const PROJECT = {
  'package.json': '{ "private": true, "type": "module" }',
  'castle.vox': await castleVox(),
  'model.ts': `import { box, type Model, sphere, voxels } from 'isolith';
    const part: Model = box([2, 1, 2]).union(sphere(0.8), { blend: 0.3 });
    export default [part, voxels('castle.vox', { scale: 0.05, position: [3, 0, 0] })];`,
  'library.js': `import { load, save } from 'isolith/node';
    await save(await load('model.ts'), 'model.isolith');
    const scene = await load('model.isolith');
    console.log(scene.raycast([0, 9, 0], [0, -1, 0]).distance.toFixed(2), scene.raycast([3, 9, 0], [0, -1, 0]).voxel[1]);`,
};

async function install(source, ...flags) {
  const folder = scratchFolder(PROJECT, (remove) => cleanUps.push(remove));
  await succeed(folder, 'npm', 'install', ...flags, source);
  return folder;
}

const cleanUps = [];
afterAll(() => {
  for (const remove of cleanUps) remove();
});

async function expectItWorks(folder) {
  expect(await succeed(folder, 'node', 'library.js')).toBe('8.20 15\n');
  await succeed(folder, 'npx', '--no', 'isolith', 'render', 'model.ts', '-o', 'model.png', '--size', '48x32');
  const png = readFileSync(join(folder, 'model.png'));
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 48, 32]);
}

// npm installs every development dependency and builds, which takes minutes.
test.runIf(wantsSlow)('from a git URL, with its optional dependencies', { timeout: 6 * MINUTES }, async () => {
  // A copy of the working tree, so that what is not committed yet is tested too.
  const repository = scratchFolder();
  const listed = await succeed(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of listed.split('\0').filter((name) => name && existsSync(join(ROOT, name)))) {
    cpSync(join(ROOT, file), join(repository, file));
  }
  await succeed(repository, 'git', 'init');
  await succeed(repository, 'git', 'add', '--all');
  await succeed(
    repository,
    'git',
    '-c',
    'user.name=test',
    '-c',
    'user.email=test@localhost',
    '-c',
    'commit.gpgsign=false',
    'commit',
    '-m',
    'Copy',
  );
  const folder = await install(`git+${pathToFileURL(repository)}`);
  expect(existsSync(join(folder, 'node_modules/webgpu'))).toBe(true);
  await expectItWorks(folder);
});

describe('from npm pack, without its optional dependencies', () => {
  const project = {};
  beforeAll(async () => {
    const destination = scratchFolder({}, (remove) => cleanUps.push(remove));
    await succeed(ROOT, 'npm', 'pack', '--pack-destination', destination);
    const { version } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
    project.folder = await install(join(destination, `isolith-${version}.tgz`), '--omit=optional');
  }, 3 * MINUTES);

  test('the command and the library work, and doctor says what is missing', async () => {
    await expectItWorks(project.folder);
    const findings = JSON.parse(await succeed(project.folder, 'npx', '--no', 'isolith', 'doctor', '--json'));
    expect([findings.cpu.works, findings.gpu.works, findings.sharp.works]).toEqual([true, false, false]);
    expect(existsSync(join(project.folder, 'node_modules/isolith/dist/scene.schema.json'))).toBe(true);
  });

  test('its types are complete, and catch mistakes', async () => {
    writeFiles(project.folder, {
      'typed.ts': `import { box, Scene } from 'isolith';
        import { load } from 'isolith/node';
        const hit = (await load('model.ts')).raycast([0, 9, 0], [0, -1, 0]);
        export const distance: number | undefined = hit?.distance;
        // @ts-expect-error
        box([1, 1, 1], { radius: 1 });
        // @ts-expect-error
        new Scene({ objects: [{ type: 'sphere', radius: '1' }] });`,
    });
    const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023'];
    await succeed(
      project.folder,
      'node',
      join(ROOT, 'node_modules/typescript/bin/tsc'),
      ...flags,
      'typed.ts',
      'model.ts',
    );
  });

  test.each(['isolith', 'isolith/viewer', 'isolith/three'])('esbuild bundles all of %s for browsers', async (entry) => {
    const { warnings } = await esbuild({
      stdin: { contents: `export * from '${entry}';`, resolveDir: project.folder },
      external: ['three'],
      bundle: true,
      write: false,
      logLevel: 'silent',
    });
    expect(warnings).toEqual([]);
  });

  test.skipIf(!hasBrowser)('an esbuild app runs', async () => {
    const contents = `import { Scene, sphere } from 'isolith';
      document.title = new Scene({ objects: [sphere(2)] }).distance([5, 0, 0]);`;
    await esbuild({
      stdin: { contents, resolveDir: project.folder },
      bundle: true,
      outfile: join(project.folder, 'small/app.js'),
    });
    writeFiles(project.folder, { 'small/index.html': '<link rel="icon" href="data:,"><script src="app.js"></script>' });
    const { page, errors } = await openPage(await serveFolder(join(project.folder, 'small')), { webgpu: false });
    expect([await page.title(), errors]).toEqual(['3', []]);
  });

  test.skipIf(!hasBrowser)('a Vite app loads a file and draws it', async () => {
    writeFiles(project.folder, {
      'index.html': '<link rel="icon" href="data:,"><script type="module" src="/app.ts"></script>',
      'app.ts': `import { createRenderer, load, sphere } from 'isolith';
        const scene = await load(new URL('./castle.vox', import.meta.url));
        scene.add(sphere(30, { color: '#ff0000', position: [0, 0, -50] }));
        scene.set({ camera: { position: [0, 30, 30], target: [0, 0, -50] } });
        const picture = await (await createRenderer()).render(scene, { width: 9, height: 9, pass: 'albedo', output: 'bytes' });
        document.title = [scene.raycast([0, 99, 0], [0, -1, 0]).distance, ...picture.data.slice(160, 163)].join();`,
    });
    const customLogger = createLogger('error');
    const warn = vi.spyOn(customLogger, 'warn');
    await build({ root: project.folder, configFile: false, logLevel: 'warn', customLogger });
    expect(warn.mock.calls).toEqual([]);
    const { page, errors } = await openPage(await serveFolder(join(project.folder, 'dist')), { webgpu: false });
    await expect.poll(async () => errors[0] ?? (await page.title()), { timeout: MINUTES }).not.toBe('');
    expect([await page.title(), errors]).toEqual(['83,255,0,0', []]);
  });
});
