import { type RenderOptions, type SaveOptions, stringifyScene } from 'isolith';
import { notify, runTask, type TaskControl } from '../state/notices.ts';
import { currentScene, project } from '../state/project.ts';
import { deviceChoice } from '../viewport/draw-loop.ts';
import { type Bundle, blobOf, bundleOf, stemOf } from './bundle.ts';
import { saveToDisk } from './disk-file.ts';
import { inBackground } from './in-background.ts';
import type { Output } from './jobs.ts';
import { link } from './link.ts';
import { download } from './pick.ts';
import { withComments } from './scene-text.ts';

function deliver(extension: string, make: (name: string, bundle: Bundle, control: TaskControl) => Promise<Output>) {
  const name = stemOf(project.peek().name) + extension;
  return runTask(`Exporting ${name}`, async (control) => {
    const { files, triangles } = await make(name, await bundleOf(project.peek()), control);
    for (const file of files) download(...file);
    notify(`Exported ${files[0][0]}${triangles ? `: ${triangles.toLocaleString('en')} triangles` : ''}.`);
  });
}

/** Separate downloads would lose their folders. */
async function zipOf(files: Output['files']): Promise<Blob> {
  const entries = files.map(async ([path, blob]) => [
    path.replaceAll('..', '__'),
    new Uint8Array(await blob.arrayBuffer()),
  ]);
  return blobOf((await import('fflate')).zipSync(Object.fromEntries(await Promise.all(entries)), { level: 0 }));
}

export const exportFrames = (extension: string, frames: readonly RenderOptions[], fps: number): Promise<unknown> =>
  deliver(extension, (name, bundle, control) =>
    inBackground('shoot', { name, bundle, frames, fps, device: deviceChoice }, control),
  );

export const exportScene = (extension: string, options: SaveOptions = {}): Promise<unknown> =>
  deliver(extension, async (name, bundle, control) => {
    if (extension !== '.json') {
      const moment = { ...options, time: currentScene().time, device: deviceChoice };
      return inBackground('write', { name, bundle, options: moment }, control);
    }
    const files: Output['files'] = [[name, new Blob([withComments(bundle.text)])], ...Object.entries(bundle.assets)];
    return { files: bundle.text.includes('"src":') ? [[`${stemOf(name)}.zip`, await zipOf(files)]] : [files[0]] };
  });

/** Writes back to the file on disk, or else downloads one file that holds everything. */
export function save(): Promise<unknown> {
  if (link.peek()?.isWritable) return saveToDisk();
  const { scene } = project.peek();
  return exportScene(
    scene.worlds.length > 0 || stringifyScene(scene, { standIns: true }).includes('"src":') ? '.isolith' : '.json',
  );
}
