import { type DecodedPng, decode } from 'fast-png';
import { IsolithError } from '../../base/errors.ts';
import { LIMITS } from '../../base/limits.ts';
import { decodeTexture } from '../../image/decode.ts';
import { clamp } from '../../math/vector.ts';
import { ByteReader } from '../byte-reader.ts';

/** Values on a grid, in rows along x from north to south. */
export interface Grid<Values> {
  readonly width: number;
  readonly depth: number;
  readonly values: Values;
}

/** The level of a transparent pixel. */
export const HOLE = -1;
/** No deflated byte stands for more bytes than this. */
const MAX_DEFLATE_RATIO = 1032;

export function checkColumnCount(width: number, depth: number): void {
  if (width * depth <= LIMITS.imagePixels) return;
  throw new IsolithError(
    `${width} × ${depth} is past the limit of ${LIMITS.imagePixels.toLocaleString('en')} columns.`,
  );
}

/** Decodes at full depth. The decoder allocates whatever the header says, so that is checked first. */
function decodeChecked(bytes: Uint8Array): DecodedPng {
  const header = new ByteReader(bytes, 'big');
  header.skip(16);
  const [width, height, bits] = [header.int32() >>> 0, header.int32() >>> 0, header.uint8()];
  checkColumnCount(width, height);
  if (width * height === 0 || (width * height * bits) / 8 > MAX_DEFLATE_RATIO * bytes.length) {
    throw new IsolithError(`The PNG is truncated or damaged: it cannot hold ${width} × ${height} pixels.`);
  }
  try {
    return decode(bytes, { checkCrc: true });
  } catch (cause) {
    throw new IsolithError(`The PNG is truncated or damaged (${(cause as Error).message}).`, { cause });
  }
}

/** Each pixel's brightness from 0 to 1, taken as it is stored, with no gamma. */
export async function readLevels(bytes: Uint8Array, name: string): Promise<Grid<Float32Array>> {
  const png = decodeChecked(bytes);
  const { width, height, channels, data } = png.palette || png.depth < 8 ? await decodeTexture(bytes, name) : png;
  const white = png.depth === 16 ? 65_535 : 255;
  const step = channels >= 3 ? 1 : 0;
  const values = new Float32Array(width * height);
  for (let pixel = 0, at = 0; pixel < values.length; pixel++, at += channels) {
    const isClear = channels % 2 === 0 && data[at + channels - 1] === 0;
    values[pixel] = isClear ? HOLE : (data[at] + data[at + step] + data[at + 2 * step]) / (3 * white);
  }
  return { width, depth: height, values };
}

/** Interpolates between pixels, except beside a hole, where the nearest one counts. */
export function resample(source: Grid<Float32Array>, width: number, depth: number): Grid<Float32Array> {
  if (width === source.width && depth === source.depth) return source;
  const values = new Float32Array(width * depth);
  const at = (x: number, z: number): number => source.values[x + source.width * z];
  for (let row = 0, cell = 0; row < depth; row++) {
    const z = clamp(((row + 0.5) * source.depth) / depth - 0.5, 0, source.depth - 1);
    const [north, south] = [Math.floor(z), Math.ceil(z)];
    for (let column = 0; column < width; column++, cell++) {
      const x = clamp(((column + 0.5) * source.width) / width - 0.5, 0, source.width - 1);
      const [west, east] = [Math.floor(x), Math.ceil(x)];
      const [a, b, c, d] = [at(west, north), at(east, north), at(west, south), at(east, south)];
      const [near, far] = [a + (b - a) * (x - west), c + (d - c) * (x - west)];
      values[cell] =
        Math.min(a, b, c, d) === HOLE ? at(Math.round(x), Math.round(z)) : near + (far - near) * (z - north);
    }
  }
  return { width, depth, values };
}
