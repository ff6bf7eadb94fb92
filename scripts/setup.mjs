// Gets a bare clone ready: setup.mjs [--system]. It is plain JavaScript because it runs before anything is installed.
import { spawn } from 'node:child_process';
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { missingPrograms } from './programs.mjs';

function run(command, ...words) {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // On Windows, npm is a batch file.
  const child = spawn(command, words, { stdio: 'inherit', env, shell: process.platform === 'win32' });
  return new Promise((resolve) => child.on('error', () => resolve(false)).on('exit', (code) => resolve(code === 0)));
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

const readJson = (path) => (existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined);

function hasLockedPackages() {
  // A linked folder is shared with other checkouts, and is not this one's to replace.
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) return true;
  const installed = readJson('node_modules/.package-lock.json')?.packages ?? {};
  return Object.entries(readJson('package-lock.json').packages).every(
    ([path, { version, optional }]) => path === '' || optional || installed[path]?.version === version,
  );
}

async function installPrograms() {
  const packages = missingPrograms().map((program) => program.debian);
  if (packages.length > 0 && process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    console.error(`Installing ${packages.join(', ')}.`);
    await run('apt-get', 'update', '-qq');
    await run('apt-get', 'install', '-y', '-qq', '--no-install-recommends', ...packages);
  }
}

function checkPrograms() {
  for (const { debian, neededBy } of missingPrograms()) {
    console.error(`${debian} is missing${process.env.CI ? '' : `, so the tests of ${neededBy} are skipped`}.`);
  }
  if (process.env.CI && missingPrograms().length > 0) fail('CI is set, and in CI no test is skipped.');
}

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) fail(`Isolith needs Node 20.19 or later, not ${process.version}.`);
// npm would warn that hdrify asks for Node 26. The build bundles its EXR reader, which the tests run on Node 20.
const QUIET = ['--no-audit', '--no-fund', '--loglevel=error'];
const wantsSystem = process.argv.includes('--system');
// Side by side, since each keeps about one core busy.
const [hasPackages] = await Promise.all([
  hasLockedPackages() || run('npm', 'ci', '--include=dev', ...QUIET),
  wantsSystem && installPrograms(),
]);
if (!hasPackages) fail('npm ci failed.');
if (wantsSystem) {
  checkPrograms();
  const data = process.env.ISOLITH_DATA ?? '../shared';
  if (!existsSync(`${data}/corpus`)) {
    console.error(
      `There is no ${data}/corpus, so the tests on third-party files are skipped. ISOLITH_DATA names the folder.`,
    );
    if (process.env.CI && process.env.ISOLITH_DATA) fail('CI is set, and in CI no test is skipped.');
  }
}
