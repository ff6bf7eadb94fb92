import { encode } from 'fast-png';
import { writeExr, writeHdr } from 'hdrify';
import jpeg from 'jpeg-js';
import { describe, expect, test } from 'vitest';
import { IsolithError } from '../../src/base/errors.ts';
import { decodeRadiance, decodeTexture } from '../../src/image/decode.ts';

describe('decodeTexture', () => {
  const size = { width: 2, height: 1 };
  test.each([
    ['RGB', { channels: 3, data: Uint8Array.of(1, 2, 3, 4, 5, 6) }, [1, 2, 3, 255, 4, 5, 6, 255]],
    ['grey and alpha', { channels: 2, data: Uint8Array.of(9, 0, 7, 128) }, [9, 9, 9, 0, 7, 7, 7, 128]],
    ['16-bit grey', { channels: 1, depth: 16, data: Uint16Array.of(257, 65535) }, [1, 1, 1, 255, 255, 255, 255, 255]],
    ['2-bit grey', { channels: 1, depth: 2, data: Uint8Array.of(0b01110000) }, [85, 85, 85, 255, 255, 255, 255, 255]],
    [
      'indexed',
      {
        channels: 1,
        data: Uint8Array.of(1, 0),
        palette: [
          [1, 2, 3, 4],
          [5, 6, 7, 255],
        ],
      },
      [5, 6, 7, 255, 1, 2, 3, 4],
    ],
  ])('reads a %s PNG', async (_, png, rgba) => {
    expect([...(await decodeTexture(encode({ ...size, ...png }), 'a.png')).data]).toEqual(rgba);
  });

  test('reads a JPEG', async () => {
    const data = Uint8Array.from({ length: 8 * 8 * 4 }, (_, index) => [200, 100, 50, 255][index % 4]);
    const picture = await decodeTexture(jpeg.encode({ width: 8, height: 8, data }, 100).data, 'a.jpg');
    for (const [index, value] of picture.data.entries()) expect(Math.abs(value - data[index])).toBeLessThan(3);
  });

  test('refuses a huge size before allocating it', async () => {
    const png = encode({ ...size, data: new Uint8Array(8) });
    png.fill(0x7f, 16, 24);
    await expect(decodeTexture(png, 'a.png')).rejects.toThrow(/a\.png.*over the limit/);
  });
});

describe.each([
  ['HDR', writeHdr],
  ['EXR', writeExr],
])('decodeRadiance on %s', (_, write) => {
  const data = Float32Array.from({ length: 16 * 40 * 4 }, (_, index) => (index % 4 === 3 ? 1 : 4 + index / 64));
  const bytes = write({ width: 16, height: 40, data, linearColorSpace: 'linear-rec709' });

  test('gives the values, top row first', async () => {
    const picture = await decodeRadiance(bytes, 'sky');
    expect(picture).toMatchObject({ width: 16, height: 40, channels: 4 });
    expect(Math.max(...picture.data.map((value, index) => Math.abs(value / data[index] - 1)))).toBeLessThan(0.02);
  });

  test('refuses every truncation', async () => {
    for (let length = 0; length < bytes.length; length += 7) {
      await expect(decodeRadiance(bytes.slice(0, length), 'sky'), `${length} bytes`).rejects.toThrow(IsolithError);
    }
  });
});
