export { openDevice } from './device.ts';
export { writeFileAtomically } from './files.ts';
export { type LoadOptions, load, loadAssets } from './load.ts';
export { type Saved, save } from './save.ts';
