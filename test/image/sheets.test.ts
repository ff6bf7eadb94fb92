import sharp from 'sharp';
import { expect, test } from 'vitest';
import { decodeTexture } from '../../src/image/decode.ts';
import { encodeGif, encodePng } from '../../src/image/encode.ts';
import { spriteSheet } from '../../src/image/sprite-sheet.ts';

const COLORS = [
  [255, 0, 0, 255],
  [0, 0, 0, 0],
  [0, 0, 255, 255],
];
const frames = COLORS.map((color) => ({
  width: 4,
  height: 3,
  channels: 4,
  data: Uint8ClampedArray.from({ length: 48 }, (_, index) => color[index % 4]),
}));

test('the atlas of a sprite sheet points at each frame', async () => {
  const { picture, atlas } = spriteSheet(frames, { columns: 2 });
  const { data, width } = await decodeTexture(await encodePng(picture), 'sheet.png');
  expect(atlas.meta.size).toEqual({ w: 8, h: 6 });
  const colorAt = ({ frame: { x, y } }) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];
  expect(Object.values(atlas.frames).map(colorAt)).toEqual(COLORS);
});

test('a GIF holds each frame, and a transparent one hides those before it', async () => {
  const gif = sharp(await encodeGif(frames, { fps: 10 }), { animated: true });
  expect(await gif.metadata()).toMatchObject({ pages: 3, delay: [100, 100, 100] });
  const pixels = await gif.ensureAlpha().raw().toBuffer();
  expect([...pixels.subarray(0, 4), pixels[48 + 3], ...pixels.subarray(96, 100)]).toEqual([
    ...COLORS[0],
    0,
    ...COLORS[2],
  ]);
});

test('PNG and GIF refuse a picture of floats, and say how to get bytes', async () => {
  const floats = { width: 1, height: 1, channels: 4, data: new Float32Array(4) };
  await expect(encodePng(floats)).rejects.toThrow("output: 'bytes'");
  await expect(encodeGif([floats])).rejects.toThrow("output: 'bytes'");
});
