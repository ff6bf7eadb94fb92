// What a block's look takes from the texels of its textures.
import { getOrInsert } from '../../../base/collections.ts';
import { TextureImage } from '../../../material/texture-image.ts';
import { clamp, perAxis, smoothstep, type Vec2, type Vec3 } from '../../../math/vector.ts';

export interface TexelFacts {
  /** In sRGB, weighted by alpha. */
  readonly mean: Vec3;
  /** Most of what is not clear is partly so, as in stained glass. Other textures are cut out, as leaves are. */
  readonly isTranslucent: boolean;
  /** The highest `flameOf` any texel. */
  readonly peak: number;
}

const [CLEAR_BELOW, OPAQUE_FROM] = [16, 240];
/** Greys darker than this, such as a furnace's stone, are not what glows. */
const WHITE_HOT = 225;

/** How much a texel looks like a source of light, from 0 to 255. */
function flameOf(data: Uint8Array, at: number): number {
  const [high, low] = [Math.max(data[at], data[at + 1], data[at + 2]), Math.min(data[at], data[at + 1], data[at + 2])];
  return data[at + 3] < CLEAR_BELOW || (high < WHITE_HOT && low > 0.85 * high) ? 0 : high;
}

const facts = new WeakMap<TextureImage, TexelFacts>();

export const factsOf = (image: TextureImage): TexelFacts =>
  getOrInsert(facts, image, () => {
    const [{ data }, sums] = [image, [0, 0, 0]];
    let [coverage, balance, peak] = [0, 0, 0];
    for (let at = 0; at < data.length; at += 4) {
      const alpha = data[at + 3];
      if (alpha < CLEAR_BELOW) continue;
      for (let channel = 0; channel < 3; channel++) sums[channel] += alpha * data[at + channel];
      coverage += alpha;
      balance += alpha < OPAQUE_FROM ? 1 : -1;
      peak = Math.max(peak, flameOf(data, at));
    }
    return { mean: perAxis((channel) => sums[channel] / (255 * coverage || 1)), isTranslucent: balance > 0, peak };
  });

/** Whether no light passes between two corners, in sixteenths of the picture. A missing picture is a plain colour. */
export function isOpaqueAt(image: TextureImage | undefined, from: Vec2, to: Vec2): boolean {
  if (!image) return true;
  const [[left, right], [top, bottom]] = [image.width, image.height].map((size, axis) => {
    const [low, high] = [Math.min, Math.max].map((pick) => (size * pick(from[axis], to[axis])) / 16);
    return [clamp(Math.floor(low), 0, size - 1), clamp(Math.ceil(high), 1, size)];
  });
  for (let y = top; y < bottom; y++) {
    for (let x = left; x < right; x++) if (image.data[4 * (y * image.width + x) + 3] < OPAQUE_FROM) return false;
  }
  return true;
}

const derived = new WeakMap<TextureImage, Map<string, TextureImage>>();

function derive(image: TextureImage, key: string, change: (data: Uint8Array, at: number) => void): TextureImage {
  return getOrInsert(
    getOrInsert(derived, image, () => new Map<string, TextureImage>()),
    key,
    () => {
      const data = image.data.slice();
      for (let at = 0; at < data.length; at += 4) change(data, at);
      return new TextureImage({ width: image.width, height: image.height, data });
    },
  );
}

/** Texels glow from this share of their block's brightest, and glow fully from the next. */
const [GLOW_FROM, GLOW_FULL] = [0.7, 0.9];

/** The texels that glow, where the block's brightest is `peak`: a torch's flame and not its stick. Undefined if none. */
export function emissionMapOf(image: TextureImage, peak: number): TextureImage | undefined {
  if (peak === 0) return image;
  if (factsOf(image).peak <= GLOW_FROM * peak) return undefined;
  return derive(image, `glow ${peak}`, (data, at) => {
    const share = smoothstep(GLOW_FROM * peak, GLOW_FULL * peak, flameOf(data, at));
    for (let channel = 0; channel < 3; channel++) data[at + channel] *= share;
  });
}

export const withAlphaScaled = (image: TextureImage, factor: number): TextureImage =>
  derive(image, `alpha ${factor}`, (data, at) => {
    data[at + 3] *= factor;
  });
