import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

const folder = process.env.ISOLITH_DATA ?? '../shared';

/** Whether the third-party test data (`corpus/` and `scenes/`) is there. Suites that need it skip without it. */
export const hasData = existsSync(resolve(folder, 'corpus'));

export const dataFile = (relativePath) => resolve(folder, relativePath);
