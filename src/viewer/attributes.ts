import * as z from 'zod/mini';
import { checkValue } from '../base/check-value.ts';
import { IsolithError } from '../base/errors.ts';
import { finite, positive, vec3 } from '../base/fields.ts';
import { expecting } from '../base/options.ts';
import { DEVICE_KINDS, type DeviceKind } from '../device/choose.ts';
import type { SceneDocument } from '../document/model/document.ts';
import { type Camera, cameraSchema, type FilmSettings, filmSchema } from '../document/model/stage.ts';
import { type StageOptions, stageOptionFields, withStoredStage } from '../document/model/stored-stage.ts';
import type { OrbitValues } from '../query/camera/orbit.ts';
import { drawOptions } from '../render/renderer.ts';

const USUAL_DEGREES_A_SECOND = 20;
/** Enough for a clean picture once denoised, and little enough to be a good guest on a page. */
const USUAL_SAMPLES = 64;

export interface Attributes {
  readonly camera: Camera;
  readonly storedCamera: number | undefined;
  readonly film: FilmSettings;
  /** A CSS colour to show behind a transparent picture. */
  readonly backdrop: string;
  readonly samples: number;
  readonly device: DeviceKind;
  /** Degrees a second. */
  readonly spin: number;
  readonly plays: boolean;
  readonly hasControls: boolean;
}

const flag = expecting<string>('"true", "false" or no value', (text) => text === 'true' || text === 'false');
const cssColor = expecting<string>('a CSS colour', (text) => CSS.supports('color', text));

const keywordOf = (host: Element, name: string): string | undefined => host.getAttribute(name)?.trim().toLowerCase();

/** Frameworks write a flag that is off as "false". */
const isOn = (host: Element, name: string): boolean => (keywordOf(host, name) ?? 'false') !== 'false';

/** Text that is not a number is left as it is, for the message. */
function numberOf(text: string): number | string {
  const number = Number(text.replace(/deg$/, ''));
  return Number.isNaN(number) ? text : number;
}

/** Names what is at fault if `check` throws. */
function blaming<Result>(what: string, check: () => Result): Result {
  try {
    return check();
  } catch (error) {
    throw new IsolithError(`The viewer's ${what} is wrong: ${(error as Error).message}`);
  }
}

const written = (host: Element, name: string): string => `${name}="${host.getAttribute(name)}"`;

/** An attribute's value, if it has one. It throws an error that names a bad one. */
function read<Schema extends z.core.$ZodType>(
  host: Element,
  name: string,
  schema: Schema,
  parse: (text: string) => unknown = numberOf,
) {
  const text = keywordOf(host, name);
  return text ? blaming(written(host, name), () => checkValue(schema, parse(text))) : undefined;
}

/** HTML lets a flag have its own name as its value. */
function readFlag(host: Element, name: string): boolean {
  if (keywordOf(host, name) !== name) read(host, name, flag, String);
  return isOn(host, name);
}

function readSpin(host: Element): number {
  const name = 'auto-rotate';
  const isFlag = ['true', 'false', name].includes(keywordOf(host, name) as string);
  const rate = isFlag ? undefined : read(host, name, finite);
  const isStill = matchMedia('(prefers-reduced-motion: reduce)').matches;
  return isOn(host, name) && !isStill ? (rate ?? USUAL_DEGREES_A_SECOND) : 0;
}

/** The film takes an opaque sRGB colour. The page draws any other, such as a `var()`, behind the picture. */
function readBackground(host: Element): Pick<Attributes, 'film' | 'backdrop'> {
  const text = read(host, 'background', cssColor, () => host.getAttribute('background'));
  if (!text) return { film: {}, backdrop: '' };
  const context = document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D;
  context.fillStyle = 'transparent';
  if (!/currentcolor|light-dark/i.test(text)) context.fillStyle = text;
  const background = context.fillStyle;
  return background.startsWith('#')
    ? { film: { background, transparent: false }, backdrop: '' }
    : { film: { transparent: true }, backdrop: text };
}

function readStoredCamera(host: Element, shown: SceneDocument): number | undefined {
  const storedCamera = read(host, 'stored-camera', stageOptionFields.storedCamera);
  blaming(written(host, 'stored-camera'), () => withStoredStage(shown, { storedCamera }));
  return storedCamera;
}

export const readDevice = (host: Element): DeviceKind => read(host, 'device', z.enum(DEVICE_KINDS), String) ?? 'auto';

export const readLook = (host: Element): StageOptions['look'] => read(host, 'look', stageOptionFields.look, String);

/** What an element's attributes ask of the picture of a scene. */
export function readAttributes(host: Element, shown: SceneDocument): Attributes {
  const { shape } = cameraSchema;
  read(host, 'loading', z.enum(['lazy', 'eager']), String);
  const orbit = read(host, 'orbit', shape.orbit, (text) => text.split(/[\s,]+/).map(numberOf));
  const view = read(host, 'view', shape.view, String);
  const { film, backdrop } = readBackground(host);
  return {
    camera: { orbit, view: orbit ? undefined : view, zoom: read(host, 'zoom', shape.zoom) },
    storedCamera: readStoredCamera(host, shown),
    film: { ...film, exposure: read(host, 'exposure', filmSchema.shape.exposure) },
    backdrop,
    samples: read(host, 'samples', drawOptions.shape.samples) ?? USUAL_SAMPLES,
    device: readDevice(host),
    spin: readSpin(host),
    plays: readFlag(host, 'autoplay'),
    hasControls: !readFlag(host, 'no-controls'),
  };
}

const viewpointSchema = z.partial(
  z.strictObject({
    target: vec3,
    azimuth: finite,
    elevation: finite,
    distance: positive,
    fov: cameraSchema.shape.fov,
    isFlat: z.boolean(),
  }),
);

export const checkViewpoint = (value: unknown): Partial<OrbitValues> =>
  blaming('viewpoint', () => checkValue(viewpointSchema, value));
