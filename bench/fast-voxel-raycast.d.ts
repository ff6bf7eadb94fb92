declare module 'fast-voxel-raycast' {
  /** Returns what `getVoxel` gave for the first solid cell, or 0. */
  export default function traceRay(
    getVoxel: (x: number, y: number, z: number) => number,
    origin: ArrayLike<number>,
    direction: ArrayLike<number>,
    maxDistance: number,
    hitPosition: number[],
    hitNormal: number[],
  ): number;
}
