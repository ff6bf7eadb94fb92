import * as z from 'zod/mini';
import { withoutUndefined } from '../base/collections.ts';
import { IsolithError } from '../base/errors.ts';
import { finite, nonNegative, whole } from '../base/fields.ts';
import { LIMITS } from '../base/limits.ts';
import { defineOptions, type OptionsOf } from '../base/options.ts';
import type { DeviceInfo } from '../device/device.ts';
import { cameraSchema, type FilmSettings, filmSchema } from '../document/model/stage.ts';
import { groundOf } from '../document/model/stored-stage.ts';
import { clamp } from '../math/vector.ts';
import type { Scene } from '../query/scene.ts';
import { filterRadius } from './filter-radius.ts';
import { hasEdgeSamples, PASSES, QUALITIES, SAMPLE_BLOCK, STRATEGIES } from './modes.ts';
import { pixelArtView } from './sprite.ts';

export { PASSES, QUALITIES };
export type Quality = (typeof QUALITIES)[number];
export type Pass = (typeof PASSES)[number];

export const PREVIEW_SAMPLES = 8;
/** Paths in a picture at the default sample count: about a second of a fast GPU, and several of a CPU. */
const DEFAULT_PATHS = { accelerated: 2 ** 27, other: 2 ** 23 };

const MOST_PIXELS_A_VOXEL = 256;

export const pictureOptions = defineOptions({
  /** 1280 × 720 by default. */
  width: whole(1, LIMITS.pictureSide),
  height: whole(1, LIMITS.pictureSide),
  /** `preview` (the default) is quick and clean; `final` is path traced. */
  quality: z.enum(QUALITIES),
  /** Passes other than `color` take one ray, through each pixel's centre. */
  pass: z.enum(PASSES),
  /** The most samples of light that a pixel takes. For `final`, the default depends on the device and the size. */
  samples: whole(1, LIMITS.samples),
  seed: whole(0, 2 ** 32 - 1),
  /** The moment of an animated scene, in seconds. By default, the scene's own `time`. */
  time: finite,
  /** Replaces keys of the scene's camera. */
  camera: cameraSchema,
  /** Replaces keys of the scene's film. */
  film: filmSchema,
  /** Whether `final` pictures are denoised, and with few samples take more at edges. True by default. */
  denoise: z.boolean(),
  /** The most times that a path scatters, not counting clear glass. 256 by default, though most end far sooner. */
  bounces: whole(0, LIMITS.bounces),
  /** Pixels with less visible noise than this take fewer samples. 0.003 by default; 0 samples all alike. */
  noise: nonNegative,
  /** For checking: finds light by sampling only `lights` or only `materials`. By default, `both`. */
  strategy: z.enum(STRATEGIES),
  /** sRGB `bytes`, or linear `floats` before tone mapping. The default is floats for depth and ids, otherwise bytes. */
  output: z.enum(['bytes', 'floats']),
  /** Pixels a voxel. The picture is orthographic, flat shaded and transparent, and by default as small as can be. */
  pixelArt: whole(1, MOST_PIXELS_A_VOXEL),
  /** For `pixelArt`: where the pivot goes, in pixels from the top left. */
  pivot: z.readonly(z.tuple([whole(0, LIMITS.pictureSide), whole(0, LIMITS.pictureSide)])),
});

/** What to render. Every key has a default. */
export type PictureOptions = OptionsOf<typeof pictureOptions>;

/** Options with every default chosen. They are plain JSON, and give the same picture on any device. */
export interface RenderSettings extends Required<Omit<PictureOptions, 'pixelArt' | 'pivot'>> {
  /** How many pixels around a tile `develop` reads. */
  readonly margin: number;
  /** Sample ranges that start at multiples of this merge to the single render. */
  readonly sampleStep: number;
}

function defaultSamples(pixels: number, accelerated: boolean): number {
  const affordable = DEFAULT_PATHS[accelerated ? 'accelerated' : 'other'] / pixels;
  return clamp(2 ** Math.round(Math.log2(affordable)), accelerated ? 64 : 8, accelerated ? 512 : 64);
}

/** The plain options that `pixelArt` stands for. */
function withPixelArt(scene: Scene, given: PictureOptions): PictureOptions {
  const { pixelArt, pivot, ...options } = given;
  const { pass = 'color', time = scene.time, film } = options;
  if (!pixelArt) {
    const needy = pivot ? 'A pivot' : film?.outline && pass !== 'flat' && 'An outline';
    if (needy) {
      throw new IsolithError(`${needy} is for pixel art.`, {
        code: 'NOT_PIXEL_ART',
        advice: 'Say how many pixels a voxel, as in --pixel-art 2.',
      });
    }
    return given;
  }
  return {
    ...options,
    ...pixelArtView(scene.at(time), pixelArt, given, options.camera),
    pass: pass === 'color' ? 'flat' : pass,
    film: { ...film, transparent: film?.transparent ?? !film?.background },
  };
}

/** Fills in the defaults of checked options. Only `samples` depends on the device. */
export function resolveSettings(
  scene: Scene,
  asked: PictureOptions,
  device: Pick<DeviceInfo, 'accelerated'>,
): RenderSettings {
  if (typeof scene?.at !== 'function') {
    throw new IsolithError('A renderer draws a Scene. Wrap shapes or a world in new Scene(…).');
  }
  const options = withPixelArt(scene, asked);
  const {
    width = 1280,
    height = 720,
    quality = 'preview',
    pass = 'color',
    seed = 0,
    time = scene.time,
    strategy = 'both',
  } = options;
  const { denoise = true, bounces = 256, output = pass === 'depth' || pass === 'id' ? 'floats' : 'bytes' } = options;
  const document = scene.at(time);
  const isTraced = quality === 'final' && pass === 'color';
  const usual = isTraced ? defaultSamples(width * height, device.accelerated) : PREVIEW_SAMPLES;
  const samples = pass === 'color' ? (options.samples ?? usual) : 1;
  const noise = isTraced && samples > SAMPLE_BLOCK ? (options.noise ?? 0.003) : 0;
  const given = Object.entries(options.film ?? {}).filter(([, value]) => value !== undefined);
  const film: FilmSettings = { ...document.film, ...Object.fromEntries(given) };
  const ground = groundOf({ ...document, film }, options.camera);
  const chosen = { width, height, quality, pass, samples, seed, time, denoise, bounces, noise, strategy, output };
  const settings = {
    ...chosen,
    camera: options.camera ?? {},
    film: withoutUndefined({ ...film, ground, outline: pass === 'flat' ? film.outline : undefined }),
  };
  const sampleStep = !isTraced || hasEdgeSamples(settings) ? samples : noise ? SAMPLE_BLOCK : 1;
  return { ...settings, margin: filterRadius(settings), sampleStep };
}
