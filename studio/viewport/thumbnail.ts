import { signal } from '@preact/signals';
import type { Device, Frame } from 'isolith';
import { edits, type Project, project } from '../state/project.ts';

const WIDTH = 384;
/** The first few samples make a good enough picture. */
const ENOUGH_SAMPLES = 2;

/** A small picture of the scene, taken when the view first rests after an edit. */
export const thumbnail = signal<{ readonly of: Project; readonly picture: Blob } | undefined>(undefined);

let pictured = -1;

/** Reads the frame's buffer, because a WebGPU canvas reads as blank once it has been shown. */
export async function offerFrame(device: Device, { pixels, width, height, samples }: Frame): Promise<void> {
  if (samples < ENOUGH_SAMPLES || pictured === edits.peek()) return;
  pictured = edits.peek();
  const of = project.peek();
  const image = new ImageData(new Uint8ClampedArray(await device.read(pixels, 0, 4 * width * height)), width, height);
  const small = new OffscreenCanvas(WIDTH, Math.ceil((WIDTH * height) / width));
  const size = { resizeWidth: small.width, resizeHeight: small.height, resizeQuality: 'medium' } as const;
  small.getContext('bitmaprenderer')?.transferFromImageBitmap(await createImageBitmap(image, size));
  thumbnail.value = { of, picture: await small.convertToBlob({ type: 'image/jpeg', quality: 0.8 }) };
}
