import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/formats/index.ts';

test('every reader loads damaged files or refuses them clearly, within the caps', () => {
  const { status, stdout, stderr } = spawnSync('npm run --silent fuzz -- --cases 150', {
    shell: true,
    encoding: 'utf8',
  });
  expect(status, stdout + stderr).toBe(0);
  for (const { name } of FORMATS.filter(({ reader }) => reader)) expect(stdout).toContain(`${name}: 150 cases`);
});
