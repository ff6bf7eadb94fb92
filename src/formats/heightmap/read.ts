import { decodeTexture } from '../../image/decode.ts';
import { ChunkCanvas, checkChunkCount } from '../cells/chunk-canvas.ts';
import type { Reader } from '../format.ts';
import { raiseChunkRow } from './columns.ts';
import { checkColumnCount, HOLE, readLevels, resample } from './levels.ts';
import { altitudeSurface, groundMaterial, pictureSurface } from './surface.ts';

/** A picture does not say how high its white is. This share of the longer side suits most. */
const DEFAULT_RELIEF = 1 / 8;
const ROCK_COLOR = '#6b6258';

/** The picture's top is north (−z). Black is one cell thick, so that low ground has no holes. */
export const readHeightmap: Reader = async (request) => {
  const { bytes, name, options, files } = request;
  const pixels = await readLevels(bytes, name);
  const side = options.resolution ?? Math.max(pixels.width, pixels.depth);
  const scale = side / Math.max(pixels.width, pixels.depth);
  const [width, depth] = [pixels.width, pixels.depth].map((length) => Math.max(Math.round(length * scale), 1));
  const height = Math.max(options.height ?? Math.ceil(side * DEFAULT_RELIEF), 1);
  checkColumnCount(width, depth);
  checkChunkCount(Math.ceil(width / 16) * Math.ceil(height / 16) * Math.ceil(depth / 16));
  const levels = resample(pixels, width, depth);
  const values = new Int32Array(levels.values.length);
  for (let column = 0; column < values.length; column++) {
    values[column] = levels.values[column] === HOLE ? 0 : Math.max(Math.round(levels.values[column] * height), 1);
  }
  const picture = options.colorMap && (await decodeTexture(await files.read(options.colorMap), options.colorMap));

  return ChunkCanvas.read(request, (canvas) => {
    const { world } = canvas;
    const rock = groundMaterial(world, ROCK_COLOR);
    const surface = picture ? pictureSurface(world, levels, picture) : altitudeSurface(world, levels);
    for (let chunkZ = 0; 16 * chunkZ < depth; chunkZ++) {
      request.signal?.throwIfAborted();
      raiseChunkRow({ width, depth, values, surface, rock }, chunkZ, canvas);
      request.progress(Math.min((16 * (chunkZ + 1)) / depth, 1));
    }
  });
};
