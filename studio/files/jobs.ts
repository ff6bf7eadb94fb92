// Long work. It runs in job.worker.ts, on a copy of the scene.
import {
  type BytePicture,
  createRenderer,
  type DeviceKind,
  encode,
  encodeGif,
  encodeGuide,
  encodePng,
  load,
  type RenderOptions,
  type SaveOptions,
  type Scene,
  spriteOf,
  spriteSheet,
  type Written,
} from 'isolith';
import type { Fault } from '../state/fault.ts';
import type { TaskControl } from '../state/notices.ts';
import { CutScene, type SectionPlane } from '../viewport/cut-scene.ts';
import { type Bundle, blobOf, bundleOf, stemOf } from './bundle.ts';
import type { GivenFiles, MainFile } from './main-files.ts';
import { PACK_JOBS } from './pack-jobs.ts';
import { refuseStreamed } from './streamed.ts';
import { TEXT_JOBS } from './text-jobs.ts';
import { ZIP_JOBS } from './zip-jobs.ts';

export interface Output {
  /** By name, the main one first. */
  readonly files: readonly (readonly [name: string, contents: Blob])[];
  readonly dropped?: readonly string[];
  readonly report?: Written['report'];
}

export interface Shots {
  readonly frames: readonly RenderOptions[];
  readonly fps: number;
  /** Of a sprite sheet. By default it is about square. */
  readonly columns?: number;
  readonly section?: SectionPlane;
}

interface Shooting extends Shots {
  readonly bundle: Bundle;
  readonly device: DeviceKind;
  /** Its extension picks a GIF, or a PNG that holds all the frames. */
  readonly name: string;
}

const sceneOf = ({ text, assets }: Bundle): Promise<Scene> => load(text, { name: 'scene.json', files: assets });

async function shoot(job: Shooting, control: TaskControl): Promise<Output> {
  const { bundle, device, name, frames, fps, columns, section } = job;
  const [whole, renderer] = await Promise.all([sceneOf(bundle), createRenderer({ device })]);
  const scene = section ? new CutScene(whole, section) : whole;
  const pictures: BytePicture[] = [];
  for (const options of frames) {
    const onProgress = (done: number): void => control.onProgress((pictures.length + done) / frames.length);
    // As in the viewport, a bare model keeps its ground wherever the camera is.
    const { film } = options.pixelArt ? options : renderer.settings(scene, { time: options.time, film: options.film });
    pictures.push((await renderer.render(scene, { ...options, film, output: 'bytes', onProgress })) as BytePicture);
  }
  if (name.endsWith('.gif')) return { files: [[name, blobOf(await encodeGif(pictures, { fps }))]] };
  if (pictures.length === 1) return { files: [[name, blobOf(await encodePng(pictures[0]))]] };
  const sprites = frames.map((options, index) => {
    const sprite = spriteOf(whole, options, renderer.settings(whole, options));
    const animation = stemOf(name) + (sprite.direction ? `-${sprite.direction}` : '');
    return { ...sprite, name: `${index}`.padStart(4, '0'), animation };
  });
  const { picture, atlas } = spriteSheet(pictures, { image: name, columns, sprites, fps });
  return {
    files: [
      [name, blobOf(await encodePng(picture))],
      // Save downloads the scene itself as NAME.json.
      [`${stemOf(name)}.atlas.json`, new Blob([JSON.stringify(atlas, null, 2)])],
    ],
  };
}

async function write(
  job: { bundle: Bundle; name: string; options?: SaveOptions },
  control: TaskControl,
): Promise<Output> {
  const scene = await sceneOf(job.bundle);
  const encoder = /\.(html|csv)$/.test(job.name) ? encodeGuide : encode;
  const { bytes, neighbours = {}, dropped, report } = await encoder(scene, job.name, { ...job.options, ...control });
  const files = [[job.name, bytes] as const, ...Object.entries(neighbours)];
  return { files: files.map(([name, contents]) => [name, blobOf(contents)]), dropped, report };
}

/** Reads any supported file or world folder as a bundle whose assets are named after `name`. */
async function read(job: MainFile & { name: string; files: GivenFiles }, control: TaskControl): Promise<Bundle> {
  const { name, path, files, blocks, packs } = job;
  const scene = await load(path, { ...control, files, blocks, packs });
  refuseStreamed(scene);
  return bundleOf({ name, scene, assets: {} });
}

const programs = import.meta.glob<Scene>(['../../examples/gallery/*.ts', '../../examples/showcase.ts'], {
  import: 'default',
});

/** Builds one of the gallery's scenes that is written as a program. */
async function runExample(stem: string): Promise<Bundle> {
  const run = Object.entries(programs).find(([path]) => path.endsWith(`/${stem}.ts`))?.[1];
  if (!run) throw new Error(`The gallery has no scene named ${stem}.`);
  return bundleOf({ name: `${stem}.json`, scene: await run(), assets: {} });
}

export const JOBS = { shoot, write, read, runExample, ...PACK_JOBS, ...TEXT_JOBS, ...ZIP_JOBS };

export type Jobs = typeof JOBS;

export type Reply =
  | { readonly progress: number }
  | { readonly warning: string }
  | { readonly failure: Fault }
  | { readonly result: unknown };
