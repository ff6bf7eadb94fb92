import type { RunInvocations } from './abi.ts';

/** Runs the workgroups numbered `first` up to `end`, of a grid that is `width` by `height` of them across. */
export function runWorkgroups(
  run: RunInvocations,
  [sizeX, sizeY, sizeZ]: readonly number[],
  width: number,
  height: number,
  first: number,
  end: number,
): void {
  for (let group = first; group < end; group++) {
    const row = Math.floor(group / width);
    const x = (group - row * width) * sizeX;
    const y = (row % height) * sizeY;
    const z = Math.floor(row / height) * sizeZ;
    run(x, x + sizeX, y, y + sizeY, z, z + sizeZ);
  }
}
