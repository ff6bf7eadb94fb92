// Reading environment maps and textures. Each library loads on first use, and allocates what the file's header asks
// for, so the size is checked first.
import type { DecodedPng } from 'fast-png';
import { IsolithError } from '../base/errors.ts';
import { LIMITS } from '../base/limits.ts';
import type { BytePicture, FloatPicture } from './picture.ts';

const HEADER_BYTES = 1 << 16;
const EXR_TILED = 2;

const textOf = (bytes: Uint8Array): string => new TextDecoder().decode(bytes);
const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

function checkSize(width: number, height: number): void {
  if (!(width > 0 && height > 0)) throw new Error('its header gives no size');
  if (width * height > LIMITS.imagePixels) {
    throw new Error(`${width} × ${height} is over the limit of ${LIMITS.imagePixels.toLocaleString('en')} pixels`);
  }
}

async function explainingFailure<Result>(name: string, decode: () => Promise<Result>): Promise<Result> {
  try {
    return await decode();
  } catch (cause) {
    const reason = cause instanceof RangeError ? 'it is damaged or cut short' : (cause as Error).message;
    throw new IsolithError(`Cannot read the image ${name}: ${reason}`, { cause });
  }
}

/** Refuses the files that the library would read wrongly or in part. */
function checkExr(bytes: Uint8Array): void {
  const view = viewOf(bytes);
  let window: number[] = [];
  let at = 8;
  while (view.getUint8(at) !== 0) {
    const nameEnd = bytes.indexOf(0, at);
    const value = bytes.indexOf(0, nameEnd + 1) + 5;
    if (nameEnd < 0 || value < at) throw new Error('it is cut short');
    if (textOf(bytes.subarray(at, nameEnd)) === 'dataWindow') {
      window = [0, 4, 8, 12].map((offset) => view.getInt32(value + offset, true));
    }
    at = value + view.getUint32(value - 4, true);
  }
  const [left, top, right, bottom] = window;
  checkSize(right - left + 1, bottom - top + 1);
  if (bytes[5] & EXR_TILED || top !== 0) throw new Error('it is tiled or cropped; save it as a plain scanline EXR');
  // The table of blocks' offsets runs up to the first block.
  for (let entry = at + 1, firstBlock = Infinity; entry < firstBlock; entry += 8) {
    const block = Number(view.getBigUint64(entry, true));
    if (block === 0 || block + 8 > bytes.length) throw new Error('it is cut short');
    firstBlock = Math.min(firstBlock, block);
  }
}

/** Reads a Radiance `.hdr` or OpenEXR file as linear RGBA with sRGB primaries. `name` is for messages. */
export function decodeRadiance(bytes: Uint8Array, name: string): Promise<FloatPicture> {
  return explainingFailure(name, async () => {
    const { convertLinearColorSpace, readExr, readHdr } = await import('hdrify');
    const header = textOf(bytes.subarray(0, HEADER_BYTES));
    const isExr = header.startsWith('v/1\x01');
    if (isExr) checkExr(bytes);
    else if (header.startsWith('#?')) {
      const size = /^\s*[-+][XY]\s+(\d+)\s+[-+][XY]\s+(\d+)/m.exec(header);
      checkSize(Number(size?.[2]), Number(size?.[1]));
    } else throw new Error('it is neither Radiance HDR nor OpenEXR');
    const { width, height, data } = convertLinearColorSpace(isExr ? readExr(bytes) : readHdr(bytes), 'linear-rec709');
    return { width, height, channels: 4, data };
  });
}

/** Spreads grey, grey and alpha, or RGB samples of 8 or 16 bits into RGBA bytes. */
function rgbaOf({ width, height, channels, depth, data, transparency }: DecodedPng): Uint8ClampedArray {
  const rgba = new Uint8ClampedArray(width * height * 4);
  const scale = depth === 16 ? 1 / 257 : 1;
  const colorStep = channels >= 3 ? 1 : 0;
  for (let from = 0, to = 0; to < rgba.length; from += channels, to += 4) {
    for (let channel = 0; channel < 3; channel++) rgba[to + channel] = data[from + channel * colorStep] * scale;
    const keyedOut = transparency?.every((value, channel) => data[from + channel] === value);
    rgba[to + 3] = channels % 2 === 0 ? data[from + channels - 1] * scale : keyedOut ? 0 : 255;
  }
  return rgba;
}

function greyPalette({ depth, transparency }: DecodedPng): number[][] {
  return Array.from({ length: 2 ** depth }, (_, level) => {
    const grey = (level * 255) / (2 ** depth - 1);
    return [grey, grey, grey, transparency?.[0] === level ? 0 : 255];
  });
}

async function decodePng(bytes: Uint8Array): Promise<BytePicture> {
  const { convertIndexedToRgb, decode } = await import('fast-png');
  checkSize(viewOf(bytes).getUint32(16), viewOf(bytes).getUint32(20));
  const png = decode(bytes);
  const { width, height } = png;
  if (!png.palette && png.depth >= 8) return { width, height, channels: 4, data: rgbaOf(png) };
  const palette = png.palette ?? greyPalette(png);
  const data = convertIndexedToRgb({ ...png, palette });
  const expanded = { ...png, data, channels: palette[0].length, depth: 8, transparency: undefined } as const;
  return { width, height, channels: 4, data: rgbaOf(expanded) };
}

async function decodeJpeg(bytes: Uint8Array): Promise<BytePicture> {
  const { default: jpeg } = await import('jpeg-js');
  const limits = { maxResolutionInMP: LIMITS.imagePixels / 1e6, maxMemoryUsageInMB: 4096 };
  const { width, height, data } = jpeg.decode(bytes, { useTArray: true, ...limits });
  return { width, height, channels: 4, data: new Uint8ClampedArray(data.buffer, data.byteOffset, data.length) };
}

/** Reads a PNG or JPEG file as RGBA bytes. `name` is for messages. */
export function decodeTexture(bytes: Uint8Array, name: string): Promise<BytePicture> {
  return explainingFailure(name, () => {
    if (bytes[0] === 0x89 && bytes[1] === 0x50) return decodePng(bytes);
    if (bytes[0] === 0xff && bytes[1] === 0xd8) return decodeJpeg(bytes);
    throw new Error('it is neither PNG nor JPEG');
  });
}
