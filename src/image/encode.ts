// Encoders that work in browsers too. Node writes files a band of rows at a time instead: see node/pictures.
import { IsolithError } from '../base/errors.ts';
import type { BytePicture } from './picture.ts';

/** The bytes of a PNG file. */
export async function encodePng({ width, height, data }: BytePicture): Promise<Uint8Array<ArrayBuffer>> {
  const { encode } = await import('fast-png');
  return new Uint8Array(encode({ width, height, data }));
}

/** The bytes of a looping GIF file. The frames must have one size. */
export async function encodeGif(frames: readonly BytePicture[], { fps = 25 } = {}): Promise<Uint8Array<ArrayBuffer>> {
  if (frames.length === 0) throw new IsolithError('A GIF needs at least one frame.');
  const { Encoder } = await import('modern-gif');
  const encoder = new Encoder({ width: frames[0].width, height: frames[0].height });
  for (const { data } of frames) {
    // Disposal 2 clears each frame, so that earlier ones do not show through a transparent background.
    await encoder.encode({ data: new Uint8ClampedArray(data), delay: 1000 / fps, disposal: 2 });
  }
  return new Uint8Array(await encoder.flush());
}
