import { expect, test } from 'vitest';
import { Scene } from '../../src/scene/scene.ts';
import { meanDifference, useRenderer } from './support.ts';

const renderer = useRenderer();

test('a thin ring looks the same from a thousand away as from near by', async () => {
  const objects = [{ type: 'torus', radius: 1.6, tube: 0.05 }, { type: 'sphere' }];
  const from = (distance) => {
    const camera = { position: [0, 0.3 * distance, distance], projection: 'orthographic', height: 4 };
    return renderer().render(new Scene({ objects, camera }), { width: 64, height: 64, pass: 'normal' });
  };
  expect(meanDifference(await from(10), await from(1000))).toBeLessThan(0.3);
});
