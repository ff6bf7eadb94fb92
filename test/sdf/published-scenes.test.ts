import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { agreement, SdfFrame } from '../../bench/sdf/frame.ts';
import { dataFile, hasData } from '../support/data.ts';
import { describeOnDevices } from '../support/devices.ts';

describeOnDevices('the Lipschitz Pruning scenes', (device) => {
  test.skipIf(!hasData).each(['trees', 'molecule'])("%s matches its authors' depth image", async (name) => {
    const frame = new SdfFrame(device(), [480, 270]);
    await frame.update(JSON.parse(readFileSync(dataFile(`scenes/${name}.scene.json`), 'utf8')));
    const theirs = new Float32Array(new Uint8Array(readFileSync(dataFile(`scenes/${name}.depth.f32`))).buffer);
    expect(agreement(await frame.depths('primary'), theirs)).toBeGreaterThan(0.98);
    frame.dispose();
  });
});
