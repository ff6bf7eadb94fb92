import * as THREE from 'three';
import { expect, test } from 'vitest';
import { hostDevice } from '../../src/device/cpu/host-device.ts';
import { atlasOf, fittingAtlas } from '../../src/three/atlas.ts';
import { localCamera } from '../../src/three/camera.ts';
import { compilePacking, FrameTexture } from '../../src/three/frame-texture.ts';
import { TILE } from '../../src/three/handover.ts';
import { memoryRoute } from '../../src/three/uploads.ts';

test('an atlas fits any device, and only extreme frames shrink for that', () => {
  for (const size of [
    [3840, 2160],
    [5120, 1440],
    [1170, 2532],
    [16_000, 1],
  ]) {
    for (let lights = 0; lights <= 4; lights++) {
      for (const side of [4096, 8192]) {
        expect(Math.max(...atlasOf(fittingAtlas(size, lights, side), lights).size)).toBeLessThanOrEqual(side);
      }
    }
  }
  expect(fittingAtlas([3840, 2160], 3, 8192)).toEqual([3840, 2160]);
});

test("a path-traced frame keeps the last real-time frame's share of a light, at its own size", async () => {
  const device = hostDevice();
  function bufferOf(values) {
    const buffer = device.createBuffer(4 * values.length, 'test');
    device.write(buffer, 0, Float32Array.from(values));
    return buffer;
  }
  const whiteRow = (width) => ({
    width,
    height: 1,
    linear: bufferOf(new Array(4 * width).fill(1)),
    surfaces: bufferOf(new Array(2 * width).fill(1)),
  });
  const packer = new FrameTexture(device, memoryRoute(device), await compilePacking(device));
  async function unlitOf(frame) {
    const { texture, columns, size } = await packer.update(
      frame,
      localCamera(new THREE.PerspectiveCamera(), new THREE.Matrix4()),
    );
    const first = Math.floor(TILE.UNLIT / columns) * size[0] + (TILE.UNLIT % columns) * frame.width;
    return Array.from({ length: frame.width }, (_, x) => texture.image.data[4 * (first + x)]);
  }
  expect(await unlitOf({ ...whiteRow(2), lightAovs: [bufferOf([1, 1, 1, 1, 0, 0, 0, 0])] })).toEqual([0, 255]);
  expect(await unlitOf(whiteRow(4))).toEqual([0, 64, 191, 255]);
});
