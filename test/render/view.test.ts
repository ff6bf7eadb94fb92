import { Matrix4, PerspectiveCamera } from 'three';
import { beforeEach, expect, test } from 'vitest';
import { custom } from '../../src/index.ts';
import { openDevice } from '../../src/node/device.ts';
import { Scene } from '../../src/query/scene.ts';
import { openRenderer } from '../../src/render/renderer/create-renderer.ts';
import type { DeviceRenderer } from '../../src/render/renderer/device-renderer.ts';
import { differences, meanDifference, pixelAt, useRenderer, worldOf } from './support.ts';

const opened = useRenderer();
// A frame's noise depends on how many came before it, and so on how long an earlier test waited for its kernels.
let own: DeviceRenderer;
beforeEach(async () => {
  own = await openRenderer(openDevice, { device: opened().device });
  return () => own.dispose();
});
const renderer = () => own;
const SIZE = { width: 40, height: 30 };
/** More frames than any view here takes to converge. */
const AT_REST = 2000;

function yard() {
  const world = worldOf([12, 4, 12], [{ color: '#ddd' }], (x, y, z) => y === 0 || (x === 7 && z === 7));
  const objects = [
    { type: 'voxels', world },
    { type: 'sphere', radius: 1.5, position: [3, 2.5, 7], color: '#c43' },
  ];
  return { world, scene: new Scene({ objects, camera: { position: [8, 8, 18], target: [6, 1, 6] } }) };
}

async function draw(scene, options = {}, frames = 1, drawer = renderer()) {
  let frame = await drawer.draw(scene, { ...SIZE, frameTime: Infinity, ...options });
  for (let count = 1; count < frames && !frame.converged; count++) {
    frame = await drawer.draw(scene, { ...SIZE, frameTime: Infinity, ...options });
  }
  const bytes = await drawer.device.read(frame.pixels, 0, 4 * frame.width * frame.height);
  return { ...frame, channels: 4, data: new Uint8ClampedArray(bytes) };
}

test('at rest it converges to the final picture, and then does no work', async () => {
  const { scene } = yard();
  const final = await renderer().render(scene, { ...SIZE, quality: 'final', samples: 16 });
  const moving = await draw(scene, { samples: 16 }, 3);
  const rested = await draw(scene, { samples: 16 }, AT_REST);
  expect([moving.samples, rested.samples]).toEqual([0, 16]);
  expect(rested.data).toEqual(final.data);
  expect(meanDifference(moving, final)).toBeLessThan(4);
  const { device } = renderer();
  device.dispatch = () => expect.unreachable();
  await draw(scene, { samples: 16 }).finally(() => delete device.dispatch);
});

test('an edit shows in the very next frame, and leaves no ghost', async () => {
  const { scene, world } = yard();
  const before = await draw(scene, { samples: 0 }, AT_REST);
  for (const y of [1, 2, 3]) world.set(7, y, 7, 0);
  const next = await draw(scene, { samples: 0 });
  const fresh = await draw(new Scene(scene.document), { samples: 0 }, AT_REST);
  const faults = (picture) => differences(picture, fresh).filter((difference) => difference > 40).length;
  expect(next.converged).toBe(false);
  expect(faults(before)).toBeGreaterThan(15);
  expect(faults(next)).toBeLessThan(3);
});

test('frames from a moving camera are accumulated with those before', async () => {
  const { scene } = yard();
  const cameraAt = (step) => ({ camera: { position: [8 + 0.1 * step, 8, 18] }, samples: 0 });
  const settled = await draw(new Scene(scene.document), cameraAt(12), AT_REST);
  const alone = await draw(new Scene(scene.document), cameraAt(12));
  for (let step = 0; step < 12; step++) await draw(scene, cameraAt(step));
  expect(meanDifference(await draw(scene, cameraAt(12)), settled)).toBeLessThan(0.8 * meanDifference(alone, settled));
});

test('the resolution drops to hold the frame time, and returns when there is time', async () => {
  const { scene } = yard();
  const widthAfter = async (frameTime) => {
    const frames = [];
    for (let turn = 0; turn < 4; turn++) {
      frames.push(await draw(scene, { width: 160, height: 100, frameTime, camera: { turn } }));
    }
    return frames.at(-1).width;
  };
  expect(await widthAfter(1e-6)).toBeLessThan(120);
  expect(await widthAfter(1e6)).toBe(160);
});

test("another library's camera matrices give the depths along its own rays", async () => {
  const { scene } = yard();
  const camera = new PerspectiveCamera(40, 4 / 3);
  camera.position.set(8, 8, 18);
  camera.lookAt(6, 1, 6);
  camera.setViewOffset(80, 60, 10, 20, 40, 30);
  camera.updateMatrixWorld();
  const matrices = { worldFromCamera: camera.matrixWorld.elements, clipFromCamera: camera.projectionMatrix.elements };
  const frame = await draw(scene, { camera: matrices, pass: 'depth' });
  const distances = new Float32Array(await renderer().device.read(frame.surfaces));
  for (const [x, y] of [
    [15, 8],
    [30, 14],
  ]) {
    const point = camera.position
      .clone()
      .set((x + 0.5) / 20 - 1, 1 - (y + 0.5) / 15, 0.5)
      .unproject(camera);
    const hit = scene.raycast(camera.position.toArray(), point.sub(camera.position).toArray());
    expect(distances[2 * (x + 40 * y)]).toBeCloseTo(hit.distance, 2);
  }
  await expect(
    draw(scene, { camera: { ...matrices, worldFromCamera: new Matrix4().makeScale(0, 0, 0).elements } }),
  ).rejects.toThrow(/camera matrices/);
});

