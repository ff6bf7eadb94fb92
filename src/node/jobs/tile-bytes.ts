// A developed tile as bytes, for checkpoints and the farm. The reader knows its size and kind from the plan.
import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import { IsolithError } from '../../base/errors.ts';
import type { Picture } from '../../image/picture.ts';
import type { RenderSettings } from '../../render/settings.ts';
import { bufferOf } from '../buffer.ts';
import { areaOf, type Size } from './tiles.ts';

export const encodeTile = (picture: Picture): Promise<Buffer> => promisify(gzip)(bufferOf(picture.data), { level: 1 });

export async function decodeTile(bytes: Uint8Array, size: Size, { output }: RenderSettings): Promise<Picture> {
  const { buffer } = new Uint8Array(await promisify(gunzip)(bytes, { maxOutputLength: areaOf(size) * 16 }));
  const data = output === 'floats' ? new Float32Array(buffer) : new Uint8ClampedArray(buffer);
  const channels = data.length / areaOf(size);
  if (channels !== 1 && channels !== 3 && channels !== 4) throw new IsolithError('A stored tile has the wrong size.');
  return { width: size.width, height: size.height, channels, data };
}
