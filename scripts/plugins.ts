import type { Plugin } from 'rolldown';
import { wgslPlugin } from './wgsl-plugin.ts';

/** What every bundler that reads `src/` needs: the package build, the tests and Studio. */
export const sourcePlugins = (): Plugin[] => [wgslPlugin()];