test('an outline surrounds the selected node, and does not restart the picture', async () => {
  const { scene } = yard();
  const plain = await draw(scene, { samples: 2 }, AT_REST);
  const ids = await renderer().render(scene, { ...SIZE, pass: 'id' });
  const touched = async (path) => {
    const frame = await draw(scene, { samples: 2, outline: [path] }, AT_REST);
    return [...ids.data.keys()].filter((at) => String(pixelAt(frame, at, 0)) !== String(pixelAt(plain, at, 0)));
  };
  const aroundSphere = await touched([1]);
  const sphereId = Math.min(...ids.data.filter(Boolean));
  expect(aroundSphere.length).toBeGreaterThan(15);
  for (const at of aroundSphere) {
    expect([-41, -40, -39, -1, 1, 39, 40, 41].map((step) => ids.data[at + step])).toContain(sphereId);
  }
  expect((await touched([0])).length).toBeGreaterThan(2 * aroundSphere.length);
  expect((await draw(scene, { samples: 2 })).converged).toBe(true);
});

test('a lost device is replaced, and the scene is drawn again from its data', async () => {
  const open = () => openDevice({ kind: 'cpu', threads: 1 });
  const first = await open();
  const loss = {};
  Object.defineProperty(first, 'lost', { value: new Promise((resolve) => Object.assign(loss, { resolve })) });
  const devices = [first];
  const recovering = await openRenderer(async () => devices.pop() ?? open(), {});
  const { scene } = yard();
  const before = await draw(scene, {}, 1, recovering);
  first.dispatch = () => {
    loss.resolve('reset');
    throw new Error('The device was lost.');
  };
  expect((await draw(scene, {}, 1, recovering)).data).toEqual(before.data);
  expect(recovering.device).not.toBe(first);
  recovering.dispose();
});

test('a grid lies on the plane y = 0, behind what stands on it', async () => {
  const objects = [{ type: 'plane' }, { type: 'box', size: [2, 1, 2], position: [3, 0.5, 0] }];
  const scene = new Scene({
    objects,
    camera: { projection: 'orthographic', position: [0.125, 9, 0.125], target: [0.125, 0, 0.125], height: 7.5 },
  });
  const plain = await draw(scene, { samples: 1 }, AT_REST);
  const ruled = await draw(scene, { samples: 1, grid: { spacing: 2 } });
  const isDrawn = (x, y) => String(pixelAt(plain, x, y)) !== String(pixelAt(ruled, x, y));
  expect([isDrawn(19, 3), isDrawn(11, 3), isDrawn(15, 3), isDrawn(5, 14), isDrawn(31, 14)]).toEqual([
    true,
    true,
    false,
    true,
    false,
  ]);
});

test('a cut-out ground has no veil, and leaves no ghost when the backdrop returns', async () => {
  const scene = new Scene({ objects: [{ type: 'box' }], camera: { zoom: 0.3 } });
  const cutOut = await draw(scene, { film: { transparent: true, ground: true }, samples: 0 }, 8);
  expect(pixelAt(cutOut, 2, 27)[3]).toBe(0);
  const opaque = await draw(scene, { samples: 0 });
  const fresh = await draw(new Scene(scene.document), { samples: 0 });
  expect(Math.abs(pixelAt(opaque, 2, 27)[1] - pixelAt(fresh, 2, 27)[1])).toBeLessThan(3);
});

test('the first voxels beside a custom shape are still there at rest', async () => {
  const { scene, world } = yard();
  const shape = await custom('fn sdf(p: vec3f) -> f32 { return length(p) - 1.0; }');
  const growing = new Scene({ objects: [shape], camera: scene.document.camera });
  await draw(growing, { samples: 2 }, AT_REST);
  growing.add({ type: 'voxels', world });
  const rested = await draw(growing, { samples: 2 }, AT_REST);
  const final = await renderer().render(growing, { ...SIZE, quality: 'final', samples: 2 });
  expect(meanDifference(rested, final)).toBe(0);
});

test('an outline may change while the picture at rest takes over from smaller frames', async () => {
  const { scene } = yard();
  const options = { width: 160, height: 120, samples: 1, frameTime: 1e-6 };
  const frames = [];
  for (let turn = 0; !frames.at(-1)?.converged; turn++) {
    frames.push(await draw(scene, { ...options, camera: { turn: Math.min(turn, 4) }, outline: [[turn % 2]] }));
  }
  expect(frames[4].width).toBeLessThan(options.width);
  expect(frames.at(-1)).toMatchObject({ width: options.width, samples: 1 });
});
