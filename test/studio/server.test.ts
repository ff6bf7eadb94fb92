import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { box, encode, load } from '../../src/index.ts';
import { isolith, startIsolith } from '../support/cli.ts';
import { scratchFolder } from '../support/scratch.ts';
import { serve } from './support.ts';

const naming = (src) => JSON.stringify({ objects: [{ type: 'voxels', src }] });

const keyOf = (url) => ({ authorization: `Bearer ${new URL(url).searchParams.get('key')}` });
const call = (url, path, init = {}) =>
  fetch(new URL(path, url), { ...init, headers: { ...keyOf(url), ...init.headers } });

async function statusOf(url, path, headers = {}) {
  const [response] = await once(get(url, { path, headers: { ...keyOf(url), ...headers } }), 'response');
  return response.resume().statusCode;
}

async function read(url) {
  const form = await (await call(url, 'api/file')).formData();
  return { ...JSON.parse(form.get('about')), main: form.get('main') };
}

function put(url, revision, main, { assets = {}, origin = new URL(url).origin } = {}) {
  const body = new FormData();
  body.set('main', new Blob([main]));
  for (const [path, bytes] of Object.entries(assets)) {
    body.append('path', path);
    body.append('asset', new Blob([bytes]));
  }
  return call(url, 'api/file', { method: 'PUT', body, headers: { 'if-match': revision, ...(origin && { origin }) } });
}

async function servedScene() {
  const { bytes } = await encode(box([1, 1, 1]), 'a.vox', { resolution: 2 });
  const folder = scratchFolder({ 'scene.json': naming('used.vox'), 'used.vox': bytes, 'private.vox': bytes });
  return { folder, bytes, url: await serve(join(folder, 'scene.json')) };
}

test('it answers only its own page, on loopback, and serves no path of the disk', async () => {
  const { url, folder } = await servedScene();
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?key=[\w-]{24}$/);
  expect(await statusOf(url, '/api/file', { host: `localhost:${new URL(url).port}` })).toBe(200);
  for (const headers of [
    { host: 'other.test' },
    { host: 'localhost.other.test' },
    { origin: 'http://other.test' },
    { origin: 'null' },
    { authorization: '' },
    keyOf(await serve(join(folder, 'scene.json'))),
    { 'sec-fetch-site': 'same-site' },
  ]) {
    expect(await statusOf(url, '/api/file', headers)).toBe(403);
  }
  for (const path of ['/../cli.js', '/%2e%2e/cli.js', '/private.vox', '/api/file/private.vox', '/%']) {
    expect(await statusOf(url, path)).toBe(404);
  }
  expect((await read(url)).paths).toEqual(['used.vox']);
});

test('it writes only the opened file and new files of its own', async () => {
  const { url, folder, bytes } = await servedScene();
  const { revision } = await read(url);
  const refusals = [
    put(url, revision, naming('used.vox'), { origin: '' }),
    put(url, revision, naming('used.vox'), { origin: 'http://other.test' }),
    put(new URL('/', url).href, revision, naming('used.vox')),
    put(url, revision, naming('private.vox')),
    put(url, revision, naming('other.vox'), { assets: { 'other.vox': bytes } }),
    put(url, revision, naming('up.vox'), { assets: { 'scene.abcdefgh/../up.vox': bytes } }),
    put(url, revision, '{ "objects": ['),
    put(url, 'stale', naming('used.vox')),
  ];
  expect((await Promise.all(refusals)).map(({ status }) => status)).toEqual([403, 403, 403, 422, 422, 422, 422, 412]);
  expect(readFileSync(join(folder, 'scene.json'), 'utf8')).toBe(naming('used.vox'));
  expect(readdirSync(folder)).toHaveLength(3);

  const name = 'scene.abcdefgh.isolith';
  expect((await put(url, revision, naming(name), { assets: { [name]: bytes } })).status).toBe(200);
  expect((await read(url)).paths).toEqual([name]);
});

test('a save does not replace a file that the scene reads through a link', async () => {
  const folder = scratchFolder({ 'scene.json': naming('part.json'), 'part.json': '{ "objects": [] }' });
  const [scene, part] = ['scene.json', 'part.json'].map((name) => join(folder, name));
  const url = await serve(scene);
  await read(url);
  rmSync(scene);
  symlinkSync(part, scene);
  const response = await put(url, (await read(url)).revision, naming('part.json'));
  expect(await response.text()).toContain('would overwrite an input');
  expect(readFileSync(part, 'utf8')).toBe('{ "objects": [] }');
});

test('a change to an asset is a new revision', async () => {
  const { url, folder } = await servedScene();
  const { revision } = await read(url);
  const current = async () => (await (await call(url, 'api/revision')).json()).revision;
  expect(await current()).toBe(revision);
  writeFileSync(join(folder, 'used.vox'), 'cut short');
  expect(await current()).not.toBe(revision);
  expect((await read(url)).fault.message).toContain('used.vox');
});

test('a program is run but never written over, and a new scene is made by its first save', async () => {
  const folder = scratchFolder({ 'model.mjs': "export default { type: 'torus' };" });
  const url = await serve(join(folder, 'model.mjs'));
  const { main, revision } = await read(url);
  expect((await load(main)).document.objects).toEqual([{ type: 'torus' }]);
  expect((await put(url, revision, '{}')).status).toBe(422);

  const fresh = await serve(join(folder, 'new.json'));
  const empty = await read(fresh);
  expect(existsSync(join(folder, 'new.json'))).toBe(false);
  await put(fresh, empty.revision, '{ "objects": [] }');
  expect(readFileSync(join(folder, 'new.json'), 'utf8')).toBe('{ "objects": [] }');
});

test('a missing file, a bad port and a port in use are named', async () => {
  const { port } = new URL(await serve());
  expect(await isolith(['studio', 'missing.vox'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('missing.vox'),
  });
  expect(await isolith(['studio', '--port', '70000'])).toMatchObject({ code: 2 });
  expect(await isolith(['studio', '--port', port])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('already in use'),
  });
});

test('Ctrl-C stops it with a message', async () => {
  const child = startIsolith(['studio', '--port', '0']);
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  const [said, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect([said, code]).toEqual([expect.stringContaining('Studio has stopped.'), 130]);
});
